"""Reading the steps that people write or save, and refusing those that the kit cannot run."""

from ctxspec.cases.expectations import ANSWER, NOT, OPERATORS, operators
from ctxspec.catalog.spec import ProfileSpec
from ctxspec.model.plan import STEP_OPTIONS, Plan, Step
from ctxspec.profiles.loading import load_profile
from ctxspec.support.errors import PlanError, suggest
from ctxspec.support.validation import Schema, schema
from ctxspec.support.values import Json, show

CORE_STEPS = ("answer", "restart")


def read_plan(spec: ProfileSpec, written: list[Json]) -> Plan:
    plan = [_read_step(spec, index, step) for index, step in enumerate(written)]
    names: set[str] = set()
    for index, step in enumerate(plan):
        _check_references(index, step, names)
        mismatch = not uses_earlier_answer(step) and step_schema(spec, step).mismatch(step.args)
        if mismatch:
            raise PlanError(index, f"{step.op}: {mismatch.problem}", (step.op, *mismatch.pointer))
        if "as" in step.options:
            names.add(step.options["as"])
    # Arguments that come from answers are checked when they are known.
    known = [index for index, step in enumerate(plan) if not uses_earlier_answer(step)]
    try:
        load_profile(spec.name).check_plan([plan[index] for index in known])
    except PlanError as error:
        raise PlanError(known[error.index], str(error)) from None
    return plan


def step_schema(spec: ProfileSpec, step: Step) -> Schema:
    """A name can be both a call and a compact step. Given all its arguments, it is the call."""
    if step.op in CORE_STEPS:
        return schema("scenarios", f"{step.op}.step")
    call = spec.calls.get(step.op)
    if call and (step.op not in spec.steps or set(call.parameters) <= set(step.args)):
        return call.args
    return spec.steps[step.op]


def uses_earlier_answer(step: Step) -> bool:
    return any(operators(step.args))


def _read_step(spec: ProfileSpec, index: int, written: Json) -> Step:
    if mismatch := schema("scenarios", "step").mismatch(written):
        raise PlanError(index, mismatch.problem, mismatch.pointer)
    fields = {written: None} if isinstance(written, str) else written
    ops = [key for key in fields if key not in STEP_OPTIONS]
    known = list(dict.fromkeys([*spec.calls, *spec.steps, *CORE_STEPS]))
    for op in ops:
        if op not in known:
            choices = [*known, *STEP_OPTIONS] if len(ops) > 1 else known
            raise PlanError(index, f"{spec.name} has no step {op!r}. {suggest(op, choices)}", (op,))
    if len(ops) != 1:
        raise PlanError(index, f"a step must name exactly one call, but this one names {len(ops)}")
    op = ops[0]
    args = {} if fields[op] is None else fields[op]
    if not isinstance(args, dict):
        raise PlanError(index, f"{op} takes a mapping of arguments, not {show(args)}", (op,))
    options = {key: fields[key] for key in STEP_OPTIONS if key in fields}
    if options and op not in spec.calls and op != "answer":
        raise PlanError(index, f"{op} has no answer, so it cannot take `expect`, `refused` or `as`")
    if options.get("refused") and "expect" in options:
        raise PlanError(index, "a step cannot have both `refused` and `expect`")
    if "rule" in options and not options.keys() & {"expect", "refused"}:
        raise PlanError(index, "`rule` needs an `expect` or a `refused` beside it", ("rule",))
    if "rule" in options and options["rule"] not in spec.rules:
        hint = suggest(str(options["rule"]), list(spec.rules))
        raise PlanError(index, f"{spec.name} has no rule {options['rule']!r}. {hint}", ("rule",))
    return Step(op, args, options)


def _check_references(index: int, step: Step, names: set[str]) -> None:
    if step.op == "answer" and str(step.args.get("of")) not in names:
        raise PlanError(index, f"no earlier step is named {show(step.args.get('of'))} with `as`")
    for pointer, key, holder in operators(step.to_json()):
        allowed = OPERATORS if pointer[0] == "expect" else [ANSWER]
        if key not in allowed:
            raise PlanError(index, f"unknown operator {key}. {suggest(key, allowed)}", pointer)
        if len(holder) > 1:
            raise PlanError(index, f"{key} must be the only key of its mapping", pointer)
        if key != NOT and not isinstance(holder[key], str):
            raise PlanError(index, f"{key} takes text", pointer)
        if key == ANSWER and (name := holder[key].partition(".")[0]) not in names:
            raise PlanError(index, f"no earlier step is named {name!r} with `as`", pointer)
