"""Faults that show only where two features meet, or after a rare order of the host's actions."""

import json

from valid.conversation import CompactsAtHalfInChunks as _Chunks
from valid.conversation import Rewrites as _Conversation
from valid.conversation import StartsOverAfterASeal as _Archive
from valid.conversation import TrustsTheProvider as _Agent


class TriesOnceMoreWithoutItsInstructions(_Agent):
    """Only in a request that the provider rejects too."""

    breaks = "keeps-instructions"

    def ask(self):
        try:
            return super().ask()
        except ValueError as error:
            if "still too long" not in str(error):
                raise
            return self.send(self.live)


class CutsItsFilesForASmallerModel(_Agent):
    breaks = "instruction-files"
    limit = None

    def switch_model(self, budget):
        self.budget = self.limit = budget

    def head(self):
        instructions, *files = super().head()
        return [
            instructions,
            *(file | {"content": file["content"][: self.limit]} for file in files),
        ]


class DoesNotCountAnAppendedMessage(_Conversation):
    breaks = "fits-budget"

    def request(self):
        if self.is_full():
            self.compact()
        return self.head() + self.live


class QuotesTheErrorAfterAnOverflow(_Agent):
    breaks = "error-is-no-summary"

    def halve(self):
        try:
            super().halve()
        except RuntimeError as error:
            self.save(live=[{"role": "user", "content": str(error)}, *self.live[self.cut() :]])


class ForksWithTheSummaryOnlyInMemory(_Conversation):
    breaks = "same-after-restart"
    unused = None

    def branch(self, name):
        super().branch(name)
        self.unused = name

    def loop(self, user):
        self.unused = None
        super().loop(user)

    def close(self):
        if self.unused:
            self.state[self.unused]["live"] = self.state[self.unused]["all"]
        super().close()


class OwesACompactionAfterAClear(_Agent):
    breaks = "compacts-when-needed"
    is_owed = False

    def is_full(self):
        return self.is_owed or super().is_full()

    def compact(self):
        if self.is_owed and not self.cut() and len(self.live) > 2:
            self.player.summarise(self.live[:2])
        elif self.cut():
            self.is_owed = True
            super().compact()
            self.is_owed = False


class KeepsABudgetForEachBranch(_Agent):
    breaks = "follows-new-budget"

    def branch(self, name):
        self.line["budget"] = self.budget
        super().branch(name)

    def switch(self, name):
        super().switch(name)
        self.budget = self.line.pop("budget", self.budget)


class UndoesAClearInASeal(_Archive):
    breaks = "cleared-stays-out"
    clears = True

    def clear_conversation(self):
        self.state[self.name]["live"] = []


class RetriesWithTheDefaultToolsIfItHasNone(_Agent):
    breaks = "keeps-tools"

    def is_overflow(self, error):
        self.tools = self.tools or self.all_tools
        return super().is_overflow(error)


class SplitsAMessageIntoAtMostTwoBudgets(_Chunks):
    breaks = "summarised-first"

    def chunks(self, old):
        texts = [(message["content"] or "").split()[: 2 * self.budget] for message in old]
        cut = zip(old, texts, strict=True)
        return super().chunks([message | {"content": " ".join(words)} for message, words in cut])


class DropsAnEmptyResult(_Conversation):
    breaks = "tool-pairs"

    def add(self, *messages):
        super().add(*(message for message in messages if message["content"] != ""))


class ShortensArgumentsInTheHistory(_Conversation):
    breaks = "history-complete"

    def save(self, **changes):
        if "all" in changes:
            changes["all"] = json.loads(json.dumps(changes["all"]).replace(" part" * 20, ""))
        super().save(**changes)


class LeavesFixedRoomForTheSummarySoFar(_Chunks):
    breaks = "summariser-budget"

    def summary_of(self, old):
        words, summary = " ".join(self.chunks(old)).split(), ""
        for start in range(0, len(words), size := self.budget - 110):
            summary = self.player.summarise(" ".join([summary, *words[start : start + size]]))
            if not 0 < len(summary.split()) < self.budget / 4:
                raise ValueError("no usable summary")
        return summary
