"""A scenario's `expect`, `refused`, `as` and the operators that they use."""

from collections.abc import Iterator, Mapping

from ctxspec.model.trace import Event
from ctxspec.support.values import Json, Pointer, Record, show

ANSWER = "$answer"
NOT = "$not"
MENTIONS = "$mentions"
OPERATORS = [ANSWER, MENTIONS, NOT]


class Unresolved(Exception):
    """An earlier answer lacks the part that a step refers to."""


def operators(value: Json, pointer: Pointer = ()) -> Iterator[tuple[Pointer, str, Record]]:
    """Each key that starts with `$`, with its place and the mapping that holds it."""
    if isinstance(value, dict):
        for key, item in value.items():
            if key.startswith("$"):
                yield (*pointer, key), key, value
            yield from operators(item, (*pointer, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from operators(item, (*pointer, index))


def resolve(value: Json, answers: Mapping[str, Event]) -> Json:
    """Replace each `{$answer: name.field.0}` with that part of the named answer."""
    if isinstance(value, list):
        return [resolve(item, answers) for item in value]
    if not isinstance(value, dict):
        return value
    if ANSWER not in value:
        return {key: resolve(item, answers) for key, item in value.items()}
    name, *keys = value[ANSWER].split(".")
    found = answers[name].result
    try:
        for key in keys:
            found = found[int(key)] if isinstance(found, list) else found[key]
    except (LookupError, TypeError, ValueError):
        answer = show(answers[name].result)
        raise Unresolved(f"the answer {answer} has no {value[ANSWER]}") from None
    return found


def mismatch(options: Record, event: Event) -> str | None:
    """How the answer falls short of what the step expects."""
    if event.refused is not None:
        if options.get("refused", "expect" not in options):
            return None
        return f"expected an answer, got a refusal: {event.refused}"
    if options.get("refused"):
        return f"expected a refusal, got {show(event.result)}"
    if "expect" in options and not matches(options["expect"], event.result):
        return f"expected {show(options['expect'])}, got {show(event.result)}"
    return None


def matches(expected: Json, actual: Json) -> bool:
    """A mapping names the fields that matter. A list has to match item by item."""
    if isinstance(expected, list):
        return (
            isinstance(actual, list)
            and len(expected) == len(actual)
            and all(map(matches, expected, actual))
        )
    if not isinstance(expected, dict):
        return expected == actual and isinstance(expected, bool) == isinstance(actual, bool)
    if NOT in expected:
        return not matches(expected[NOT], actual)
    if MENTIONS in expected:
        return _mentions(actual, " ".join(str(expected[MENTIONS]).split()))
    return isinstance(actual, dict) and all(
        key in actual and matches(item, actual[key]) for key, item in expected.items()
    )


def _mentions(value: Json, words: str) -> bool:
    if isinstance(value, str):
        return words in " ".join(value.split())
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(_mentions(item, words) for item in items)
