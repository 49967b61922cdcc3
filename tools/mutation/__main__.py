"""Tries the mutants of sample.txt, and fails on a survivor that survivors.yaml does not explain.

Each result is saved in a folder, so that an interrupted run can continue. Delete a mutant's file
there to try that mutant again.
"""

import argparse
import difflib
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from mutation.places import PACKAGE, Place
from mutation.reach import Reach, measure_reach, profiles_for
from mutation.sampling import SAMPLE, Mutant, SampleError, load_sample

TARGET = 0.95
SURVIVORS = Path(__file__).with_name("survivors.yaml")


def finding_for(mutant: Mutant, reach: Reach, folder: Path, max_profiles: int) -> str:
    """Return the rule that catches the mutant, or "" if the mutant survives."""
    result_file = folder / mutant.id
    if result_file.exists():
        return result_file.read_text()
    finding = ""
    if profiles := profiles_for(mutant.place, reach)[:max_profiles]:
        with TemporaryDirectory() as copy:
            shutil.copytree(PACKAGE, Path(copy, PACKAGE.name))
            Path(copy, PACKAGE.name, mutant.place.file).write_text(mutant.place.mutated_source())
            env = os.environ | {"PYTHONPATH": os.pathsep.join([copy, str(SURVIVORS.parents[1])])}
            command = [sys.executable, "-m", "mutation.trial", *profiles]
            finding = subprocess.check_output(command, env=env, text=True).strip()
    result_file.write_text(finding)
    return finding


def diff_of(place: Place) -> str:
    before, after = (PACKAGE / place.file).read_text(), place.mutated_source()
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm="")
    return "".join(f"\n  {line[0]} {line[1:].strip()}" for line in list(lines)[3:])


def survivor_kinds() -> dict[str, str]:
    """Map each explained survivor's id to its section of survivors.yaml."""
    return {
        mutant_id: kind
        for kind, groups in yaml.safe_load(SURVIVORS.read_text()).items()
        for group in groups
        for mutant_id in group["mutants"]
    }


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", type=Path, default=SAMPLE, help="another file of mutants")
    parser.add_argument("--most-profiles", type=int, default=99, help="the limit for one mutant")
    parser.add_argument("--explain", action="store_true", help="show every survivor")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    try:
        mutants = load_sample(options.sample)
    except (OSError, SampleError) as error:
        sys.exit(str(error))
    options.folder.mkdir(parents=True, exist_ok=True)
    if not (reach_file := options.folder / "reach.json").exists():
        reach_file.write_text(json.dumps(measure_reach()))
    reach, kinds = json.loads(reach_file.read_text()), survivor_kinds()
    attempt = partial(
        finding_for, reach=reach, folder=options.folder, max_profiles=options.most_profiles
    )
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(options.workers) as pool:
        for mutant, finding in zip(mutants, pool.map(attempt, mutants), strict=True):
            kind = "caught" if finding else kinds.get(mutant.id, "unexplained")
            counts["caught on import" if finding == "import" else kind] += 1
            if kind == "unexplained" or (options.explain and not finding):
                place = mutant.place
                remark = "" if profiles_for(place, reach) else ", which no case reaches"
                location = f"{place.file}:{place.position[0]}"
                print(f"{mutant.id} {location}{remark}{diff_of(place)}", flush=True)
    caught = counts["caught"] + counts["caught on import"]
    faults = caught + counts["missed"] + counts["unexplained"]
    rate = caught / faults if faults else 1
    print(*(f"{count:4} {kind}" for kind, count in counts.most_common()), sep="\n")
    print(f"raw rate: {caught} of {len(mutants)}, {caught / len(mutants):.1%}")
    print(f"without those that break no rule: {caught} of {faults}, {rate:.1%}")
    return int(counts["unexplained"] > 0 or rate < TARGET)


if __name__ == "__main__":
    sys.exit(main())
