"""Every rule's view of one trace."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from ctxspec.catalog import ProfileSpec
from ctxspec.plan import Case
from ctxspec.profile import load_profile
from ctxspec.trace import HELD, Finding, Trace, Violation


@dataclass
class Judgement:
    exercised: set[str] = field(default_factory=set)
    violations: dict[str, Violation] = field(default_factory=dict)
    metrics: list[tuple[str, float]] = field(default_factory=list)


def judge(spec: ProfileSpec, case: Case, trace: Trace, only: str | None = None) -> Judgement:
    profile = load_profile(spec.name)
    model = profile.fold(trace)
    judgement = Judgement(metrics=[] if only else list(profile.metrics(model)))
    for rule in [spec.rules[only]] if only else spec.rules.values():
        findings = profile.checks[rule.name](model) if rule.name in profile.checks else ()
        if rule.name == "answers":
            findings = chain(_answers(spec, trace), findings)
        if rule.id in case.rules:
            findings = chain(findings, trace.unmet)
        for finding in findings:
            judgement.exercised.add(rule.id)
            if finding is None:
                continue
            if finding.self_contained:
                judgement.violations[rule.id] = finding
                break
            judgement.violations.setdefault(rule.id, finding)
    return judgement


def _answers(spec: ProfileSpec, trace: Trace) -> Iterator[Finding]:
    """The part of `<profile>.answers` that is the same for every profile."""
    for step, event in enumerate(trace.events):
        if event.crashed is not None:
            yield Violation(step, f"{event.op} {event.crashed}")
        elif event.refused is not None and not spec.calls[event.op].refusable:
            yield Violation(step, f"{event.op} may not refuse, but it {event.refused}")
    if trace.events:
        yield HELD
