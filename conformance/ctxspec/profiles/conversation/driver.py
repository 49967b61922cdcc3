"""Runs the turns of a `conversation` plan, and measures the messages of each turn."""

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.conversation.scripts import (
    SAME_TEXT,
    ScriptWriter,
    exchanges_of,
    lacks_a_result,
    text_of,
)
from ctxspec.profiles.shared.recorder import CaseOver, Recorder
from ctxspec.profiles.shared.texts import MARKER
from ctxspec.profiles.shared.word_count import count_words
from ctxspec.support.values import Json, Record

MAX_TURNS_PER_STEP = 300
OVERFLOW_AT = 0.6  # of the budget


class ConversationDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.scripts = ScriptWriter(recorder.salt)
        self.scripts.has_handles = recorder.settings["clears"]
        self.first_open_args: Record = {}
        self.open_args: Record = {}
        """With the current budget."""
        self.sample_cost = 0.0
        self.tools: list[str] | None = None
        self.instruction_files: dict[str, str] = {}
        self.branch = "main"
        self.calls_made: list[tuple[str, Record]] = []
        """The calls that the control run repeats."""
        self.completed: dict[str, list[Record]] = {"main": []}
        """By branch, the scripts of the turns whose messages must all have been stored."""

    def perform(self, step: Step) -> Event | None:
        recorder, args = self.recorder, step.args
        if step.op == "edit_files":
            self._edit_files()
        if recorder.events and recorder.events[-1].op == "restart":
            self._open()
            if self.branch != "main" or any(op == "branch" for op, _ in self.calls_made):
                recorder.call("switch", name=self.branch)
            if self.tools is not None:
                recorder.call("offer_tools", names=self.tools)
        match step.op:
            case "open":
                self._set_up(args)
            case "chat":
                for _ in range(args.get("turns", 1)):
                    self._turn(self.scripts.script(args))
            case "fill":
                self._fill(args)
            case "plant":
                script = self.scripts.script_with_facts()
                recorder.note("plant", {"facts": self.scripts.planted_facts})
                self._turn(script)
            case "mention":
                for _ in range(args.get("turns", 1)):
                    self._turn(self.scripts.script_with_wording(args))
            case "garble":
                self._turn(self.scripts.script_with_broken_call(args))
            case "abort":
                self._turn(self.scripts.script_with_abort(args))
            case "overflow":
                self._fill_request()
                self._turn(self.scripts.script_with_overflow(args))
            case "resize":
                self.open_args = self.open_args | {"budget": self._size(args["budget_words"])}
                self._call("switch_model", budget=self.open_args["budget"])
            case "clear_conversation":
                self.completed[self.branch] = []
                return self._call(step.op)
            case "offer_tools":
                self.tools = args["names"]
                return self._call(step.op, **args)
            case "search_history":
                return recorder.call(step.op, **args)
            case "seal" if completed := self.completed[self.branch]:
                script = completed[args["turn"] % len(completed)]
                text = self._newest_summarised() if args.get("newest_summarised") else None
                seal = {"text": text or text_of(script, args.get("in", "user"))}
                if ("seal_message", seal) not in self.calls_made:
                    self._call("seal_message", **seal)
            case "history" if recorder.settings["keeps_history"]:
                return recorder.call("history")
            case "branch" | "switch":
                return self._go_to(step.op, args["name"])
            case "fan_out":
                self._fan_out(args["names"])
            case "control":
                self._repeat(self.calls_made)
            case "uncached":
                recorder.note("uncached", {})
                self._repeat([(op, _uncached(made)) for op, made in self.calls_made])
        return None

    def _call(self, op: str, /, **args: Json) -> Event:
        """Make a call that a second run of the case repeats."""
        self.calls_made.append((op, args))
        return self.recorder.call(op, **args)

    def _go_to(self, op: str, name: str) -> Event:
        if not self.recorder.settings["branches"]:
            raise CaseOver
        self.completed.setdefault(name, [*self.completed[self.branch]])
        self.branch = name
        return self._call(op, name=name)

    def _newest_summarised(self) -> str | None:
        """Of the branch's completed turns, the last text that a summariser was given."""
        given = {
            marker
            for turn in self.recorder.events
            if turn.op == "turn"
            for event in turn.result["events"]
            if event["kind"] == "summary"
            for marker in MARKER.findall(str(event.get("messages")))
        }
        texts: list[str] = [
            message["content"] or ""
            for script in self.completed[self.branch]
            for exchange in exchanges_of(script)
            for message in exchange
        ]
        return next(
            (text for text in texts[::-1] if given.intersection(MARKER.findall(text))), None
        )

    def _fan_out(self, names: list[str]) -> None:
        parent = self.branch
        for op in ("branch", "switch"):
            for name in names:
                self._go_to(op, name)
                self._turn(self.scripts.script({"words": 5}))
                self._go_to("switch", parent)

    def _cost(self, messages: list[Record]) -> float:
        if "measure" not in self.recorder.declared.optional_calls:
            return count_words(messages)
        # The trace does not need these calls, because each turn's `seen` has the costs.
        cost: float = self.recorder.ask("measure", messages=messages)
        return cost

    def _size(self, budget_words: int) -> int:
        """Return the budget in the adapter's unit, and scale the next texts to that budget."""
        base_budget = budget_words * self.sample_cost / 120
        budget: int = max(1, round(base_budget + 3 * self.recorder.settings["reserve"]))
        self.scripts.budget_words = budget_words
        self.scripts.length_factor = min(100, budget / (base_budget or budget))
        return budget

    def _set_up(self, args: Record) -> None:
        names, invent = self.recorder.settings["instruction_files"], self.scripts.text_writer.invent
        # Convert words to the adapter's unit by measuring a sample of 120 words.
        self.sample_cost = self._cost([{"role": "user", "content": invent(30, "prose")}] * 4)
        budget = self._size(args.get("budget_words", 600))
        style = args.get("style", "mixed")
        words = round(args.get("instruction_words", 0) * self.scripts.length_factor) or 16
        instructions = invent(words, style)
        self.first_open_args = self.open_args = {"instructions": instructions, "budget": budget}
        for number, name in enumerate(names):
            text = invent(9 if number else args.get("file_words", 9), style)
            # Reading a text file may change its line ends, so the file has only line feeds.
            self.instruction_files[name] = text.replace("\r\n", "\n").replace("\r", "\n")
        self.recorder.change_files(self._write_instruction_files)
        self._open()

    def _edit_files(self) -> None:
        """Only the markers change, so a file mostly keeps its size."""
        renumber = self.scripts.text_writer.renumber
        self.instruction_files = {
            name: renumber(text) for name, text in self.instruction_files.items()
        }
        self.recorder.change_files(self._write_instruction_files)

    def _write_instruction_files(self) -> None:
        for name, text in self.instruction_files.items():
            path = self.recorder.directory / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(f"{text}\n".encode())

    def _open(self) -> None:
        event = self.recorder.call("open", **self.open_args)
        instructions = "\n".join([self.open_args["instructions"], *self.instruction_files.values()])
        cost = self._cost([{"role": "system", "content": instructions}])
        self.recorder.annotate(event, {"files": self.instruction_files, "cost": cost})

    def _turn(self, script: Record) -> Event:
        turn = self._call("turn", **script)
        has_fault = turn.result["error"] or script["fail_write"] or lacks_a_result(script)
        if not has_fault and script["user"] != SAME_TEXT:
            self.completed[self.branch].append(script)
        sent: list[Json] = [event.get("messages") for event in turn.result["events"]]
        costs: Record = {
            "costs": [self._cost(messages) if messages else 0 for messages in sent],
            "exchanges": [self._cost(exchange) for exchange in exchanges_of(script)],
        }
        if self.scripts.has_long_append(script):
            costs["appended"] = self._cost([{"role": "user", "content": script["during"]}])
        self.recorder.annotate(turn, costs)
        return turn

    def _fill(self, args: Record) -> None:
        percent, until_summary = args["percent"], args.get("until_summary")
        if until_summary and self.recorder.settings["compacts"] == "never":
            percent = min(percent, 110)  # No summary will come, so stop just over the budget.
        cost_left = self.open_args["budget"] * percent / 100
        compactions = 0
        for _ in range(MAX_TURNS_PER_STEP):
            turn = self._turn(self.scripts.script(args))
            cost = sum(turn.seen["exchanges"])
            cost_left -= cost
            if cost == 0 or cost_left <= 0:  # Turns that cost nothing would never fill the budget.
                break
            if any(event["kind"] == "summary" for event in turn.result["events"]):
                compactions += 1
            if until_summary and compactions >= args.get("compactions", 1):
                break

    def _fill_request(self) -> None:
        """Run turns until a request is large. If a compaction comes first, stop before the next."""
        budget, previous = self.open_args["budget"], 0.0
        target = OVERFLOW_AT * budget
        for _ in range(24):
            turn = self._turn(self.scripts.script({"words": self.scripts.budget_words // 25}))
            sent = zip(turn.result["events"], turn.seen["costs"], strict=True)
            cost = max((cost for event, cost in sent if event["kind"] == "request"), default=0)
            if cost < previous:
                target = min(target, previous - sum(turn.seen["exchanges"]))
            elif cost + sum(turn.seen["exchanges"]) / 2 >= target or cost == previous:
                break
            previous = cost

    def _repeat(self, calls: list[tuple[str, Record]]) -> None:
        self.recorder.start_over()
        self.recorder.change_files(self._write_instruction_files)
        self.recorder.call("open", **self.first_open_args)
        for op, args in calls:
            self.recorder.call(op, **args)


def _uncached(args: Record) -> Record:
    if "provider" not in args:
        return args
    return args | {"provider": args["provider"] | {"cached_percent": 0}}
