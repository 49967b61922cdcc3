"""`ctxspec init`. The starters in other languages are run in tests/programs/."""

import json
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from ctxspec.catalog.spec import adapter_profile_names
from ctxspec.host.loading import load_adapters
from ctxspec.starters import write_starter
from ctxspec.starters.kit_source import KitSource, kit_source
from support import ctxspec, failed, results_of, run, write


@pytest.mark.parametrize("profile", adapter_profile_names())
def test_a_python_starter_answers_within_the_schemas(profile):
    list(write_starter([profile], "python", Path(profile)))
    [adapter] = load_adapters(f"{profile}/adapter.py")
    results = results_of(adapter, cases=2, shrinks=False)
    assert "schema" not in results["answers"].message
    assert "raised" not in results["answers"].message
    assert bool(failed(results)) == (profile != "window")


def test_the_job_runs_the_command_that_init_prints():
    finished = ctxspec("init", "window", "--dir", "my folder")
    steps = yaml.safe_load(Path("my folder/ctxspec-ci.yml").read_text())["jobs"]["conformance"]
    command = "ctxspec run 'my folder/adapter.py'"
    assert command in finished.out
    assert any(step.get("run", "").startswith(f"{command} --markdown") for step in steps["steps"])
    assert run("my folder/adapter.py", "--cases", 20).code == 0


@pytest.mark.slow
def test_one_file_serves_several_profiles():
    assert ctxspec("init", "window", "conversation", "window").code == 0
    finished = run("adapter.py", "--cases", 2)
    assert [entry["profile"] for entry in finished.report["profiles"]] == ["window", "conversation"]


def test_a_placeholder_claims_no_reset():
    list(write_starter(["budget"], "python", Path()))
    [adapter] = load_adapters("adapter.py")
    assert adapter(Path()).spend("turns", 1, 0)["carried"] is None


GIT = {"vcs": "git", "commit_id": "abc"}
WHEEL = f"ci/ctxspec-{metadata.version('ctxspec')}-py3-none-any.whl"
BUILD = "pip wheel --no-deps --wheel-dir ci"


@pytest.mark.parametrize(
    ("origin", "requirement", "how_to_get"),
    [
        (
            {"url": "https://example.org/kit", "vcs_info": GIT},
            "git+https://example.org/kit@abc",
            "",
        ),
        (
            {"url": "ssh://git@example.org/k", "vcs_info": GIT},
            "git+ssh://git@example.org/k@abc",
            "",
        ),
        ({"url": "https://me:secret@example.org/k.whl?token=1"}, "https://example.org/k.whl", ""),
        ({"url": "file:///my%20files/k.whl"}, f"./{WHEEL}", f"cp '/my files/k.whl' {WHEEL}"),
        ({"url": "file:///src/kit"}, f"./{WHEEL}", f"{BUILD} /src/kit"),
        ({"url": "file:///src", "vcs_info": GIT}, f"./{WHEEL}", f"{BUILD} git+file:///src@abc"),
        (None, f"./{WHEEL}", f"{BUILD} PATH/TO/THE/CTXSPEC/CHECKOUT"),
    ],
)
def test_the_job_installs_from_a_url_or_a_wheel(origin, requirement, how_to_get, monkeypatch):
    text = origin and json.dumps(origin)
    kit = SimpleNamespace(version=metadata.version("ctxspec"), read_text=lambda name: text)
    monkeypatch.setattr(metadata, "distribution", lambda name: kit)
    assert kit_source(Path("ci")) == KitSource(requirement, how_to_get)


@pytest.mark.parametrize("name", ["adapter.py", "ctxspec-ci.yml"])
def test_nothing_is_overwritten(name):
    write(name, "mine")
    finished = ctxspec("init", "window")
    assert finished.code == 2
    assert f"{name} exists" in finished.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {name: "mine\n"}


def test_an_unknown_profile():
    assert "Did you mean window?" in ctxspec("init", "windows").err
