"""A profile's call schemas as JSDoc types, which editors and TypeScript check."""

import json

from ctxspec.catalog.spec import ProfileSpec
from ctxspec.starters.shapes import Shapes, camel_case
from ctxspec.support.values import Record


class JsTypes(Shapes):
    def __init__(self, spec: ProfileSpec) -> None:
        super().__init__(spec)
        self.typedefs: dict[str, list[str]] = {}
        """The lines of each named type."""
        self.args = {
            op: self._named_type(f"{op}-args", call.args.definition)
            for op, call in spec.calls.items()
            if call.parameters
        }
        self.answers = {
            op: self._type(call.answer.definition, f"{op}-answer")
            for op, call in spec.calls.items()
            if self.has_answer(call)
        }

    def _type(self, definition: Record, hint: str) -> str:
        """`hint` names the type if it needs a name and has none."""
        name, definition, allows_null = self._resolve(definition)
        if "enum" in definition or "const" in definition:
            codes = definition.get("enum") or [definition["const"]]
            options = [json.dumps(code) for code in codes if code is not None]
            if len(" | ".join(options)) > 50:
                name = definition.get("x-registry", name or hint)
                options = [self._add(name, self._union_lines(options))]
        else:
            options = [
                self._kind(kind, definition, name or hint) for kind in self._kinds(definition)
            ]
        return " | ".join([*options, *["null"] * allows_null]) if options else "any"

    def _kind(self, kind: str, definition: Record, name: str) -> str:
        if kind == "array":
            item = self._type(definition.get("items", {}), f"{name}-item")
            return f"({item})[]" if " | " in item else f"{item}[]"
        if kind == "object" and "properties" in definition:
            return self._named_type(name, definition)
        if kind == "object":
            values = definition.get("additionalProperties") or {}
            return f"Record<string, {self._type(values, f'{name}-value')}>"
        return "number" if kind == "integer" else kind

    def _named_type(self, name: str, definition: Record) -> str:
        stem, required = name.removesuffix("-args"), definition.get("required", ())
        fields = [
            f"  {key}{'' if key in required else '?'}: {self._type(field, f'{stem}-{key}')},"
            for key, field in definition["properties"].items()
        ]
        return self._add(name, ["{", *fields, "}"])

    def _union_lines(self, options: list[str]) -> list[str]:
        return ["(", *(f"  | {option}" for option in options), ")"]

    def _add(self, name: str, lines: list[str]) -> str:
        name = camel_case(f"{self.spec.name}-{name.removeprefix(f'{self.spec.name}-')}")
        short = " ".join(line.strip() for line in lines)
        short = short.replace(", }", " }").removeprefix("( | ").removesuffix(" )")
        self.typedefs[name] = [short] if len(short + name) <= 80 else lines
        return name
