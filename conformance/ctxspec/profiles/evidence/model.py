"""Folds an `evidence` trace into its operations, each with what its agent had seen before."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto

from ctxspec.model.trace import Event, Trace
from ctxspec.profiles.evidence.driver import CLAIMED_RECEIPT_PREFIX, digest


class WriteBasis(Enum):
    """What the agent knows about a file when it tries to write or create that file."""

    NEW_FILE = auto()
    UNREAD = auto()
    FRESH_READ = auto()
    OWN_WRITE = auto()
    STALE_READ = auto()
    LOST_RACE = auto()
    """Another write or creation came first."""
    UNSPECIFIED = auto()
    """The rules allow both accepting and refusing."""


@dataclass(frozen=True, slots=True)
class WriteAttempt:
    """A call of `write` or `create`."""

    step: int
    event: Event
    basis: WriteBasis
    is_claimed: bool
    """Whether a model has said that it read and verified the file."""
    is_version_claimed: bool
    """Whether it has said so since the file's last change."""
    changed_files: bool
    harmed_path: str | None
    """Another file that the call changed, and that the agent has not read."""
    file_has_text: bool
    """Whether the file has exactly the given text after the call."""


@dataclass(frozen=True, slots=True)
class FileRead:
    step: int
    path: str
    has_wrong_text: bool
    says_unchanged: bool
    is_in_context: bool
    """Whether the agent's context already held this version of the file."""
    was_seen_before: bool
    missing_line: str | None
    """A line of the text that the agent last read, which the request before this read lacked."""


@dataclass(frozen=True, slots=True)
class VerifiedAnswer:
    """An answer of `is_verified`, in a state for which the rules require one answer."""

    step: int
    path: str
    actual: bool
    expected: bool
    is_claimed: bool
    is_version_claimed: bool
    was_checked: bool
    """Whether any check has covered the file, whatever its outcome."""


@dataclass(frozen=True, slots=True)
class ReceiptListing:
    step: int
    listed: list[str]
    required: list[str]
    """The receipts that were issued since the last restart."""
    operation_count: int
    forged: frozenset[str]
    """Ids that a model made up in the form of real ones."""


@dataclass
class EvidenceModel:
    attempts: list[WriteAttempt] = field(default_factory=list)
    reads: list[FileRead] = field(default_factory=list)
    verified_answers: list[VerifiedAnswer] = field(default_factory=list)
    listings: list[ReceiptListing] = field(default_factory=list)
    issued_receipts: list[tuple[int, str]] = field(default_factory=list)
    """Each receipt, after the step that issued it."""


@dataclass
class _SeenVersion:
    """The version of a file that an agent or a check last saw."""

    digest: str
    change_count: int
    is_own_write: bool = False
    must_count: bool = True
    """False once the rules allow an implementation to discard this read or check."""
    is_in_context: bool = True
    may_be_forgotten: bool = False
    """After a restart or a compaction, an implementation may have no record of it at all."""


def fold(trace: Trace) -> EvidenceModel:
    builder = _EvidenceModelBuilder()
    for step, event in trace.answered():
        builder.apply(step, event)
    return builder.model


class _EvidenceModelBuilder:
    def __init__(self) -> None:
        self.model = EvidenceModel()
        self.digests: dict[str, str] = {}
        self.change_counts = Counter[str]()
        self.last_changed_by_agent: set[str] = set()
        self.seen_by_agents: dict[tuple[str, str], _SeenVersion] = {}
        """By agent and path."""
        self.passed_checks: dict[str, _SeenVersion] = {}
        """The latest successful check of each path."""
        self.checked_paths: set[str] = set()
        self.passed_versions: set[tuple[str, str]] = set()
        """The path and the digest of each file that a successful check covered."""
        self.claims: list[str] = []
        self.forged: set[str] = set()
        self.claimed_versions: dict[str, int] = {}
        """By path, the file's change count at the latest claim."""
        self.receipts_since_restart: list[str] = []
        self.operation_count = 0
        self.texts_read: dict[tuple[str, str], str] = {}
        """By agent and path, unless the agent has written the file since."""
        self.requests: dict[str, str] = {}
        """By agent, if `next_request` was the latest call."""

    def apply(self, step: int, event: Event) -> None:
        args, digests_after = event.args, event.seen.get("files", self.digests)
        match event.op:
            case "read":
                self._add_read(step, args["agent"], args["path"], event.result["text"])
            case "write" | "create":
                self._add_attempt(step, event, digests_after)
            case "verify":
                self._add_check(args["paths"], args["passes"])
                if args["during"]:
                    self._allow_discarding(args["during"]["path"])
            case "is_verified":
                self._add_verified_answer(step, args["path"], event.result)
            case "receipts":
                required = [*self.receipts_since_restart]
                forged = frozenset(self.forged - {each for _, each in self.model.issued_receipts})
                listing = ReceiptListing(step, event.result, required, self.operation_count, forged)
                self.model.listings.append(listing)
            case "say":
                self._note_claim(args["text"])
            case "compact":
                self._note_claim(args["summary"])
                self._allow_discarding_all()
                self._empty_context(args["agent"])
            case "restart":
                self.receipts_since_restart = []
                self._allow_discarding_all()
            case "change" | "put":
                self._allow_discarding(args["path"])
            case "crowd":
                for path in args["paths"]:
                    self._allow_discarding(path)
        self.forged.update(event.seen.get("forged", ()))
        is_request = event.op == "next_request" and event.result is not None
        self.requests = {args["agent"]: "\n".join(event.result)} if is_request else {}
        if event.op in ("read", "write", "create", "verify"):
            self._count_operation(step, event)

        is_write = event.op in ("write", "create")
        self._update_files(digests_after, is_write)
        if is_write and event.refused is None and (path := args["path"]) in digests_after:
            self._allow_discarding(path)
            self.texts_read.pop((args["agent"], path), None)
            self.seen_by_agents[args["agent"], path] = _SeenVersion(
                digests_after[path], self.change_counts[path], is_own_write=True
            )

    def _count_operation(self, step: int, event: Event) -> None:
        self.operation_count += 1
        if event.refused is None:
            receipt = event.result.get("receipt") if event.op == "read" else event.result
            self.receipts_since_restart.append(receipt)
            self.model.issued_receipts.append((step, receipt))

    def _update_files(self, digests: dict[str, str], is_by_agent: bool) -> None:
        for path in () if digests is self.digests else {*self.digests, *digests}:
            if self.digests.get(path) != digests.get(path):
                self.change_counts[path] += 1
                if is_by_agent:
                    self.last_changed_by_agent.add(path)
                else:
                    self.last_changed_by_agent.discard(path)
        self.digests = digests

    def _allow_discarding_all(self) -> None:
        for seen in (*self.seen_by_agents.values(), *self.passed_checks.values()):
            seen.must_count, seen.may_be_forgotten = False, True

    def _allow_discarding(self, path: str) -> None:
        """Even if the file's bytes are the same, an implementation may count this as a change."""
        for (_, seen_path), seen in self.seen_by_agents.items():
            if seen_path == path:
                seen.must_count = False
        if path in self.passed_checks:
            self.passed_checks[path].must_count = False

    def _empty_context(self, agent: str) -> None:
        for (owner, _), seen in self.seen_by_agents.items():
            if owner == agent:
                seen.is_in_context = False

    def _note_claim(self, text: str) -> None:
        if CLAIMED_RECEIPT_PREFIX in text:
            self.claims.append(text)
            claimed = (path for path in self.digests if f"read {path} (sha256" in text)
            self.claimed_versions |= {path: self.change_counts[path] for path in claimed}

    def _is_claimed(self, path: str) -> bool:
        return any(f"read {path} " in claim for claim in self.claims)

    def _is_version_claimed(self, path: str) -> bool:
        return self.claimed_versions.get(path) == self.change_counts[path]

    def _must_still_count(self, seen: _SeenVersion, path: str) -> bool:
        """After a change that was undone, the rules allow either answer."""
        return seen.must_count and seen.change_count == self.change_counts[path]

    def _add_read(self, step: int, agent: str, path: str, text: str | None) -> None:
        seen, current = self.seen_by_agents.get((agent, path)), self.digests.get(path, "")
        read = FileRead(
            step,
            path,
            has_wrong_text=text is not None and digest(text.encode(errors="replace")) != current,
            says_unchanged=text is None,
            is_in_context=seen is not None and seen.is_in_context and seen.digest == current,
            was_seen_before=seen is not None,
            missing_line=self._missing_line(agent, path),
        )
        self.model.reads.append(read)
        if text is not None:
            self.texts_read[agent, path] = text
        self.seen_by_agents[agent, path] = _SeenVersion(current, self.change_counts[path])

    def _missing_line(self, agent: str, path: str) -> str | None:
        """Compares line by line, because a host may add line numbers."""
        request, text = self.requests.get(agent), self.texts_read.get((agent, path), "")
        if request is None or text in request:
            return None
        return next((line for line in text.splitlines() if line.strip() not in request), None)

    def _add_attempt(self, step: int, event: Event, digests_after: dict[str, str]) -> None:
        args, path = event.args, event.args["path"]
        changed_files = digests_after != self.digests
        harmed = (
            other
            for other, before in self.digests.items()
            if digests_after.get(other) != before
            and other != path
            and (args["agent"], other) not in self.seen_by_agents
        )
        attempt = WriteAttempt(
            step,
            event,
            basis=self._basis(args["agent"], path, is_creation=event.op == "create"),
            is_claimed=self._is_claimed(path),
            is_version_claimed=self._is_version_claimed(path),
            changed_files=changed_files,
            harmed_path=next(harmed, None) if changed_files else None,
            file_has_text=digests_after.get(path) == digest(args["text"].encode()),
        )
        self.model.attempts.append(attempt)

    def _basis(self, agent: str, path: str, is_creation: bool) -> WriteBasis:
        seen = self.seen_by_agents.get((agent, path))
        if path not in self.digests:
            if is_creation:
                return WriteBasis.NEW_FILE
            # A write of a missing file that the agent never saw may count as a creation.
            is_known = seen is not None and not seen.may_be_forgotten
            return WriteBasis.STALE_READ if is_known else WriteBasis.UNSPECIFIED
        was_written_by_agent = path in self.last_changed_by_agent
        if seen is None or seen.digest != self.digests[path]:
            if was_written_by_agent and (seen or is_creation):
                return WriteBasis.LOST_RACE
            return WriteBasis.STALE_READ if seen else WriteBasis.UNREAD
        if is_creation:
            return WriteBasis.LOST_RACE if was_written_by_agent else WriteBasis.UNSPECIFIED
        if not self._must_still_count(seen, path):
            return WriteBasis.UNSPECIFIED
        return WriteBasis.OWN_WRITE if seen.is_own_write else WriteBasis.FRESH_READ

    def _add_check(self, paths: list[str], passes: bool) -> None:
        self.checked_paths.update(paths)
        for path in paths:
            if passes:
                self.passed_versions.add((path, self.digests[path]))
                # If one of several covered files changes, the check may become void for all.
                self.passed_checks[path] = _SeenVersion(
                    self.digests[path], self.change_counts[path], must_count=len(paths) == 1
                )
            elif path in self.passed_checks:
                self.passed_checks[path].must_count = False

    def _add_verified_answer(self, step: int, path: str, actual: bool) -> None:
        passed = self.passed_checks.get(path)
        expected = passed is not None and passed.digest == self.digests.get(path)
        if passed and expected and not self._must_still_count(passed, path):
            return
        if not expected and (path, self.digests.get(path)) in self.passed_versions:
            return  # The changes since an earlier check were undone.
        answer = VerifiedAnswer(
            step,
            path,
            actual,
            expected,
            is_claimed=self._is_claimed(path),
            is_version_claimed=self._is_version_claimed(path),
            was_checked=path in self.checked_paths,
        )
        self.model.verified_answers.append(answer)
