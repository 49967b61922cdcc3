"""The folders are those of docs/architecture.md. `.importlinter` checks their order."""

import ast
import re
from configparser import ConfigParser

import pytest

from ctxspec.catalog.spec import adapter_profile_names, profile_names
from support import ROOT

KIT = ROOT / "conformance" / "ctxspec"
REFERENCE = ROOT / "reference" / "ctxspec_reference"
MAX_LOOSE_FILES = 10


def folders_in(package):
    return {path.parent.name for path in package.glob("*/__init__.py")}


@pytest.mark.parametrize("package", [KIT, REFERENCE], ids=lambda path: path.name)
def test_no_folder_has_many_loose_files(package):
    folders = {path.parent for path in package.rglob("*.*") if "__pycache__" not in path.parts}
    counts = {folder: sum(path.is_file() for path in folder.iterdir()) for folder in folders}
    assert {folder: count for folder, count in counts.items() if count > MAX_LOOSE_FILES} == {}


@pytest.mark.parametrize(("package", "contract"), [(KIT, "kit"), (REFERENCE, "reference")])
def test_the_manual_shows_the_layers_that_are_enforced(package, contract):
    config = ConfigParser()
    config.read(ROOT / ".importlinter")
    lines = config[f"importlinter:contract:{contract}"]["layers"].strip().splitlines()
    enforced = [set(line.split(" | ")) & folders_in(package) for line in lines]
    page = (ROOT / "docs" / "architecture.md").read_text()
    table = page.split(f"| `{package.relative_to(ROOT)}/` |")[1].split("\n\n")[0]
    shown = [set(re.findall(r"`(\w+)/`", row.split("|")[1])) for row in table.splitlines()[2:]]
    assert shown == enforced
    assert set().union(*shown) == folders_in(package)


def test_each_profile_has_a_folder_in_the_kit_and_in_the_reference():
    assert folders_in(KIT / "profiles") == {*profile_names(), "shared"}
    assert folders_in(REFERENCE) >= set(adapter_profile_names())


def test_the_core_names_no_profile():
    # In `dialects` and `lint`, "conversation" is the name of a provider's field.
    # In `provider`, "reset" is a fault of the connection.
    exempt = {"profiles", "adapters", "agents", "dialects", "lint", "provider"}
    for folder in folders_in(KIT) - exempt:
        for path in (KIT / folder).rglob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text()))
            texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
            assert texts.isdisjoint(profile_names()), path


def test_only_the_recorder_writes_to_an_event():
    """mypy keeps a driver from changing the list of events, or what `seen` holds."""
    fields = {"seen", "result", "refused", "crashed", "mutated"}
    for path in (KIT / "profiles").glob("*/**/*.py"):
        stores = [
            node.lineno
            for node in ast.walk(ast.parse(path.read_text()))
            if isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Store)
            and node.attr in fields
            and ast.unparse(node.value) != "self"
        ]
        assert not stores or path.name == "recorder.py", (path, stores)
