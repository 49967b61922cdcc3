"""A failing case as a file, for `ctxspec replay`."""

import json
from dataclasses import dataclass
from pathlib import Path

from ctxspec.catalog import Rule, find_rule, profile_spec
from ctxspec.errors import PlanError, UsageError
from ctxspec.files import MIB, read_bytes, write_json
from ctxspec.plan import Case, starts_process
from ctxspec.shrink import Failure
from ctxspec.steps import read_plan
from ctxspec.validation import schema

FORMAT = 1
MAX_BYTES = 256 * MIB
FOLDER = Path(".ctxspec")


@dataclass(frozen=True)
class SavedCase:
    rule: Rule
    adapter: str
    case: Case
    isolate: bool


def save_case(path: Path, rule: Rule, adapter: str, failure: Failure) -> None:
    case = failure.case
    record = {
        "format": FORMAT,
        "rule": rule.id,
        "adapter": adapter,
        "id": case.id,
        "salt": case.salt,
        "rules": case.rules,
        "isolate": failure.trace.fatal or starts_process(case.plan),
        "plan": [step.to_json() for step in case.plan],
        "trace": {"steps": [event.to_json() for event in failure.trace.events]},
    }
    write_json(path, record)


def load_case(path: Path) -> SavedCase:
    try:
        return _read(read_bytes(path, MAX_BYTES))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not a case that this kit can replay: {error}") from None
    except PlanError as error:
        raise UsageError(f"{path}: step {error.index + 1} of the plan: {error}") from None


def _read(text: bytes) -> SavedCase:
    data = json.loads(text)
    if isinstance(data, dict) and type(data.get("format")) is int and data["format"] > FORMAT:
        raise ValueError(f"its format is {data['format']}, not {FORMAT}. Upgrade ctxspec.")
    if mismatch := schema("case").mismatch(data):
        raise ValueError(mismatch)
    rule = find_rule(data["rule"])
    plan = read_plan(profile_spec(rule.profile), data["plan"])
    case = Case(data["id"], plan, data["salt"], tuple(data["rules"]))
    return SavedCase(rule, data["adapter"], case, data["isolate"])
