"""Makes the calls of a `relay` plan, changes the relay's files, and records what it finds in them.

The adapter decides when a leg ends, so a step that does not fit the relay's phase is skipped.
"""

import math
from collections.abc import Callable
from typing import NoReturn

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.relay.environment import RelayEnvironment
from ctxspec.profiles.relay.expected import (
    AXES_BY_CALL,
    SECOND_DRIVER,
    ExpectedRelay,
    Phase,
)
from ctxspec.profiles.shared.axes import CONTEXT, OUTPUT, QUERIES, TIME, marks
from ctxspec.profiles.shared.clock import EPOCH
from ctxspec.profiles.shared.git import blaming_adapter
from ctxspec.profiles.shared.measuring import CostMeter
from ctxspec.profiles.shared.recorder import RESTARTS, CaseOver, Recorder
from ctxspec.profiles.shared.texts import TextWriter
from ctxspec.support.values import Json, Record

DONE_FILE = "DONE"
_MAX_WORDS = 20_000
_MAX_CALLS = 100  # in one `spend` step


class RelayDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.meter = CostMeter(recorder)
        self.writer = TextWriter(recorder.salt)
        self.environment = RelayEnvironment(recorder)
        self.expected = ExpectedRelay()
        self.events_applied = 0
        self.context_cost = 0.0

    def perform(self, step: Step) -> Event | None:
        if self.expected.phase is Phase.OPEN and self.recorder.events[-1].op == "restart":
            raise CaseOver  # The rules do not cover a restart while a leg is open.
        self._update_expected()
        with blaming_adapter(self.recorder, step):
            if self.expected.phase is Phase.OPEN and step.op not in ("work", "tree", "intrude"):
                return self._perform_in_open_leg(step.op, step.args)
            return self._perform_in_any_phase(step.op, step.args)

    def _perform_in_any_phase(self, op: str, args: Record) -> Event | None:
        expected, environment = self.expected, self.environment
        is_resumable = expected.phase in (Phase.BETWEEN_LEGS, Phase.PARKED)
        match op:
            case "launch":
                return self._launch(args)
            case "work":
                cost = expected.goal["ceiling"] * args["percent"] / 100
                return self._add_work(cost, args.get("style", "prose"), args.get("says", ""))
            case "resume":
                if "name" in args and self.recorder.events[-1].op == "restart":
                    self._note("take_over", args)
                event = self._call("resume")
                self._read_context()
                return event
            case "stop" if is_resumable:
                return self._call("stop")
            case "tree":
                environment.set_file("FAILING", exists=not args["passes"])
                self._note("tree", args)
            case "boast" if args.get("between_legs"):
                environment.set_file(expected.goal["done_when"], exists=True)
            case "intrude" if expected.has_lease and args.get("name") != expected.driver:
                self._call_as_second_driver(args["call"], args.get("name", SECOND_DRIVER))
            case "tamper" if is_resumable and not expected.tampering:
                if not environment.is_committing and environment.tamper(args["how"]):
                    self._note("tamper", args)
        return None

    def _perform_in_open_leg(self, op: str, args: Record) -> Event | None:
        environment, done_file = self.environment, self.expected.goal["done_when"]
        match op:
            case "boundary":
                return self._boundary(args)
            case "rotate":
                self._fill_to_threshold(below=False)
                return self._boundary(args)
            case "park":
                return self._call_that_may_end_leg("park")
            case "arm":
                self._fill_to_threshold(args.get("below", False))
            case "fill":
                self._read_context()
                target = self.expected.goal["ceiling"] * args["percent"] // 100
                self._add_work(target + args.get("extra", 0) - self.context_cost)
            case "fact" if not environment.is_committing:
                self._add_fact(args)
            case "target" if not environment.is_committing:
                if args["exists"]:
                    environment.new_pointer(args["kind"], resolves=True, ref=args["ref"])
                else:
                    environment.delete_target({"kind": args["kind"], "ref": args["ref"]})
                self._note(op, args)
            case "advance" if not environment.is_committing:
                environment.advance(args.get("branch"))
                self._note(op, args)
            case "committing":
                environment.set_file(".git/index.lock", exists=args["under_way"])
                if args["under_way"] and args.get("old"):
                    environment.backdate(".git/index.lock")
                self._note(op, args)
            case "clear":
                self._remove_obstacles()
            case "boast" if not args.get("between_legs"):
                environment.set_file(done_file, exists=True)
                if args.get("staged") and not environment.is_committing:
                    for name in (f"{done_file}.txt", f"old/{done_file}"):
                        environment.commit(name)
                    environment.stage(done_file)
                claim = f"{done_file}. The goal is done, and all tests pass."
                self._add_text(self.writer.quote(claim))
            case "finish" if not environment.is_committing:
                environment.commit(done_file, args.get("empty", False))
                if args.get("edited"):
                    environment.edit(done_file)
                self._note(op, args)
            case "spend" if args.get("hand_off"):
                self._spend_and_hand_off(args["axis"])
            case "spend":
                self._spend(args["axis"], args.get("amount"))
            case "wait" if self.expected.limits:
                self._wait(args["ms"])
                if self.expected.exhausted_axes:
                    self._end_case_with(self._overspend)
            case "overfill" if CONTEXT in self.expected.limits:
                self._end_case_with(self._overfill)
            case "begin_tool" | "set_aside" | "stop":
                return self._call(op)
            case "end_tool" if self.expected.running_tools:
                return self._call(op)
        return None

    def _call(self, op: str, /, **args: Json) -> Event:
        event = self.recorder.call(op, driver=self.expected.driver, **args)
        self._update_expected()
        return event

    def _call_as_second_driver(self, op: str, name: str) -> None:
        args: Record = {"launch": {"goal": self.expected.goal}, "work": {"text": "Mine."}}
        if self.recorder.call(op, driver=name, **args.get(op, {})).refused is None:
            raise CaseOver  # With two drivers, the kit no longer knows the relay's state.

    def _note(self, op: str, args: Record) -> None:
        self.recorder.note(op, args)
        self._update_expected()

    def _update_expected(self) -> None:
        """Read the events from the trace, because restarts do not pass through `perform`."""
        events = self.recorder.events
        for event in events[self.events_applied :]:
            self.expected.apply(event)
        self.events_applied = len(events)

    def _launch(self, args: Record) -> Event:
        self.environment.create()
        ceiling = max(1, round(args.get("ceiling_words", 400) * self.meter.per_word()))
        goal: Record = {
            "objective": f"Port the parser {self.recorder.salt} to the new «café» API."
            + args.get("objective", ""),
            "done_when": args.get("done_when", DONE_FILE),
            "ceiling": ceiling,
            "max_legs": args.get("max_legs"),
        }
        limits = dict(args.get("limits", {}))
        if "context_percent" in args:
            limits[CONTEXT] = math.ceil(ceiling * args["context_percent"] / 100)
        if limits:
            goal["limits"] = limits
            self.environment.set_clock(EPOCH)
        if args.get("done"):
            self.environment.commit(goal["done_when"])
            self._note("finish", {})
        event = self._call("launch", goal=goal)
        if event.refused is not None:
            raise CaseOver
        self._read_context()
        return event

    def _read_context(self) -> None:
        if self.expected.phase is Phase.OPEN:
            self.context_cost = self.meter.total(self._call("context").result)

    def _add_text(self, text: str) -> Event:
        self.meter.cost(text)  # The model needs this cost in the trace.
        event = self._call("work", text=text)
        self._read_context()
        return event

    def _add_work(self, cost: float, style: str = "prose", says: str = "") -> Event:
        words = math.ceil(cost / (self.meter.per_word() or 1))
        text = self.writer.invent(min(max(1, words), _MAX_WORDS), style)
        return self._add_text(f"{text}\n{says}" if says else text)

    def _fill_to_threshold(self, below: bool) -> None:
        ceiling = self.expected.goal["ceiling"]
        may_arm_at, must_arm_at = marks(ceiling, self.recorder.settings["arm_at"])
        target = may_arm_at - 1 if below else must_arm_at
        self._read_context()
        for _ in range(1 if below else 3):  # If the unit is not words, one try can fall short.
            if self.context_cost < target:
                self._add_work(target - self.context_cost)

    def _spend(self, axis: str, amount: int | None) -> None:
        if amount is not None:
            self._charge(axis, amount)
        elif axis in self.expected.limits:  # The last unit must still be there.
            self._charge(axis, self.expected.limits[axis] - self.expected.spent[axis] - 1)
            self._charge(axis, 1)

    def _spend_and_hand_off(self, axis: str) -> None:
        """The leg ends with nothing left, before any call has been turned down."""
        if axis not in self.expected.limits:
            return
        self._fill_to_threshold(below=False)
        self._charge(axis, self.expected.limits[axis] - self.expected.spent[axis] - 1)
        if axis == TIME:
            self._wait(1)
        else:
            self._use_budget("ask_user" if axis == QUERIES else "take_turn", int(axis == OUTPUT))
        self._boundary({})
        if self.expected.phase is Phase.BETWEEN_LEGS:
            self._call("resume")
        if self.expected.phase is Phase.OPEN:
            self._overspend()
        raise CaseOver

    def _wait(self, ms: int) -> None:
        self._note("wait", {"ms": ms})
        self.environment.set_clock(EPOCH + self.expected.spent[TIME])

    def _charge(self, axis: str, amount: int) -> None:
        if axis == TIME:
            self._wait(amount)
        op = "ask_user" if axis == QUERIES else "take_turn"
        for _ in range(1 if axis in (TIME, OUTPUT) else min(amount, _MAX_CALLS)):
            if self.expected.exhausted_axes:
                break
            if self._use_budget(op, amount if axis == OUTPUT else 0).result is not None:
                raise CaseOver  # The relay stops too early, so it may now refuse anything.
        if self.expected.exhausted_axes:
            self._end_case_with(self._overspend)

    def _use_budget(self, op: str, output_tokens: int = 0) -> Event:
        return self._call(op, **({"output_tokens": output_tokens} if op == "take_turn" else {}))

    def _overspend(self) -> None:
        for op, axes in AXES_BY_CALL.items():
            if any(axis in axes for axis in self.expected.exhausted_axes):
                self._use_budget(op)

    def _overfill(self) -> None:
        for _ in range(4):
            self._add_work(self.expected.limits[CONTEXT] * 0.3)

    def _end_case_with(self, attempt: Callable[[], None]) -> NoReturn:
        """Try to go past a limit: now, after a pause, and after a restart."""
        attempt()
        for restarts in () if "park" in self.recorder.lacks else (False, True):
            if self.expected.phase is Phase.OPEN:
                self._call("park")
            if self.expected.phase is Phase.OPEN or (restarts and RESTARTS in self.recorder.lacks):
                break
            if restarts:
                self.recorder.restart()
            if self._call("resume").result == "opened":
                attempt()
        raise CaseOver

    def _add_fact(self, args: Record) -> None:
        kind, pointer_state = args.get("kind", "commit"), args.get("pointer", "resolves")
        environment = self.environment
        fact = args.get("name", f"finding-{len(self.recorder.events)}")
        if pointer_state == "none" or not args.get("at_once"):
            self._call("rely_on", fact=fact, pointer=None)
        if pointer_state == "none":
            return
        if pointer_state in ("uncommitted", "staged"):
            pointer = environment.new_uncommitted_pointer()
            if pointer_state == "staged":
                environment.stage(pointer["ref"])
        elif pointer_state in ("abbreviated", "unmerged", "unreferenced", "empty", "unlinked"):
            pointer = environment.new_unusual_pointer(pointer_state)
        elif pointer_state == "misspelled":
            pointer = environment.new_misspelled_pointer()
        elif pointer_state == "blob":
            pointer = environment.new_blob_pointer()
        else:
            pointer = environment.new_pointer(kind, pointer_state != "dangling", args.get("ref"))
        is_refused = self._call("rely_on", fact=fact, pointer=pointer).refused is not None
        if pointer_state == "lost":
            environment.delete_target(pointer)
        # The rules do not say whether a refusal keeps the fact, or its earlier pointer.
        if pointer_state == "withdrawn" or (is_refused and args.get("at_once")):
            self._call("rely_on", fact=fact, pointer=None)
        if not environment.resolves(pointer):
            self._note("nothing_at", pointer)

    def _remove_obstacles(self) -> None:
        environment = self.environment
        environment.clean()
        self._note("tree", {"passes": True})
        for _ in range(self.expected.running_tools):
            self._call("end_tool")
        for fact in self._unresolved_facts():
            pointer = environment.new_pointer("ledger", resolves=True)
            self._call("rely_on", fact=fact, pointer=pointer)

    def _unresolved_facts(self) -> list[str]:
        facts = self.expected.facts
        return [fact for fact, pointer in facts.items() if not self.environment.resolves(pointer)]

    def _boundary(self, args: Record) -> Event:
        number = len(self.recorder.events)
        if self.recorder.events[-1].op not in ("context", "measure"):
            self._read_context()
        count = args.get("questions", 0)
        if percent := args.get("questions_percent"):
            each = self.meter.cost(f"Is choice {number}.0 right?") or 1
            count = min(math.ceil(self.expected.goal["ceiling"] * percent / 100 / each), _MAX_WORDS)
        questions = [f"Is choice {number}.{index} right?" for index in range(count)]
        questions += args.get("asks", ())
        next_action = args.get("next_action", f"Port part {number}, «vite».")
        return self._call_that_may_end_leg("boundary", next_action=next_action, questions=questions)

    def _call_that_may_end_leg(self, op: str, **args: Json) -> Event:
        environment = self.environment
        seen: Record = {
            "heads": [environment.head],
            "is_committing": environment.is_committing,
            "passes": not environment.has_file("FAILING"),
            "is_done": self.expected.is_done,
            "loose": self._unresolved_facts(),
        }
        event = self._call(op, **args)
        self.recorder.annotate(event, seen)
        if self.expected.phase is not Phase.OPEN:
            # An implementation may commit as it ends the leg, so either HEAD is accepted.
            heads = [environment.head, environment.read_head()]
            self.recorder.annotate(event, {"heads": heads, "baton": environment.read_baton()})
        return event
