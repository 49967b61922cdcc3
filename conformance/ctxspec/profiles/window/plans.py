"""Validates `window` plans, matches them to an adapter's settings, and simplifies them."""

from collections.abc import Iterator
from functools import cache
from itertools import chain

from ctxspec.catalog.destination import Destination, rule_with
from ctxspec.dialects import CHAT, DIALECTS
from ctxspec.dialects.dialect import Pairing
from ctxspec.dialects.formats.chat import read_message
from ctxspec.dialects.structure import broken_pairs, malformations
from ctxspec.model.plan import Plan, Step
from ctxspec.profiles.window.history import MESSAGE_STEPS
from ctxspec.support.errors import PlanError
from ctxspec.support.values import Record

# The limit for one step. It keeps a history far below the protocol's limit on a line's length.
MAX_WORDS = 2_000_000

_MAX_STEPS_TO_SIMPLIFY = 10
_BAD_ENDING = "a history must end in a user message or in tool results before it is fitted"


def check_plan(plan: Plan) -> None:
    instructions, in_turn, last_op = 0, False, None
    has_fitted = False
    for index, step in enumerate(plan):
        problem = None
        if step.op == "forget":
            instructions = instructions if step.args.get("keep_instructions") else 0
            in_turn, last_op = False, None
        elif step.op == "system":
            instructions += 1
            if last_op not in (None, "system") or instructions > 2:
                problem = "a history may have at most two system messages, and they must come first"
        elif step.op in ("assistant", "tools", "reword", "echo") and not in_turn:
            problem = f"{step.op} needs a user message before it"
        elif step.op == "fit" and "messages" in step.args:
            problem = _history_problem(step.args["messages"])
        elif step.op == "fit" and last_op not in ("user", "tools"):
            problem = _BAD_ENDING
        elif step.op == "fit" and "budget" in step.args and len(step.args) > 1:
            problem = "give a budget or a formula for one, not both"
        elif step.args.get("room_for") in ("the-same", "the-window") and not has_fitted:
            problem = "there is no earlier fit to take the budget from"
        if step.op in MESSAGE_STEPS and _estimate_words(step.args) > MAX_WORDS:
            problem = f"this step makes more than the limit of {MAX_WORDS:,} words"
        if problem:
            raise PlanError(index, problem)
        has_fitted = has_fitted or step.op == "fit"
        if step.op in (*MESSAGE_STEPS, "filler"):
            last_op = step.op
            in_turn = in_turn or step.op in ("user", "turns")


def _estimate_words(args: Record) -> int:
    per_call = sum(args.get(key, 3) for key in ("words", "argument_words", "says"))
    per_call += len(args.get("text", "")) * args.get("parts", 1)
    return int(per_call * args.get("calls", 1) * args.get("times", 1) * args.get("count", 1))


def _history_problem(raw: list[Record]) -> str | None:
    messages = [read_message(message) for message in raw]
    roles = [message.role for message in messages]
    first_turn = roles.count("system")
    if roles[first_turn : first_turn + 1] != ["user"] or "system" in roles[first_turn:]:
        return "a history must have its system messages first, and then a user message"
    if roles[-1] == "assistant":
        return _BAD_ENDING
    if any(message.others for message in messages):
        return "a history may have only text and tool calls; the step `adorn` adds images"
    ids = [call.id for message in messages for call in message.calls]
    if len(set(ids)) < len(ids):
        return "two calls of the history have the same id"
    for index, problem in chain(malformations(messages), broken_pairs(messages)):
        return f"message {index + 1} of the history: {problem}"
    return None


def is_applicable(plan: Plan, settings: Record) -> bool:
    return excluded_features(settings).isdisjoint(_features(plan))


def excluded_features(settings: Record) -> set[str]:
    """The features in `never_sees`, and those that the dialect or the model does not allow."""
    features, dialect = set(settings["never_sees"]), DIALECTS[settings["dialect"]]
    if not dialect.has_instructions_in_list:
        features.add("system")
    if _needs_unique_ids(dialect.name, settings["model"]):
        features.add("repeated-ids")
    if dialect is CHAT and not settings["sees_images"]:
        features.add("images")
    return features


@cache
def _needs_unique_ids(dialect: str, model: str | None) -> bool:
    """If a result may be anywhere after its call, only the id says which call that is."""
    pairs_by_id = DIALECTS[dialect].pairing is Pairing.ANYWHERE_LATER
    return pairs_by_id or rule_with("unique-call-ids", Destination(dialect, model)) is not None


def _features(plan: Plan) -> Iterator[str]:
    """Yield the features of `never_sees` that the plan uses."""
    ids = [call_id for step in plan for call_id in step.args.get("ids", ())]
    if len(set(ids)) < len(ids):
        yield "repeated-ids"
    if any(step.args.get("bare") == "" for step in plan):
        yield "empty-results"
    has_system = False
    for role, has_parts, call_count in _message_shapes(plan):
        if role in ("system", "developer"):
            yield "second-system" if has_system else "system"
            has_system = True
        if has_parts:
            yield "content-parts"
        if call_count > 0:
            yield "tools"
        if call_count > 1:
            yield "parallel-calls"


def _message_shapes(plan: Plan) -> Iterator[tuple[object, bool, int]]:
    """For each message or message step, yield its role, whether it has parts, and its calls."""
    for step in plan:
        if messages := step.args.get("messages"):
            for message in messages:
                has_parts = isinstance(message.get("content"), list)
                yield message.get("role"), has_parts, len(message.get("tool_calls") or ())
        elif step.op in MESSAGE_STEPS:
            has_tools = step.op == "tools" or step.args.get("tools")
            call_count = int(step.args.get("calls", 1 if has_tools else 0))
            yield step.op, "parts" in step.args, call_count


def simplify(plan: Plan) -> Iterator[Plan]:
    """Try smaller histories, each with several budgets.

    A budget is a formula over the history, so a smaller history may fail only with another formula.
    """
    fit_indexes = [index for index, step in enumerate(plan) if step.op == "fit"]
    if len(fit_indexes) != 1:
        return
    [fit_index] = fit_indexes
    if fit_index > _MAX_STEPS_TO_SIMPLIFY or "messages" in plan[fit_index].args:
        return
    for history in _smaller_histories(plan[:fit_index]):
        for older in range(4):
            fit = Step("fit", {"older": older} if older else {})
            yield [*history, fit, *plan[fit_index + 1 :]]


def _smaller_histories(steps: Plan) -> Iterator[Plan]:
    for removed in (1, 2):
        for index in range(len(steps) - removed + 1):
            yield [*steps[:index], *steps[index + removed :]]
    for index, step in enumerate(steps):
        if step.op == "tools" and step.args.keys() & {"calls", "times"}:
            args = {key: value for key, value in step.args.items() if key not in ("calls", "times")}
            yield [*steps[:index], Step("tools", args), *steps[index + 1 :]]
        if step.op == "turns":
            tools = [Step("tools")] if step.args.get("tools") else []
            yield [*steps[:index], Step("user"), *tools, Step("assistant"), *steps[index + 1 :]]
