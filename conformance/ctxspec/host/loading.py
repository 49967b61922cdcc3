"""Finds the adapter classes that a target names."""

import importlib
import importlib.util
import inspect
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from ctxspec.host.adapter import Adapter
from ctxspec.host.bytecode import check_caches_by_content
from ctxspec.host.introspection import profiles_of
from ctxspec.support.errors import UsageError, suggest

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINTS = "ctxspec.adapters"


def load_adapters(target: str) -> list[type[Adapter]]:
    """A target is `file.py`, `package.module` or a registered name. `:ClassName` may follow."""
    check_caches_by_content()
    source, class_name = split_target(target)
    if _is_file(target):
        module = _import_file(Path(source))
    else:
        module, registered_class = _import_named(source)
        class_name = class_name or registered_class
    defined = _defined_adapters(module)
    if class_name is None:
        if not defined:
            raise UsageError(
                f"{source} defines no adapter: none of its public classes derives from a base "
                "class such as ctxspec.Window"
            )
        return defined
    if not hasattr(module, class_name):
        names = [adapter.__name__ for adapter in defined]
        raise UsageError(f"{source} has no class {class_name}. {suggest(class_name, names)}")
    if not profiles_of(found := getattr(module, class_name)):
        raise UsageError(f"{target} does not derive from a base class such as ctxspec.Window")
    return [found]


def preload_bundled_adapter(target: str) -> None:
    """Import an adapter that ships with the kit before the first request. That has no effects."""
    check_caches_by_content()
    entry = None if _is_file(target) else _registered().get(split_target(target)[0])
    if entry and entry.module.startswith(f"{ENTRY_POINTS}."):
        with suppress(Exception):  # `load_adapters` reports the error later.
            importlib.import_module(entry.module)


def _is_file(target: str) -> bool:
    source = split_target(target)[0]
    return source.endswith(".py") or source.startswith(".") or "/" in source or os.sep in source


@cache
def _registered() -> "dict[str, EntryPoint]":
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=ENTRY_POINTS)}


def split_target(target: str) -> tuple[str, str | None]:
    """Separate the class name, if there is one. The colon of a Windows drive is not a separator."""
    source, _, class_name = target.rpartition(":")
    return (source, class_name) if source and class_name.isidentifier() else (target, None)


def _defined_adapters(module: ModuleType) -> list[type[Adapter]]:
    """The module's own adapter classes, except private ones and abstract parents of the others."""
    classes = [
        value
        for name, value in vars(module).items()
        if profiles_of(value)
        and f"{value.__module__}.".startswith(f"{module.__name__}.")  # or in a submodule
        and not name.startswith("_")
    ]
    parents = {parent for cls in classes for parent in cls.__mro__[1:]}
    return [
        cls for cls in dict.fromkeys(classes) if not (inspect.isabstract(cls) and cls in parents)
    ]


def _import_file(path: Path) -> ModuleType:
    # The module gets the file's name, so that the adapter's worker processes can import it again.
    # But a file named json.py must not replace the module json.
    is_name_free = path.stem.isidentifier() and path.stem not in sys.modules
    name = path.stem if is_name_free else "ctxspec_adapter"
    spec = importlib.util.spec_from_file_location(name, path.absolute())
    if not path.exists():
        raise UsageError(f"the adapter file {path} does not exist")
    if not path.is_file() or spec is None or spec.loader is None:
        raise UsageError(f"the adapter {path} is not a .py file")
    sys.path[:0] = [str(path.resolve().parent), str(Path.cwd())]
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with _reporting_import_errors(str(path)):
        spec.loader.exec_module(module)
    return module


def _import_named(name: str) -> tuple[ModuleType, str | None]:
    registered = _registered()
    entry = registered.get(name)
    module = entry.module if entry else name
    # A registered adapter must import its library, not a local file of the same name.
    sys.path.insert(len(sys.path) if entry else 0, str(Path.cwd()))
    with _reporting_import_errors(name):
        try:
            return importlib.import_module(module), entry.attr if entry else None
        except ModuleNotFoundError as error:
            if not f"{module}.".startswith(f"{error.name}."):
                raise
            raise UsageError(
                f"there is no adapter {name!r}: no .py file, module or registered adapter has "
                f"that name. {suggest(name, sorted(registered))}"
            ) from None


@contextmanager
def _reporting_import_errors(source: str) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except (Exception, SystemExit) as error:
        cause = "".join(traceback.format_exception_only(error)).strip()
        raise UsageError(f"{source} failed on import: {cause}{where_raised(error)}") from None


def where_raised(error: BaseException) -> str:
    """The last frames of the traceback that are in the adapter's code, one on each line."""
    kit = str(Path(__file__).parents[1])
    frames = [
        f"\n  {frame.filename}:{frame.lineno} in {frame.name}: {frame.line}"
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(("<frozen", kit))
        and Path(frame.filename).parent.name not in ("importlib", "asyncio")
    ]
    return "".join(frames[-4:])
