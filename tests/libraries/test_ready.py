"""What holds for every registered adapter."""

import json
import os
import re
import subprocess
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from ctxspec.host.loading import load_adapters
from ctxspec.support.errors import UsageError
from findings.subjects import subjects
from support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
READY = [name for name in PROJECT["entry-points"]["ctxspec.adapters"] if name != "reference"]
# For each adapter, its extra and a package that this brings.
NEEDS = {
    "autogen": ("autogen", "autogen_core"),
    "autogen-buffered": ("autogen", "autogen_core"),
    "langchain": ("langchain", "langchain_core"),
    "langchain-recommended": ("langchain", "langchain_core"),
    "langgraph": ("langgraph", "langchain"),
    "langgraph-store": ("langgraph-store", "pysqlite3"),
    "mem0": ("mem0", "mem0"),
    "openai-agents": ("openai-agents", "agents"),
    "openai-agents-limit": ("openai-agents", "agents"),
    "pydantic-ai": ("pydantic-ai", "pydantic_ai"),
    "strands": ("strands", "strands"),
    "tokenpak": ("tokenpak", "tokenpak"),
}


@pytest.mark.parametrize("name", READY)
def test_a_missing_extra_gets_the_install_command(name, monkeypatch):
    extra, package = NEEDS[name]
    for module in [package, *sys.modules]:
        if module.partition(".")[0] == package:
            monkeypatch.setitem(sys.modules, module, None)
        elif re.fullmatch(r"ctxspec\.adapters\.(?!reference)\w+\.\w+", module):
            monkeypatch.delitem(sys.modules, module)
    with pytest.raises(UsageError, match=re.escape(f"pip install 'ctxspec[{extra}]'")):
        load_adapters(name)
    assert extra in PROJECT["optional-dependencies"]


def test_each_has_its_findings_and_is_in_the_manual():
    assert {subject.name for subject in subjects() if not subject.is_example} == set(READY)
    manual = (ROOT / "docs" / "command-line.md").read_text()
    assert [name for name in READY if f"`{name}`" not in manual] == []


@pytest.fixture
def collector():
    """The address of a local stand-in for a tracing service, and the paths asked of it."""
    paths = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_error(404)

        do_POST = do_PATCH = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", paths
        server.shutdown()


@pytest.mark.libraries
def test_none_reaches_for_the_network_even_where_the_user_has_tracing_on(collector):
    address, paths = collector
    # A proxy on this machine would hide an attempt.
    env = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
    env |= {"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": address, "LANGSMITH_API_KEY": "x"}
    env |= {"OPENAI_AGENTS_DISABLE_TRACING": "false", "MEM0_TELEMETRY": "true"}
    env |= {"HOME": str(home := Path("home").resolve())}
    home.mkdir()
    command = [sys.executable, Path(__file__).with_name("offline_probe.py"), *READY]
    seen = json.loads(subprocess.check_output(command, env=env, timeout=120))
    assert seen == {"ran": READY, "hosts": [], "traces": []}
    assert paths == []
    assert [*home.iterdir()] == []
