"""Which profiles run which lines of the reference. Only those can catch a mutant on a line."""

import ast
import logging
from pathlib import Path

from coverage import Coverage

from ctxspec.cases.case_set import cases_for
from ctxspec.catalog.handshake import read_handshake
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.host.loading import load_adapters
from ctxspec.transport.in_process import InProcess
from mutation.places import PACKAGE, Place

Reach = dict[str, dict[str, list[int]]]  # lines, by profile and file


def measure_reach() -> Reach:
    logging.disable()
    reach: Reach = {}
    with InProcess(lambda: load_adapters("reference")) as connection:
        for declared in read_handshake(connection.hello()):
            coverage = Coverage(data_file=None, include=f"{PACKAGE}/*", config_file=False)
            with coverage.collect():
                ProfileRun(connection, declared, cases_for(declared.spec)).run_all()
            data = coverage.get_data()
            reach[declared.spec.name] = {
                Path(file).relative_to(PACKAGE).as_posix(): data.lines(file) or []
                for file in data.measured_files()
            }
    return reach


def profiles_for(place: Place, reach: Reach) -> list[str]:
    """Return the profiles that run the place's statement, those that use its file most first.

    Code outside a function runs on import, so every profile that uses the file can catch it.
    """
    tree = ast.parse((PACKAGE / place.file).read_text())
    bodies = [node.body for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    statements = [
        range(node.lineno, (node.end_lineno or 0) + 1)
        for body in bodies
        for statement in body
        for node in ast.walk(statement)
        if isinstance(node, ast.stmt)
    ]
    lines = min(
        (extent for extent in statements if place.position[0] in extent), key=len, default=None
    )
    used = {profile: files.get(place.file, []) for profile, files in reach.items()}
    if lines is None:
        chosen = [profile for profile in used if used[profile]] or list(used)
    else:
        chosen = [profile for profile in used if not set(lines).isdisjoint(used[profile])]
    return sorted(chosen, key=lambda profile: -len(used[profile]))
