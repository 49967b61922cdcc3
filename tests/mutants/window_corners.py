"""Faulty trimmers that only rare histories show: empty or repeated values, images and size."""

import json
import unicodedata

from mutants.window import _calls, _Fitter, _flat, _Memo, _opening, _say, _text
from valid.window_corners import CountsEachImage, images_in
from valid.window_dialects import _WholeTurns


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
            extra = len(images_in(message)) - 1
            return message | {"content": message["content"][:-extra]} if extra > 0 else message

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
