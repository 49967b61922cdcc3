"""The default `window` run on a plain fitter, against an empty pytest run: time and memory."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

ROUNDS = 7
MAX_RATIO = 12
MAX_MEGABYTES = 200
FITTER = Path(__file__).resolve().parent.parent / "examples" / "plain_fitter.py"

EMPTY = [sys.executable, "-m", "pytest", "-q"]
RUN = [sys.executable, "-m", "ctxspec", "run", str(FITTER)]
# No plugin may slow the baseline down, and both get to use compiled bytecode.
ENV = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
ENV["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"


def seconds(command: list[str], folder: str, expected_code: int) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=ENV, capture_output=True, text=True)
    if done.returncode != expected_code:
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - started


def peak_megabytes(command: list[str], folder: str) -> float:
    """Resident memory of the kit and its children together, sampled every 10 ms."""
    process = psutil.Popen(command, cwd=folder, env=ENV, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.01)
    return peak / 1e6


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        # Interleaved, so that a busy moment slows both. The first round only warms caches.
        rounds = [(seconds(EMPTY, folder, 5), seconds(RUN, folder, 0)) for _ in range(ROUNDS + 1)]
        megabytes = peak_megabytes(RUN, folder)
    empty, run = (statistics.median(times[1:]) for times in zip(*rounds, strict=True))
    print(f"empty pytest run  {empty:.2f} s")
    print(f"window run        {run:.2f} s, {run / empty:.1f} times as long (limit {MAX_RATIO})")
    print(f"peak memory       {megabytes:.0f} MB (limit {MAX_MEGABYTES})")
    return int(run / empty > MAX_RATIO or megabytes >= MAX_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
