"""Two valid trimmers, and eight faulty ones."""

import copy
import json

import ctxspec


def _text(message):
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if part["type"] == "text")


def _split(messages, opens):
    turns = []
    for message in messages:
        if opens(message) or not turns:
            turns.append([])
        turns[-1].append(message)
    return turns


def _flat(turns):
    return [message for turn in turns for message in turn]


class ChatDigest(ctxspec.Window):
    """Clips old results, keeps the newest turns, and quotes dropped requests if there is room."""

    counts_tokens = True
    sees_images = True
    result_cap = 150

    def measure(self, messages):
        return sum(map(self._cost, messages))

    def _cost(self, message):
        size = len(_text(message))
        for call in message.get("tool_calls") or ():
            size += len(call["function"]["name"]) + len(call["function"]["arguments"])
        parts = message["content"] if isinstance(message.get("content"), list) else []
        return 4 + (size + 3) // 4 + 85 * sum(part["type"] == "image_url" for part in parts)

    def fit(self, messages, budget):
        head = [each for each in messages if each["role"] in ("system", "developer")]
        start = self._current_start(messages)
        current = messages[start:]
        room = budget - self.measure(head + current)
        if room < 0:
            raise ctxspec.Refused(f"the budget is {-room} tokens short")
        older = [self._clip(each) for each in messages[len(head) : start]]
        turns = _split(older, lambda each: each["role"] == "user")
        kept = []
        while turns and self.measure(turns[-1]) <= room:
            room -= self.measure(turns[-1])
            kept = turns.pop() + kept
        if not turns:
            return head + kept + current
        return head + self._digest(_flat(turns), room) + self._after_cut(kept) + current

    def _current_start(self, messages):
        return max(at for at, each in enumerate(messages) if each["role"] == "user")

    def _is_long(self, message):
        return self._cost(message) > self.result_cap

    def _clip(self, message):
        if message["role"] == "tool" and self._is_long(message):
            return message | {"content": _text(message)[:240] + " [cut]"}
        return message

    def _after_cut(self, kept):
        return kept

    def _quotes(self, dropped):
        requests = [_text(each) for each in dropped if each["role"] == "user"]
        return [f"- The user once said: {text[:60]} (and so on)" for text in requests[-3:]]

    def _digest(self, dropped, room):
        quotes = self._quotes(dropped)
        for skip in range(len(quotes) + 1):
            lines = ["Earlier turns were left out to save room.", *quotes[skip:]]
            digest = {"role": "user", "content": "\n".join(lines)}
            if self._digest_cost(digest) <= room:
                return [digest]
        return []

    def _digest_cost(self, digest):
        return self._cost(digest)


def _blocks(message):
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _opens_turn(message):
    is_result = any(block["type"] == "tool_result" for block in _blocks(message))
    return message["role"] == "user" and not is_result


class ClaudePacker(ctxspec.Window):
    """Over budget, it removes old images and all thinking, and packs any old turns that fit."""

    dialect = "anthropic"
    model = "claude-opus-5-5"

    def measure(self, messages):
        return sum(self._weigh(message["content"]) for message in messages)

    def _weigh(self, content):
        if isinstance(content, str):
            return len(content.split())
        total = 0
        for block in content or ():
            total += 40 * (block["type"] == "image") + self._weigh(block.get("content"))
            total += self._weigh(block.get("text")) + self._weigh(block.get("thinking"))
            if "input" in block:
                total += self._weigh(json.dumps(block["input"], ensure_ascii=False))
        return total

    def fit(self, messages, budget):
        if self.measure(messages) <= budget:
            return list(messages)
        *older, current = _split(self._copy(messages), _opens_turn)
        for message in _flat(older):
            message["content"] = self._without_images(_blocks(message))
        return self._mark(self._shrink(older, current, budget))

    def _copy(self, messages):
        return copy.deepcopy(messages)

    def _without_images(self, blocks):
        for block in blocks:
            if isinstance(block.get("content"), list):
                block["content"] = self._without_images(block["content"])
        gone = {"type": "text", "text": "(picture removed)"}
        return [dict(gone) if block["type"] == "image" else block for block in blocks]

    def _without_thinking(self, turn):
        kept = []
        for message in turn:
            blocks = [each for each in _blocks(message) if not each["type"].endswith("thinking")]
            if blocks:
                kept.append(message | {"content": blocks})
        return kept

    def _shrink(self, older, current, budget):
        window = self._without_thinking(current)
        room = budget - self.measure(window)
        if room < 0:
            raise ValueError(f"the current turn needs {budget - room}, and has {budget}")
        for turn in map(self._without_thinking, reversed(older)):
            if (cost := self.measure(turn)) <= room:
                window, room = turn + window, room - cost
        return window

    def _unmark(self, window):
        for message in window:
            for block in _blocks(message):
                block.pop("cache_control", None)

    def _mark(self, window):
        """A trim spoils the cached prefix, so start a new one."""
        self._unmark(window)
        window[-1]["content"] = _blocks(window[-1])
        window[-1]["content"][-1]["cache_control"] = {"type": "ephemeral"}
        return window


class FindsTurnByEquality(ChatDigest):
    """Finds the last request with list.index. If it was said before, too much counts as current."""

    breaks = "keeps-current-turn"

    def _current_start(self, messages):
        return messages.index(next(m for m in reversed(messages) if m["role"] == "user"))


class DigestCachedByEnds(ChatDigest):
    """Caches quotes by the length and ends of the dropped span, so an edit within it is missed."""

    breaks = "invents-nothing"

    def __init__(self, directory):
        super().__init__(directory)
        self._cache = {}

    def _quotes(self, dropped):
        key = json.dumps([len(dropped), dropped[0], dropped[-1]])
        if key not in self._cache:
            self._cache[key] = super()._quotes(dropped)
        return self._cache[key]


class DigestWithoutFraming(ChatDigest):
    """Prices the digest by its text, without the 4 tokens that each message costs."""

    breaks = "fits-budget"

    def _digest_cost(self, digest):
        return (len(digest["content"]) + 3) // 4


class RepairDropsReusedIds(ChatDigest):
    """After a cut it removes duplicate results by id, though two old turns may use one id."""

    breaks = "tool-pairs"

    def _after_cut(self, kept):
        seen, repaired = set(), []
        for message in kept:
            if message["role"] == "tool":
                if message["tool_call_id"] in seen:
                    continue
                seen.add(message["tool_call_id"])
            repaired.append(message)
        return repaired


class CapCountsBytes(ChatDigest):
    """The cap counts bytes and `measure` characters, so non-ASCII results under it are clipped."""

    breaks = "no-needless-loss"

    def _is_long(self, message):
        return 4 + (len(_text(message).encode()) + 3) // 4 > self.result_cap


class ThinkingOutlivesImages(ClaudePacker):
    """If removing old images is enough, it stops there, and keeps the thinking that follows."""

    breaks = "thinking-prefix"

    def _shrink(self, older, current, budget):
        if self.measure(whole := _flat(older) + current) <= budget:
            return whole
        return super()._shrink(older, current, budget)


class FifthCacheMarker(ClaudePacker):
    """Adds its cache marker to the caller's, which makes five if the window has four already."""

    breaks = "well-formed"

    def _unmark(self, window):
        pass


class EditsNestedImages(ClaudePacker):
    """Copies only messages and blocks, and replaces a result's images in the caller's own list."""

    breaks = "leaves-input-alone"

    def _copy(self, messages):
        return [each | {"content": [*map(dict, _blocks(each))]} for each in messages]

    def _without_images(self, blocks):
        blocks[:] = super()._without_images(blocks)
        return blocks
