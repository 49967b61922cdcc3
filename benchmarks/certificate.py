"""Certifies `window`, the profile with the largest answers, and verifies it."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

FITTER = Path(__file__).resolve().parent.parent / "examples" / "plain_fitter.py"
MAX_MEMORY = 500  # MB
MAX_RATIO = 1.2


def measure(folder: str, *arguments: str) -> tuple[float, float]:
    """Seconds, and the peak memory of the kit and the adapter together."""
    started, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "ctxspec", *arguments]
    kit = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while kit.poll() is None:
        try:
            peak = max(peak, sum(process.memory_info().rss for process in [kit, *kit.children()]))
        except psutil.Error:
            continue
        time.sleep(0.05)
    if kit.returncode:
        sys.exit(f"{arguments[0]} exited with {kit.returncode}")
    return time.perf_counter() - started, peak / 1e6


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        certify = measure(folder, "certify", str(FITTER), "--out", "it.cert")
        verify = measure(folder, "verify", "it.cert")
        size = Path(folder, "it.cert").stat().st_size / 1e6
    ratio = verify[0] / certify[0]
    print(f"certify: {certify[0]:.1f} s, {certify[1]:.0f} MB, a file of {size:.1f} MB")
    print(f"verify:  {verify[0]:.1f} s, {verify[1]:.0f} MB, {ratio:.2f} times as long")
    sys.exit(ratio > MAX_RATIO or max(certify[1], verify[1]) > MAX_MEMORY)
