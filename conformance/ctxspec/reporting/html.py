"""Pages that need no other file, no network and no script."""

from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ctxspec.catalog.spec import SPEC_VERSION
from ctxspec.engine.finished_run import FinishedRun
from ctxspec.engine.results import verdict_of
from ctxspec.model.drawing import HERE
from ctxspec.reporting import summary
from ctxspec.reporting.failure import view_of
from ctxspec.reporting.wrapping import without_links
from ctxspec.support.escaping import printable


def html(finished: FinishedRun) -> str:
    failures = finished.failures
    anchors = {id(result): f"finding-{number}" for number, result in enumerate(failures, 1)}
    return render_page(
        "page.html.jinja",
        run=finished,
        failures=[(anchors[id(result)], view_of(result, finished.target)) for result in failures],
        anchor_of=lambda result: anchors.get(id(result)),
        spec=SPEC_VERSION,
        here=HERE,
        text=summary,
        verdict_of=verdict_of,
        prose=lambda words: without_links(words).split("`"),
    )


def render_page(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("ctxspec.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(kit=version("ctxspec"), **values)
