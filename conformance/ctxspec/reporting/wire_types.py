"""A profile's call schemas in a notation like TypeScript's, for people in any language."""

import json
from collections.abc import Iterator

from ctxspec.catalog.spec import Call, ProfileSpec
from ctxspec.support.validation import schema_file
from ctxspec.support.values import Record

_BOUNDS = {"minimum": ">=", "maximum": "<=", "exclusiveMinimum": ">", "exclusiveMaximum": "<"}


def wire_types(spec: ProfileSpec) -> Iterator[str]:
    """Each call, then each named type that those use."""
    definitions = schema_file(f"calls/{spec.name}")["$defs"]
    names: list[str] = []
    for op, call in spec.calls.items():
        yield f"{op}({_shape(call.args.definition, names)}): {_answer(call, names)}"
    for name in names:  # which grows meanwhile
        yield f"type {name} = {_shape(definitions[name], names)}"


def _answer(call: Call, names: list[str]) -> str:
    marks = ["optional"] * call.optional + ["may refuse"] * call.refusable
    return _shape(call.answer.definition, names) + (f"  // {', '.join(marks)}" if marks else "")


def _shape(definition: Record, names: list[str]) -> str:
    if "$ref" in definition:
        name: str = definition["$ref"].rpartition("/")[2]
        names += [name] * (name not in names)
        return name
    if "const" in definition or "enum" in definition:
        return " | ".join(map(json.dumps, definition.get("enum") or [definition["const"]]))
    kinds = definition.get("type", [])
    if not kinds:
        return " | ".join(_shape(option, names) for option in definition.get("anyOf", ())) or "any"
    kinds = [kinds] if isinstance(kinds, str) else kinds
    return " | ".join(_kind(kind, definition, names) for kind in kinds)


def _kind(kind: str, definition: Record, names: list[str]) -> str:
    if kind == "array":
        item = _shape(definition.get("items", {}), names)
        return f"({item})[]" if " | " in item and not item.startswith("{") else f"{item}[]"
    if kind == "object":
        required, others = definition.get("required", ()), definition.get("additionalProperties")
        fields = [
            f"{key}{'' if key in required else '?'}: {_shape(field, names)}"
            for key, field in definition.get("properties", {}).items()
        ]
        fields += [f"[key]: {_shape(others, names)}"] if isinstance(others, dict) else []
        return f"{{{', '.join(fields)}}}" if fields or others is False else "object"
    bounds = [f"{sign} {definition[key]:g}" for key, sign in _BOUNDS.items() if key in definition]
    return f"{kind} /* {', '.join(bounds)} */" if bounds and kind != "null" else kind
