"""`certify` and `verify` in the test's own process, on a spec version with few cases."""

import hashlib
import json
import os
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from ctxspec.cases import versions
from ctxspec.catalog.spec import SPEC_VERSION, profile_names, profile_spec
from ctxspec.cli import main
from support import PLAIN_FITTER, Finished

FILE = Path("it.cert")
REAL = versions.load_version(SPEC_VERSION)


@cache
def small_version():
    specs = map(profile_spec, profile_names())
    return replace(REAL, profiles={spec.name: versions.describe_profile(spec, 8) for spec in specs})


@pytest.fixture(autouse=True)
def few_cases(monkeypatch):
    monkeypatch.setattr(versions, "load_version", lambda number: small_version())
    monkeypatch.setattr("signal.signal", lambda *arguments: None)
    with patch.dict(os.environ):  # the command changes it for its own pytest session
        yield


def command(*arguments):
    done = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
    return Finished(done.exit_code, done.stdout, done.stderr)


def certify(adapter=PLAIN_FITTER, *arguments):
    return command("certify", adapter, "--out", FILE, *arguments)


def refusal(*arguments):
    finished = command("verify", FILE, *arguments)
    assert finished.code == 1, finished
    return finished.out.removeprefix("REFUSED: ")


def members():
    with zipfile.ZipFile(FILE) as file:
        return {name: file.read(name) for name in file.namelist()}


def repack(contents, edit_predicate=None):
    """With `edit_predicate`, as a forger who also brings the digests up to date."""
    if edit_predicate:
        statement = json.loads(contents.pop("statement.json"))
        digests = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
        statement["predicate"]["members"] = digests
        edit_predicate(statement["predicate"])
        contents["statement.json"] = json.dumps(statement)
    with zipfile.ZipFile(FILE, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in contents.items():
            file.writestr(name, content)
