"""Makes the calls of a `reset` plan, and reads the context after each call."""

import math
from collections.abc import Iterable, Sequence

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.reset.digest_inputs import near_seeds, near_texts
from ctxspec.profiles.reset.digests import Span, possible_seeds
from ctxspec.profiles.reset.model.facts import fact_word
from ctxspec.profiles.shared.axes import AXES, CONTEXT
from ctxspec.profiles.shared.clock import TimedDriver
from ctxspec.profiles.shared.measuring import CostMeter
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.profiles.shared.texts import TextWriter, words_of
from ctxspec.support.values import Json, Record

_MAX_WORDS = 20_000
_SHORT_SPAN_WORDS = 40
# Each fact has a topic of its own, by which a question can recall it.
_TOPICS = ("zorbulax", "quenthim", "vornigle", "phusdack", "gromphel", "blickard")


class ResetDriver(TimedDriver):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder)
        self.meter = CostMeter(recorder)
        self.writer = TextWriter(recorder.salt)
        self.context_limit: int | None = None
        self.spans: list[Record] = []
        self.context: Record = {"trace": None, "spans": []}
        self.digested: set[Span] = set()
        self.limits: Record = {}
        self.facts: list[str] = []
        self.fact_spans: dict[int, list[str]] = {}
        """By its position in `facts`, the ids of each fact's spans in the current session."""
        self.questions: dict[int, str] = {}
        self.withheld_spans: dict[int, str] = {}
        self.fact_texts: list[str] = []
        self.numbered_texts: dict[int, str] = {}
        self.has_fresh_ids = False
        self.skipped_ids = 0
        self.calls_to_skip = 0
        """How many of the next calls are not followed by `context`."""
        self.has_summariser = False
        self.summariser: Record = {"answers": "text"}
        recorder.allow_missing(set(AXES).difference(recorder.settings["limited_axes"]))

    def perform(self, step: Step) -> Event | None:
        events, args = self.recorder.events, dict(step.args)
        follows_restart = bool(events and events[-1].op == "restart")
        if step.op == "reopen":
            if follows_restart:
                self.recorder.restart()
            return None
        if follows_restart:
            self._script_summariser()
        if step.op == "look" or follows_restart:
            self._read_context(with_records=True)
        match step.op:
            case "look":
                pass
            case "start":
                if words := args.pop("context_words", None):
                    limit = max(1, round(words * self.meter.per_word()))
                    args["limits"] = args["limits"] | {CONTEXT: limit}
                self.limits, self.context_limit = args["limits"], args["limits"].get(CONTEXT)
                self.has_fresh_ids = args.pop("fresh_ids", False)
                self.has_summariser = args.pop("summariser", False)
                self._script_summariser()
                return self._call_and_read("start", **args)
            case "add":
                self._add_spans(args)
            case "fill":
                self._add(self.writer.invent(self._words_to_limit(args["offset"]), "prose"), args)
            case "echo":
                for span in self._short_spans_at(args["at"], 1):
                    text = span["text"]
                    echoes = {
                        "same": text,
                        "spaced": f"{text} \r\n",
                        "part": text.rsplit(" ", 1)[0],
                    }
                    self._add(echoes[args["how"]], args)
            case "keep":
                for span in self._short_spans_at(args["at"], args.get("count", 1)):
                    self._call_and_read("pin", span=span["id"])
            case "digests":
                self._ask_for_span_digests(("user", text) for text in near_texts())
                self._ask_for_seed_digests(near_seeds())
            case "summariser":
                self.summariser = args
                self._script_summariser()
            case "plant" if "repeats" in args:
                self._plant_again(args)
            case "plant":
                self._plant(args)
            case "ask" if self.facts:
                self._ask(args["at"] % len(self.facts), args)
            case "withhold" if self.facts:
                self._withhold(args["at"] % len(self.facts), args)
            case "ask" | "withhold":
                pass  # There is no fact to refer to.
            case "new_session":
                self.call("end_session")
                self.context = {"trace": None, "spans": []}
                self.fact_spans, self.withheld_spans = {}, {}
                self._call_and_read("start", limits=self.limits)
            case "append" | "pin" | "spend" | "turn":
                return self._call_and_read(step.op, **args)
            case _:
                return super().perform(step)
        return None

    def call(self, op: str, /, **args: Json) -> Event:
        event = super().call(op, **args)
        if op == "context":
            self.meter.total(span["text"] for span in event.result["spans"])
        return event

    def _call_and_read(self, op: str, /, **args: Json) -> Event:
        if op == "append":
            self.meter.cost(args["span"]["text"])
        event = self.call(op, **args)
        added = [args["span"]] if op == "append" and event.refused is None else []
        self.spans += added
        self.skipped_ids += self.has_fresh_ids and op == "append" and not added
        if self.calls_to_skip and event.refused is None:
            self.calls_to_skip -= 1
            return event
        self.calls_to_skip = 0
        self._read_context(with_records=bool(args.get("fault")), added=added)
        if self.has_summariser and self.call("summariser_inputs").result:
            self._script_summariser()  # Equal summaries would look like one that was carried.
        has_begun = op == "turn" and event.refused is None and event.result is None
        if has_begun and self.recorder.settings["reports_requests"]:
            self.meter.total(span["text"] for span in self.call("last_request").result)
        return event

    def _script_summariser(self) -> None:
        if self.has_summariser:
            answers, words = self.summariser["answers"], self.summariser.get("words")
            summary = self.writer.invent(words, "prose") if words else self.writer.quote("Summary:")
            text = {"text": summary, "blank": "", "spaces": " \n", "error": None}[answers]
            echo = [*self.facts] if answers == "text" else []
            self.call("script_summariser", text=text, echo=echo)

    def _plant(self, args: Record) -> None:
        number = len(self.facts)
        self.facts.append(fact_word(number, self.recorder.salt))
        self._script_summariser()
        statement = f"{_TOPICS[number % len(_TOPICS)]} password is {self.facts[number]}."
        if args.get("remember"):
            text = self.writer.quote(f"Remember that the {statement}")
        elif "words" in args:  # An excerpt of either end has the fact.
            first, *middle, last = self.writer.invent(args["words"], "prose").split(" ")
            text = " ".join([first, "The", statement, *middle, "The", statement, last])
        else:
            text = self.writer.quote(f"The {statement}")
        if args.get("awkward"):
            text += f"\n{self.writer.invent(50, 'awkward')} \n"
        self.fact_texts.append(text)
        self._add_fact(number, args)

    def _plant_again(self, args: Record) -> None:
        if self.facts:
            self._add_fact(args["repeats"] % len(self.facts), args)

    def _add_fact(self, number: int, args: Record) -> None:
        fields = {"id": args["id"]} if "id" in args else {}
        if args.get("remember"):
            args, fields = {}, fields | {"memory": "remember"}
        event = self._add(self.fact_texts[number], args, **fields)
        if event.refused is None:
            self.fact_spans.setdefault(number, []).append(event.args["span"]["id"])

    def _ask(self, number: int, args: Record) -> None:
        if not (args.get("again") and number in self.questions):
            topic = _TOPICS[number % len(_TOPICS)]
            self.questions[number] = self.writer.quote(f"What is the {topic} password?")
        self._add(self.questions[number], {}, memory="recall")

    def _withhold(self, number: int, args: Record) -> None:
        earlier = self.withheld_spans.get(number) if args.get("again") else None
        copies = self.fact_spans.pop(number, None)
        if span_id := copies[0 if args.get("first") else -1] if copies else earlier:
            self.withheld_spans[number] = span_id
            self._call_and_read("withhold_span", span=span_id, how=args["how"])

    def _read_context(self, with_records: bool, added: Sequence[Record] = ()) -> None:
        old, self.context = self.context, self.call("context").result
        has_reset = self.context["trace"] != old["trace"]
        if "transactions" not in self.recorder.lacks and (with_records or has_reset):
            if has_reset and old["trace"] is not None:
                self._ask_for_digests(_pairs(old["spans"]), _pairs(added))
            self.call("transactions")

    def _ask_for_digests(self, old: list[Span], added: list[Span]) -> None:
        """The checks find the answers in the trace."""
        self._ask_for_span_digests([*old, *added])
        seeds = possible_seeds(_pairs(self.context["spans"]), added)
        # Slightly different seeds show whether the digest really depends on the texts.
        for index in {0, len(seeds[0]) - 1} if seeds[0] else ():
            role, text = seeds[0][index]
            seeds.append([*seeds[0][:index], (role, f"{text}x"), *seeds[0][index + 1 :]])
        self._ask_for_seed_digests(seeds)

    def _ask_for_span_digests(self, spans: Iterable[Span]) -> None:
        for span in spans if "digest_of_span" in self.recorder.declared.optional_calls else ():
            if span not in self.digested:
                self.digested.add(span)
                self.call("digest_of_span", role=span[0], text=span[1])

    def _ask_for_seed_digests(self, seeds: Iterable[list[Span]]) -> None:
        for seed in seeds if "digest_of_seed" in self.recorder.declared.optional_calls else ():
            self.call("digest_of_seed", spans=[{"role": role, "text": text} for role, text in seed])

    def _add_spans(self, args: Record) -> None:
        first, ids = len(self.spans), args.get("ids", [None] * args.get("count", 1))
        # Lazily, because each append may use up a marker for the summariser's next script.
        texts: Iterable[str] = (self._text_for(args) for _ in ids)
        if "forms" in args:
            text = self._text_for(args)
            texts = [form.replace("{}", text) for form in args["forms"]]
            ids = [None] * len(args["forms"])
        is_batch = False
        if args.get("batch"):
            texts = [*texts]
            is_batch = self._stays_below_half(texts)
        self.calls_to_skip = max(0, len(ids) - 1) if is_batch else 0
        for span_id, text in zip(ids, texts, strict=True):
            self._add(text, args, **({"id": span_id} if span_id else {}))
        to_pin = self.spans[first:] if args.get("pinned") else []
        self.calls_to_skip = max(0, sum(map(self._is_in_context, to_pin)) - 1) if is_batch else 0
        for span in filter(self._is_in_context, to_pin):
            self._call_and_read("pin", span=span["id"])

    def _text_for(self, args: Record) -> str:
        text = self.writer.invent(args["words"], args.get("style", "prose"))
        text = words_of(text) if args.get("one_line") else text
        return self.numbered_texts.setdefault(args["text"], text) if "text" in args else text

    def _stays_below_half(self, texts: list[str]) -> bool:
        """If so, no reset is allowed, and the context need not be read after each of them."""
        cost = self.meter.total([*texts, *(span["text"] for span in self.context["spans"])])
        return self.context_limit is None or 2 * cost < self.context_limit

    def _is_in_context(self, span: Record) -> bool:
        return (span["role"], span["text"]) in _pairs(self.context["spans"])

    def _add(self, text: str, args: Record, **fields: str) -> Event:
        is_objective = args.get("objective", False) and not any(
            span["objective"] for span in self.spans
        )
        number = len(self.spans) + self.skipped_ids + 1
        span = {"id": f"#{number}", "role": args.get("role", "user"), "text": text}
        return self._call_and_read(
            "append", span=span | {"objective": is_objective} | fields, fault=args.get("fault")
        )

    def _short_spans_at(self, at: int, count: int) -> list[Record]:
        """Up to `count` of the kit's short spans that are still in the context, from `at` on."""
        texts = {span["text"] for span in self.context["spans"]}
        spans = [
            span
            for span in self.spans
            if span["text"] in texts and len(span["text"].split()) <= _SHORT_SPAN_WORDS
        ]
        return [spans[(at + offset) % len(spans)] for offset in range(min(count, len(spans)))]

    def _words_to_limit(self, offset: int) -> int:
        room = (self.context_limit or 0) - self.meter.total(
            span["text"] for span in self.context["spans"]
        )
        words = math.ceil(room / (self.meter.per_word() or 1)) + offset
        return min(max(1, words), _MAX_WORDS)


def _pairs(spans: Iterable[Record]) -> list[Span]:
    return [(span["role"], span["text"]) for span in spans]
