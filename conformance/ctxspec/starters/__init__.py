"""`ctxspec init`: a first adapter and a CI job. A template named after a profile has its code."""

import json
import os
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ctxspec.catalog.spec import profile_spec
from ctxspec.reporting.wrapping import without_links
from ctxspec.starters.go_types import GoTypes, go_name, go_value
from ctxspec.starters.js_types import JsTypes
from ctxspec.starters.kit_source import kit_source
from ctxspec.starters.shapes import Shapes
from ctxspec.support.errors import UsageError

CI_FILE = "ctxspec-ci.yml"
RECIPE_FILE = "agent.yaml"


@dataclass(frozen=True)
class _Language:
    file: str
    run: str
    """With `{adapter}` for the file's path."""
    types: type[Shapes]


LANGUAGES = {
    "python": _Language("adapter.py", "{adapter}", Shapes),
    "js": _Language("adapter.mjs", "node {adapter}", JsTypes),
    "go": _Language("adapter.go", "go run {adapter}", GoTypes),
}


def write_starter(profiles: Sequence[str], lang: str, folder: Path) -> Iterator[str]:
    """Yields what to tell the user."""
    specs, language = [*map(profile_spec, dict.fromkeys(profiles))], LANGUAGES[lang]
    adapter, job, source = folder / language.file, folder / CI_FILE, kit_source(folder)
    first_template, requirement = f"{lang}/adapter.jinja", source.requirement
    todo = "Call your own code where it says TODO"
    if by_recipe := [spec.name for spec in specs if spec.takes_recipe]:
        if len(specs) > 1:
            raise UsageError(f"{by_recipe[0]} takes a recipe and no adapter. Give it to init alone")
        adapter, first_template = folder / RECIPE_FILE, "recipe.jinja"
        run = shlex.join(["ctxspec", "run", "--agent", str(adapter)])
        requirement, todo = source.with_extra(by_recipe[0]), "Fill it in where it says TODO"
    elif lang == "python":
        run = shlex.join(["ctxspec", "run", str(adapter)])
    else:
        command = language.run.format(adapter=shlex.quote(str(adapter)))
        run = shlex.join(["ctxspec", "run", "--command", command])
    for path in (adapter, job):
        if os.path.lexists(path):
            raise UsageError(f"{path} exists, and init overwrites nothing. Choose another --dir")
    for path, template in ((adapter, first_template), (job, "ci.jinja")):
        text = _render(
            template,
            profiles=[(spec, language.types(spec)) for spec in specs if not by_recipe],
            names=[spec.name for spec in specs],
            lang=lang,
            run=run,
            install=shlex.join(["pip", "install", requirement]),
        )
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None
    yield f"Wrote {adapter}. {todo}, and run:"
    yield f"  {run}"
    yield f"Wrote {job}, a job for GitHub Actions. Move it to .github/workflows/."
    if source.how_to_get:
        yield f"The job installs ctxspec from {source.requirement}. Make that file, and commit it:"
        yield f"  {source.how_to_get}"


def _render(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("ctxspec.starters"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        comment=_comment, json=json.dumps, python=repr, go_name=go_name, go_value=go_value
    )
    return environment.get_template(template).render(**values)


def _comment(text: str, lead: str) -> str:
    width = 100 - len(lead.expandtabs(4))
    lines = textwrap.wrap(without_links(text), width, break_on_hyphens=False)
    return "\n".join(lead + line for line in lines)
