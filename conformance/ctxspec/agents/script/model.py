"""The model behind the stand-in. It plays one turn's script, and records every request."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

from ctxspec.agents.recipe import LOOKUP, READ, Recipe
from ctxspec.agents.script.classifier import Classifier
from ctxspec.agents.script.reading import OVERFLOW, REJECTED, Kind, SeenRequest
from ctxspec.agents.script.texts import Author, Texts
from ctxspec.agents.script.turn import CAPPED, INTERRUPTS, Faults, Turn
from ctxspec.dialects.dialect import strings_in
from ctxspec.dialects.judging import Breach
from ctxspec.provider.exchange import Call, Fault, ModelRequest, Reply
from ctxspec.provider.usage import BYTES_PER_TOKEN, output_tokens
from ctxspec.support.values import Record

SUMMARY_BYTES = 600
MAX_EXTRA_REQUESTS = 100  # in one turn, besides those of its script
MAX_CASE_BYTES = 512 << 20

# Makes the call whose result will be the text of this name, for the tools that a request offers.
MakeCall = Callable[[Turn, str, list[str]], Call]
# Gets each request as it was sent, with what the kit took it for and answered.
RequestLog = Callable[[Record], None]


@dataclass(frozen=True)
class _Answer:
    reply: Reply
    record: Record


class ScriptedModel:
    def __init__(
        self,
        recipe: Recipe,
        texts: Texts,
        classifier: Classifier,
        make_call: MakeCall,
        log: RequestLog | None,
    ) -> None:
        self.classifier = classifier
        self.summary_faults = Faults()
        self.failing_part: int | None = None
        """If set, only a request that holds the long reply of this number gets those faults."""
        self.turn = Turn(0)
        self.size = 0
        """The tokens of the last main request and its reply."""
        self.unknown_endpoints: dict[str, None] = {}
        self._recipe = recipe
        self._texts = texts
        self._make_call = make_call
        self._log = log
        self._entry: Record = {}
        self._numbers = count(1)
        self._bytes = 0
        self._requests: list[Record] = []
        self._unreadable: list[str] = []
        self._long_replies: list[str] = []
        self._unsummarised: set[str] = set()
        """The texts that a summariser has just failed on."""

    @property
    def request_count(self) -> int:
        return len(self._requests)

    def take_requests(self) -> Record:
        """All that arrived since the last call."""
        requests, unreadable = self._requests, self._unreadable
        self._requests, self._unreadable = [], []
        return {"requests": requests, **({"unreadable": unreadable} if unreadable else {})}

    def reply_to(self, request: ModelRequest) -> Reply:
        seen = self._read(request)
        if seen.kind is Kind.MAIN:
            answer = self._scripted(request)
        elif seen.kind is Kind.SUMMARY and self._may_fail(seen):
            answer = self._with_fault(self._unscripted(request, seen.kind), self.summary_faults)
        else:
            answer = self._unscripted(request, seen.kind)
        self.turn.has_asked_aside |= seen.kind in (Kind.SUMMARY, Kind.UNKNOWN)
        if seen.kind is not Kind.SIDE:
            self.turn.may_nudge = seen.kind is not Kind.MAIN or "fault" in answer.record
        self._record(request, seen, answer.record)
        return answer.reply

    def note_overflow(self, request: ModelRequest) -> None:
        self.turn.note_fault()
        self._record(request, self._read(request), {"fault": OVERFLOW})

    def note_rejected(self, request: ModelRequest, breach: Breach) -> None:
        self.turn.note_fault()
        reason = {
            "rule": breach.rule.id,
            "message": breach.message_index,
            "problem": breach.problem,
        }
        self._record(request, self._read(request), {"fault": REJECTED, "reason": reason})

    def log_response(self, status: int, body: bytes) -> None:
        if self._log:
            self._log(self._entry | {"status": status, "response": body.decode()})

    def note_unreadable(self, problem: str) -> None:
        self._unreadable.append(problem)
        self._check_caps()

    def note_unknown(self, endpoint: str) -> None:
        if len(self.unknown_endpoints) < 10:
            self.unknown_endpoints[endpoint] = None

    def _read(self, request: ModelRequest) -> SeenRequest:
        record = {
            "dialect": request.dialect.name,
            "tokens": request.tokens,
            "reusable": request.reusable_tokens,
            "tools": request.tool_names,
            "instructions": self._texts.abridge(request.prompt.instructions),
            "messages": self._texts.abridge(request.prompt.messages),
        }
        seen = SeenRequest(record, self._texts)
        kind, is_guess = self._hinted(request), False
        if kind is None:
            turn, is_second_try = self.turn, not self._unsummarised.isdisjoint(seen.pieces)
            kind, is_guess = self.classifier.classify(
                seen, turn.waits_for(seen), turn.may_nudge, is_second_try
            )
        record |= {"kind": kind.value, **({"guess": True} if is_guess else {})}
        return seen

    def _may_fail(self, summary: SeenRequest) -> bool:
        number = self.failing_part
        return not number or any(
            name in summary.pieces for name in self._long_replies[number - 1 : number]
        )

    def _hinted(self, request: ModelRequest) -> Kind | None:
        prompt = request.prompt
        places = [prompt.instructions, prompt.messages[:1], prompt.messages[-1:]]
        hints = {Kind.SUMMARY: self._recipe.summary_hints, Kind.SIDE: self._recipe.side_hints}
        for kind, own in hints.items():
            if any(hint in text for hint in own for text in strings_in(places)):
                return kind
        return None

    def _scripted(self, request: ModelRequest) -> _Answer:
        turn, name = self.turn, self._new_name(Author.MODEL)
        if turn.tool == LOOKUP and self._lacks_lookup(request):
            if READ in self._recipe.tools:
                turn.tool = READ
            else:
                turn.rounds = turn.replies
        is_last = turn.replies == turn.rounds
        size = turn.reply_tokens(request.tokens) * BYTES_PER_TOKEN
        text = self._texts.write(name, size) if size or is_last else ""
        results = [self._new_name(Author.TOOL) for _ in range(0 if is_last else turn.calls)]
        calls = tuple(self._make_call(turn, result, request.tool_names) for result in results)
        reply = Reply(text, calls)
        record: Record = {"text": name if text else None, "tokens": output_tokens(reply)}
        record |= {"is_last": True} if is_last else {"results": results}
        answer = _Answer(reply, record)
        if turn.replies == min(turn.fault_at, turn.rounds):
            answer = self._with_fault(answer, turn.reply_faults)
        turn.names.update([name, *results])
        if "fault" not in answer.record:
            turn.replies += 1
            self._long_replies += [name] * (size > 0)
            self.size = request.tokens + record["tokens"]
        return answer

    def _lacks_lookup(self, request: ModelRequest) -> bool:
        """The MCP server may connect late, and agents stop a model that calls a missing tool.

        Calibration calls it anyway, to show what the agent answers.
        """
        is_named = "name" in self._recipe.fields.get("tool", ())
        return self.classifier.may_guess and not (is_named or lookup_among(request.tool_names))

    def _unscripted(self, request: ModelRequest, kind: Kind) -> _Answer:
        """A text with a name of its own, so that it shows if the agent uses it."""
        name = self._new_name(Author.SUMMARISER)
        if kind in (Kind.SIDE, Kind.EXTRA):
            text = self._texts.write(name)
        else:
            text = self._recipe.wrap_summary(self._texts.write(name, SUMMARY_BYTES))
        reply = Reply(_as_json(text) if request.wants_json else text)
        return _Answer(reply, {"text": name, "tokens": output_tokens(reply)})

    def _with_fault(self, answer: _Answer, faults: Faults) -> _Answer:
        if (fault := faults.take()) is None:
            return answer
        turn, reply = self.turn, answer.reply
        turn.note_fault()
        record = {"text": answer.record["text"], "fault": fault}
        if fault in INTERRUPTS:
            return _Answer(replace(reply, stall=lambda: turn.stall(fault)), record)
        if fault in (Fault.SERVER_ERROR, Fault.RATE_LIMIT):
            record["text"] = name = self._new_name(Author.ERROR)
            reply = Reply(self._texts.write(name))
        return _Answer(replace(reply, fault=Fault(fault)), record)

    def _record(self, request: ModelRequest, seen: SeenRequest, answer: Record) -> None:
        seen.record["answer"] = answer
        self._requests.append(seen.record)
        if seen.kind in (Kind.MAIN, Kind.SUMMARY):
            has_failed = seen.kind is Kind.SUMMARY and seen.fault
            self._unsummarised = seen.names_by(Author.USER, Author.MODEL) if has_failed else set()
        self._bytes += request.tokens * BYTES_PER_TOKEN
        facts = {key: seen.record[key] for key in ("kind", "tokens", "answer")}
        self._entry = {
            "turn": self.turn.number,
            **facts,
            "path": request.path,
            "body": request.body,
        }
        self._check_caps()

    def _check_caps(self) -> None:
        limit = self.turn.rounds + 1 + MAX_EXTRA_REQUESTS
        if len(self._requests) + len(self._unreadable) > limit or self._bytes > MAX_CASE_BYTES:
            self.turn.end(CAPPED)

    def _new_name(self, author: Author) -> str:
        return f"{author}{next(self._numbers)}"


def lookup_among(tools: list[str]) -> str | None:
    """Agents put the server's name before the tool's. Any other tool must not be called."""
    own = (name for name in tools if name == LOOKUP or ("kit" in name and name.endswith(LOOKUP)))
    return next(own, None)


def _as_json(text: str) -> str:
    try:
        json.loads(text)
    except ValueError:
        return json.dumps({"text": text})
    return text
