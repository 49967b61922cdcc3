"""Compares a default run of each mutant with a run of the valid design that it derives from.

The arguments are a number N, to take every Nth mutant, and then any profiles. Each core runs one
at a time, and on two cores all take about an hour.
"""

import inspect
import os
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean, median, quantiles
from tempfile import TemporaryDirectory

from ctxspec.host.introspection import profiles_of
from support import CTXSPEC, ROOT, design_id, designs, target_of

MAX_95TH_PERCENTILE = 3
MAX_RATIO = 6
BATCH = 20  # mutants between two runs of their valid design
ENV = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
ENV["PYTHONPATH"] = str(ROOT / "tests")  # Mutants import valid designs.


def origin_of(mutant: type) -> type | None:
    """The nearest class that it derives from and that is whole and has no fault."""
    whole = (base for base in mutant.__mro__ if profiles_of(base) and not inspect.isabstract(base))
    return next((base for base in whole if not hasattr(base, "breaks")), None)


def timed_run(design: type) -> tuple[float, int]:
    with TemporaryDirectory() as folder:
        started = time.perf_counter()
        command = [*CTXSPEC, "run", target_of(design)]
        code = subprocess.run(command, cwd=folder, env=ENV, capture_output=True).returncode
        if code not in (0, 1, 3):
            sys.exit(f"{design_id(design)} got no verdict: exit code {code}")
        return time.perf_counter() - started, code


def ratios_of(origin: type, mutants: list[type]) -> dict[str, float]:
    """The valid design runs before and after its mutants, so that a slow spell shows on both."""
    before, code = timed_run(origin)
    if code:
        return {}
    failing = {design_id(mutant): timed_run(mutant)[0] for mutant in mutants}
    passing = fmean([before, timed_run(origin)[0]])
    return {name: seconds / passing for name, seconds in failing.items()}


def main(every: str = "1", *profiles: str) -> int:
    mutants = designs("mutants", profiles)[:: int(every)]
    families = defaultdict(list)
    for mutant in mutants:
        if origin := origin_of(mutant):
            families[origin].append(mutant)
    ratios: dict[str, float] = {}
    batches = [
        (origin, family[start : start + BATCH])
        for origin, family in families.items()
        for start in range(0, len(family), BATCH)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for batch in pool.map(lambda batch: ratios_of(*batch), batches):
            ratios |= batch
            for name, ratio in batch.items():
                print(f"{ratio:5.2f} {name}", flush=True)
    percentile = quantiles(ratios.values(), n=20, method="inclusive")[-1]
    slowest = max(ratios, key=ratios.__getitem__)
    print(
        f"{len(ratios)} of {len(mutants)} mutants derive from a design that passes.",
        f"Median {median(ratios.values()):.2f},",
        f"95th percentile {percentile:.2f} (limit {MAX_95TH_PERCENTILE}),",
        f"most {ratios[slowest]:.2f} (limit {MAX_RATIO}) for {slowest}.",
    )
    return int(percentile > MAX_95TH_PERCENTILE or ratios[slowest] > MAX_RATIO)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
