"""What every starter needs to know about the schemas of a profile's calls."""

import re

from ctxspec.catalog.spec import Call, ProfileSpec
from ctxspec.support.validation import schema_file
from ctxspec.support.values import Json, Record


def camel_case(name: str) -> str:
    return "".join(part.capitalize() for part in re.split("[-_]", name))


class Shapes:
    def __init__(self, spec: ProfileSpec) -> None:
        self.spec = spec
        self._named: Record = schema_file(f"calls/{spec.name}")["$defs"]

    def has_answer(self, call: Call) -> bool:
        return bool(call.answer.definition["description"] != "Ignored.")

    def placeholder(self, call: Call) -> Json:
        return self._emptiest(call.answer.definition)

    def _resolve(self, definition: Record) -> tuple[str | None, Record, bool]:
        """The name of a named type, its schema, and whether null is allowed."""
        options = definition.get("anyOf", ()) if "type" not in definition else ()
        if len(options) == 2 and {"type": "null"} in options:
            [other] = (option for option in options if option != {"type": "null"})
            return *self._resolve(other)[:2], True
        name = definition.get("$ref", "").rpartition("/")[2] or None
        definition = self._named[name] if name else definition
        allows_null = "null" in _listed_types(definition) or None in definition.get("enum", ())
        return name, definition, allows_null

    def _kinds(self, definition: Record) -> list[str]:
        """The JSON types other than null. Empty if any value is allowed."""
        if "enum" in definition or "const" in definition:
            return ["string"]
        return [kind for kind in _listed_types(definition) if kind != "null"]

    def _emptiest(self, definition: Record) -> Json:
        """Null where that is allowed, because 0 or "" would claim that something happened."""
        _, definition, allows_null = self._resolve(definition)
        if allows_null:
            return None
        if "enum" in definition:
            return definition["enum"][0]
        match self._kinds(definition)[:1]:
            case ["object"]:
                fields = definition.get("properties", {})
                required = definition.get("required", ())
                return {key: self._emptiest(fields.get(key, {})) for key in required}
            case ["array"]:
                return []
            case ["string"]:
                return "?" * definition.get("minLength", 0)
            case ["integer" | "number"]:
                return definition.get("minimum", 0)
            case ["boolean"]:
                return False
        return None


def _listed_types(definition: Record) -> list[str]:
    kinds = definition.get("type", [])
    return [kinds] if isinstance(kinds, str) else list(kinds)
