"""`folder DIR` makes the folder in which to write a set. `run SET [PROFILE...]` measures on it."""

import argparse
import os
import sys
from pathlib import Path

from blind import witnessing
from blind.folder import make_folder
from blind.trial import summary, trials


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["folder", "run"])
    parser.add_argument("path", type=Path)
    parser.add_argument("profiles", nargs="*")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.action == "folder":
        make_folder(options.path)
        return 0
    if witnessing.main(options.path, *options.profiles):
        return 2
    done = []
    for trial in trials(options.path, options.profiles, options.workers):
        print(trial, flush=True)
        done.append(trial)
    text, is_within = summary(done)
    print(text)
    return int(not is_within)


if __name__ == "__main__":
    sys.exit(main())
