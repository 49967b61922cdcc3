"""Cases and their steps: what is generated, written, shrunk, saved and replayed."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from ctxspec.support.values import Json, Record

STEP_OPTIONS = ("expect", "refused", "rule", "as")


@dataclass(frozen=True, slots=True)
class Step:
    op: str
    args: Record = field(default_factory=dict)
    options: Record = field(default_factory=dict)
    """A scenario's `expect`, `refused`, `rule` and `as`."""

    def with_args(self, **changes: Json) -> "Step":
        """The step with other values for those of these arguments that it has."""
        changed = {key: changes.get(key, value) for key, value in self.args.items()}
        return Step(self.op, changed, self.options)

    def without(self, *keys: str) -> "Step":
        kept = {key: value for key, value in self.args.items() if key not in keys}
        return Step(self.op, kept, self.options)

    def to_json(self) -> Record:
        return {self.op: self.args, **self.options}

    @classmethod
    def from_json(cls, record: Record) -> "Step":
        """The inverse of `to_json`. It does not validate."""
        (op, args), *options = record.items()
        return cls(op, args, dict(options))


Plan: TypeAlias = Sequence[Step]


@dataclass(frozen=True)
class Case:
    id: str
    plan: Plan
    salt: str
    """Makes the values that a driver invents unique to the case."""
    rules: tuple[str, ...] = ()
    """A scenario's rules. An expectation that names no rule tests them all."""

    def to_line(self) -> bytes:
        """The form in which a case is hashed, and stored in a certificate."""
        plan = [step.to_json() for step in self.plan]
        record = {"id": self.id, "salt": self.salt, "rules": self.rules, "plan": plan}
        return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def salt_for(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:6]


def restart(new_process: bool, moved: bool = False) -> Step:
    wanted = {"process": new_process, "moved": moved}
    return Step("restart", {key: True for key in wanted if wanted[key]})


def starts_process(plan: Plan) -> bool:
    return any(step.op == "restart" and step.args.get("process") for step in plan)
