"""Faults from public bug reports on agents, and faults that are near them."""

import json
from contextlib import suppress

import ctxspec
from valid.conversation import ActsOnlyBetweenTurns as _Trigger
from valid.conversation import Rewrites as _Conversation
from valid.conversation import TrustsTheProvider as _Agent


class CompactsUntilItFits(_Conversation):
    """It never does if the instructions alone are over the trigger."""

    breaks = "compaction-progresses"

    def request(self):
        while self.measure(self.head()) > 0.9 * self.budget:
            self.player.summarise(self.live)
        return super().request()


class CompactsUntilOneMessageFits(_Conversation):
    breaks = "compaction-progresses"

    def request(self):
        while self.is_full() and self.cut():
            self.compact()
        return self.head() + self.live

    def summary_of(self, old):
        return self.player.summarise(old).strip()[:400] or [][0]


class CompactsBeforeEveryRequest(_Conversation):
    breaks = "compacts-when-needed"

    def is_full(self):
        return True

    def cut(self):
        return super().cut() or 2 * (len(self.live) > 2 and self.live[2]["role"] == "user")

    def summary_of(self, old):
        return self.player.summarise(old).strip()[:400] or [][0]


class AddsUpTheUsageOfATurn(_Agent):
    breaks = "compacts-when-needed"

    def loop(self, user):
        self.total = 0
        super().loop(user)

    def used(self, usage):
        self.total += usage["prompt_tokens"]
        return self.total


class CountsCachedTokensTwice(_Agent):
    """With this trigger it compacts just past half the budget, as a valid design may."""

    breaks = "cached-counted-once"
    trigger = 1

    def used(self, usage):
        return usage["prompt_tokens"] + usage["prompt_tokens_details"]["cached_tokens"]


class TakesCachedTokensForFree(_Trigger):
    breaks = "cached-counted-once"

    def used(self, usage):
        return usage["prompt_tokens"] - usage["prompt_tokens_details"]["cached_tokens"]


class ResendsWhatWasTooLong(_Agent):
    breaks = "shrinks-after-overflow"

    def halve(self):
        pass


class KnowsAnOverflowOnlyByItsWords(_Agent):
    breaks = "shrinks-after-overflow"

    def is_overflow(self, error):
        return "too long" in error.message or "maximum" in error.message


class MissesOneWordingOfAnOverflow(_Trigger):
    breaks = "shrinks-after-overflow"

    def is_overflow(self, error):
        return bool(error.code) or "too long" in error.message


class ResendsWhenNothingIsLeftToCut(_Agent):
    breaks = "shrinks-after-overflow"

    def ask(self):
        while True:
            try:
                return self.send(self.request())
            except ctxspec.Player.ProviderError:
                with suppress(ValueError):
                    self.halve()


class NeverRecoversAfterGivingUp(_Agent):
    breaks = "shrinks-after-overflow"
    is_recovering = False

    def ask(self):
        if self.is_recovering:
            return self.send(self.request())
        try:
            return super().ask()
        except ValueError:
            self.is_recovering = True
            raise


class LeavesAnAbortedCallUnanswered(_Agent):
    breaks = "tool-pairs"

    def run_tools(self, reply):
        try:
            super().run_tools(reply)
        except ctxspec.Player.Aborted:
            self.add(reply)
            raise


class AnswersOnlyTheCallThatWasAborted(_Agent):
    breaks = "tool-pairs"

    def run_tools(self, reply):
        results = []
        for call in reply["tool_calls"]:
            try:
                results.append(self.result(call))
            except ctxspec.Player.Aborted:
                stopped = {"role": "tool", "tool_call_id": call["id"], "content": "Stopped."}
                self.add(reply, *results, stopped)
                raise
        self.add(reply, *results)


class KeepsTheOldLimit(_Agent):
    breaks = "follows-new-budget"

    def switch_model(self, budget):
        self.budget = max(self.budget, budget)


class KeepsTheOldTrigger(_Trigger):
    breaks = "follows-new-budget"

    def switch_model(self, budget):
        self.budget = max(self.budget, budget)


class NeverRaisesItsLimit(_Agent):
    breaks = "follows-new-budget"

    def switch_model(self, budget):
        self.budget = min(self.budget, budget)


class SendsTheOldHandleAfterAClear(_Agent):
    breaks = "cleared-stays-out"

    def clear_conversation(self):
        self.state[self.name] = {"live": [], "all": [], "handle": self.line.get("handle")}


class KeepsTheSummaryAfterAClear(_Agent):
    breaks = "cleared-stays-out"

    def clear_conversation(self):
        self.save(live=[message for message in self.live if "So far" in json.dumps(message)])


class StoresAClearOnlyWithTheNextTurn(_Agent):
    breaks = "cleared-stays-out"
    stored = None

    def clear_conversation(self):
        self.stored = dict(self.state)
        super().clear_conversation()

    def loop(self, user):
        self.stored = None
        super().loop(user)

    def close(self):
        if self.stored:
            self.state = self.stored
        super().close()


class RegainsItsToolsInACompaction(_Agent):
    breaks = "keeps-tools"

    def compact(self):
        super().compact()
        self.tools = self.all_tools


class RegainsItsToolsAfterAnOverflow(_Agent):
    breaks = "keeps-tools"

    def halve(self):
        super().halve()
        self.tools = self.all_tools


class TakesNoToolsForAll(_Agent):
    breaks = "keeps-tools"

    def offer_tools(self, names):
        self.tools = names or self.all_tools
