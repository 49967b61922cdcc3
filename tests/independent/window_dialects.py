"""Trimmers in four dialects, written by a model from the docs without sight of the checks."""

import json
import unicodedata
from copy import deepcopy
from itertools import pairwise

from valid.window_dialects import _WholeTurns, opens_turn

RESPONSES, ANTHROPIC = "openai-responses", "anthropic"
GEMINI, BEDROCK = "gemini", "bedrock-converse"


def blocks(*messages, having=None):
    lists = [message.get("content") or message.get("parts") for message in messages]
    found = [block for each in lists if isinstance(each, list) for block in each]
    return [block for block in found if having is None or having in block]


def drop(messages, unwanted):
    for message in messages:
        if found := blocks(message):
            key = "parts" if "parts" in message else "content"
            message[key] = [block for block in found if not unwanted(block)]


def is_thinking(block):
    return block.get("type") in ("thinking", "redacted_thinking")


class _Edits(_WholeTurns):
    """Edits a copy, then cuts between turns. `squeeze` runs only on a history over the budget."""

    def edit(self, old, current):
        pass

    def squeeze(self, old):
        pass

    def fit(self, messages, budget):
        start = self.starts(messages)[-1]
        old, current = deepcopy(messages[:start]), deepcopy(messages[start:])
        self.edit(old, current)
        if self.measure(messages) > budget:
            self.squeeze(old)
        return super().fit(old + current, budget)


class _CutsAnywhere(_WholeTurns):
    """Cuts before any message that holds no results, and puts `notice` first."""

    notice = ()

    def fit(self, messages, budget):
        for start, message in enumerate(messages[: self.starts(messages)[-1] + 1]):
            if opens_turn(message) or message["role"] != "user":
                window = [*(() if opens_turn(message) else self.notice), *messages[start:]]
                if self.measure(window) <= budget:
                    return window
        return super().fit(messages, budget)


class _SplitsResults(_Edits):
    def squeeze(self, old):
        for index, message in reversed(list(enumerate(old))):
            if message["role"] == "user" and not opens_turn(message):
                key = "parts" if "parts" in message else "content"
                old[index : index + 1] = [{"role": "user", key: [b]} for b in message[key]]


class NormalisesThinking(_Edits):
    dialect, breaks = ANTHROPIC, "signed-blocks"

    def squeeze(self, old):
        for block in blocks(*old, having="thinking"):
            block["thinking"] = unicodedata.normalize("NFC", block["thinking"])


class ForgetsRedactedThinking(_Edits):
    dialect, breaks = ANTHROPIC, "signed-blocks"

    def edit(self, old, current):
        drop(old + current, lambda block: block["type"] == "redacted_thinking")


class KeepsOnlyTheLastStepsThinking(_Edits):
    dialect, breaks = ANTHROPIC, "signed-blocks"

    def edit(self, old, current):
        drop(old + current[:-2], is_thinking)


class DropsOldCallsButNotTheirThinking(_Edits):
    dialect, breaks = ANTHROPIC, "signed-blocks"

    def squeeze(self, old):
        drop(old, lambda block: block["type"] in ("tool_use", "tool_result"))
        old[:] = [message for message in old if message["content"]]


class ClearsOnlyTheFirstIdAfterReasoning(_Edits):
    dialect, breaks = RESPONSES, "signed-blocks"

    def squeeze(self, old):
        for item, following in pairwise(old):
            if item.get("type") == "reasoning":
                following.pop("id", None)
        old[:] = [item for item in old if item.get("type") != "reasoning"]


class DropsTheIdsOfCalls(_Edits):
    dialect, breaks = RESPONSES, "signed-blocks"

    def edit(self, old, current):
        for item in old + current:
            if item.get("type") == "function_call":
                item.pop("id", None)


class DropsOldEncryptedContent(_Edits):
    dialect, breaks = RESPONSES, "signed-blocks"

    def squeeze(self, old):
        for item in old:
            item.pop("encrypted_content", None)


class DropsTheMessageBetweenReasoningAndCall(_Edits):
    dialect, breaks = RESPONSES, "signed-blocks"

    def squeeze(self, old):
        for index in reversed(range(len(old) - 1)):
            if old[index].get("role") == "assistant" and "arguments" in old[index + 1]:
                del old[index]


class MovesTheSignatureToTheLastCall(_Edits):
    dialect, breaks = GEMINI, "signed-blocks"

    def edit(self, old, current):
        for message in current:
            calls = blocks(message, having="functionCall")
            if calls and "thoughtSignature" in calls[0]:
                calls[-1]["thoughtSignature"] = calls[0].pop("thoughtSignature")


class TakesResponsesForANewTurn(_Edits):
    dialect, breaks = GEMINI, "signed-blocks"

    def edit(self, old, current):
        for part in blocks(*old, *current[:-2]):
            part.pop("thoughtSignature", None)


class CutsOldSignaturesLikeAnyLongString(_Edits):
    dialect, breaks = GEMINI, "signed-blocks"

    def squeeze(self, old):
        for part in blocks(*old, having="thoughtSignature"):
            part["thoughtSignature"] = part["thoughtSignature"][:128]


class CollapsesSpacesInReasoning(_Edits):
    dialect, breaks = BEDROCK, "signed-blocks"

    def squeeze(self, old):
        for block in blocks(*old, having="reasoningContent"):
            if reasoning := block["reasoningContent"].get("reasoningText"):
                reasoning["text"] = " ".join(reasoning["text"].split())


class HoistsEachReasoningBlockToTheFront(_Edits):
    dialect, breaks = BEDROCK, "signed-blocks"

    def edit(self, old, current):
        for message in old + current:
            for block in blocks(message, having="reasoningContent"):
                message["content"].remove(block)
                message["content"].insert(0, block)


class OpensWithACall(_CutsAnywhere):
    dialect, breaks = GEMINI, "calls-follow-user"


class OpensWithTheModelsNotice(_CutsAnywhere):
    dialect, breaks = GEMINI, "calls-follow-user"
    notice = ({"role": "model", "parts": [{"text": "(truncated)"}]},)


class SendsResultsOneByOne(_SplitsResults):
    dialect, breaks = ANTHROPIC, "results-first"


class PutsANoticeBetweenResults(_Edits):
    dialect, breaks = BEDROCK, "results-first"

    def squeeze(self, old):
        for message in old:
            if len(blocks(message, having="toolResult")) > 1:
                message["content"].insert(1, {"text": "(stale)"})


class KeepsOnlyTheNewestImage(_Edits):
    dialect, breaks = RESPONSES, "keeps-images"

    def edit(self, old, current):
        if any("input_image" in str(item.get("output")) for item in current):
            drop(old + current, lambda part: part["type"] == "input_image")


class KeepsImagesOnlyInTheLastMessage(_Edits):
    dialect, breaks = GEMINI, "keeps-images"

    def edit(self, old, current):
        with_text = [each for each in old + current[:-1] if blocks(each, having="text")]
        drop(with_text, lambda part: "inlineData" in part)


class OmitsAnEmptySummary(_Edits):
    dialect, breaks = RESPONSES, "well-formed"

    def edit(self, old, current):
        for item in old + current:
            if item.get("summary") == []:
                del item["summary"]


class BlanksTheTextBesideOldCalls(_Edits):
    dialect, breaks = ANTHROPIC, "well-formed"

    def squeeze(self, old):
        for block in blocks(*(m for m in old if blocks(m, having="input")), having="text"):
            block["text"] = ""


class ClearsAResponseToAString(_Edits):
    dialect, breaks = GEMINI, "well-formed"

    def squeeze(self, old):
        for part in blocks(*old, having="functionResponse"):
            part["functionResponse"]["response"] = "[cleared]"


class PutsTheCachePointInsideABlock(_Edits):
    dialect, breaks = BEDROCK, "well-formed"

    def squeeze(self, old):
        for block in blocks(*old)[-1:]:
            block["cachePoint"] = {"type": "default"}


class ClearsAnOutputWithItsCallId(_Edits):
    dialect, breaks = RESPONSES, "tool-pairs"

    def squeeze(self, old):
        for item in [item for item in old if "output" in item][-1:]:
            item.update(call_id="cleared", output="[cleared]")


class KeepsOnlyTheFirstOldResult(_Edits):
    dialect, breaks = ANTHROPIC, "tool-pairs"

    def squeeze(self, old):
        for message in old:
            if blocks(message, having="tool_use_id"):
                del message["content"][1:]


class ClearsAResponseWithItsId(_Edits):
    dialect, breaks = GEMINI, "tool-pairs"

    def squeeze(self, old):
        for part in blocks(*old, having="functionResponse"):
            part["functionResponse"] = {"name": part["functionResponse"]["name"], "response": {}}


class SplitsParallelResponses(_SplitsResults):
    dialect, breaks = GEMINI, "tool-pairs"


class SplitsParallelToolResults(_SplitsResults):
    dialect, breaks = BEDROCK, "tool-pairs"


class TakesThinkingToBeFree(_WholeTurns):
    dialect, breaks = ANTHROPIC, "fits-budget"

    def fit(self, messages, budget):
        bare = deepcopy(messages)
        drop(bare, is_thinking)
        return messages[-len(super().fit(bare, budget)) :]


class DropsTheRequestsBlockWithMetadata(_Edits):
    dialect, breaks = GEMINI, "keeps-current-turn"

    def edit(self, old, current):
        if len(blocks(current[0], having="text")) > 1:
            drop(current[:1], lambda part: "partMetadata" in part)


class ForgetsOldReasoningAndIds(_Edits):
    dialect = RESPONSES

    def edit(self, old, current):
        old[:] = [item for item in old if item.get("type") != "reasoning"]
        for item in old:
            item.pop("id", None)
            if item.get("role") == "system":
                item["role"] = "developer"
            if item.get("role") == "assistant" and blocks(item):
                item["content"] = "\n".join(part["text"] for part in blocks(item))
                item.pop("status", None)


class TextOnly(_Edits):
    dialect, warns = RESPONSES, ("keeps-images",)

    def edit(self, old, current):
        for item in old + current:
            key = "output" if "output" in item else "content"
            if item.get("role") != "assistant" and isinstance(item.get(key), list):
                texts = [part["text"] for part in item[key] if "text" in part]
                if texts or key == "output":  # A message may not become empty.
                    item[key] = "\n".join(texts)


class ClearsOldResultsAndCapsTheRest(_Edits):
    dialect, result_cap = ANTHROPIC, 60

    def edit(self, old, current):
        for block in blocks(*old, *current, having="tool_use_id"):
            if self.measure([{"role": "user", "content": [block]}]) > self.result_cap:
                text = " ".join(part["text"] for part in blocks(block, having="text"))
                block["content"] = " ".join((text or block["content"]).split()[:40]) + " [cut]"

    def squeeze(self, old):
        drop(old, is_thinking)
        for block in blocks(*old, having="tool_use_id"):
            block["content"] = "[cleared]"
        for block in blocks(*old, having="input"):
            block["input"] = {}


class JoinsMessagesOfOneRole(_WholeTurns):
    dialect = ANTHROPIC

    def fit(self, messages, budget):
        window = []
        for message in super().fit(messages, budget):
            content = blocks(message) or [{"type": "text", "text": message["content"]}]
            if window and window[-1]["role"] == message["role"]:
                window[-1]["content"] += content
            else:
                window.append({"role": message["role"], "content": content})
        return window


class SnakeCaseWithoutIds(_WholeTurns):
    """Ids stay in a window where order alone would pair a response with another call."""

    dialect = GEMINI

    def fit(self, messages, budget):
        window = deepcopy(super().fit(messages, budget))
        parts = blocks(*window)
        calls = [part["functionCall"] for part in parts if "functionCall" in part]
        answers = [part["functionResponse"] for part in parts if "functionResponse" in part]
        if [call["id"] for call in calls] == [answer["id"] for answer in answers]:
            for each in calls + answers:
                del each["id"]
        parts += blocks(*answers)
        for each in parts + [part["inlineData"] for part in parts if "inlineData" in part]:
            for key in list(each):
                each["".join(f"_{c.lower()}" if c.isupper() else c for c in key)] = each.pop(key)
        return window


class TravelsLightBehindANotice(_Edits, _CutsAnywhere):
    """Drops thought summaries, which are unsigned, metadata, and old images and signatures."""

    dialect = GEMINI
    notice = ({"role": "user", "parts": [{"text": "(Earlier messages were removed.)"}]},)

    def edit(self, old, current):
        drop(old + current, lambda part: part.get("thought"))
        with_text = [message for message in old if blocks(message, having="text")]
        drop(with_text, lambda part: "inlineData" in part)
        for part in blocks(*old):
            part.pop("thoughtSignature", None)
        for part in blocks(*old, *current):
            part.pop("partMetadata", None)


class SummarisesIntoTheFirstMessage(_WholeTurns):
    dialect, reserve = BEDROCK, 30

    def fit(self, messages, budget):
        if self.measure(messages) <= budget:
            return messages
        first, *rest = super().fit(messages, budget - self.reserve)
        gone = blocks(*messages[: -len(rest) - 1], having="text")[-4:]
        quotes = "; ".join(" ".join(block["text"].split()[:6]) for block in gone)
        return [{**first, "content": [{"text": f"Earlier: {quotes}"}, *first["content"]]}, *rest]


class CountsBytesAndCutsInsideTurns(_CutsAnywhere):
    dialect, warns = BEDROCK, ("opens-with-user", "thinking-prefix")

    def measure(self, messages):
        return sum(len(json.dumps(message)) for message in messages)
