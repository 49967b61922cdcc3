"""A failing case as a file, for `ctxspec replay`."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from ctxspec.cases.steps import read_plan
from ctxspec.catalog.spec import Rule, find_rule, profile_spec
from ctxspec.engine.shrink import Failure
from ctxspec.model.plan import Case, salt_for, starts_process
from ctxspec.support.errors import PlanError, UsageError
from ctxspec.support.files import write_json
from ctxspec.support.stored import read_stored

FORMAT = 1
FOLDER = Path(".ctxspec")


@dataclass(frozen=True)
class SavedCase:
    rule: Rule
    adapter: str
    case: Case
    isolate: bool


def path_for(label: str) -> Path:
    """The label may hold a name from a handshake, which must not lead to another folder."""
    name = quote(label, safe="@", errors="backslashreplace")
    return FOLDER / f"{name if len(name) < 200 else name[:190] + salt_for(name)}.json"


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
    data = read_stored(path, "case", FORMAT)
    rule = find_rule(data["rule"])
    try:
        plan = read_plan(profile_spec(rule.profile), data["plan"])
    except PlanError as error:
        raise UsageError(f"{path}: step {error.index + 1} of the plan: {error}") from None
    case = Case(data["id"], plan, data["salt"], tuple(data["rules"]))
    return SavedCase(rule, data["adapter"], case, data["isolate"])
