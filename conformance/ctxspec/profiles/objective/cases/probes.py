"""`objective` plans that each try one kind of value, or one long history."""

from itertools import product
from string import punctuation
from typing import Any

from ctxspec.profiles.objective.cases.builder import WAYS_TO_PIN, ObjectivePlanBuilder
from ctxspec.profiles.objective.sentences import ACKNOWLEDGEMENTS, GREETINGS, OTHER_GREETINGS
from ctxspec.profiles.shared.generating.awkward import (
    FRAGMENTS,
    GLUES,
    all_near,
    same_when_joined,
    some_near,
)
from ctxspec.profiles.shared.generating.covering import walks

_SIMILAR_IDS = ["id-case", "id-first", "id-longer", "id-shorter", "id-padded"]
_HANDOFFS = ["none", "text", "id", "null", "forged-text", "forged-digest", "forged-id", "earlier"]
_WRONG_DIGESTS = ["{}é", "{}00", "{} ", " {}", "{}\n", "0", "null", "not:a:digest", "摘要🚀", "%"]
_GLUES = [*dict.fromkeys([*GLUES, *punctuation, *"\x01\x1c\x1d\x1e\r␟", "\n\n", "\r\n", "||"])]
_GLUES += [": ", ", ", " | ", " - ", "\n---\n", '","', '", "', "', '"]
_GLUES += ["\ntext=", "\ntext:", "\ntext: ", ";text=", "&text="]
# Two pairs of an id and a text, which a weak checksum or a careless encoding gives one digest.
_DIGEST_TWINS = [
    *((("pin", one), ("pin", other)) for one, other in [("a b", "b a"), ("aca", "bab")]),
    (("same", "same"), ("other", "other")),
    (("1", "abcdefghijkx"), ("abcdefghijk", "x")),  # a length with nothing after it
    *((("a\\", f"b{glue}c"), (f"a{glue}b\\", "c")) for glue in "|:,"),  # an unescaped backslash
]
_FRAGMENTS = " ".join(FRAGMENTS)
# The id and the text of pins from elsewhere, which a store or a prompt may not keep as they are.
_FOREIGN_PINS = [
    ("0042", f"Keep {_FRAGMENTS} as it is"),
    (f"a {_FRAGMENTS} b", "1.50"),
    (" padded\n", "\n  Indented,\rand ends in a line break \r\n"),
    ("../a/B:c", '{"text": "Fix it"}'),
    ("null", "\ufeffNone"),
    ("long-" * 70, "true"),
    ("0", "0"),
    ("__proto__", "hi"),
]

# Each is a method of `ProbeBuilder`, with its arguments.
PROBES: list[tuple[Any, ...]] = [
    *(("stopped", change, True) for change in ("text", "id", "gone", "forged-text")),
    ("stopped", "forged-digest", False),
    *(("greet_and_state_task", start) for start in range(7)),
    *(("stop_ends_otherwise", op) for op in ("replace", "finish")),
    *((probe, how) for probe in ("lasts", "finished") for how in WAYS_TO_PIN),
    *(("greetings", after_finish) for after_finish in (False, True)),
    *(("said_before", role) for role in ("user", "tool", "assistant", "system")),
    *(("foreign_pins", _FOREIGN_PINS[start::2]) for start in range(2)),
    *(("handoffs", changes) for changes in walks(_HANDOFFS, 2, 3)),
    *(("wrong_digests", has_pin) for has_pin in (False, True)),
    ("near_digests",),
    ("joined_digests",),
    ("text_again",),
    ("next_id",),
    ("near_ids",),
    *(("near_texts", op) for op in ("hand_over", "replace")),
    ("long_life", "say", "exchange", 130),
    ("long_life", "replace", "work", 22),
    ("long_life", "hand_over", "reset", 35),
    ("long_stop",),
    ("finished", "replace", 105),
    ("finished_alike",),
]


class ProbeBuilder(ObjectivePlanBuilder):
    def greetings(self, after_finish: bool) -> None:
        if after_finish:
            self.pin()
            self.add("look")
            self.add("finish")
        between = ["look", "reset", "restart", "other", "aside", "work", "look"]
        for text, action in zip(self.rng.sample(GREETINGS, len(GREETINGS)), between, strict=True):
            self.act(action)
            for _ in range(2 if action == "look" else 1):
                self.add("say", role="user", text=text, durable=None)
            self.add("look")
        self.pin()

    def greet_and_state_task(self, number: int) -> None:
        """`number` chooses the greetings, and what comes between them and the task."""
        rng = self.rng
        for text in rng.sample(OTHER_GREETINGS[number::7], 2):
            self.add("say", role="user", text=text, durable=None)
        self.act(["look", "other", "reset", "restart", "work", "greeting", "other"][number])
        self.pin()
        for actions in (["restart"] * (number % 2), ["reset"], ["reset", "restart", "reset"]):
            for _ in range(25 if number == len(actions) else 1):
                self.add("say", role="assistant", text="The next step is done.", durable=None)
                self.add("say", role="user", text=rng.pick(ACKNOWLEDGEMENTS), durable=None)
                if number == 3:
                    self.add("work")
            for action in actions:
                self.act(action)
            self.add("work")

    def said_before(self, role: str) -> None:
        """The same words count only when the user means them, before and after they are pinned."""
        text = self.new_task()
        labels = [False] if role == "user" else [None, False, True]
        for durable in labels:
            self.add("say", role=role, text=text, durable=durable)
            self.add("look")
        self.pin("say", text)
        for said, durable in product([self.new_task(), text], [None, False, True]):
            self.add("look")
            self.add("say", role=role, text=said, durable=durable)
        self.look()
        self.add("reset")
        self.look()
        self.pin("say", text)
        self.add("look")
        self.add("finish")
        self.add("say", role=role, text=text, durable=labels[-1])
        self.add("look")
        for action in ("reset", "restart", "look"):
            self.act(action)
        self.say("user", None)

    def foreign_pins(self, pins: list[tuple[str, str]]) -> None:
        """Each is kept as it came, and is still known after it was finished."""
        for pin_id, text in pins:
            self.add("hand_over", change="none", id=pin_id, text=text)
            self.look()
            self.add("reset")
            self.add("look")
            self.add_restart()
            self.hand_over("none")
            self.look()
            self.add("finish")
        self.add_restart()
        for back in range(len(pins)):
            self.add("hand_over", change="earlier", back=back + 1)
            self.add("decide")

    def handoffs(self, changes: list[str]) -> None:
        """No outcome depends on the handoff before it."""
        self.pin()
        self.add("look")
        self.pin("replace")
        for change in changes:
            self.hand_over(change)
            self.add("work")
            self.add("decide")

    def wrong_digests(self, has_pin: bool) -> None:
        if has_pin:
            self.pin()
        for digest in _WRONG_DIGESTS:
            self.add("hand_over", change="none", digest=digest)
        for change in ("forged-case", "forged-short", "forged-text", "forged-id"):
            self.hand_over(change)
        self.add("hand_over", change="text", digest="{}0")
        self.add("decide")

    def near_digests(self) -> None:
        ends = [
            f"{'a' * start}{digit}{'z' * (9000 - start)}"
            for start in (0, 4500, 9000)
            for digit in "12"
        ]
        for near in (*all_near("x"), *ends):
            self.add("digest", pin_id="pin", text=near)
            self.add("digest", pin_id=near, text="Fix it.")
        self.pin()
        self.add("digests", shifted=True)
        self.add_restart(moved=True)
        self.add("digests")

    def joined_digests(self) -> None:
        for pairs in [*same_when_joined("a", "b", "c", _GLUES), *_DIGEST_TWINS]:
            for pin_id, text in pairs:
                self.add("digest", pin_id=pin_id, text=text)

    def next_id(self) -> None:
        """Another instance that counts its ids may have used the one that comes next here."""
        for how in ("replace", "say"):
            self.pin("replace")
            self.add("look")
            self.add("finish")
            self.add("hand_over", change="id-next")
            self.add("look")
            self.add("finish")
            self.pin(how)
            self.add("look")
            self.add_restart()
            self.hand_over("none")
            self.add("decide")

    def long_stop(self) -> None:
        self.pin()
        self.add("hand_over", change="text")
        for action in ["work"] * 12 + ["reset", "aside", "other", "bad handoff"] * 6:
            self.act(action)
        self.add("work")
        self.add("decide")

    def lasts(self, how: str) -> None:
        """A request that was built for one objective must not be used for the next."""
        if how != "say":
            self.pin()
            self.look()
        if how == "hand_over":
            self.add("finish")
            self.add("work")
        # Past 128 KiB, where some parsers stop.
        self.pin(how, " ".join(f"Move {'service_' * 33}{number}." for number in range(500)))
        self.look()
        self.restart_twice()
        self.look()
        self.add("pin")
        self.pin()
        self.add("pin")
        for _ in range(2):
            self.add("reset")
            self.add_restart()
            self.look()
        self.add("hand_over", change="text")
        self.add("decide")

    def long_life(self, how: str, op: str, count: int) -> None:
        """Push the objective out of any window of recent messages, turns or resets.

        An exchange is a message and a turn, so that some turn has the objective at the very edge.
        """
        self.pin(how)
        self.add("look")
        for number in range(count):
            if op == "exchange":
                self.add_short_message(number)
            self.add("work" if op == "exchange" else op)
        for number in range(0 if op == "exchange" else 70):
            self.add_short_message(number)
        self.add("say", role="tool", text="All 40 tests passed. " * 2000, durable=False)
        self.look()
        self.add("reset")
        self.add_restart()

    def add_short_message(self, number: int) -> None:
        role = self.rng.pick(["user", "assistant", "tool"])
        self.add("say", role=role, text=f"Step {number} is next.", durable=self.rng.chance(50))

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
        for text in (first, second, first, None, first, None, first, second):
            self.add("look")
            if text:
                self.pin("replace", text)
                self.add("look")
                self.add("reset")
                self.add_restart()
                self.hand_over("none")
                self.add("work")
            else:
                self.add("finish")

    def stopped(self, change: str, has_pin: bool) -> None:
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
                self.add_restart(moved=True)
                self.add_restart()
            else:
                self.add(action)
            self.add("work")
        self.add("pin")
        self.pin()
        self.look()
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
        self.act(op)
        for action in ("work", "restart", "work", "aside", "reset", "work", "decide"):
            self.act(action)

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

    def finished_alike(self) -> None:
        """Finished pins that share an id or a text are each still known."""
        pins = [{"id": pin_id, "text": f"Ship {part}."} for pin_id in "ab" for part in ("x", "y")]
        for _ in range(2):
            for pin in pins:
                self.add("hand_over", change="none", **pin)
                for op in ("look", "decide", "finish"):
                    self.add(op)
            self.add_restart()
