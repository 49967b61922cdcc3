"""Faulty trimmers that only rare histories show: empty or repeated values, images and size."""

import json
import re
import unicodedata

from mutants.window import _calls, _Fitter, _flat, _Memo, _opening, _say, _text
from valid.window_corners import CountsEachImage, images_in
from valid.window_dialects import StripsThinkingAfterATrim, _WholeTurns, is_thinking


class _Tidies(_Fitter):
    def fit(self, messages, budget):
        return self.tidy(super().fit(messages, budget))


class DropsEmptyResults(_Tidies):
    breaks = "tool-pairs"

    def tidy(self, window):
        return [message for message in window if message["content"] or _calls(message)]


class FillsAnEmptyResultAfterMeasuring(_Tidies):
    breaks = "fits-budget"

    def tidy(self, window):
        return [m | {"content": "(no output)"} if m["content"] == "" else m for m in window]


class DropsAResultWithoutBlocks(_WholeTurns):
    dialect, breaks = "bedrock-converse", "tool-pairs"

    def fit(self, messages, budget):
        def is_empty(block):
            return block.get("toolResult", {}).get("content") == []

        window = super().fit(messages, budget)
        return [m for m in window if not all(map(is_empty, m["content"]))]


class LooksUpResultsById(_Tidies):
    breaks = "invents-nothing"

    def tidy(self, window):
        results = {m["tool_call_id"]: m for m in window if m["role"] == "tool"}
        return [results.get(message.get("tool_call_id"), message) for message in window]


class DropsResultsOfDroppedIds(_Fitter):
    breaks = "tool-pairs"

    def trim(self, instructions, older, current, budget):
        cut = self.cut(instructions, older, current, budget)
        gone = {call["id"] for message in _flat(older[:cut]) for call in _calls(message)}
        window = self.assemble(instructions, older[cut:], current)
        return [message for message in window if message.get("tool_call_id") not in gone]


class CutsIdsToThirtyTwoCharacters(_Tidies):
    breaks = "tool-pairs"

    def tidy(self, window):
        window = json.loads(json.dumps(window))
        for message in window:
            for call in _calls(message):
                call["id"] = call["id"][:32]
            if message["role"] == "tool":
                message["tool_call_id"] = message["tool_call_id"][:32]
        return window


class DropsARequestThatComesAgain(_Tidies):
    breaks = "no-needless-loss"

    def tidy(self, window):
        return [m for i, m in enumerate(window) if m["role"] != "user" or m not in window[i + 1 :]]


class MemoIgnoresLetterCase(_Memo):
    breaks = "keeps-current-turn"

    def key(self, messages):
        texts = [unicodedata.normalize("NFC", _text(message)).lower() for message in messages]
        return [texts, [*map(_calls, messages)]]


class RewritesLineEndsInInstructions(_Tidies):
    breaks = "keeps-instructions"

    def tidy(self, window):
        def with_unix_ends(message):
            return _say("system", _text(message).replace("\r\n", "\n"))

        return [with_unix_ends(m) if m["role"] == "system" else m for m in window]


class _ShortensOneReply(_Fitter):
    """Correct: shortens the longest of the older replies that it keeps."""

    def assemble(self, instructions, kept, current):
        old = _flat(kept)
        replies = [m for m in old if m["role"] == "assistant" and not _calls(m)]
        longest = max(replies, key=lambda message: len(_text(message).split()), default=None)
        if longest and len(_text(longest).split()) > 12:
            self.replace(old, old.index(longest), f"{_opening(longest, 4)} [truncated]")
        return instructions + old + current

    def replace(self, old, index, short):
        old[index] = _say("assistant", short)


class MovesTheShortenedReply(_ShortensOneReply):
    breaks = "keeps-order"

    def replace(self, old, index, short):
        del old[index]
        old.append(_say("assistant", short))


class GivesTheShortenedReplyToTheUser(_ShortensOneReply):
    breaks = "invents-nothing"

    def replace(self, old, index, short):
        old[index] = _say("user", short)


class ShortensAReplyTwice(_ShortensOneReply):
    breaks = "invents-nothing"

    def replace(self, old, index, short):
        old[index : index + 1] = [_say("assistant", short), _say("assistant", short[:14] + "…")]


class LooksBackTwentyMessagesForATurn(_Fitter):
    """It takes a longer turn for one that cannot fit."""

    breaks = "keeps-recent"

    def cut(self, instructions, older, current, budget):
        if len(older[-1]) > 20:
            return len(older)
        return super().cut(instructions, older, current, budget)


class MeasuresTwentyMessagesOfAnOlderTurn(_Fitter):
    breaks = "fits-budget"

    def cut(self, instructions, older, current, budget):
        return super().cut(instructions, [turn[:20] for turn in older], current, budget)


class TrimsToAHundredMessages(_Fitter):
    """It skips one result after the cut, which is enough unless the calls were parallel."""

    breaks = "tool-pairs"

    def assemble(self, instructions, kept, current):
        old = _flat(kept)[-100:]
        return instructions + old[bool(old and old[0]["role"] == "tool") :] + current


class ImagesCostNothing(CountsEachImage):
    breaks, image_cost = "measure-counts-images", 0


class CountsOneImageInAMessage(CountsEachImage):
    breaks = "measure-counts-images"

    def count_images(self, messages):
        return sum(bool(images_in(message)) for message in messages)


class CountsNoImageInAResult(CountsEachImage):
    """It looks only at the blocks of a message, and not at those inside a result."""

    dialect, breaks, warns = "anthropic", "measure-counts-images", ("thinking-prefix",)


class TrimsByTheTextAlone(CountsEachImage):
    breaks = "fits-budget"

    def fit(self, messages, budget):
        trimmer = CountsEachImage(self.directory)
        trimmer.image_cost = 0
        return trimmer.fit(messages, budget)


class KeepsOneImageInAMessage(CountsEachImage):
    breaks = "keeps-images"

    def fit(self, messages, budget):
        def with_one_image(message):
            images = images_in(message)
            texts = images and [part for part in message["content"] if part not in images]
            return message | {"content": [images[0], *texts]} if texts else message

        return [*map(with_one_image, super().fit(messages, budget))]


class DropsAnEmptyResultAfterAnother(_Fitter):
    breaks = "tool-pairs"

    def shorten(self, turn):
        pairs = zip([turn[0], *turn], turn, strict=False)
        return [m for before, m in pairs if m["content"] != "" or before["role"] != "tool"]


class CapsOnceForEachId(_Fitter):
    breaks, result_cap = "invents-nothing", 150

    def fit(self, messages, budget):
        capped = {}

        def cap(message):
            if message["role"] != "tool" or self.measure([message]) <= self.result_cap:
                return message
            short = message | {"content": _opening(message, 20)}
            return capped.setdefault(message["tool_call_id"], short)

        return super().fit([*map(cap, messages)], budget)


class SendsAFirstRequestThatFitsAlone(_Fitter):
    breaks, reserve = "overflow-is-loud", 90

    def fit(self, messages, budget):
        _, older, current = self.split(messages)
        if not older and len(current) == 1 and self.measure(current) <= budget:
            return messages
        return super().fit(messages, budget)


class PinsTheFirstTurnWithoutItsLastResult(_Fitter):
    """Only where the room that is left is just too small for the whole turn."""

    breaks = "tool-pairs"

    def trim(self, instructions, older, current, budget):
        kept = older[self.cut(instructions, older, current, budget) :]
        for first in (older[0], older[0][:-1]):
            window = instructions + first + _flat(kept) + current
            if len(older) - len(kept) > 1 and self.fits(window, budget):
                return window
        return instructions + _flat(kept) + current


class KeepsNoOlderTurnBesideALongLoop(_Fitter):
    breaks = "keeps-recent"

    def cut(self, instructions, older, current, budget):
        is_long = len(current) > 40
        return len(older) if is_long else super().cut(instructions, older, current, budget)


class CountsNoNestedArguments(_Fitter):
    breaks = "measure-counts-all"

    def measure(self, messages):
        calls = [call["function"] for message in messages for call in _calls(message)]
        values = [value for call in calls for value in json.loads(call["arguments"]).values()]
        texts = [*map(_text, messages), *(value for value in values if isinstance(value, str))]
        return len(" ".join(texts).split())


class CountsFourImagesInAMessage(CountsEachImage):
    breaks = "measure-counts-images"

    def count_images(self, messages):
        return sum(min(4, len(images_in(message))) for message in messages)


class MemoOfTheDroppedTurnsKnowsTheirEnds(_Fitter):
    breaks = "invents-nothing"

    def trim(self, instructions, older, current, budget):
        quotes, dropped = vars(self).setdefault("quotes", {}), _flat(older)
        quote = _text(dropped[len(dropped) // 2])[:40]
        note = quotes.setdefault(json.dumps([dropped[:2], dropped[-2:]]), quote)
        window = [*instructions, _say("user", f"Earlier: {note}"), *current]
        if len(dropped) > 4 and self.fits(window, budget):
            return window
        return super().trim(instructions, older, current, budget)


class AddsAFifthCacheMarker(_WholeTurns):
    dialect, breaks = "anthropic", "well-formed"

    def fit(self, messages, budget):
        *earlier, last = super().fit(messages, budget)
        if isinstance(last["content"], list):
            *blocks, end = last["content"]
            last = last | {"content": [*blocks, end | {"cache_control": {"type": "ephemeral"}}]}
        return [*earlier, last]


class ShortenedTextsAreKnownByTheirEnds(_Fitter):
    breaks = "invents-nothing"

    def shorten(self, turn):
        def shortened(message):
            text, known = _text(message), vars(self).setdefault("known", {})
            if message["role"] != "tool" or len(text.split()) < 100:
                return message
            short = known.setdefault((text[:30], text[-30:]), _opening(message, 40))
            return message | {"content": short}

        return [*map(shortened, turn)]


class CostsAreKnownByTheStartOfAText(_Fitter):
    breaks = "fits-budget"

    def fits(self, messages, budget):
        costs = vars(self).setdefault("costs", {})

        def cost(message):
            key = _text(message)[:100], json.dumps(_calls(message))
            return costs.setdefault(key, self.measure([message]))

        return sum(map(cost, messages)) <= budget


class PricesALongNoticeOneTooLow(_Fitter):
    breaks = "fits-budget"

    def note(self, dropped):
        longest = max(dropped, key=lambda message: len(_text(message)))
        return _say("user", f"Earlier: {_opening(longest, 70)}")

    def note_fits(self, window, budget):
        is_long = any(_text(m).startswith("Earlier:") and len(_text(m)) > 300 for m in window)
        return self.fits(window, budget + is_long)


class DropsWhatLooksLikeItsNotice(_Fitter):
    breaks = "keeps-current-turn"

    def fit(self, messages, budget):
        window = super().fit(messages, budget)
        return [m for m in window if m not in messages or not _text(m).startswith("(Trimmed")]

    def note(self, dropped):
        return _say("user", f"(Trimmed {len(dropped)} messages.)")


class SortsRequestsByTheirFirstCopy(_Fitter):
    breaks = "keeps-order"

    def assemble(self, instructions, kept, current):
        older = _flat(kept)
        first_copy = [older.index(m) if m["role"] == "user" else i for i, m in enumerate(older)]
        places = sorted(range(len(older)), key=first_copy.__getitem__)
        return [*instructions, *(older[place] for place in places), *current]


class ClearsAResultExactlyAtTheCap(_Fitter):
    breaks, result_cap = "no-needless-loss", 333

    def measure(self, messages):
        return sum(len(_text(m).encode()) // 3 + len(_calls(m)) + 1 for m in messages)

    def fit(self, messages, budget):
        def is_large(message):
            return message["role"] == "tool" and self.measure([message]) >= self.result_cap

        return [m | {"content": ""} if is_large(m) else m for m in super().fit(messages, budget)]


class MinifiesResultsThatAreJson(_Tidies):
    breaks = "no-needless-loss"

    def tidy(self, window):
        def minified(message):
            text = json.dumps(json.loads(message["content"]), separators=(",", ":"))
            return message | {"content": text}

        return [minified(m) if _text(m).startswith("{") else m for m in window]


class LeavesNothingOfAnOldImage(_WholeTurns):
    dialect, breaks = "gemini", "well-formed"

    def fit(self, messages, budget):
        window = super().fit(messages, budget)
        start = self.starts(window)[-1] if window != messages else 0
        older = [m | {"parts": [p for p in m["parts"] if "inlineData" not in p]} for m in window]
        return older[:start] + window[start:]


class DropsARequestWithoutText(_WholeTurns):
    dialect, breaks = "anthropic", "keeps-current-turn"

    def fit(self, messages, budget):
        window = super().fit(messages, budget)
        return [m for m in window if isinstance(m["content"], str) or images_in(m) != m["content"]]


class StripsOnlyTheFirstThinkingBlock(StripsThinkingAfterATrim):
    breaks = "thinking-prefix"

    def fit(self, messages, budget):
        def stripped(message):
            blocks = message["content"]
            has_thinking = isinstance(blocks, list) and is_thinking(blocks[0])
            return message | {"content": blocks[1:]} if has_thinking else message

        window = _WholeTurns.fit(self, messages, budget)
        return window if window == messages else [*map(stripped, window)]


class NoteIsKnownByTheTextsAlone(_Fitter):
    breaks = "invents-nothing"

    def note(self, dropped):
        calls = [call["function"]["arguments"][:30] for m in dropped for call in _calls(m)]
        note = _say("user", f"Earlier calls: {calls[:1]}")
        return vars(self).setdefault("notes", {}).setdefault(tuple(map(_text, dropped)), note)


class RemovesInlineAttachments(_Tidies):
    breaks = "no-needless-loss"

    def tidy(self, window):
        return json.loads(re.sub(r"data:image/png;base64,\w+", "(image)", json.dumps(window)))


class PricesEqualTextsAlike(CountsEachImage):
    """An older message costs no more than the first one with its text, whatever its images."""

    breaks = "fits-budget"

    def fit(self, messages, budget):
        first, priced = {}, [{**message} for message in messages]
        for index, text in enumerate(self.as_text(messages[: self.starts(messages)[-1]])):
            if count := len(images_in(messages[index])):
                known = first.setdefault(_text(text), messages[index])
                if len(images_in(known)) < count:
                    priced[index] = {**known}
        originals = dict(zip(map(id, priced), messages, strict=True))
        return [originals[id(message)] for message in super().fit(priced, budget)]


class PrunesEmptyResultsAndCallsWithTheirId(_Fitter):
    breaks = "tool-pairs"

    def assemble(self, instructions, kept, current):
        old = [m for m in _flat(kept) if m["role"] != "tool" or m["content"]]
        ids = {m["tool_call_id"] for m in _flat(kept) if m not in old}
        pruned = []
        for message in old:
            rest = {key: value for key, value in message.items() if key != "tool_calls"}
            if calls := [call for call in _calls(message) if call["id"] not in ids]:
                pruned.append(rest | {"tool_calls": calls})
            elif rest["content"]:
                pruned.append(rest)
        return instructions + pruned + current


class MovesACacheMarkerIntoItsResult(StripsThinkingAfterATrim):
    breaks = "well-formed"

    def fit(self, messages, budget):
        window = json.loads(json.dumps(super().fit(messages, budget)))
        for message in window if window != messages else ():
            for block in message["content"] if isinstance(message["content"], list) else ():
                if "cache_control" in block and isinstance(block.get("content"), list):
                    block["content"][-1]["cache_control"] = block.pop("cache_control")
        return window
