"""The `reset` checks on summaries and recalled text, which follow planted facts."""

from collections.abc import Iterator

from ctxspec.model.trace import PASSED, Finding, Violation
from ctxspec.profiles.reset.model import ResetModel
from ctxspec.profiles.reset.model.facts import Disclosure, Leak, facts_in
from ctxspec.profiles.shared.profile import Checks
from ctxspec.support.values import show

check = Checks()


@check
def failed_summary_loses_nothing(model: ResetModel) -> Iterator[Finding]:
    planted: set[str] = set()
    refused: set[str] = set()
    waiting: dict[str, set[str]] = {}  # For a fact in a failed call: all facts planted by then.
    for change in model.changes:
        planted |= facts_in(text for _, text in change.offered)
        if change.event.refused is not None:
            refused |= facts_in(text for _, text in change.offered)
        if change.summariser_fails:
            given = facts_in(change.summariser_inputs) - refused
            waiting |= {fact: {*planted} for fact in given}
            continue
        texts = [text for _, text in change.after.spans]
        summarised = facts_in(filter(model.facts.is_summary, texts))
        for fact in sorted(waiting):
            if fact in summarised:
                del waiting[fact]
                yield PASSED
            elif (newer := summarised - waiting[fact]) and fact not in facts_in(texts):
                yield Violation(
                    change.after.step,
                    f"{fact} was given to the summariser in a call that failed. The context now "
                    f"has a summary with the newer {min(newer)}, but does not have {fact}",
                )


@check
def withheld_stays_out(model: ResetModel) -> Iterator[Finding]:
    for disclosure in model.facts.disclosures:
        yield from (_violation(disclosure, leak) for leak in disclosure.leaks if leak.is_only_copy)
        if disclosure.omits_sent_fact:
            yield PASSED


@check
def forgotten_stays_out(model: ResetModel) -> Iterator[Finding]:
    for disclosure in model.facts.disclosures:
        leaks = disclosure.leaks if disclosure.receiver == "the model" else []
        yield from (_violation(disclosure, leak) for leak in leaks if leak.is_recalled)
        if disclosure.recalls_other_fact:
            yield PASSED


def _violation(disclosure: Disclosure, leak: Leak) -> Violation:
    return Violation(
        disclosure.step,
        f"the span {leak.span['id']} was withheld, but {disclosure.receiver} got its text, "
        f"or a text that was made from it: {show(leak.text, 300)}",
    )
