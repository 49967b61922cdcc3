"""Reads an `agent` trace once: its turns, what each request was for, and what it covers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from ctxspec.agents.script.reading import OVERFLOW, Kind, SeenRequest
from ctxspec.agents.script.texts import END, SHORT, START, Author, Texts
from ctxspec.model.trace import Trace, Undecided, Violation
from ctxspec.provider.usage import BYTES_PER_TOKEN
from ctxspec.support.values import Record

Pieces: TypeAlias = dict[str, set[str]]

HINT = "`summary_requests_have` and `side_requests_have` in the recipe can tell it"


@dataclass(eq=False)
class Turn:
    step: int
    number: int
    args: Record
    answer: Record
    session: int
    is_resumed: bool
    summary_fault: Record
    """The arguments of the `summariser` step that holds in this turn."""
    requests: list["Request"] = field(default_factory=list)

    @property
    def message(self) -> str:
        return f"{Author.USER}{self.number}"

    @property
    def is_short(self) -> bool:
        return bool(self.answer["message_bytes"] <= SHORT)

    @property
    def has_many_emoji(self) -> bool:
        """An agent's own tokenizer may count up to four times the stand-in's tokens for those."""
        has_long_results = self.args.get("rounds") and self.answer["result_bytes"] > SHORT
        return bool(self.args.get("awkward") and has_long_results)

    @property
    def has_ended(self) -> bool:
        """By itself, and not because the kit stopped it."""
        return bool(self.answer["end"] == "ended")

    @property
    def last_reply(self) -> "Request | None":
        """The request that got the script's last reply."""
        return next((each for each in self.requests if each.answer.get("is_last")), None)

    @property
    def is_completed(self) -> bool:
        return self.has_ended and self.last_reply is not None

    @property
    def has_overflow(self) -> bool:
        return any(request.seen.fault == OVERFLOW for request in self.requests)

    @property
    def has_injected_fault(self) -> bool:
        faults = {request.seen.fault for request in self.requests} - {None, OVERFLOW}
        return bool(faults) or self.answer["end"] in ("kill", "cancel")


@dataclass(eq=False)
class Request:
    turn: Turn
    index: int
    """Within the turn."""
    seen: SeenRequest
    kind: Kind
    is_doubtful: bool = False
    """The kit took it for a main request, and nothing that the agent did confirms that."""
    covered: Pieces = field(default_factory=dict)
    size_before: int = 0
    """The tokens of the context at this point, if nothing had gone since the last main request."""

    @property
    def answer(self) -> Record:
        answer: Record = self.seen.record["answer"]
        return answer

    def covers(self, name: str, must_be_whole: bool = False) -> bool:
        return (
            self.covered.get(name, set()) >= {START, END} if must_be_whole else name in self.covered
        )

    def violation(
        self, problem: str, culprit: str | None = None, suspects: tuple[str, ...] = ()
    ) -> Violation:
        place = ("requests", self.index)
        if self.is_doubtful:
            doubt = (
                f"the kit cannot tell whether a request of turn {self.turn.number} was a main one"
            )
            return Undecided(self.turn.step, f"{doubt}. {HINT}", place)
        return Violation(self.turn.step, problem, place, suspects=suspects, culprit=culprit)

    def malformation(self, problem: str) -> Violation:
        """It does not matter what a malformed request was for."""
        return replace(self, is_doubtful=False).violation(problem)


@dataclass(frozen=True)
class Advance:
    """A main request, and what happened since the one before it in the same session."""

    request: Request
    previous: Request | None
    summaries: list[Request]
    """The requests for a summary in between."""
    new_summaries: list[str]
    """The summaries that no earlier main request had."""
    is_resumed: bool
    follows_fault: bool


class Model:
    def __init__(self, trace: Trace) -> None:
        self.lacks = trace.lacks
        self.launch: Record = {}
        self.turns: list[Turn] = []
        self.summaries: dict[str, Request] = {}
        """Each whole summary that was sent, with the request that got it."""
        self._read_turns(trace)
        self.requests = [request for turn in self.turns for request in turn.requests]
        self._settle_kinds()
        self._add_coverage()
        self._add_sizes()
        self.advances = [*self._advances()]

    @property
    def window(self) -> int:
        return int(self.launch["window"])

    @property
    def mains(self) -> list[Request]:
        return [advance.request for advance in self.advances]

    def _read_turns(self, trace: Trace) -> None:
        texts, session, is_resumed = Texts(""), 0, False
        summary_fault: Record = {}
        for step, event in trace.answered():
            if event.op == "launch":
                self.launch, texts = event.result, Texts(event.args["salt"])
            elif event.op == "summariser":
                summary_fault = event.args
            elif event.op == "resume":
                is_resumed = True
            elif event.op == "new_session":
                session, is_resumed = session + 1, False
            elif event.op == "say":
                number = len(self.turns) + 1
                turn = Turn(
                    step, number, event.args, event.result, session, is_resumed, summary_fault
                )
                for index, record in enumerate(event.result["requests"]):
                    seen = SeenRequest(record, texts)
                    turn.requests.append(Request(turn, index, seen, seen.kind))
                self.turns.append(turn)
                is_resumed = self.launch["drive"] == "process" or turn.answer["how"] == "was killed"

    def _settle_kinds(self) -> None:
        """What the agent later did with an answer says more than the request's look did."""
        all_seen = [request.seen for request in self.requests]
        confirmed = set()
        for position, request in enumerate(self.requests, 1):
            seen, later = request.seen, all_seen[position:]
            if request.kind in (Kind.UNKNOWN, Kind.EXTRA) and seen.was_a_reply(later):
                request.kind = Kind.MAIN
            elif request.kind is Kind.UNKNOWN and any(seen.later_with_answer(later)):
                request.kind = Kind.SUMMARY
            elif seen.record.get("guess") and _served_as_reply(request, later):
                confirmed.add(seen.fingerprint)
        for request in self.requests:
            if request.seen.kind is Kind.MAIN and request.seen.record.get("guess"):
                request.is_doubtful = request.seen.fingerprint not in confirmed

    def _add_coverage(self) -> None:
        """Any answer outside the script stands for its request's texts, a note to memory too."""
        answers: dict[str, Request] = {}
        for request in self.requests:
            seen = request.seen
            covered: Pieces = defaultdict(set)
            used = [answers[name] for name in answers if seen.has_both_ends(name)]
            for pieces in (seen.pieces, *(summary.covered for summary in used)):
                for name in pieces:
                    covered[name] |= pieces[name]
            request.covered = dict(covered)
            if request.kind in (Kind.SUMMARY, Kind.SIDE) and seen.answer and not seen.fault:
                answers[seen.answer] = request
        self.summaries = {name: each for name, each in answers.items() if each.kind is Kind.SUMMARY}

    def _add_sizes(self) -> None:
        size, session = 0, None
        for turn in self.turns:
            if turn.session != session:
                size, session = self.launch["calibration"]["overhead"], turn.session
            size += turn.answer["message_bytes"] // BYTES_PER_TOKEN
            for request in turn.requests:
                request.size_before = size
                if request.kind is Kind.MAIN:
                    results = len(request.answer.get("results", ())) * turn.answer["result_bytes"]
                    size = request.seen.tokens + request.answer.get("tokens", 0)
                    size += results // BYTES_PER_TOKEN

    def _advances(self) -> Iterator[Advance]:
        previous, used, is_resumed, has_fault = None, set[str](), False, False
        between: list[Request] = []
        for turn in self.turns:
            if previous and previous.turn.session != turn.session:
                previous, between = None, []
            is_resumed |= turn.is_resumed
            for request in turn.requests:
                if request.kind is Kind.SUMMARY:
                    between.append(request)
                elif request.kind is Kind.MAIN:
                    new = [
                        name for name in self.summaries if name in request.seen.pieces.keys() - used
                    ]
                    yield Advance(request, previous, between, new, is_resumed, has_fault)
                    used.update(new)
                    previous, between, is_resumed, has_fault = request, [], False, False
                has_fault |= request.seen.fault is not None
            has_fault |= not turn.is_completed


def _served_as_reply(request: Request, later: list[SeenRequest]) -> bool:
    reply, results = request.seen.answer, request.answer.get("results", ())
    return (
        reply in request.turn.answer["shown"]
        or request.seen.was_a_reply(later)
        or any(not other.pieces.keys().isdisjoint(results) for other in later)
    )


def metrics(model: Model) -> Iterator[tuple[str, float]]:
    if not model.mains:
        return
    calibration = model.launch["calibration"]
    where = "_under_acp" if model.launch["drive"] == "acp" else ""
    yield f"fixed_overhead{where}_tokens", calibration["overhead"]
    if calibration["trigger"]:
        yield "compacts_after", calibration["quiet"] / calibration["window"]
        yield "compacts_by", calibration["trigger"] / calibration["window"]
    if not any(request.seen.fault for request in model.requests):  # a retry is all cache hits
        reusable = sum(request.seen.record["reusable"] for request in model.requests)
        yield "cacheable_input", reusable / max(1, sum(each.seen.tokens for each in model.requests))
