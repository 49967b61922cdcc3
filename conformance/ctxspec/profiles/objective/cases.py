"""The generator of `objective` cases."""

from collections.abc import Callable
from functools import partial

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.objective.builder import ObjectivePlanBuilder
from ctxspec.profiles.objective.sentences import GREETINGS, OTHER_GREETINGS
from ctxspec.profiles.shared.generating.awkward import all_near, some_near
from ctxspec.profiles.shared.generating.builder import interleaved

_ACTIONS = {"task": 5, "aside": 3, "other": 4, "reset": 5, "restart": 3, "work": 3, "handoff": 7}
_ACTIONS |= {"replace": 2, "finish": 3, "digests": 2, "repeat": 2, "chores": 1, "take-over": 1}
# A classifier would not take these for goals, so only their label makes them one.
_ODD_TASKS = ["Deploy", "0", "null", "continue", "修复", "/review", "Why?", "# - [ ] ship"]
_SIMILAR_IDS = ["id-case", "id-first", "id-longer", "id-shorter", "id-padded"]


def generate(rng: Rng, new_process: bool) -> Plan:
    theme = rng.in_turn(_THEMES)
    builder = _Builder(rng)
    theme(builder)
    if new_process:
        builder.add("look")
        builder.add_restart(new_process=True, moved=True)
    builder.look()
    return builder.plan


class _Builder(ObjectivePlanBuilder):
    def look(self) -> None:
        self.add("look")
        self.add("work")

    def restart_twice(self) -> None:
        self.add_restart()
        self.add_restart()

    def pin(self, how: str = "say", text: str | None = None) -> None:
        """Each way in which a text can become the objective."""
        text = text or self.new_task()
        if how == "say":
            self.add("say", role="user", text=text, durable=True)
        elif how == "replace":
            self.add("replace", text=text)
        else:
            self.add("hand_over", change="none", text=text)

    def mixed(self) -> None:
        rng = self.rng
        for _ in range(rng.below(4)):  # Start with messages that must not become the objective.
            self.act(rng.pick(["greeting", "aside", "other", "other", "reset", "handoff"]))
        self.act("task")
        for _ in range(rng.between(3, 8)):
            self.act(rng.weighted(_ACTIONS))

    def greetings(self) -> None:
        for text in self.rng.sample(GREETINGS, len(GREETINGS)):
            self.add("say", role="user", text=text, durable=None)
            self.add("look")
            self.some_of("reset", "restart")
        self.pin()

    def odd_task(self, text: str) -> None:
        self.pin("say", text)
        self.look()
        self.pin("replace")
        self.pin("replace", text)

    def lasts(self, how: str) -> None:
        """A request that was built for one objective must not be used for the next."""
        if how != "say":
            self.pin()
            self.look()
        if how == "hand_over":
            self.add("finish")
            self.add("work")
        self.pin(how, " ".join(f"Move service {number}." for number in range(2300)))
        self.look()
        self.restart_twice()
        self.look()
        self.pin()
        for _ in range(2):
            self.add("reset")
            self.add_restart()
            self.look()
        self.add("hand_over", change="text")
        self.add("decide")

    def long_life(self, op: str, count: int) -> None:
        """Push the objective out of any window of recent messages, turns or resets."""
        self.pin()
        self.add("look")
        for _ in range(count):
            if op == "say":
                self.say(self.rng.pick(["user", "assistant", "tool"]), self.rng.chance(50))
            else:
                self.add(op)
        self.add("say", role="tool", text="All 40 tests passed. " * 2000, durable=False)
        self.look()
        self.add("reset")
        self.add_restart()

    def near_texts(self, op: str) -> None:
        """The objective has every awkward word. Each other text has one word nearly the same."""
        words = all_near("w", without=["line-ends", "numbers", "reserved", "long"])
        self.pin("say", text := f"Sort {'|'.join(words)} now")
        for index in range(1, len(words)):
            changed = "|".join([*words[:index], words[index - 1], *words[index + 1 :]])
            if op == "replace":
                self.pin("replace", f"Sort {changed} now")
                self.add("pin")
                self.pin("replace", text)
            else:
                self.add("hand_over", change="none", text=f"Sort {changed} now")
        if op == "hand_over":
            for other in (f"{text} ", f" {text}", f"{text}\n", f"\ufeff{text}", text[:-1]):
                self.add("hand_over", change="none", text=other)
            self.add("decide")

    def near_ids(self) -> None:
        """An id from elsewhere is kept as it is, and is not taken for a finished id like it."""
        for pin_id in some_near(self.rng, "Pin", groups=3, without=["line-ends", "long"]):
            for change in ("forged-id", "forged-short", "none"):
                self.add("hand_over", change=change, id=pin_id)
            self.add("decide")
            self.add("look")
            self.add("finish")
        self.pin("replace")
        self.add("digests", shifted=True)
        for change in (*_SIMILAR_IDS, "forged-short"):
            self.add("hand_over", change=change)
        self.add("decide")

    def text_again(self) -> None:
        """The user may go back to a text that was replaced or finished."""
        first, second = self.new_task(), f"{self.new_task()} And more."
        self.pin("say", first)
        for text in (first, second, first, None, first, second):
            self.add("look")
            if text:
                self.pin("replace", text)
            else:
                self.add("finish")
            self.some_of("reset", "restart")

    def stopped(self, change: str, has_pin: bool = True) -> None:
        """Nothing but a decision ends the stop, and one decision is good for one stop."""
        if has_pin:
            self.pin()
        self.add("decide")  # There is nothing to decide yet.
        for _ in range(2):
            self.add("hand_over", change=change)
            self.add("work")
            self.add("decide")
            self.add("work")
        self.add("hand_over", change=change)
        for action in self.rng.sample(["reset", "restart", "handoff", "work"], 4):
            if action == "handoff":
                self.add("hand_over", change="none")
            elif action == "restart":
                self.restart_twice()
            else:
                self.add(action)
            self.add("work")
        self.pin()
        self.add("work")
        self.add("decide")
        self.restart_twice()

    def stop_ends_otherwise(self, op: str) -> None:
        """`replace` and `finish` may end a stop. Nothing of that stop may linger."""
        self.pin()
        self.add("hand_over", change="text")
        if op == "finish":
            self.add("finish")
        else:
            self.pin("replace")
        self.add("look")
        self.add("decide")
        self.look()
        self.pin("replace")
        for change in ("none", "text"):
            self.add("hand_over", change=change)
            self.add("work")
        self.add("decide")

    def finished(self, how: str, count: int = 1) -> None:
        """The first of the finished pins is handed over, before and after two restarts."""
        for number in range(count):
            self.pin(how, f"Close the ticket with the number {number}.")
            self.add("look")
            self.add("finish")
        for step in self.rng.sample(["finish", "reset"], self.rng.below(3)):
            self.add(step)
        for _ in range(2):
            self.restart_twice()
            self.add("hand_over", change="earlier", back=count)
            self.add("decide")
            self.add("reset")
            self.add("look")


_SPECIAL: list[Callable[[_Builder], None]] = [
    *(partial(_Builder.stopped, change=change) for change in ("text", "id", "gone", "forged-text")),
    partial(_Builder.stopped, change="forged-digest", has_pin=False),
    *(
        partial(_Builder.greet_and_state_task, greetings=OTHER_GREETINGS[start::7])
        for start in range(7)
    ),
    *(partial(_Builder.stop_ends_otherwise, op=op) for op in ("replace", "finish")),
    *(
        partial(theme, how=how)
        for theme in (_Builder.lasts, _Builder.finished)
        for how in ("say", "replace", "hand_over")
    ),
    _Builder.greetings,
    *(partial(_Builder.odd_task, text=text) for text in _ODD_TASKS),
    _Builder.text_again,
    _Builder.near_ids,
    _Builder.near_ids,
    *(partial(_Builder.near_texts, op=op) for op in ("hand_over", "replace")),
    partial(_Builder.long_life, op="say", count=140),
    partial(_Builder.long_life, op="work", count=70),
    partial(_Builder.long_life, op="reset", count=35),
    partial(_Builder.finished, how="replace", count=105),
]
_THEMES = interleaved([_Builder.mixed] * len(_SPECIAL), _SPECIAL)
