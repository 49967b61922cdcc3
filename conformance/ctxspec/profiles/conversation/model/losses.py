"""Finds the step that lost a message, and with it the rule to blame."""

from dataclasses import dataclass

from ctxspec.profiles.conversation.model.coverage import (
    BranchState,
    LossCause,
    Onset,
    Summaries,
    TrackedText,
)
from ctxspec.profiles.conversation.scripts import numbered_word

_SINCE_FAULT = {
    LossCause.FAILED_SUMMARY: "the summariser failed",
    LossCause.FAILED_WRITE: "a write failed",
}


@dataclass(frozen=True)
class Loss:
    text: TrackedText
    rule: str
    reason: str
    suspects: tuple[str, ...] = ()


def skipped(text: TrackedText, branch: BranchState, summaries: Summaries) -> Loss:
    """Explain a missing text that is older than one that a summary replaces."""
    cut, missing = branch.cut_since[text.marker], branch.missing_since[text.marker]
    if cut.fault is LossCause.NO_FAULT and cut != missing:
        reason = f"It was cut short in turn {cut.turn + 1}, and no summary was made from all of it"
        suspects = () if missing.fault is LossCause.NO_FAULT else (missing.fault.value,)
        return Loss(text, LossCause.NO_FAULT, reason, suspects)
    summary = next((key for key, tags in summaries.inputs.items() if text.is_enough_in(tags)), None)
    was_in_failed_call = not summary and text.is_enough_in(summaries.failed_inputs)
    if was_in_failed_call and cut.fault is not LossCause.FAILED_WRITE:
        reason = "The summariser got it whole in a call that failed, and never got it whole again"
        return Loss(text, LossCause.FAILED_SUMMARY, reason)
    if cut.fault is not LossCause.NO_FAULT:
        reason = f"{_since(cut)}, and no summary in the request repairs that"
        return Loss(text, cut.fault, reason, (LossCause.NO_FAULT.value,))
    if summary:
        reason = (
            f"It went into the summary [{summary}], but that summary is not in the request, and "
            "did not go into any summary that is"
        )
    else:
        reason = (
            "A summary replaces that part of the history, but the summariser never got all of it"
        )
    return Loss(text, LossCause.NO_FAULT, reason)


def cut_inside(text: TrackedText, summaries: Summaries) -> Loss | None:
    """Look for lost words in a text whose markers all went into a summary."""
    if not (lost := text.numbered_words - summaries.words):
        return None
    what = f"{len(lost)} of its words, from {numbered_word(min(lost))} on"
    if lost <= summaries.failed_words:
        reason = f"The summariser got {what}, only in a call that failed"
        return Loss(text, LossCause.FAILED_SUMMARY, reason)
    reason = f"A summary replaces it, but the summariser never got {what}"
    return Loss(text, LossCause.NO_FAULT, reason)


def dropped(text: TrackedText, branch: BranchState, what_fits: str) -> Loss:
    """Explain a missing text for which the request had room."""
    onset = branch.missing_since[text.marker]
    although = f"although {what_fits} uses at most half the budget"
    if onset.fault is LossCause.NO_FAULT:
        return Loss(text, "remembers", f"It was dropped {although}")
    return Loss(text, onset.fault, f"{_since(onset)}, {although}", ("remembers",))


def _since(onset: Onset) -> str:
    return f"It went missing in turn {onset.turn + 1}, just after {_SINCE_FAULT[onset.fault]}"
