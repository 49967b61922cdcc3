"""The libraries under test, and what the page says of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from ctxspec.support.values import Record

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


@dataclass(frozen=True)
class Note:
    text: str
    direct: str
    """The file in direct/ and its function that confirm the text, as `file:function`."""
    documented: str = ""
    is_rare: bool = False
    """A run with fewer cases than the default may miss it."""

    @property
    def file(self) -> Path:
        return HERE / "direct" / self.direct.partition(":")[0]

    @property
    def function(self) -> str:
        return self.direct.partition(":")[2]


@dataclass(frozen=True)
class Subject:
    name: str
    """A registered adapter, or a file in examples/node."""
    tests: str
    configured: str
    findings: Mapping[str, Note]
    """By the id of the rule."""
    remarks: Sequence[Note]
    is_example: bool = False
    packages: Sequence[str] = ()
    """Those under test besides the one that the adapter names."""
    adapters_work: Sequence[str] = ()
    """Rules that hold because of the adapter, and so are no credit to the library."""

    @property
    def notes(self) -> list[Note]:
        return [*self.findings.values(), *self.remarks]


def subjects() -> list[Subject]:
    return [*map(_subject, yaml.safe_load((HERE / "subjects.yaml").read_bytes()))]


def _subject(entry: Record) -> Subject:
    findings = {rule: Note(**finding) for rule, finding in entry.pop("findings", {}).items()}
    remarks = [Note(**remark) for remark in entry.pop("remarks", ())]
    return Subject(**entry, findings=findings, remarks=remarks)
