"""The runs as Markdown."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version

from ctxspec.catalog.spec import Level, Rule
from ctxspec.engine.results import Outcome, Result
from ctxspec.model.drawing import as_text
from ctxspec.reporting.failure import view_of
from ctxspec.support.escaping import one_line
from findings.runs import Run
from findings.subjects import ROOT, Note, Subject

PAGE = ROOT / "docs" / "findings.md"

_OPENING = """\
<!-- Written by `nox -s findings` from its runs and tools/findings/subjects.yaml. Edit that. -->
# Findings in real libraries

Each library had a default run of the kit, with a scripted model. Each failure and warning is
drawn with the smallest input that the kit found, and confirmed by a direct call to the library that
does not use the kit. `nox -s findings` makes the runs and the calls, and writes this page only if
they agree. `nox -s libraries` checks the Python libraries with shorter runs.

A failure means that the library, configured as its section says, breaks a MUST of this spec. That
need not be a bug: some of it is documented, and some is a job that the library leaves to its
caller."""

_KEY = """\
## Rule by rule

| Mark | Meaning |
| --- | --- |
| pass | The rule was exercised, and held. |
| **fail**, warn | A MUST, or a SHOULD, was broken. † marks behaviour that the library documents. |
| not exercised | No case could break it. |
| not judged | The failure of another rule hides whether it holds. |
| adapter's | It held because of the adapter, which may copy the input or supply the counter. |
| – | It does not apply, or is not claimed. A rule that applies to none is left out. |"""


def page(runs: Sequence[Run]) -> str:
    blocks = [_OPENING, _overview(runs), _KEY]
    for profile in dict.fromkeys(run.declared.spec.name for run in runs):
        blocks.append(f"[`{profile}`](profiles/{profile}.md):")
        blocks.append(_matrix([run for run in runs if run.declared.spec.name == profile]))
    for run in runs:
        blocks += _section(run)
    return "\n\n".join(blocks) + "\n"


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows])


def _link(subject: Subject) -> str:
    return f"[`{subject.name}`](#{subject.name.replace('.', '')})"


def _overview(runs: Sequence[Run]) -> str:
    rows = []
    for run in runs:
        marks = [_mark(run, result.rule) for result in run.results.values()]
        counts = [
            str(sum(word in mark for mark in marks)) for word in ("pass", "fail", "warn", "†")
        ]
        rows.append(
            [_link(run.subject), f"{run.library}, {run.subject.tests}", run.headline, *counts]
        )
    return _table(
        ["Adapter", "Library", "Verdict", "Passed", "Failed", "Warned", "Documented"], rows
    )


def _matrix(runs: Sequence[Run]) -> str:
    rows = [
        [f"`{rule.name}`", rule.level, *(_mark(run, rule) for run in runs)]
        for rule in runs[0].declared.spec.rules.values()
        if any(rule.id in run.results for run in runs)
    ]
    return _table(["Rule", "Level", *(_link(run.subject) for run in runs)], rows)


def _mark(run: Run, rule: Rule) -> str:
    if rule.id not in run.results:
        return "–"
    match outcome := run.results[rule.id].outcome:
        case Outcome.FAILED:
            word = "**fail**" if rule.level is Level.MUST else "warn"
            return word + " †" * bool(run.subject.findings[rule.id].documented)
        case Outcome.PASSED:
            return "adapter's" if rule.id in run.subject.adapters_work else "pass"
        case _:
            if run.results[rule.id].blocked_by:
                return "not judged"
            return outcome.replace("-", " ")


def _section(run: Run) -> Iterator[str]:
    subject = run.subject
    yield f"## {subject.name}"
    yield f"{run.library}, {subject.tests}. {subject.configured}"
    target = (
        f'--command "node examples/node/{subject.name}"' if subject.is_example else subject.name
    )
    size = f"{run.coverage}, on the scenarios and {run.cases} cases"
    facts = [f"`ctxspec run {target}`: {run.headline}, with {size}."]
    if subject.packages:
        facts.append(
            f"With {' and '.join(f'{package} {version(package)}' for package in subject.packages)}."
        )
    if conditions := run.declared.conditions:
        facts.append(f"Conditions: {', '.join(f'`{condition}`' for condition in conditions)}.")
    facts += [f"{note.text} {_confirmed(note)}" for note in subject.remarks]
    yield "\n".join(f"- {fact}" for fact in facts)
    for rule_id in run.broken:
        yield from _finding(run.results[rule_id], subject.findings[rule_id])


def _finding(result: Result, note: Note) -> Iterator[str]:
    failure = view_of(result, target=None)
    yield f"### {'Fails' if result.rule.level is Level.MUST else 'Warns on'} `{result.id}`"
    yield f"{note.text} {_confirmed(note)}"
    if note.documented:
        yield f"† {note.documented}"
    # Without the count of failed cases, which can vary where a case has a race in it.
    seen = [line for line in failure.seen if line.startswith("Seen:")]
    yield "\n".join(["```text", *map(one_line, [*as_text(failure.drawing), *seen]), "```"])


def _confirmed(note: Note) -> str:
    return f"Direct call: [`{note.function}`](../{note.file.relative_to(ROOT).as_posix()})."
