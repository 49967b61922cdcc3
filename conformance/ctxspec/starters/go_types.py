"""A profile's call schemas as Go types, laid out as gofmt would."""

import json

from ctxspec.catalog.spec import ProfileSpec
from ctxspec.starters.shapes import Shapes, camel_case
from ctxspec.support.values import Json, Record

_SCALARS = {"string": "string", "integer": "int64", "number": "float64", "boolean": "bool"}
_NILABLE = ("list[", "dict[", "any", "json.RawMessage")


def go_name(name: str) -> str:
    return camel_case(name).replace("Id", "ID") if name.endswith("id") else camel_case(name)


def go_value(value: Json) -> str:
    """The default of a setting."""
    if isinstance(value, list):
        return f"[]string{{{json.dumps(value)[1:-1]}}}"
    if isinstance(value, dict):
        return f"map[string]string{json.dumps(value)}"
    return "nil" if value is None else json.dumps(value)


class GoTypes(Shapes):
    def __init__(self, spec: ProfileSpec) -> None:
        super().__init__(spec)
        self.structs: dict[str, list[str]] = {}
        """The lines of each struct's fields."""
        self.args = {
            op: self._struct(f"{op}-args", call.args.definition) if call.parameters else "struct{}"
            for op, call in spec.calls.items()
        }
        answered = {op: call for op, call in spec.calls.items() if self.has_answer(call)}
        self.answers = {
            op: self._type(call.answer.definition, f"{op}-answer") for op, call in answered.items()
        }
        self.placeholders = {
            op: _literal(self.answers[op], self.placeholder(call)) for op, call in answered.items()
        }

    def _type(self, definition: Record, hint: str, is_optional: bool = False) -> str:
        """`hint` names the type if it needs a name and has none."""
        name, definition, allows_null = self._resolve(definition)
        if definition.get("x-opaque"):
            return "json.RawMessage"
        match self._kinds(definition):
            case ["array"]:
                found = f"list[{self._type(definition.get('items', {}), f'{name or hint}-item')}]"
            case ["object"] if "properties" in definition:
                found = self._struct(name or hint, definition)
            case ["object"]:
                values = definition.get("additionalProperties") or {}
                found = f"dict[{self._type(values, f'{name or hint}-value')}]"
            case [scalar]:
                found = _SCALARS[scalar]
            case _:
                found = "any"
        is_pointer = (allows_null or is_optional) and not found.startswith(_NILABLE)
        return f"*{found}" if is_pointer else found

    def _struct(self, name: str, definition: Record) -> str:
        stem, required = name.removesuffix("-args"), definition.get("required", ())
        rows = [
            (
                go_name(key),
                self._type(field, f"{stem}-{key}", is_optional=key not in required),
                key if key in required else f"{key},omitempty",
            )
            for key, field in definition["properties"].items()
        ]
        name_width, type_width = (max(len(row[column]) for row in rows) for column in (0, 1))
        name = camel_case(f"{self.spec.name}-{name}")
        self.structs[name] = [
            f'{field:{name_width}} {kind:{type_width}} `json:"{tag}"`' for field, kind, tag in rows
        ]
        return name


def _literal(kind: str, value: Json) -> str:
    if value is None or kind.startswith(_NILABLE):
        return "nil"
    if not isinstance(value, dict):
        return json.dumps(value)
    texts = {key: item for key, item in value.items() if item and isinstance(item, str)}
    fields = ", ".join(f"{go_name(key)}: {json.dumps(text)}" for key, text in texts.items())
    return f"{kind}{{{fields}}}"
