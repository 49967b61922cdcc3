"""Makes the folder from which a set is written: the manual, the base classes and the task."""

import shutil
from pathlib import Path

import ctxspec
from ctxspec.catalog.spec import adapter_profile_names

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
KIT = Path(ctxspec.__file__).parent

# These pages tell how the checks work, and what they have caught and missed.
HIDDEN_PAGES = ["architecture.md", "figures.md", "findings.md", "agents.md"]
LINKED_SCHEMAS = ["baton.json", "recipe.json", "reset-transaction.json"]
IMPORTED_BY_BASE_CLASSES = [
    "__init__.py",
    "adapters/faults.py",
    "host/adapter.py",
    "profiles/conversation/player.py",
    "profiles/reset/digests.py",
    "profiles/shared/axes.py",
    "profiles/shared/word_count.py",
    "support/errors.py",
]


def make_folder(folder: Path) -> None:
    shutil.copytree(ROOT / "docs", folder / "manual", ignore=shutil.ignore_patterns(*HIDDEN_PAGES))
    (folder / "schemas").mkdir()
    for name in LINKED_SCHEMAS:
        shutil.copy(ROOT / "schemas" / name, folder / "schemas")
    base_classes = [f"profiles/{name}/adapter.py" for name in adapter_profile_names()]
    for name in [*base_classes, *IMPORTED_BY_BASE_CLASSES]:
        copy = folder / "ctxspec" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(KIT / name, copy)
    for name in ("task.md", "witnessing.py"):
        shutil.copy(HERE / name, folder)
    (folder / "set" / "witnesses").mkdir(parents=True)
