"""The closed vocabularies, and overlays of private codes."""

from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path

from ctxspec.support.errors import UsageError, suggest
from ctxspec.support.validation import schema
from ctxspec.support.values import Record
from ctxspec.support.yaml_file import read_plain_yaml, read_yaml

SPEC = Path(str(files("ctxspec.spec")))


@dataclass(frozen=True)
class Entry:
    code: str
    meaning: str
    category: str | None
    example_weight: tuple[float, ...] | None


@dataclass(frozen=True)
class Registry:
    name: str
    title: str
    categories: tuple[str, ...]
    entries: tuple[Entry, ...]
    private: tuple[str, ...] = ()
    """The codes that an overlay added."""

    @property
    def codes(self) -> tuple[str, ...]:
        return tuple(entry.code for entry in self.entries)


def registry_names() -> list[str]:
    return sorted(path.stem for path in (SPEC / "registries").glob("*.yaml"))


def registry(name: str, overlay: str | PathLike[str] | None = None) -> Registry:
    """A registry of the spec by name, with the private codes of an overlay file if one is given."""
    standard = _standard(name)
    return standard if overlay is None else _overlaid(standard, Path(overlay))


@cache
def _standard(name: str) -> Registry:
    if name not in (names := registry_names()):
        raise UsageError(f"there is no registry {name!r}. {suggest(name, names)}")
    data = read_plain_yaml(SPEC / "registries" / f"{name}.yaml")
    entries = tuple(map(_entry, data["entries"]))
    return Registry(name, data["title"], tuple(data.get("categories", ())), entries)


def _overlaid(standard: Registry, path: Path) -> Registry:
    file = read_yaml(path)
    schema("registry").require(file)
    if file.value["registry"] != standard.name:
        raise file.error(("registry",), f"this overlay is not for the registry {standard.name}")
    categories = list(dict.fromkeys([*standard.categories, *file.value.get("categories", ())]))
    added = tuple(map(_entry, file.value["entries"]))
    taken = set(standard.codes)
    for index, entry in enumerate(added):
        if entry.code in taken:
            problem = f"the code {entry.code} exists already; an overlay can only add codes"
            raise file.error(("entries", index, "code"), problem)
        if entry.category is not None and entry.category not in categories:
            problem = f"unknown category {entry.category}. {suggest(entry.category, categories)}"
            raise file.error(("entries", index, "category"), problem)
        taken.add(entry.code)
    return replace(
        standard,
        categories=tuple(categories),
        entries=standard.entries + added,
        private=tuple(entry.code for entry in added),
    )


def _entry(data: Record) -> Entry:
    weights = data.get("example_weight")
    return Entry(data["code"], data["meaning"], data.get("category"), weights and tuple(weights))
