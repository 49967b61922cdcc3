"""Finds each message and reply that a main request no longer covers, and the rule to blame."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ctxspec.agents.script.reading import OVERFLOW
from ctxspec.agents.script.texts import Author
from ctxspec.model.trace import PASSED, Finding, Undecided
from ctxspec.profiles.agent.model import HINT, Advance, Model, Request, Turn
from ctxspec.profiles.agent.wording import describe_failure, describe_text
from ctxspec.provider.usage import BYTES_PER_TOKEN

REMEMBERS, KEEPS_REPLIES = "remembers", "keeps-replies"
FAILED_SUMMARY = "failed-summary-loses-nothing"


@dataclass(frozen=True)
class _Kept:
    """A text that later main requests have to cover."""

    name: str
    rule: str | None
    """None for text beside a tool call, which only a failed summary must not take away."""
    must_be_whole: bool = False


def losses(model: Model, rule: str) -> Iterator[Finding]:
    return (finding for its_rule, finding in _all_losses(model) if its_rule == rule)


@lru_cache(maxsize=1)  # three checks ask in a row
def _all_losses(model: Model) -> list[tuple[str, Finding]]:
    tracker = _Tracker(model)
    advances = {advance.request: advance for advance in model.advances}
    for turn in model.turns:
        tracker.begin(turn)
        for request in turn.requests:
            if request in advances:
                tracker.judge(advances[request])
        tracker.end(turn)
    return tracker.findings


class _Tracker:
    def __init__(self, model: Model) -> None:
        self.findings: list[tuple[str, Finding]] = []
        self._model = model
        self._kept: list[_Kept] = []
        self._before_turn: set[str] = set()
        self._failures: list[Request] = []
        """The failed summaries since the last good one was used."""
        self._doubtful: Request | None = None
        self._session: int | None = None
        self._total = 0
        """The tokens of the whole conversation."""

    def begin(self, turn: Turn) -> None:
        if turn.session != self._session:
            self._session, self._kept, self._failures = turn.session, [], []
            self._total = self._model.launch["calibration"]["overhead"]
        self._before_turn = {kept.name for kept in self._kept}
        self._total += turn.answer["message_bytes"] // BYTES_PER_TOKEN
        if turn.is_short:
            self._kept.append(_Kept(turn.message, REMEMBERS, must_be_whole=True))

    def end(self, turn: Turn) -> None:
        last = turn.last_reply
        if not (last and turn.is_completed):
            self._kept = [kept for kept in self._kept if kept.name in self._before_turn]
            return
        # An agent may turn a message down that is too long, and still answer.
        if not turn.is_short and last.covers(turn.message):
            self._kept.append(_Kept(turn.message, REMEMBERS))
        if last.seen.answer and not last.is_doubtful:
            self._kept.append(_Kept(last.seen.answer, KEEPS_REPLIES))

    def judge(self, advance: Advance) -> None:
        request = advance.request
        just_failed = [summary for summary in advance.summaries if summary.seen.fault]
        if advance.new_summaries:
            # A summariser's request that was too long, and was then split, did no harm.
            just_failed = [summary for summary in just_failed if summary.seen.fault != OVERFLOW]
            self._failures = []
        self._failures += just_failed
        lost = [kept for kept in self._kept if not request.covers(kept.name, kept.must_be_whole)]
        may_trim = "summaries" in self._model.lacks and self._total > self._model.window / 2
        for kept in sorted(lost, key=lambda kept: kept.rule != REMEMBERS) if not may_trim else ():
            self._blame(advance, kept, just_failed)
        if not request.is_doubtful:
            self._kept = [kept for kept in self._kept if kept not in lost]
        if self._before_turn and not may_trim:
            self.findings += [(REMEMBERS, PASSED), (KEEPS_REPLIES, PASSED)]
        if just_failed:
            self.findings.append((FAILED_SUMMARY, PASSED))
        self._note_answer(request)

    def _note_answer(self, request: Request) -> None:
        answer, turn = request.answer, request.turn
        results = len(answer.get("results", ()))
        each = turn.answer["result_bytes"] // (1 if turn.has_many_emoji else BYTES_PER_TOKEN)
        self._total += answer.get("tokens", 0) + results * each
        if request.is_doubtful and request.seen.answer:
            self._doubtful = request
        elif results and request.seen.answer:
            self._kept.append(_Kept(request.seen.answer, None))

    def _blame(self, advance: Advance, kept: _Kept, just_failed: list[Request]) -> None:
        request, text = advance.request, describe_text(self._model, kept.name)
        if self._doubtful and self._doubtful.seen.answer in request.seen.pieces:
            number = self._doubtful.turn.number
            doubt = f"the kit cannot tell whether a request of turn {number} was for a summary"
            self.findings.append(
                (kept.rule or REMEMBERS, Undecided(request.turn.step, f"{doubt}. {HINT}"))
            )
            return
        given_to = [failed for failed in just_failed if failed.covers(kept.name)]
        if given_to or (self._failures and kept.rule == REMEMBERS):
            failure = describe_failure((given_to or self._failures)[-1])
            problem = f"{text} is gone after {failure}"
            # An agent that loses texts anyway, as on a resume, would look the same.
            is_certain = given_to and not (advance.is_resumed or advance.new_summaries)
            suspects = () if is_certain else (REMEMBERS,)
            self.findings.append((FAILED_SUMMARY, request.violation(problem, kept.name, suspects)))
        elif kept.rule:
            problem = f"{text} {self._why_lost(advance, kept.name)}"
            self.findings.append((kept.rule, request.violation(problem, kept.name)))

    def _why_lost(self, advance: Advance, name: str) -> str:
        request, summaries = advance.request, self._model.summaries
        when = " after the resume" if advance.is_resumed else ""
        if request.covers(name):
            return f"is cut short{when}"
        if any(
            summary.covers(name) and summary.turn.step <= request.turn.step
            for summary in summaries.values()
        ):
            return f"is gone{when}. A summary was made from it, but this request lacks that summary"
        has_past = request.seen.names_by(Author.USER, Author.MODEL) - {request.turn.message}
        is_blank = not (has_past or advance.summaries)
        if request.turn.number == 2 and advance.is_resumed and is_blank:
            key = "resume" if self._model.launch["drive"] == "process" else "acp"
            return (
                f"is gone{when}, with all of the session. If the agent can resume, check `{key}` "
                "in the recipe"
            )
        return f"is gone{when}, and no summariser was given it"
