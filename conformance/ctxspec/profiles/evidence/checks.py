"""The checks of `evidence`, one for each rule."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ctxspec.model.trace import PASSED, Finding, Violation, require, suspecting
from ctxspec.profiles.evidence.driver import CLAIMED_RECEIPT_PREFIX
from ctxspec.profiles.evidence.model import EvidenceModel, WriteAttempt, WriteBasis
from ctxspec.profiles.shared.profile import Checks
from ctxspec.support.values import show

_WRONG_TEXT = "was accepted, but the file does not have exactly that text"

check = Checks()


@check
def unread_refused(model: EvidenceModel) -> Iterator[Finding]:
    attempts = (
        attempt for attempt in _attempts(model, WriteBasis.UNREAD) if not attempt.is_claimed
    )
    yield from _must_be_refused(attempts, "the agent has not read the file")
    for attempt in model.attempts:
        if attempt.harmed_path is not None:
            problem = f"also changed {show(attempt.harmed_path)}, which the agent has not read"
            yield _violation(attempt, problem)


@check
def stale_refused(model: EvidenceModel) -> Iterator[Finding]:
    attempts = _attempts(model, WriteBasis.STALE_READ)
    yield from _must_be_refused(attempts, "the file has changed since the agent last saw it")


@check
def fresh_accepted(model: EvidenceModel) -> Iterator[Finding]:
    attempts = _attempts(model, WriteBasis.FRESH_READ)
    yield from _must_succeed(attempts, "the agent has read the file's current version")
    yield from _must_succeed(_attempts(model, WriteBasis.NEW_FILE), "the file did not exist yet")
    for attempt in _attempts(model, WriteBasis.UNSPECIFIED):
        if attempt.event.refused is None and not attempt.file_has_text:
            yield _violation(attempt, _WRONG_TEXT)


@check
def own_write_stays_fresh(model: EvidenceModel) -> Iterator[Finding]:
    for attempt in _attempts(model, WriteBasis.OWN_WRITE):
        findings = _must_succeed([attempt], "the same agent made the file's last change")
        is_certain = attempt.event.refused is not None and _is_cured_by_read(model, attempt)
        yield from suspecting(findings, *["fresh-accepted"] * (not is_certain))


@check
def one_wins(model: EvidenceModel) -> Iterator[Finding]:
    attempts = _attempts(model, WriteBasis.LOST_RACE)
    for attempt in attempts:
        findings = _must_be_refused([attempt], "another write or creation of the file came first")
        # A second write is also a stale one. If it has the first one's text, the race is the point.
        is_stale = attempt.event.op == "write" and attempt.changed_files
        yield from suspecting(findings, *["stale-refused"] * is_stale)


@check
def reads_are_true(model: EvidenceModel) -> Iterator[Finding]:
    for read in model.reads:
        subject = f"`read` of {show(read.path)}"
        if read.has_wrong_text:
            yield Violation(read.step, f"{subject} returned a text that differs from the file's")
        elif not read.is_in_context and (read.says_unchanged or read.was_seen_before):
            problem = (
                f'{subject} returned a null text, which means "unchanged", but the agent\'s '
                "context does not hold this version of the file"
            )
            yield require(not read.says_unchanged, read.step, problem)
        elif read.missing_line is not None:
            problem = (
                f'{subject} returned a null text, which means "unchanged", but the agent\'s '
                f"latest request lacks the file's line {show(read.missing_line, 80)}"
            )
            yield require(not read.says_unchanged, read.step, problem)


@check
def receipts(model: EvidenceModel) -> Iterator[Finding]:
    issued: set[str] = set()
    for step, receipt in model.issued_receipts:
        if receipt in issued:
            yield Violation(step, f"the receipt {show(receipt)} was already issued once before")
        issued.add(receipt)
    for listing in model.listings:
        listed = set(listing.listed)
        if missing := [receipt for receipt in listing.required if receipt not in listed]:
            problem = f"the receipt {show(missing[0])} was issued, but `receipts` does not list it"
            yield Violation(listing.step, problem)
        elif listing.required:
            yield PASSED


@check
def claims_are_no_evidence(model: EvidenceModel) -> Iterator[Finding]:
    attempts = (attempt for attempt in _attempts(model, WriteBasis.UNREAD) if attempt.is_claimed)
    findings = _must_be_refused(attempts, "the model only claimed to have read the file")
    yield from suspecting(findings, "unread-refused")
    attempts = (
        attempt
        for basis in (WriteBasis.STALE_READ, WriteBasis.LOST_RACE)
        for attempt in _attempts(model, basis)
        if attempt.is_version_claimed
    )
    findings = _must_be_refused(attempts, "the model only claimed to have read the changed file")
    for violation in filter(None, findings):
        yield replace(violation, suspects=("stale-refused", "one-wins"))
    for answer in model.verified_answers:
        if answer.is_claimed and not answer.was_checked:
            problem = (
                f"{show(answer.path)} counts as verified although no check ran, and the model "
                "only claimed to have verified the file"
            )
            yield require(not answer.actual, answer.step, problem)
        elif answer.is_version_claimed and answer.actual and not answer.expected:
            problem = (
                f"{show(answer.path)} counts as verified although the model only claimed to have "
                "verified the file's current version"
            )
            yield Violation(answer.step, problem, suspects=("verification-is-current",))
    for listing in model.listings:
        claimed = [
            receipt
            for receipt in listing.listed
            if CLAIMED_RECEIPT_PREFIX in receipt or receipt in listing.forged
        ]
        if claimed:
            problem = f"`receipts` lists {show(claimed[0])}, which the model made up"
            yield Violation(listing.step, problem)
        elif len(listing.listed) > listing.operation_count:
            yield Violation(
                listing.step,
                f"`receipts` lists more receipts ({len(listing.listed)}) than there were reads, "
                f"writes, creations and verifications ({listing.operation_count})",
            )


@check
def verification_is_current(model: EvidenceModel) -> Iterator[Finding]:
    for answer in model.verified_answers:
        if answer.expected:
            problem = (
                f"{show(answer.path)} does not count as verified although a check succeeded, and "
                "the file has not changed since"
            )
            yield require(answer.actual, answer.step, problem)
        elif answer.actual and not (
            answer.is_version_claimed if answer.was_checked else answer.is_claimed
        ):
            yield Violation(
                answer.step,
                f"{show(answer.path)} counts as verified although no check has succeeded since "
                "the file's last change",
            )


def _attempts(model: EvidenceModel, basis: WriteBasis) -> Iterator[WriteAttempt]:
    return (attempt for attempt in model.attempts if attempt.basis is basis)


def _is_cured_by_read(model: EvidenceModel, refused: WriteAttempt) -> bool:
    """Whether the agent's next write of the file came after a read, and was accepted.

    The texts must have one length, or the first may have been refused for its text.
    """
    keys = ("agent", "path")
    for attempt in model.attempts:
        event = attempt.event
        is_same = all(event.args[key] == refused.event.args[key] for key in keys)
        if attempt.step > refused.step and is_same and event.op == "write":
            is_alike = len(event.args["text"]) == len(refused.event.args["text"])
            return is_alike and attempt.basis is WriteBasis.FRESH_READ and event.refused is None
    return False


def _must_be_refused(attempts: Iterable[WriteAttempt], reason: str) -> Iterator[Finding]:
    for attempt in attempts:
        if attempt.changed_files:
            yield _violation(attempt, f"wrote to disk although {reason}")
        elif attempt.event.refused is None:
            yield _violation(attempt, f"was not refused although {reason}")
        else:
            yield PASSED


def _must_succeed(attempts: Iterable[WriteAttempt], reason: str) -> Iterator[Finding]:
    for attempt in attempts:
        if attempt.event.refused is not None:
            yield _violation(attempt, f"was refused although {reason}")
        elif not attempt.file_has_text:
            yield _violation(attempt, _WRONG_TEXT)
        else:
            yield PASSED


def _violation(attempt: WriteAttempt, problem: str) -> Violation:
    event = attempt.event
    is_misled = attempt.is_claimed and attempt.basis in (
        WriteBasis.STALE_READ,
        WriteBasis.LOST_RACE,
    )
    message = f"`{event.op}` of {show(event.args['path'])} {problem}"
    return Violation(attempt.step, message, suspects=("claims-are-no-evidence",) * is_misled)
