"""docs/agents.md, from the reports and findings.yaml."""

from collections.abc import Iterator, Mapping, Sequence

from agent_findings.runs import Run
from agent_findings.subjects import ROOT
from ctxspec.comparing.output import markdown_table
from ctxspec.comparing.table import tables_of
from ctxspec.support.values import Record

PAGE = ROOT / "docs" / "agents.md"

_HEAD = """\
<!-- Written by `nox -s agents` from its runs and tools/agent_findings/findings.yaml. -->
# Agents

Each agent ran unmodified with its [recipe](recipes.md), in a default run of
[the profile `agent`](profiles/agent.md). `langchain`, `ai-sdk` and `reference` are
[small programs](../examples/agents) on those frameworks and on [our own library](session.md).
{agreement}
The table is the output of `ctxspec compare`. "Warned" is a failed SHOULD, and "not judged" a rule
that the failure of another one hides.
"""
_METHOD = """\
## Findings

Each is confirmed from the raw requests of the case that it names, by code that shares nothing with
the kit's checks. The provider's faults are injected, so these say what an agent does when a
provider misbehaves, and not how often one does. The descriptions are model-written.
"""
_NOTES = [("deliberate", "Deliberate"), ("race", "Not in every run")]


def page(runs: Mapping[str, Sequence[Run]], findings: Mapping[str, list[Record]]) -> str:
    counts = ", ".join(f"`{name}` ({len(own)})" for name, own in runs.items() if len(own) > 1)
    agreement = f"Races apart, several runs gave the same outcomes: {counts}. The others ran once."
    agreement = agreement if counts else "Each ran once."
    [table] = tables_of([(name, own[0].report) for name, own in runs.items()])
    head = _HEAD.format(agreement=agreement)
    parts = [head, markdown_table(table), "", _METHOD]
    for name in runs:
        parts += _section(name, findings.get(name, []))
    return "\n".join(parts)


def _section(name: str, findings: list[Record]) -> Iterator[str]:
    if findings:
        yield from [f"### {name}", ""]
        for finding in findings:
            notes = [f"**{label}:** {finding[key]}" for key, label in _NOTES if key in finding]
            text = " ".join([finding["text"], *notes])
            yield f"- `{finding['rule']}`, case {finding['case']}: {text}"
        yield ""
