"""What some tests need besides Python and git."""

import os
import subprocess
from functools import cache

import pytest

# A command that succeeds only if the prerequisite is usable, and what to install if it does not.
PREREQUISITES = {
    "node": (
        ["node", "-e", "process.exit(+(parseInt(process.versions.node) < 20))"],
        "Node.js 20 or later, from https://nodejs.org",
    ),
    "node-22": (
        ["node", "-e", "process.exit(+(parseInt(process.versions.node) < 22))"],
        "Node.js 22 or later, from https://nodejs.org",
    ),
    "namespace": (
        ["unshare", "--map-root-user", "--net", "ip", "link", "set", "lo", "up"],
        "unshare and ip (on Debian: apt install util-linux iproute2), and allow user namespaces",
    ),
    "git-2.45": (
        ["sh", "-c", "git init -h 2>&1 | grep -q ref-format"],
        "git 2.45 or later, from https://git-scm.com",
    ),
    "npm": (["npm", "--version"], "npm, which comes with Node.js"),
    "go": (["go", "version"], "Go (on Debian: apt install golang-go)"),
    "chromium": (["chromium", "--version"], "Chromium (on Debian: apt install chromium)"),
    "openssl": (
        ["openssl", "genpkey", "-algorithm", "ed25519"],
        "OpenSSL 1.1.1 or later (on Debian: apt install openssl)",
    ),
}


def needs(*names):
    """Skips the running test if one of these is missing. Under CI it fails the test instead."""
    __tracebackhide__ = True  # so that the skip is reported at the test
    if missing := [PREREQUISITES[name][1] for name in names if not _is_usable(name)]:
        message = f"To run this test, install {' and '.join(missing)}"
        if os.environ.get("CI"):
            pytest.fail(f"{message}. CI is set, so no test may be skipped.", pytrace=False)
        pytest.skip(message)


@cache
def _is_usable(name):
    try:
        return subprocess.run(PREREQUISITES[name][0], capture_output=True).returncode == 0
    except OSError:
        return False
