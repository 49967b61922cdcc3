"""Checks values against the JSON Schemas, and explains a mismatch."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import jsonschema_rs

from ctxspec.support.errors import suggest
from ctxspec.support.values import Json, Pointer, Record, abridge
from ctxspec.support.yaml_file import YamlFile


@dataclass(frozen=True)
class Mismatch:
    pointer: Pointer
    problem: str

    def __str__(self) -> str:
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.pointer)
        return f"at {path.lstrip('.')}: {self.problem}" if path else self.problem


class Schema:
    def __init__(self, definition: Record) -> None:
        self.definition = definition
        self._validator = jsonschema_rs.Draft202012Validator(definition)

    def accepts(self, value: Json) -> bool:
        try:
            return bool(self._validator.is_valid(value))
        except ValueError:  # Rust cannot hold a lone surrogate, but a rule has to judge one.
            return self._explain(value) is None

    def mismatch(self, value: Json) -> Mismatch | None:
        if self.accepts(value):
            return None
        return self._explain(value) or Mismatch((), "the value does not match its schema")

    def require(self, file: YamlFile) -> None:
        """Raise an error with the line and column if the file does not match."""
        if mismatch := self.mismatch(file.value):
            raise file.error(mismatch.pointer, mismatch.problem)

    def _explain(self, value: Json) -> Mismatch | None:
        import jsonschema  # Slower than jsonschema_rs, but its messages are clearer.

        errors = jsonschema.Draft202012Validator(self.definition).iter_errors(value)
        if (error := next(errors, None)) is None:
            return None
        pointer = tuple(error.absolute_path)
        if error.validator == "additionalProperties":
            known = list(error.schema.get("properties", ()))
            extra = next(key for key in error.instance if key not in known)
            return Mismatch((*pointer, extra), f"unknown key {extra!r}. {suggest(extra, known)}")
        return Mismatch(pointer, abridge(error.message, 300))


@cache
def with_optional(strict: Schema, fields: frozenset[str]) -> Schema:
    """The same schema, except that no object in it requires these fields."""

    def loosen(part: Json) -> Json:
        if not isinstance(part, dict):
            return part
        loose = {key: loosen(value) for key, value in part.items()}
        if isinstance(required := part.get("required"), list):
            loose["required"] = [name for name in required if name not in fields]
        return loose

    return Schema(loosen(strict.definition)) if fields else strict


@cache
def schema_file(name: str) -> Record:
    document: Record = json.loads(files("ctxspec.schemas").joinpath(f"{name}.json").read_bytes())
    return document


@cache
def schema(name: str, part: str | None = None) -> Schema:
    """The schema in `schemas/<name>.json`, or the entry `part` of its `$defs`."""
    document = schema_file(name)
    if part is None:
        return Schema(document)
    return Schema({"$defs": document["$defs"], **document["$defs"][part]})
