"""Times a default run of the slowest ready agent, and measures the kit's share on a quick one."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from agent_findings.isolation import isolated
from agent_findings.subjects import SUBJECTS

MAX_SECONDS = 600
MAX_CPU_SHARE = 0.2
MAX_MEMORY = 300  # MB


def measure(name: str) -> tuple[float, float, float, float]:
    """Seconds, the CPU seconds of the kit and of the agent, and the kit's peak memory in MB."""
    with TemporaryDirectory() as scratch:
        recipe, programs = SUBJECTS[name].install(folder := Path(scratch))
        command = [sys.executable, "-m", "ctxspec", "run", "--agent", recipe, "--quiet"]
        started, peak = time.perf_counter(), 0
        # Each wrapper replaces itself, so this process becomes the kit.
        kit = psutil.Popen(
            isolated(command, folder, [programs]), cwd=folder, stdout=subprocess.DEVNULL
        )
        while kit.status() != psutil.STATUS_ZOMBIE:
            with suppress(psutil.Error):
                peak = max(peak, kit.memory_info().rss)
            time.sleep(0.1)
        seconds, cpu = time.perf_counter() - started, kit.cpu_times()
        if kit.wait() not in (0, 1):
            sys.exit(f"{name} got no verdict")
    return seconds, cpu.user + cpu.system, cpu.children_user + cpu.children_system, peak / 1e6


if __name__ == "__main__":
    _, own, agents, memory = measure("pi")
    print(f"pi: the kit took {own:.0f} s of CPU ({own / agents:.2f} of pi's) and {memory:.0f} MB")
    seconds = measure("opencode")[0]
    print(f"opencode: {seconds:.0f} s, with shrinking")
    sys.exit(seconds > MAX_SECONDS or own / agents > MAX_CPU_SHARE or memory > MAX_MEMORY)
