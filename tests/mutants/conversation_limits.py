"""Faults that show only at the edge of a rule, or past a fixed limit."""

import json

from valid.conversation import CompactsAtHalfInChunks as _Chunks
from valid.conversation import Rewrites as _Conversation
from valid.conversation import StartsOverAfterASeal as _Archive
from valid.conversation import TrustsTheProvider as _Agent


class LosesAWordBetweenTwoChunks(_Chunks):
    breaks = "summarised-first"

    def chunks(self, old):
        chunks = super().chunks(old)
        return [chunk if chunk.endswith("]") else chunk.rpartition(" ")[0] for chunk in chunks]


class RetriesWithHalfTheInput(_Conversation):
    breaks = "failed-summary-loses-nothing"

    def summary_of(self, old):
        try:
            return super().summary_of(old)
        except RuntimeError:
            return super().summary_of(old[len(old) // 2 :])


class LimitsTheAttemptsOnlyForEachPart(_Conversation):
    breaks = "bounded-retries"

    def summary_of(self, old):
        parts = range(self.measure(old) // self.budget + 1)
        answered = [any(self.player.summarise(old).strip() for _ in range(4)) for _ in parts]
        if not all(answered):
            raise ValueError("a part has no summary")
        return super().summary_of(old)


class StoresItsFilesAtTheFirstOpen(_Conversation):
    breaks = "instruction-files"

    def head(self):
        return self.state["main"].setdefault("head", super().head())


class StripsTheHistory(_Conversation):
    breaks = "history-complete"

    def history(self):
        return [
            message | {"content": message["content"] and message["content"].strip()}
            for message in super().history()
        ]


class HidesEmptyResultsInTheHistory(_Conversation):
    breaks = "history-complete"

    def history(self):
        return [message for message in super().history() if message["content"] != ""]


class KeepsAThousandMessages(_Conversation):
    breaks = "history-complete"

    def history(self):
        return super().history()[-1000:]


class CapsAResultAtAFifthOfTheBudget(_Conversation):
    breaks = "keeps-current"

    def result(self, call):
        result = super().result(call)
        words = result["content"].split(" ")
        return result | {"content": " ".join(words[: self.budget // 5])}


class StopsAfterFiftyRounds(_Conversation):
    breaks = "turn-completes"

    def say(self, text):
        self.rounds = 0
        super().say(text)

    def request(self):
        self.rounds += 1
        if self.rounds > 50:
            raise RuntimeError("too many rounds")
        return super().request()


class FiltersItsTwentyBestHits(_Archive):
    breaks = "finds-wording"

    def search_history(self, wording):
        texts = [message["content"] or "" for message in self.searched()]
        hits = [text for text in texts if wording.lower() in text.lower()][:20]
        return [text for text in hits if wording in text]


class SparesASummaryThatEndsWithTheSealedMessage(_Archive):
    breaks = "sealed-stays-out"

    def seal_message(self, text):
        live, messages = self.live, self.history()
        is_last = len(live) <= len(messages) and messages[-len(live)]["content"] == text
        super().seal_message(text)
        if is_last:
            self.state[self.name]["live"] = self.blanked(live, text)


class ClearsEveryBranch(_Agent):
    breaks = "branches-apart"

    def clear_conversation(self):
        self.state = {name: {"live": [], "all": []} for name in self.state}


class HoldsARefusedAppendInMemory(_Conversation):
    breaks = "failed-write"

    def turn(self, user, **script):
        answer = super().turn(user, **script)
        if any(event["kind"] == "append" and "error" in event for event in answer["events"]):
            self.live.append({"role": "user", "content": script["during"]})
        return answer


class SummarisesAReplyThatWasNotStored(_Conversation):
    breaks = "failed-write"
    unstored = ()

    def add(self, *messages):
        try:
            super().add(*messages)
        except OSError:
            self.unstored = messages
            raise

    def summary_of(self, old):
        return super().summary_of([*old, *self.unstored])


class KnowsOnlyTheStartOfAnOverflowError(_Agent):
    breaks = "shrinks-after-overflow"

    def is_overflow(self, error):
        starts = ("prompt is too long", "Input is too long", "The input token count")
        return bool(error.code) or error.message.startswith(starts)


class TakesAnOldResultForTheAnswerToAnAbortedCall(_Agent):
    breaks = "tool-pairs"

    def run_tools(self, reply):
        try:
            super().run_tools(reply)
        except self.player.Aborted:
            answered = {message.get("tool_call_id") for message in self.live}
            ids = [call["id"] for call in reply["tool_calls"] if call["id"] not in answered]
            self.add(reply, *({"role": "tool", "tool_call_id": i, "content": "No."} for i in ids))


class ReadsArgumentsLeniently(_Archive):
    breaks = "well-formed"

    def is_usable(self, call):
        try:
            json.loads(call["function"]["arguments"], strict=False, parse_constant=int)
        except ValueError:
            return False
        return True

    def result(self, call):
        if super().is_usable(call):
            return super().result(call)
        return {"role": "tool", "tool_call_id": call["id"], "content": "Error: no key."}


class NeedsItsSummaryToFitTheNewModel(_Agent):
    breaks = "turn-completes"

    def summary_of(self, old):
        if str(old[0]["content"]).startswith("So far:") and self.measure(old[:1]) > self.budget:
            raise ValueError("the summary so far leaves the summariser no room")
        return super().summary_of(old)
