"""Makes sure that the kit tests an adapter's code as it is now, and not its cached bytecode.

Python reuses a `.pyc` file if the source has the same size and the same modification time, in
whole seconds. So it misses a quick edit of the same size.
"""

import os
import site
import struct
import sys
import zlib
from contextlib import suppress
from functools import cache
from glob import escape
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source
from pathlib import Path

_SECOND = 10**9  # nanoseconds


@cache
def check_caches_by_content() -> None:
    """Make this process use the cached bytecode of a user's file only if the source is the same."""
    file_stats = SourceFileLoader.path_stats

    def path_stats(loader: SourceFileLoader, path: str) -> dict[str, int]:
        stats = dict(file_stats(loader, path))
        if _is_users_file(path):
            # Python only stores this number and compares it, so a checksum can replace the time.
            stats["mtime"] = zlib.crc32(loader.get_data(path))
        return stats

    SourceFileLoader.path_stats = path_stats  # type: ignore[assignment,method-assign]


def outdated_modules() -> list[str]:
    """List the user's files that were imported from an outdated cache, and delete those caches.

    This is for pytest, which imports the adapter before the kit can change how imports work.
    """
    files = (getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()])
    return [file for file in files if isinstance(file, str) and _delete_outdated_caches(file)]


@cache
def _delete_outdated_caches(file: str) -> bool:
    """Return whether there were any. The answer is cached, so that later tests fail too."""
    if not file.endswith(".py") or not _is_users_file(file):
        return False
    source, outdated = Path(file), []
    with suppress(OSError):
        # The pattern also finds the cache that older versions of pytest keep of a test file.
        pattern = f"{escape(source.stem)}.{sys.implementation.cache_tag}*.pyc"
        caches = Path(cache_from_source(file)).parent.glob(pattern)
        outdated = [cached for cached in caches if _misses_an_edit(cached, source)]
        for cached in outdated:
            cached.unlink()
    return bool(outdated)


def _misses_an_edit(cached: Path, source: Path) -> bool:
    """Whether the source was saved so soon after the cache that the header still matches."""
    stat = source.stat()
    second = stat.st_mtime_ns // _SECOND
    if not second * _SECOND <= cached.stat().st_mtime_ns < stat.st_mtime_ns:
        return False
    header = struct.pack("<III", 0, second & 0xFFFFFFFF, stat.st_size & 0xFFFFFFFF)
    return cached.read_bytes()[4:16] == header


def _is_users_file(file: str) -> bool:
    return not os.path.normcase(file).startswith(_installed_folders())


@cache
def _installed_folders() -> tuple[str, ...]:
    """These are left alone: installers keep their caches current, and many are read-only."""
    standard_library, kit = Path(struct.__file__).parent, Path(__file__).parents[1]
    folders = [standard_library, kit, *site.getsitepackages(), site.getusersitepackages()]
    # On Windows the list has the environment's root too, which may be the user's project.
    return tuple(
        os.path.normcase(f"{folder}{os.sep}") for folder in folders if folder != sys.prefix
    )
