"""A recipe: the data that says how to set an agent up, and how to give it a turn."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from jinja2 import StrictUndefined, TemplateError, Undefined, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ctxspec.support.errors import UsageError, suggest
from ctxspec.support.validation import schema
from ctxspec.support.values import Json, Pointer, Record
from ctxspec.support.yaml_file import YamlFile, read_yaml

FORMAT = 1
FOLDER = Path(__file__).with_name("recipes")
PROCESS, ACP = "process", "acp"
LOOKUP, READ = "lookup", "read"

_DEFAULT_WINDOW = 64_000
_DEFAULT_OWN_WINDOW = 200_000
_ENVIRONMENT = ImmutableSandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True)

# Each field that is a template, with examples of the variables that it may use.
_CASE: Record = {
    "url": "http://127.0.0.1:1",
    "key": "key",
    "model": "model",
    "window": _DEFAULT_WINDOW,
    "home": "/home",
    "project": "/project",
    "here": "/recipes",
    "mcp_command": "python",
    "mcp_args": ["bridge.py"],
}
_TURN: Record = _CASE | {"text": "text", "session": "id"}
_TEMPLATES: Record = {
    "env": _CASE,
    "files": _CASE,
    "version": _CASE,
    "acp": _CASE,
    "start": _TURN,
    "resume": _TURN,
    "stdin": _TURN,
    "tool": {"arguments": {"key": "t1"}},
    "read": {"path": "/project/file"},
    "summary_wrapper": {"summary": "text"},
}


@dataclass(frozen=True)
class Recipe:
    path: Path
    fields: Record

    @property
    def name(self) -> str:
        return str(self.fields.get("name", self.path.stem))

    @property
    def window(self) -> int:
        return int(self.fields.get("window", _DEFAULT_WINDOW))

    @property
    def own_window(self) -> int:
        return int(self.fields.get("own_window", max(_DEFAULT_OWN_WINDOW, self.window)))

    @property
    def instruction_file(self) -> str | None:
        name: str | None = self.fields.get("instruction_file", "AGENTS.md")
        return name

    @property
    def summary_hints(self) -> list[str]:
        return list(self.fields.get("summary_requests_have", ()))

    @property
    def side_hints(self) -> list[str]:
        return list(self.fields.get("side_requests_have", ()))

    @property
    def drives(self) -> list[str]:
        return [drive for drive, key in ((PROCESS, "start"), (ACP, "acp")) if key in self.fields]

    @property
    def tools(self) -> list[str]:
        has_lookup = "tool" in self.fields or self.uses("mcp_command")
        return [LOOKUP] * has_lookup + [READ] * ("read" in self.fields)

    @property
    def lacks(self) -> list[str]:
        absent = {"tools": not self.tools, "instruction-file": not self.instruction_file}
        return [*self.fields.get("lacks", ()), *(name for name in absent if absent[name])]

    def uses(self, variable: str) -> bool:
        return any(variable in used for used in self._variables.values())

    @cached_property
    def _variables(self) -> dict[str, set[str]]:
        return {
            key: {name for _, text in _strings(self.fields[key], ()) for name in _used_in(text)}
            for key in _TEMPLATES.keys() & self.fields.keys()
        }

    def render(self, key: str, values: Mapping[str, Json]) -> Json:
        try:
            return _render(self.fields.get(key), values)
        except Exception as error:  # An expression can raise anything.
            raise self.error(key, f"the template fails: {error}") from None

    def words(self, key: str, values: Mapping[str, Json]) -> list[str]:
        """A command. A word that is one variable with a list as its value becomes several."""
        rendered = self.render(key, values)
        nested = (word if isinstance(word, list) else [word] for word in rendered)
        return [as_text(word) for words in nested for word in words if word is not None]

    def wrap_summary(self, summary: str) -> str:
        wrapped = self.render("summary_wrapper", {"summary": summary})
        return summary if wrapped is None else as_text(wrapped)

    def error(self, key: str, problem: str) -> UsageError:
        return UsageError(f"{self.path}: `{key}`: {problem}")


def recipe_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yaml"))


def recipe_path(name: str) -> Path:
    """A ready recipe by its name, or a file."""
    if name in recipe_names():
        return FOLDER / f"{name}.yaml"
    if not any(mark in name for mark in "./"):
        raise UsageError(
            f"there is no recipe {name!r}. {suggest(name, recipe_names())} For another agent, "
            "`ctxspec init agent` writes a recipe file to fill in"
        )
    return Path(name)


def load_recipe(name: str) -> Recipe:
    file = read_yaml(recipe_path(name))
    version = file.value.get("format", FORMAT) if isinstance(file.value, dict) else FORMAT
    if type(version) is int and version > FORMAT:
        problem = f"this recipe has format {version}, and this kit reads {FORMAT}. Upgrade ctxspec"
        raise file.error(("format",), problem)
    schema("recipe").require(file)
    _check_templates(file)
    recipe = Recipe(file.path, file.value)
    _check_whole(file, recipe)
    return recipe


def as_text(value: Json) -> str:
    """Any other value becomes JSON, so a mapping gives the text of a JSON file."""
    return value if isinstance(value, str) else json.dumps(value, indent=2)


def _check_templates(file: YamlFile) -> None:
    for key, examples in _TEMPLATES.items():
        for pointer, text in _strings(file.value.get(key), (key,)):
            try:
                unknown = _used_in(text) - examples.keys()
                if not unknown:
                    _render(text, examples)
            except Exception as error:  # An expression can raise anything.
                message = error.message if isinstance(error, TemplateError) else error
                raise file.error(pointer, f"the template in `{key}` fails: {message}") from None
            if unknown:
                hint = suggest(min(unknown), list(examples))
                raise file.error(pointer, f"`{key}` has no variable {min(unknown)}. {hint}")


def _check_whole(file: YamlFile, recipe: Recipe) -> None:
    fields = recipe.fields
    if not recipe.drives:
        raise file.error((), "a recipe needs `start`, the command for a first turn, or `acp`")
    for key in fields.keys() & {"start", "resume"}:
        if "text" not in recipe._variables[key] | recipe._variables.get("stdin", set()):
            problem = f"`{key}` must pass the user's message as {{{{ text }}}}, or `stdin` must"
            raise file.error((key,), problem)
    if not recipe.uses("url"):
        problem = (
            "nothing gives the agent the stand-in's address. Use {{ url }} in `env` or `files`"
        )
        raise file.error((), problem)
    # These keep a recipe from having the model call anything but the two tools.
    if "read" in fields and not recipe.uses("path"):
        raise file.error(("read",), "`read` must pass the file to read as {{ path }}")
    if "arguments" in fields.get("tool", ()) and not recipe.uses("arguments"):
        raise file.error(("tool",), "`tool` must pass the kit's arguments as {{ arguments }}")
    if "summary_wrapper" in fields and not recipe.uses("summary"):
        raise file.error(("summary_wrapper",), "`summary_wrapper` must contain {{ summary }}")
    for name in fields.get("env", {}).keys() & {"HOME", "TMPDIR"}:
        raise file.error(("env", name), f"the kit sets {name}, to a new folder for each case")
    places = [(("files", name), name) for name in fields.get("files", ())]
    for pointer, name in [*places, (("instruction_file",), recipe.instruction_file or "none")]:
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or name.startswith("~") or not path.parts:
            where = "the new HOME" if pointer[0] == "files" else "the project"
            raise file.error(pointer, f"{name!r} must be a path relative to {where}, and inside it")


def _strings(value: Json, pointer: Pointer) -> Iterator[tuple[Pointer, str]]:
    if isinstance(value, str):
        yield pointer, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _strings(key, (*pointer, key))
            yield from _strings(item, (*pointer, key))


def _used_in(text: str) -> set[str]:
    return meta.find_undeclared_variables(_ENVIRONMENT.parse(text))


def _render(value: Json, values: Mapping[str, Json]) -> Json:
    if isinstance(value, dict):
        items = ((_render(key, values), item, _render(item, values)) for key, item in value.items())
        # An expression that gives none leaves its key out.
        return {key: new for key, old, new in items if new is not None or old is None}
    if isinstance(value, list):
        return [_render(item, values) for item in value]
    if not isinstance(value, str) or "{" not in value:
        return value
    rendered = _compiled(value)(**values)
    return str(rendered) if isinstance(rendered, Undefined) else rendered  # which raises


@cache
def _compiled(text: str) -> Json:
    """A text that is a single expression keeps the type of its value, such as a number."""
    if text.startswith("{{") and text.endswith("}}") and text.count("{{") == 1:
        return _ENVIRONMENT.compile_expression(text[2:-2], undefined_to_none=False)
    return _ENVIRONMENT.from_string(text).render
