"""Running pytest untouched by the user's configuration and plugins."""

import os
from collections.abc import Sequence
from pathlib import Path

import pytest

_UNUSED = ("cacheprovider", "faulthandler", "logging", "threadexception", "unraisableexception")


def run_pytest(root: Path, arguments: Sequence[str], plugin: object) -> int:
    """`root` is an empty folder. The plugin supplies the tests."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    (root / "pytest.ini").write_text("[pytest]\njunit_suite_name = ctxspec\n")
    plain = [str(root), "--noconftest", "--assert=plain", "--capture=no"]
    plain += [part for plugin in _UNUSED for part in ("-p", f"no:{plugin}")]
    return pytest.main([*plain, *arguments], plugins=[plugin])
