"""The distributions whose code answered, so that a certificate shows what was really tested."""

import json
import os
import sysconfig
from collections import defaultdict
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from ctxspec.catalog.declared import KIT_HOST
from ctxspec.host import protocol
from ctxspec.support.errors import UsageError
from ctxspec.support.values import Record
from ctxspec.transport.connection import AdapterLost, Connection

REFERENCE = "ctxspec_reference"

_NO_DISTRIBUTION = ("", "")
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()


class LoadedCode:
    """Gathers the modules of each of the adapter's processes, which may import more at any time."""

    def __init__(self, connection: Connection, hello: Record) -> None:
        self._connection = connection
        self._hello = hello
        self._files: set[tuple[str, str]] = set()
        self._path: dict[str, None] = {}

    def collect(self) -> None:
        """Call this before the adapter's process ends."""
        if not self._hello[KIT_HOST]:
            return
        try:
            reply = self._connection.request(protocol.MODULES, {})
        except AdapterLost as lost:
            raise UsageError(f"while listing its modules, the adapter {lost}") from None
        if reply.crashed:
            raise UsageError(f"while listing its modules, the adapter {reply.crashed}")
        self._files.update(reply.result["files"].items())
        self._path |= dict.fromkeys(reply.result["path"])

    def distributions(self) -> list[Record]:
        """Code that belongs to no distribution is listed under an empty name."""
        if not self._hello[KIT_HOST]:
            stated = self._hello.get("distributions") or ()
            return [{"name": entry["name"], "version": entry["version"]} for entry in stated]
        owners = _Owners([*self._path])
        packages = defaultdict(set)
        for module, file in self._files:
            package = module.partition(".")[0]
            owner = owners.owner_of(package, Path(file))
            if owner != _NO_DISTRIBUTION or not _is_standard(Path(file)):
                packages[owner].add(package)
        return [
            {"name": name, "version": version, "packages": sorted(packages[name, version])}
            for name, version in sorted(packages, key=lambda owner: (owner[0].lower(), owner))
        ]


def describe_distributions(distributions: list[Record], is_seen: bool) -> Iterator[str]:
    """`is_seen` says that the kit's own host listed them."""
    if not is_seen:
        stated = ", ".join(map(name_of, distributions)) or "none named"
        yield f"Distributions, on the program's own word: {stated}"
        return
    yield "Loaded to answer:"
    for entry in distributions:
        packages = entry.get("packages", ())
        yield f"  {name_of(entry)}: {', '.join(packages)}"
    if any(REFERENCE in entry.get("packages", ()) for entry in distributions):
        yield f"  This includes ctxspec's own reference implementation, {REFERENCE}."


def name_of(distribution: Record) -> str:
    return f"{distribution['name']} {distribution['version']}".strip() or "in no distribution"


def _is_standard(file: Path) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return file.is_relative_to(_STANDARD_LIBRARY) and not is_installed


class _Owners:
    """Goes by file, because a local module may have the name of an installed one."""

    def __init__(self, path: list[str]) -> None:
        self._by_file: dict[str, tuple[str, str]] = {}
        self._editable: dict[Path, tuple[tuple[str, str], list[str]]] = {}
        for distribution in metadata.distributions(path=path):
            owner = distribution.name, distribution.version
            root = Path(str(distribution.locate_file(""))).resolve()
            for file in distribution.files or ():
                self._by_file.setdefault(os.path.normpath(root / file), owner)
            origin = json.loads(distribution.read_text("direct_url.json") or "{}")
            if origin.get("dir_info", {}).get("editable"):
                folder = Path(url2pathname(urlparse(origin["url"]).path)).resolve()
                packages = distribution.read_text("top_level.txt") or owner[0].replace("-", "_")
                self._editable[folder] = owner, packages.lower().split()

    def owner_of(self, package: str, file: Path) -> tuple[str, str]:
        for folder, (owner, packages) in self._editable.items():
            if package.lower() in packages and file.is_relative_to(folder):
                return owner
        return self._by_file.get(str(file), _NO_DISTRIBUTION)
