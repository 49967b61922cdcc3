"""Checks logs one request at a time, and counts the findings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import BinaryIO, NamedTuple

from ctxspec.catalog.spec import Level, find_rule
from ctxspec.dialects import ANTHROPIC, BEDROCK, GEMINI, RESPONSES
from ctxspec.dialects.dialect import Dialect
from ctxspec.dialects.message import (
    CALLS_FOLLOW_USER,
    RESULTS_FIRST,
    SIGNED_BLOCKS,
    TOOL_PAIRS,
    WELL_FORMED,
    ParsedMessages,
)
from ctxspec.dialects.structure import structural_faults
from ctxspec.engine.results import Verdict
from ctxspec.lint import continuity
from ctxspec.lint.conversations import Conversations, summarise
from ctxspec.lint.logs import read_entries
from ctxspec.lint.requests import LoggedRequest, NotARequest, is_request, read_request
from ctxspec.support.values import Json, abridge

MAX_REPORTED_PER_RULE = 10_000  # Further findings are still counted and printed.
UNREADABLE = "unreadable"
_GET_CALLS = attrgetter("calls")


@dataclass(frozen=True, slots=True)
class LintFinding:
    file: str
    line: int
    """Counted from 1, or 0 for the file as a whole."""
    item: int | None
    """If the line holds an array of requests, the request's position in it, counted from 1."""
    message: int | None
    """The message's position in the provider's list, counted from 1."""
    rule: str
    is_failure: bool
    problem: str


class _Problem(NamedTuple):
    """A finding within one request, before its place in the log is added."""

    rule: str
    text: str
    message_index: int | None
    is_failure: bool


class Linter:
    def __init__(self, dialect: Dialect | None, show: Callable[[LintFinding], None]) -> None:
        self.requests: Counter[str] = Counter()
        """The number of requests in each dialect."""
        self.continued = 0
        """The number of requests that continue an earlier one."""
        self.findings: defaultdict[str, list[LintFinding]] = defaultdict(list)
        self.faulty_requests: Counter[str] = Counter()
        """For each rule, the number of requests that have a finding."""
        self.failed_rules: set[str] = set()
        self._with_calls: Counter[str] = Counter()
        self._with_signatures = 0
        self._with_instructions = 0
        self._dialect = dialect
        self._show = show
        self._conversations = Conversations()

    @property
    def verdict(self) -> Verdict:
        if self.failed_rules:
            return Verdict.FAIL
        return Verdict.INCOMPLETE if self.faulty_requests[UNREADABLE] else Verdict.PASS

    def exercised(self) -> dict[str, int]:
        """For each rule that lint checks, the number of requests that could have broken it."""
        with_calls = self._with_calls
        return {
            f"window.{WELL_FORMED}": self.requests.total(),
            f"window.{TOOL_PAIRS}": with_calls.total(),
            f"window.{SIGNED_BLOCKS}": self._with_signatures,
            f"window.{RESULTS_FIRST}": with_calls[ANTHROPIC.name] + with_calls[BEDROCK.name],
            f"window.{CALLS_FOLLOW_USER}": with_calls[GEMINI.name],
            continuity.KEEPS_INSTRUCTIONS: self._with_instructions,
            continuity.STABLE_HEAD: self.continued,
            continuity.REQUESTS_EXTEND: self.continued,
        }

    def check_log(self, file: str, stream: BinaryIO) -> None:
        is_empty = True
        for line, value, problem in read_entries(stream):
            is_empty = False
            if problem:
                self.record_unreadable(file, line, problem)
            elif type(value) is list and value and is_request(value[0]):
                for number, item in enumerate(value, 1):
                    self._check_request(item, file, line, number)
            else:
                self._check_request(value, file, line, item=None)
        if is_empty:
            self.record_unreadable(file, 0, "the file holds no request")

    def record_unreadable(
        self, file: str, line: int, problem: str, item: int | None = None
    ) -> None:
        finding = LintFinding(
            file, line, item, message=None, rule=UNREADABLE, is_failure=False, problem=problem
        )
        self._record([finding])

    def _check_request(self, value: Json, file: str, line: int, item: int | None) -> None:
        try:
            request = read_request(value, self._dialect)
            parsed = request.dialect.read(request.messages, request.body)
            problems = [
                *self._check_structure(request, parsed),
                *self._check_continuity(request, parsed, f"{file}:{line}"),
            ]
        except (NotARequest, RecursionError) as error:
            self.record_unreadable(file, line, str(error), item)
            return
        self.requests[request.dialect.name] += 1
        if not problems:
            return
        findings = []
        for rule, text, index, is_failure in problems:
            message = None if index is None else parsed.raw_indexes[index] + 1
            findings.append(
                LintFinding(file, line, item, message, rule, is_failure, abridge(text, 400))
            )
        self._record(sorted(findings, key=lambda finding: finding.message or 0))

    def _check_structure(
        self, request: LoggedRequest, parsed: ParsedMessages
    ) -> Iterator[_Problem]:
        if any(map(_GET_CALLS, parsed.messages)):
            self._with_calls[request.dialect.name] += 1
        if not parsed.messages and request.dialect is not RESPONSES:
            text = "the request has no messages"
            yield _Problem(f"window.{WELL_FORMED}", text, message_index=None, is_failure=True)
        for fault in structural_faults(request.dialect, parsed, lenient=True):
            rule, text = find_rule(f"window.{fault.rule}"), fault.problem
            if request.is_dialect_guessed:
                text += f" (read as {request.dialect.name}; see --dialect)"
            index = min(fault.message_index, len(parsed.messages) - 1)
            is_failure = fault.is_certain and rule.level is Level.MUST
            yield _Problem(rule.id, text, index, is_failure)

    def _check_continuity(
        self, request: LoggedRequest, parsed: ParsedMessages, location: str
    ) -> Iterator[_Problem]:
        current = summarise(request, parsed.messages, location)
        if current.signed_blocks:
            self._with_signatures += 1
        if previous := self._conversations.pop_previous(current, parsed.messages):
            self.continued += 1
            if previous.instructions:
                self._with_instructions += 1
            for rule, text, index in continuity.harmful_changes(previous, current, parsed.messages):
                yield _Problem(rule, text, index, is_failure=False)
        self._conversations.remember(current)

    def _record(self, findings: list[LintFinding]) -> None:
        """Record all the findings of one request."""
        self.faulty_requests.update({finding.rule for finding in findings})
        for finding in findings:
            if finding.is_failure:
                self.failed_rules.add(finding.rule)
            if len(self.findings[finding.rule]) < MAX_REPORTED_PER_RULE:
                self.findings[finding.rule].append(finding)
            self._show(finding)
