"""The part of a plan that an adapter claims."""

from ctxspec.cases.steps import uses_earlier_answer
from ctxspec.catalog.declared import NOT_CLAIMED, DeclaredProfile
from ctxspec.model.plan import Case, Plan
from ctxspec.profiles.loading import load_profile


def claimed_plan(declared: DeclaredProfile, plan: Plan) -> Plan:
    """The plan without the calls and features that the adapter lacks."""
    left_out = _steps_left_out(declared)
    restricted = load_profile(declared.spec.name).restrict(plan, declared)
    return [step for step in restricted if step.op not in left_out]


def why_not_run(declared: DeclaredProfile, case: Case) -> str | None:
    """A scenario runs as it is written or not at all, since its expectations rest on every step."""
    left_out = _steps_left_out(declared)
    if lacking := sorted({left_out[step.op] for step in case.plan if step.op in left_out}):
        return f"{NOT_CLAIMED}: the adapter lacks {', '.join(lacking)}"
    reasons = [declared.why_not_applicable(declared.spec.rules[rule]) for rule in case.rules]
    if reasons and all(reasons):
        return reasons[0]
    profile = load_profile(declared.spec.name)
    written = [step for step in case.plan if not uses_earlier_answer(step)]
    if [*profile.restrict(written, declared)] != written:
        return f"{NOT_CLAIMED}: the scenario uses something that the adapter lacks"
    if not profile.is_applicable(written, declared.settings):
        return "the adapter's settings rule this scenario out"
    return None


def _steps_left_out(declared: DeclaredProfile) -> dict[str, str]:
    """Each step, with the name in `lacks` that rules it out."""
    features = declared.spec.may_lack
    return {op: name for name in sorted(declared.lacks) for op in (name, *features[name].steps)}
