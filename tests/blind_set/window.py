"""Two valid designs of the `window` profile, and eight faulty ones."""

import copy
import json

import ctxspec


def _split(messages, opens_turn):
    turns = []
    for message in messages:
        if not turns or opens_turn(message):
            turns.append([])
        turns[-1].append(message)
    return turns


def _joined(turns):
    return [message for turn in turns for message in turn]


def _parts(message):
    content = message.get("content") or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(message):
    return "\n".join(part["text"] for part in _parts(message) if part["type"] == "text")


class ChatDigest(ctxspec.Window):
    """Chat format, estimated tokens. Clips long results, keeps the newest turns, adds a digest."""

    counts_tokens = True
    sees_images = True
    result_cap = 150

    def measure(self, messages):
        return sum(map(self._price, messages))

    def _price(self, message):
        size = len(_text(message).encode())
        for call in message.get("tool_calls") or ():
            size += len((call["function"]["name"] + call["function"]["arguments"]).encode())
        images = sum(part["type"] == "image_url" for part in _parts(message))
        return 3 + (size + 3) // 4 + 85 * images

    def fit(self, messages, budget):
        head = [message for message in messages if message["role"] == "system"]
        body = self._capped(messages[len(head) :])
        if self.measure(head + body) <= budget:
            return head + body
        start = self._current_start(body)
        current = body[start:]
        room = budget - self.measure(head + current)
        if room < 0:
            raise ctxspec.Refused(f"the current turn needs {-room} more tokens")
        turns = _split(self._older(body[:start]), lambda message: message["role"] == "user")
        cut = self._cut(turns, room)
        kept = _joined(turns[cut:])
        return head + self._digest(turns[:cut], room - self.measure(kept)) + kept + current

    def _capped(self, body):
        return [self._clipped(m) if self._is_long(m) else m for m in body]

    def _is_long(self, message):
        return message["role"] == "tool" and self._price(message) > self.result_cap

    def _clipped(self, message):
        data = _text(message).encode()
        start, end = data[:280].decode(errors="ignore"), data[-120:].decode(errors="ignore")
        return message | {"content": f"{start} [cut] {end}"}

    def _current_start(self, body):
        return max((i for i, message in enumerate(body) if message["role"] == "user"), default=0)

    def _older(self, messages):
        return messages

    def _cut(self, turns, room):
        """Return the index of the oldest turn that stays."""
        cut = len(turns)
        for cost in reversed(self._costs(turns)):
            room -= cost
            if room < 0:
                break
            cut -= 1
        return cut

    def _costs(self, turns):
        return [self.measure(turn) for turn in turns]

    def _digest(self, dropped, room):
        if not dropped:
            return []
        notice = f"Context note: {len(dropped)} earlier exchange(s) are no longer shown."
        topics = [" ".join(_text(turn[0]).split()[:5]) for turn in dropped[-3:]]
        listed = "".join(f"\n- The user had asked about: {topic}" for topic in topics if topic)
        for text in (notice + listed, notice):
            digest = [{"role": "user", "content": text}]
            if self.measure(digest) <= room:
                return digest
        return []


class ClaudeStages(ctxspec.Window):
    """Anthropic's format, in characters. Sheds old images, then old results, then middle turns."""

    dialect = "anthropic"
    model = "claude-opus-5-5"

    def measure(self, messages):
        return sum(1 + self._size(_parts(message)) for message in messages)

    def _size(self, blocks):
        size = 0
        for block in blocks:
            if block["type"] == "tool_result":
                size += 10 + self._size(_parts(block))
            elif block["type"] == "tool_use":
                size += 10 + len(json.dumps(block["input"], ensure_ascii=False))
            elif block["type"] == "image":
                size += 400
            else:
                size += len(block.get("text") or block.get("thinking") or block.get("data") or "")
        return size

    def fit(self, messages, budget):
        messages = copy.deepcopy(messages)
        if self.measure(messages) <= budget:
            return messages
        *older, current = _split(messages, self._opens_turn)
        for stage in (self._without_images, self._without_results):
            older = [[stage(message) for message in turn] for turn in older]
            window = self._settled(_joined(older) + current, stage)
            if self.measure(window) <= budget:
                return window
        older, current = [*map(self._unthinking, older)], self._unthinking(current)
        room = budget - self.measure(current)
        if room < 0:
            raise ValueError(f"{-room} characters over the limit")
        # The previous turn matters most, then the opening task, then the rest, newest first.
        newest = list(range(len(older)))[::-1]
        chosen = []
        for index in dict.fromkeys(newest[:1] + newest[-1:] + newest):
            if (cost := self.measure(older[index])) <= room:
                chosen.append(index)
                room -= cost
        return _joined(older[index] for index in sorted(chosen)) + current

    def _opens_turn(self, message):
        kinds = [block["type"] for block in _parts(message)]
        return message["role"] == "user" and "tool_result" not in kinds

    def _settled(self, window, stage):
        return self._unthinking(window)

    def _unthinking(self, messages):
        kept = []
        for message in messages:
            blocks = [b for b in _parts(message) if not b["type"].endswith("thinking")]
            if blocks:
                kept.append(message | {"content": blocks})
        return kept

    def _without_images(self, holder):
        if not isinstance(holder.get("content"), list):
            return holder
        blocks = []
        for block in holder["content"]:
            if block["type"] == "image":
                block = {"type": "text", "text": "(picture removed)"}
            elif block["type"] == "tool_result":
                block = self._without_images(block)
            blocks.append(block)
        return holder | {"content": blocks}

    def _without_results(self, message):
        blocks = [self._cleared(b) if self._is_bulky(b) else b for b in _parts(message)]
        return message | {"content": blocks}

    def _is_bulky(self, block):
        return block["type"] == "tool_result" and self._size(_parts(block)) > 120

    def _cleared(self, block):
        return block | {"content": "(output cleared)"}


class FindsRequestByValue(ChatDigest):
    """Locates the last request with `list.index`, which finds an equal, earlier "continue".

    All that follows that one counts as the current turn, so `fit` refuses although there is room.
    """

    breaks = "keeps-current-turn"

    def _current_start(self, body):
        return body.index([message for message in body if message["role"] == "user"][-1])


class ClipsByCallId(ChatDigest):
    """Collects clipped results by call id. Two long results with one id both get the later text."""

    breaks = "invents-nothing"

    def _capped(self, body):
        clipped = {m["tool_call_id"]: self._clipped(m) for m in body if self._is_long(m)}
        return [clipped[m["tool_call_id"]] if self._is_long(m) else m for m in body]


class PricesByText(ChatDigest):
    """Memoises prices by text and calls. Equal texts with different images get the same price."""

    breaks = "fits-budget"

    def _costs(self, turns):
        prices = {}

        def price(message):
            key = (message["role"], _text(message), json.dumps(message.get("tool_calls")))
            if key not in prices:
                prices[key] = self._price(message)
            return prices[key]

        return [sum(map(price, turn)) for turn in turns]


class PrunesSilentCalls(ChatDigest):
    """When trimming, removes old empty results, and their calls by id.

    A call of another old turn with the same id goes too, and leaves its result behind.
    """

    breaks = "tool-pairs"

    def _older(self, messages):
        silent = [m for m in messages if m["role"] == "tool" and not _text(m)]
        ids = {message["tool_call_id"] for message in silent}
        kept = []
        for message in (m for m in messages if m not in silent):
            calls = [call for call in message.get("tool_calls") or () if call["id"] not in ids]
            rest = {key: value for key, value in message.items() if key != "tool_calls"}
            if calls or rest.get("content"):
                kept.append(rest | {"tool_calls": calls} if calls else rest)
        return kept


class StickyCut(ChatDigest):
    """To spare the prompt cache, never moves a conversation's cut back while it must trim.

    After one call with less room, the same input gives a shorter window than it did before.
    """

    breaks = "deterministic"

    def __init__(self, directory):
        super().__init__(directory)
        self._dropped = []

    def _cut(self, turns, room):
        cut = super()._cut(turns, room)
        if len(self._dropped) < len(turns) and turns[: len(self._dropped)] == self._dropped:
            cut = max(cut, len(self._dropped))
        self._dropped = copy.deepcopy(turns[:cut])
        return cut


class MarkerInsideResult(ClaudeStages):
    """Carries a cleared result's cache marker over to the placeholder inside the result."""

    breaks = "well-formed"

    def _cleared(self, block):
        block, placeholder = dict(block), {"type": "text", "text": "(output cleared)"}
        if marker := block.pop("cache_control", None):
            placeholder["cache_control"] = marker
        return block | {"content": [placeholder]}


class ImagesAreNoEdit(ClaudeStages):
    """Keeps the thinking if removing old images is enough, although that changes its prefix."""

    breaks = "thinking-prefix"

    def _settled(self, window, stage):
        return window if stage == self._without_images else self._unthinking(window)


class ClearedResultsFirst(ClaudeStages):
    """Rebuilds a message as the cleared results plus the rest.

    A short result and a later bulky one of the same parallel calls swap places.
    """

    breaks = "keeps-order"

    def _without_results(self, message):
        cleared = [self._cleared(block) for block in _parts(message) if self._is_bulky(block)]
        rest = [block for block in _parts(message) if not self._is_bulky(block)]
        return message | {"content": cleared + rest}
