"""Builds histories, computes budgets from formulas, and records the costs that the checks need."""

import math
from bisect import bisect_right
from dataclasses import replace

from ctxspec.dialects import CHAT, DIALECTS
from ctxspec.dialects.message import WELL_FORMED
from ctxspec.dialects.provider_fields import PLAIN, ProviderFields
from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.shared.message_faults import message_faults
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.profiles.shared.texts import MARKER, TextWriter
from ctxspec.profiles.shared.word_count import count_words
from ctxspec.profiles.window.history import (
    DEFAULT_WORDS,
    MESSAGE_STEPS,
    HistoryBuilder,
    WrittenHistory,
)
from ctxspec.profiles.window.model import has_room
from ctxspec.profiles.window.origins import subsequence_indexes
from ctxspec.profiles.window.plans import excluded_features
from ctxspec.profiles.window.probes import MeasureProbes
from ctxspec.support.validation import schema
from ctxspec.support.values import Json, Record

# More filler than this would make a run take hours. If the adapter's reserve needs more, no filler
# is added, and the run is incomplete.
MAX_FILLER_TURNS = 2000
MAX_FILLER_WORDS = 400_000
MAX_RESULT_WORDS = 100_000
MAX_SCALED_WORDS = 2000  # A history has many results that are scaled to the cap.
MAX_ECHOED_CHARACTERS = 200


class WindowDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.settings = recorder.settings
        self.has_own_measure = "measure" in recorder.declared.optional_calls
        self.writer = TextWriter(recorder.salt)
        self.dialect = DIALECTS[self.settings["dialect"]]
        self.provider_fields = PLAIN
        self.probes = MeasureProbes(recorder, self._sample, self._cost)
        self.history = self._new_history(self.writer)
        self.written: WrittenHistory | None = None
        self.fits: list[tuple[WrittenHistory, int]] = []
        self.last_fit: Event | None = None
        # The key is the `id` of each message. The value keeps the messages alive, so that Python
        # does not reuse their ids.
        self.costs: dict[tuple[int, ...], tuple[float, list[Record]]] = {}
        self.result_costs: dict[str, tuple[float, float]] = {}  # of 10 and 510 words, by style

    def perform(self, step: Step) -> Event | None:
        match step.op:
            case "tools" if step.args.get("at_cap"):
                self._add_result_at_cap(step.args)
            case "tools" if "over_cap" in step.args:
                self.history.add(Step("tools", self._sized_by_cap(step.args)))
            case "tools" if "of_cap" in step.args:
                self.history.add(step.with_args(words=self._words_of_cap(step.args)))
            case "revise" if self.history.messages and "keep" in step.args:
                start, end = map(int, step.args["keep"])
                added = int(step.args.get("add_words", 0))
                self.history.revise_inside(int(step.args["message"]), max(1, start), end, added)
            case "revise" if self.history.messages:
                self.history.revise(int(step.args["message"]))
            case "reword":
                self.history.reword(step.args["text"])
            case "echo" if notice := self._last_notice():
                self.history.reword(f"{notice} is what the log says. Why?")
            case "user" if step.args.get("only_image"):
                has_images = self.settings["sees_images"]
                self.provider_fields = replace(self.provider_fields, has_chat_images=has_images)
                self.history.add(step)
            case op if op in MESSAGE_STEPS:
                self.history.add(step)
            case "adorn":
                self.provider_fields = self._provider_fields(**step.args)
                self.written = None
            case "filler":
                self._add_filler()
            case "forget":
                self._forget(keep_instructions=step.args.get("keep_instructions", False))
            case "fit":
                written = self._write(step.args.get("messages") or self.history.finished())
                budget = self._budget(written, step.args)
                self.fits.append((written, budget))
                self.last_fit = self._fit(written, budget)
                return self.last_fit
            case "again":
                for written, budget in reversed(self.fits):
                    self._fit(written, budget)
            case "probe" if step.args.get("everywhere"):
                self.probes.probe_everywhere(step.args.get("words", 200))
            case "probe":
                self.probes.probe(step.args.get("words", 200))
                if self.settings["counts_tokens"]:
                    self.probes.probe_unspaced(step.args.get("words", 200))
            case "probe-images" if self.settings["counts_tokens"]:
                self.probes.probe_images(step.args.get("count"))
            case "measure":
                return self._measure(self._in_dialect(step.args["messages"]))
        return None

    def _provider_fields(self, **fields: Json) -> ProviderFields:
        return ProviderFields(**fields, has_chat_images=self.settings["sees_images"])

    def _new_history(self, writer: TextWriter) -> HistoryBuilder:
        # A JavaScript host would round a big number, unless the arguments are sent as a string.
        has_big_numbers = self.dialect.has_text_arguments
        return HistoryBuilder(writer, excluded_features(self.settings), has_big_numbers)

    def _forget(self, keep_instructions: bool) -> None:
        messages = self.history.messages
        self.history = self._new_history(self.writer)
        if keep_instructions:
            self.history.messages += [
                message for message in messages if message["role"] == "system"
            ]

    def _last_notice(self) -> str | None:
        """The start of a text that the last fit added, without what it quotes."""
        if self.last_fit is None or not self.last_fit.result:
            return None
        history = self.dialect.read(self.last_fit.args["messages"]).messages
        known = {text for message in history for text in message.texts}
        for message in self.dialect.read(self.last_fit.result).messages:
            for text in message.texts if message.role != "tool" else ():
                start = MARKER.split(text)[0][:MAX_ECHOED_CHARACTERS].strip()
                if start and text not in known:
                    return start.encode(errors="replace").decode()
        return None

    def _in_dialect(self, history: list[Record]) -> list[Record]:
        return self.dialect.write(history, self.provider_fields)

    def _write(self, history: list[Record]) -> WrittenHistory:
        """Reuse the messages while the history is unchanged, so that each cost is measured once."""
        if self.written is None or self.written.chat_messages != history:
            self.written = WrittenHistory(history, self.dialect, self.provider_fields)
        return self.written

    def _measure(self, messages: list[Record]) -> Event:
        if self.has_own_measure:
            return self.recorder.call("measure", messages=messages)
        words = count_words(messages, self.dialect.name)
        return self.recorder.note("measure", {"messages": messages}, result=words)

    def _cost(self, messages: list[Record]) -> float:
        if not messages:
            return 0
        key = tuple(map(id, messages))
        if key not in self.costs:
            if self.has_own_measure:
                cost = self.recorder.call("measure", messages=messages).result
            else:
                cost = count_words(messages, self.dialect.name)
            self.costs[key] = (cost, messages)
        return self.costs[key][0]

    def _budget(self, written: WrittenHistory, formula: Record) -> int:
        if "budget" in formula:
            return int(formula["budget"])
        if formula.get("room_for") == "the-same":
            _, last_budget = self.fits[-1]
            return last_budget
        if formula.get("room_for") == "the-window":
            _, last_budget = self.fits[-1]
            seen = self.last_fit.seen if self.last_fit else {}
            return max(0, math.ceil(seen.get("window", last_budget)) + int(formula.get("plus", 0)))
        part = written.part(formula.get("room_for", "current-turn"), int(formula.get("older", 0)))
        reserve = 0 if formula.get("no_reserve") else self.settings["reserve"]
        cost = self._cost(part) * (formula.get("percent", 100) / 100) + reserve
        return max(0, math.ceil(cost) + int(formula.get("plus", 0)))

    def _fit(self, written: WrittenHistory, budget: int) -> Event:
        seen = self._costs_before(written, budget)
        schema_name = "fit.answer" if self.dialect is CHAT else "dialect-messages"
        args = {"messages": written.messages, "budget": budget}
        event = self.recorder.call_with_schema("fit", args, schema("calls/window", schema_name))
        self.recorder.annotate(event, seen)
        if event.refused is not None:
            return event
        window = event.result
        # Measure the history's own message objects if possible, because their cost may be cached.
        if (selection := subsequence_indexes(written.messages, window)) is not None:
            cost = self._cost([written.messages[index] for index in selection])
            self.recorder.annotate(event, {"window": cost})
        elif self._can_measure(window):
            self.recorder.annotate(event, {"window": self._cost(window)})
        return event

    def _can_measure(self, window: list[Record]) -> bool:
        """The adapter's `measure` does not have to handle a window that breaks `well-formed`."""
        if not self.has_own_measure:
            return True
        faults = message_faults(self.dialect, window, self.dialect.read(window))
        return all(fault.rule != WELL_FORMED for fault in faults)

    def _costs_before(self, written: WrittenHistory, budget: int) -> Record:
        messages = written.messages
        seen: Record = {
            "history": self._cost(messages),
            "floor": self._cost(written.part("current-turn")),
        }
        reserve = self.settings["reserve"]
        if len(written.turn_starts) > 1 and has_room(2 * seen["floor"], reserve, budget):
            seen["last_two_turns"] = self._cost(written.part("last-two-turns"))
        if self.settings["budget_is"] == "target":
            costs = [self._cost(written.instructions + turn) for turn in written.turns()]
            seen["costliest_turn"] = max(costs)
        if (cap := self.settings["result_cap"]) is not None:
            # The cap matters only for the results that a rule would otherwise require in full.
            fits_twice = has_room(2 * seen["history"], reserve, budget)
            required = written.chat_messages if fits_twice else written.chat_messages[-1:]
            seen["above_cap"] = [
                message["tool_call_id"]
                for message in required
                if message["role"] == "tool" and self._cost(self._in_dialect([message])) > cap
            ]
        return seen

    def _add_filler(self) -> None:
        """Add turns that cost more than the reserve.

        Every budget formula includes the reserve, so a smaller history would always fit.
        """
        if not (reserve := self.settings["reserve"]):
            return
        words = min(2000, max(4, math.ceil(reserve / 20)))
        one_turn, two_turns = self._cost_of_turns(1, words), self._cost_of_turns(2, words)
        if two_turns <= one_turn:
            return
        count = math.ceil(min(1.5 * reserve / (two_turns - one_turn), MAX_FILLER_TURNS)) + 1
        if count <= MAX_FILLER_TURNS and 2 * count * words <= MAX_FILLER_WORDS:
            self.history.add(Step("turns", {"count": count, "words": words}))

    def _sized_by_cap(self, args: Record) -> Record:
        """Size a tool result relative to `result_cap`, by interpolating between two samples.

        This is exact if `measure` counts words, and close if it grows with the text in another way.
        """
        cap = self.settings["result_cap"]
        if cap is None or "tools" in self.settings["never_sees"]:
            return args
        small, large = self._cost_of_result(words=10), self._cost_of_result(words=510)
        if large <= small:
            return args
        words = math.floor(min(10 + (cap - small) * 500 / (large - small), MAX_RESULT_WORDS))
        if words == MAX_RESULT_WORDS:
            return args
        return {"words": max(1, words + args["over_cap"]), "calls": args.get("calls", 1)}

    def _add_result_at_cap(self, args: Record) -> None:
        """Pad a result to the most that `result_cap` protects, however `measure` rounds."""
        size = {"style": args.get("style", "prose"), "of_cap": 70}
        self.history.add(Step("tools", size | {"words": self._words_of_cap(size)}))
        cap, result = self.settings["result_cap"], self.history.messages[-1]
        if cap is None or result["role"] != "tool":
            return

        def padded(words: int) -> Record:
            return {**result, "content": result["content"] + " a" * words}

        def cost_with(words: int) -> float:
            return self._cost(self._in_dialect([padded(words)]))

        fitting = bisect_right(range(MAX_SCALED_WORDS), cap, key=cost_with)
        if 0 < fitting < MAX_SCALED_WORDS:
            self.history.messages[-1] = padded(fitting - 1)

    def _words_of_cap(self, args: Record) -> int:
        """Unlike `_sized_by_cap`, this is for a result in any style."""
        cap, style = self.settings["result_cap"], args.get("style", "prose")
        usual = int(args.get("words", DEFAULT_WORDS))
        if cap is None or "tools" in self.settings["never_sees"]:
            return usual
        if style not in self.result_costs:
            self.result_costs[style] = (
                self._cost_of_result(10, style),
                self._cost_of_result(510, style),
            )
        small, large = self.result_costs[style]
        if large <= small:
            return usual
        words = 10 + (cap * args["of_cap"] / 100 - small) * 500 / (large - small)
        return math.floor(max(1, words)) if words <= MAX_SCALED_WORDS else usual

    def _cost_of_turns(self, count: int, words: int) -> float:
        sample = self._sample(Step("turns", {"count": count, "words": words}), Step("user"))
        return self._cost(self._in_dialect(sample))

    def _cost_of_result(self, words: int, style: str = "prose") -> float:
        _call, result = self._sample(Step("tools", {"words": words, "style": style}))
        return self._cost(self._in_dialect([result]))

    def _sample(self, *steps: Step) -> list[Record]:
        """Build a separate history. All samples share their markers, so only the steps differ."""
        history = self._new_history(TextWriter(self.recorder.salt))
        for step in steps:
            history.add(step)
        return history.finished()
