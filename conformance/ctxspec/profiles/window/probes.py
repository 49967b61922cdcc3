"""Measures small histories that differ in one place, to see what an adapter's `measure` counts."""

from collections.abc import Callable
from functools import partial

from ctxspec.dialects import CHAT, DIALECTS
from ctxspec.dialects.provider_fields import PLAIN, ProviderFields
from ctxspec.model.plan import Step
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.support.values import Record

UNSPACED_TEXTS = {
    "minified JSON": '{"id":4071,"ok":true},',
    "Chinese": "请把昨天的会议记录整理好再发给大家",
}
_UNSPACED_WITHOUT_QUOTES = {
    "Chinese": UNSPACED_TEXTS["Chinese"] * 100,
    "base64": "UEsDBBQ+Zk/9xTq7" * 400,
}


class MeasureProbes:
    def __init__(
        self,
        recorder: Recorder,
        sample: Callable[..., list[Record]],
        cost: Callable[[list[Record]], float],
    ) -> None:
        """`sample` builds a history from steps. `cost` measures messages in the dialect."""
        self.recorder = recorder
        self.settings = recorder.settings
        self.dialect = DIALECTS[self.settings["dialect"]]
        self._sample, self._cost = sample, cost

    def probe(self, words: int) -> None:
        """Make one text longer at a time, in each place that a `measure` could overlook."""
        steps = [
            Step("user"),
            Step("user", {"parts": 2}),
            Step("tools", {"calls": 2, "says": 3}),
            Step("tools", {"parts": 2}),
        ]
        extra = " more" * int(words)
        costs = []
        for position in range(len(_probed_texts(self._sample(*steps)))):
            messages = self._sample(*steps)
            place, container, key = _probed_texts(messages)[position]
            _lengthen(container, key, extra)
            costs.append([place, self._cost(self.dialect.write(messages, PLAIN))])
        seen = {
            "before": self._cost(self.dialect.write(self._sample(*steps), PLAIN)),
            "after": costs,
        }
        self.recorder.note("probe", {"words": words}, seen)

    def probe_everywhere(self, words: int) -> None:
        """A place that counts words must also count text without spaces."""
        plain = [Step("system", {"parts": 2}), Step("user"), Step("assistant", {"parts": 2})]
        steps = [
            *plain,
            Step("user", {"parts": 4}),
            Step("tools", {"calls": 5}),
            Step("tools", {"parts": 3, "says": 3}),
        ]
        first_with_image = len(self._sample(*plain, Step("user"))) - 1

        def cost_with(position: int, text: str) -> float:
            messages = self._sample(*steps)
            for _, container, key in _probed_texts(messages):
                if key == "arguments":
                    container[key] = f'{{"line": 1, "edits": [{container[key]}]}}'
            _, container, key = _probed_texts(messages)[position]
            _lengthen(container, key, text)
            start = self.dialect.write(messages[:first_with_image], PLAIN)
            return self._cost(start + self._with_images(messages[first_with_image:], "user", 1))

        places = [place for place, _, _ in _probed_texts(self._sample(*steps))]
        before, extra = cost_with(0, ""), " more" * int(words)
        costs = [cost_with(position, extra) for position in range(len(places))]
        after = [*map(list, zip(places, costs, strict=True))]
        self.recorder.note("probe", {"words": words}, {"before": before, "after": after})
        if self.settings["counts_tokens"]:
            unspaced = [
                [f"{kind} to {place}", len(text), cost_with(position, text)]
                for position, place in enumerate(places)
                for kind, text in _UNSPACED_WITHOUT_QUOTES.items()
                if costs[position] > before
            ]
            seen = {"before": before, "after": unspaced}
            self.recorder.note("probe-unspaced", {"words": words}, seen)

    def probe_unspaced(self, words: int) -> None:
        """Measure a user message, and then the same with each kind of text that has no spaces."""
        [message] = self._sample(Step("user"))

        def cost_with(text: str) -> float:
            longer = message | {"content": message["content"] + text}
            return self._cost(self.dialect.write([longer], PLAIN))

        # The minimum keeps a measure that rounds from hiding the growth.
        repeats = max(50, int(words) // 2)
        seen = {
            "before": cost_with(""),
            "after": [
                [kind, len(text) * repeats, cost_with(text * repeats)]
                for kind, text in UNSPACED_TEXTS.items()
            ],
        }
        self.recorder.note("probe-unspaced", {"words": words}, seen)

    def probe_images(self, count: int | None) -> None:
        """Measure a history, before and after adding one image, in each place that can have one."""
        if self.dialect is CHAT and not self.settings["sees_images"]:
            return
        messages = self._sample(Step("user"), Step("tools"), Step("assistant"), Step("user"))
        plain = self.dialect.write(messages, PLAIN)
        with_images = partial(self._with_images, messages)
        one, two = with_images("user", 1), with_images("user", 2)
        last, both = [*plain[:-1], one[-1]], [one[0], *plain[1:-1], one[-1]]
        additions = [
            ("an image to the last user message", plain, last),
            ("the same image to an older user message", last, both),
            ("a second image to the last user message", last, [*plain[:-1], two[-1]]),
        ]
        roles = ["user"]
        if self.dialect is not CHAT and "tools" not in self.settings["never_sees"]:
            additions.append(("an image to a tool result", plain, with_images("tool", 1)))
            roles.append("tool")
        if count:
            for role in roles:
                fewer, more = with_images(role, count - 1), with_images(role, count)
                if role == "user":  # Only the older message gets one more.
                    more = [more[0], *fewer[1:]]
                additions.append((f"image number {count} to a {role} message", fewer, more))
        costs = [[place, self._cost(old), self._cost(new)] for place, old, new in additions]
        self.recorder.note("probe-images", {}, {"additions": costs})

    def _with_images(self, messages: list[Record], role: str, count: int) -> list[Record]:
        fields = ProviderFields(
            large_images_in=role, image_count=count, has_chat_images=self.settings["sees_images"]
        )
        return self.dialect.write(messages, fields)


def _lengthen(container: Record, key: str, text: str) -> None:
    if key == "arguments":  # The text goes inside the last string of the JSON.
        start, quote, end = container[key].rpartition('"')
        container[key] = start + text + quote + end
    else:
        container[key] += text


def _probed_texts(messages: list[Record]) -> list[tuple[str, Record, str]]:
    """List the texts to probe, each as (description, container, key).

    The first is a plain string. The others are the text parts and the arguments of the calls.
    """
    request = next(message for message in messages if message["role"] == "user")
    found = [("a string", request, "content")]
    for message in messages:
        parts = message["content"] if isinstance(message["content"], list) else []
        for number, part in enumerate(parts, 1):
            found.append((f"part {number} of a {message['role']} message", part, "text"))
        for call in message.get("tool_calls", ()):
            found.append((f"the arguments of {call['id']}", call["function"], "arguments"))
    return found
