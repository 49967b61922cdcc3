"""Reading recipes, and what a faulty one is told."""

import json
import tomllib
from pathlib import Path

import pytest
import yaml

from ctxspec.agents.recipe import as_text, load_recipe, recipe_names
from ctxspec.support.errors import UsageError
from ctxspec.support.validation import schema_file
from support import ROOT, blocks, ctxspec, write

SMALLEST = {"start": ["agent", "{{ text }}"], "env": {"URL": "{{ url }}"}}
VALUES = {
    "url": "http://127.0.0.1:9",
    "key": "key",
    "model": "model",
    "window": 64_000,
    "mcp_command": '/a "b"/python',
    "mcp_args": ["-I", "c:\\d é.py"],
}


def recipe(**fields):
    return load_recipe(str(write("agent.yaml", yaml.safe_dump(SMALLEST | fields, sort_keys=False))))


def test_the_ready_recipes_have_their_fixed_names():
    assert recipe_names() == ["codex", "gemini-cli", "opencode", "pi", "qwen-code", "reasonix"]


@pytest.mark.parametrize("name", recipe_names())
def test_a_ready_recipe_writes_valid_files_whatever_the_paths(name):
    ready = load_recipe(name)
    texts = {path: as_text(value) for path, value in ready.render("files", VALUES).items()}
    parsers = {".json": json.loads, ".toml": tomllib.loads}
    parsed = [parsers[Path(path).suffix](texts[path]) for path in texts if Path(path).suffix]
    assert json.dumps(VALUES["mcp_command"]) in json.dumps(parsed)
    assert ready.render("env", VALUES)["DO_NOT_TRACK"] == 1


def test_the_manual_has_a_valid_recipe_and_names_every_field():
    assert load_recipe(str(write("agent.yaml", blocks("docs/recipes.md", "yaml")[0]))).tools
    page = (ROOT / "docs" / "recipes.md").read_text()
    assert [key for key in schema_file("recipe")["properties"] if f"`{key}`" not in page] == []


def test_one_expression_keeps_its_type_and_none_leaves_its_key_out():
    settings = {
        "size": "{{ window }}",
        "text": "{{ window }} tokens",
        "no": "{{ none }}",
        "null": None,
    }
    rendered = recipe(files={"{{ model }}.json": settings}).render("files", VALUES)
    assert rendered == {"model.json": {"size": 64_000, "text": "64000 tokens", "null": None}}


def test_a_users_message_stays_one_word_and_is_no_template():
    text = "{{ url }} $(touch x) 'a b'\n{% if"
    words = recipe(start=["agent", "{{ mcp_args }}", "--say={{ text }}", "{{ text }}", 3]).words(
        "start", VALUES | {"text": text}
    )
    assert words == ["agent", *VALUES["mcp_args"], f"--say={text}", text, "3"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"windw": 1}, r"agent.yaml:\d+:\d+: unknown key 'windw'. Did you mean window\?"),
        ({"start": "agent --prompt"}, "agent.yaml:1:8: .* is not of type 'array'"),
        ({"start": ["agent"]}, "`start` must pass the user's message"),
        ({"resume": ["agent", "--continue"]}, "`resume` must pass the user's message"),
        ({"env": {}}, "nothing gives the agent the stand-in's address"),
        ({"env": {"URL": "{{ urls }}"}}, r"`env` has no variable urls. Did you mean url\?"),
        ({"env": {"URL": "{{ url }} {{ text }}"}}, "`env` has no variable text"),
        ({"env": {"URL": "{{ url }"}}, "the template in `env` fails: unexpected '}'"),
        ({"env": {"URL": "{{ url.port }}"}}, "the template in `env` fails"),
        ({"env": {"URL": "{{ url.__class__.__name__ }}"}}, "the template in `env` fails"),
        ({"env": {"URL": "{{ url }}", "HOME": "/root"}}, "the kit sets HOME"),
        ({"files": {"../x": ""}}, "must be a path relative to the new HOME"),
        ({"files": {"~/x": ""}}, "must be a path relative to the new HOME"),
        ({"instruction_file": "/etc/x"}, "must be a path relative to the project"),
        ({"summary_wrapper": "<summary/>"}, "`summary_wrapper` must contain"),
        ({"read": {"name": "bash", "arguments": {"command": "ls"}}}, "`read` must pass"),
        ({"tool": {"name": "bash", "arguments": {"command": "ls"}}}, "`tool` must pass"),
        ({"window": 100}, "100 is less than the minimum"),
        ({"lacks": ["remembers"]}, "'remembers' is not one of"),
        ({"format": 2}, "this recipe has format 2, and this kit reads 1"),
    ],
)
def test_a_faulty_recipe_is_refused_with_its_cause(fields, message):
    with pytest.raises(UsageError, match=message):
        recipe(**fields)


@pytest.mark.parametrize(
    ("name", "message"), [("codx", "Did you mean codex?"), ("x.yaml", "cannot read x.yaml")]
)
def test_an_unknown_recipe(name, message):
    finished = ctxspec("run", "--agent", name)
    assert (finished.code, message in finished.err) == (2, True)


def test_an_agent_takes_the_place_of_an_adapter():
    assert "Give only one" in ctxspec("run", "reference", "--agent", "pi").err


def test_init_writes_a_valid_recipe_and_a_job_that_installs_the_extra():
    assert "ctxspec run --agent agent.yaml" in ctxspec("init", "agent").out
    assert load_recipe("agent.yaml").name == "my-agent"
    assert "[agent]" in Path("ctxspec-ci.yml").read_text()
    finished = ctxspec("run", "--agent", "agent.yaml")
    assert (finished.code, finished.err.removeprefix("starting\n")) == (
        2,
        "ctxspec: agent.yaml: `start`: cannot find my-agent on PATH. Install it, or give its full "
        "path\n",
    )
    assert "Give it to init alone" in ctxspec("init", "agent", "window", "--dir", "other").err
