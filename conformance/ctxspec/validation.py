"""The JSON Schemas, and what they say against a value."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import jsonschema_rs

from ctxspec.errors import suggest
from ctxspec.values import Json, Pointer, Record, abridge
from ctxspec.yamlfile import YamlFile


@dataclass(frozen=True)
class Mismatch:
    pointer: Pointer
    problem: str

    def __str__(self) -> str:
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.pointer)
        return f"at {place.lstrip('.')}: {self.problem}" if place else self.problem


class Schema:
    def __init__(self, definition: Record) -> None:
        self.definition = definition
        self._fast = jsonschema_rs.Draft202012Validator(definition)

    def accepts(self, value: Json) -> bool:
        try:
            return bool(self._fast.is_valid(value))
        except ValueError:  # a lone surrogate, which Rust cannot hold and a rule must judge
            return self._explain(value) is None

    def mismatch(self, value: Json) -> Mismatch | None:
        if self.accepts(value):
            return None
        return self._explain(value) or Mismatch((), "it does not match its schema")

    def require(self, file: YamlFile) -> None:
        if mismatch := self.mismatch(file.value):
            raise file.error(mismatch.pointer, mismatch.problem)

    def _explain(self, value: Json) -> Mismatch | None:
        import jsonschema  # slow to import and to run, but it words its errors better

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
def schema_file(name: str) -> Record:
    document: Record = json.loads(files("ctxspec.schemas").joinpath(f"{name}.json").read_bytes())
    return document


@cache
def schema(name: str, part: str | None = None) -> Schema:
    """A file's schema, or one of its `$defs`."""
    document = schema_file(name)
    if part is None:
        return Schema(document)
    return Schema({"$defs": document["$defs"], **document["$defs"][part]})
