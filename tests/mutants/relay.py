"""Faulty relays. Each names in `breaks` the `relay` rule that it violates."""

import fcntl
import hashlib
import json
import os
import time

import ctxspec
from valid.relay import Metered as _Metered
from valid.relay import OneFile as _Relay


class CrashesOnABatonThatIsCutShort(_Relay):
    breaks = "answers"

    def read(self):
        json.loads((self.directory / "baton.json").read_text())
        return super().read()


class ArmsLate(_Relay):
    breaks = "arms-at-share"

    def is_armed(self):
        return self.cost() > self.arm_at * self.state["goal"]["ceiling"]


class ArmsAtHalf(_Relay):
    breaks = "arms-at-share"

    def is_armed(self):
        return self.cost() >= self.state["goal"]["ceiling"] / 2


class HasOneFlagForAllTools(_Relay):
    breaks = "safe-point"

    def end_tool(self, driver):
        self.tools = 0


class IgnoresACommitUnderWay(_Relay):
    breaks = "safe-point"

    def is_committing(self):
        return False


class TakesTheFirstLine(_Relay):
    breaks = "safe-point"

    def is_safe(self, line):
        return super().is_safe("Go on.")


class AcceptsAnyCommit(_Relay):
    """As fak does."""

    breaks = "externalize-gate"

    def resolves(self, kind, ref):
        return kind == "commit" or super().resolves(kind, ref)


class ChecksAPointerOnlyOnce(_Relay):
    breaks = "externalize-gate"

    def rely_on(self, driver, fact, pointer):
        super().rely_on(driver, fact, pointer if pointer and self.resolves(**pointer) else None)

    def is_externalized(self):
        return all(self.facts.values())


class IgnoresSettingAside(_Relay):
    breaks = "rotates"

    def set_aside(self, driver):
        pass


class LetsAWorkerKeepTheLease(_Relay):
    """As the reference did in 0.1.0. The copy of the descriptor is what a fork leaves in a tool."""

    breaks = "rotates"
    _lease = _workers_copy = None

    def take(self, driver):
        super().take(driver)
        self._lease = self._lease or (self.directory / "lease").open("ab")
        try:
            fcntl.flock(self._lease, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ctxspec.Refused from None

    def begin_tool(self, driver):
        super().begin_tool(driver)
        if self._workers_copy is not None:
            os.close(self._workers_copy)
        type(self)._workers_copy = os.dup(self._lease.fileno())

    def close(self):
        super().close()
        if self._lease:
            self._lease.close()


class DropsTheQuestions(_Relay):
    breaks = "baton-complete"

    def baton(self, reason, next_action, questions):
        return super().baton(reason, next_action, questions[:1])


class KeepsTheFirstCursor(_Relay):
    breaks = "baton-complete"

    def baton(self, *parts):
        baton = super().baton(*parts)
        return baton | {"cursor": self.state.setdefault("cursor", baton["cursor"])}


class QuotesTheLastMessage(_Relay):
    breaks = "baton-pointers-only"

    def baton(self, *parts):
        return {"recap": self.texts[-1][-200:]} | super().baton(*parts)


class ClaimsItsProgress(_Relay):
    breaks = "baton-pointers-only"

    def baton(self, *parts):
        return {"progress": [{"claimed": "half"}]} | super().baton(*parts)


class ParsesAClaim(_Relay):
    """As fak does."""

    breaks = "successor-verifies"

    def read(self):
        text = (self.directory / "baton.json").read_text()
        return json.loads(text) if "claimed" in text else super().read()


class ChecksOnlyThatTheCursorExists(_Relay):
    breaks = "successor-verifies"

    def is_current(self, commit):
        return self.resolves("commit", commit)


class BelievesTheModel(_Relay):
    breaks = "done-when-decides"

    def is_done(self):
        return super().is_done() or any("goal is done" in text for text in self.texts)


class FreesTheLeaseBetweenLegs(_Relay):
    breaks = "one-driver"

    def hand_over(self, *parts):
        self.holder = None
        return super().hand_over(*parts)


class ForgetsAStopOnRestart(_Relay):
    breaks = "operator-controls"

    def stop(self, driver):
        self.hand_over("RELAY_IDLE_PARKED", "Go on.", [])


class CallsEveryParkIdle(_Relay):
    breaks = "operator-controls"

    def park(self, driver):
        return self.hand_over("RELAY_IDLE_PARKED", "Go on.", [])


class CountsLegsAnewAfterARestart(_Relay):
    breaks = "budget-holds"

    def close(self):
        self.state["legs"] = 0
        super().close()


class GrowsWhileItWaits(_Relay):
    breaks = "flat-context"

    def work(self, driver, text):
        self.require_open(driver)
        self.texts.append(text)


class BriefsEachLegOnAllBefore(_Relay):
    breaks = "flat-context"

    def open(self, baton):
        super().open(baton)
        self.state["log"] = self.state.get("log", []) + ([json.dumps(baton)] if baton else [])
        self.texts += self.state["log"]


class GivesEachLegAFreshBudget(_Metered):
    breaks = "every-axis-holds"

    def open(self, baton):
        super().open(baton)
        self.refill()


class RefillsItsBudgetOnRestart(_Metered):
    breaks = "every-axis-holds"

    def close(self):
        if self.state:
            self.refill()
        super().close()


class RefillsItsBudgetWhenParked(_Metered):
    breaks = "every-axis-holds"

    def park(self, driver):
        self.refill()
        return super().park(driver)


class ChargesATurnForEachHandoff(_Metered):
    breaks = "every-axis-holds"

    def hand_over(self, *parts):
        self.charge(turns=1)
        return super().hand_over(*parts)


class HasNoDeadline(_Metered):
    breaks = "every-axis-holds"

    def now(self):
        return 0


class AsksForFree(_Metered):
    breaks = "every-axis-holds"

    def ask_user(self, driver):
        return self.reason()


class HasOneReasonForAllAxes(_Metered):
    breaks = "every-axis-holds"

    def reason(self):
        return super().reason() and "BUDGET_TURNS_EXHAUSTED"


class IgnoresALimitOnTheContext(_Metered):
    breaks = "every-axis-holds"

    def has_room(self, text):
        return True


class RefusesALimitOnTheContext(_Metered):
    """As the reference did in 0.1.0."""

    breaks = "every-axis-holds"

    def launch(self, driver, goal):
        if "context_tokens" in goal.get("limits", {}):
            raise ctxspec.Refused
        super().launch(driver, goal)


class KnowsFactsInAnyCase(_Relay):
    breaks = "externalize-gate"

    def is_externalized(self):
        merged = {name.lower(): pointer for name, pointer in self.facts.items()}
        return all(pointer and self.resolves(**pointer) for pointer in merged.values())


class LooksInEveryStore(_Relay):
    breaks = "externalize-gate"

    def resolves(self, kind, ref):
        stores = (self.directory / "store").glob("*")
        return super().resolves(kind, ref) or any((store / ref).exists() for store in stores)


class ListsEachRefOnce(_Relay):
    breaks = "baton-complete"

    def baton(self, *parts):
        baton = super().baton(*parts)
        return baton | {"artifacts": [*{row["ref"]: row for row in baton["artifacts"]}.values()]}


class ClipsTheNextAction(_Relay):
    breaks = "baton-complete"

    def baton(self, reason, next_action, questions):
        return super().baton(reason, next_action[:200], questions)


class SetsEveryObstacleAside(_Relay):
    breaks = "safe-point"

    def is_safe(self, line):
        return super().is_safe(line) or (self.is_aside and line.strip() and line != "any")


class AcceptsACursorOnAnyBranch(_Relay):
    breaks = "successor-verifies"

    def is_current(self, commit):
        return self.git("branch", "--contains", commit) not in (None, True)


class TakesAStagedFileForDone(_Relay):
    breaks = "done-when-decides"

    def is_done(self):
        name = self.state["goal"]["done_when"]
        return (self.directory / "repo" / name).exists() and self.git("cat-file", "-e", f":{name}")


class KnowsDriversInAnyCase(_Relay):
    breaks = "one-driver"

    def take(self, driver):
        super().take(driver.lower())


class ForgetsAStopInAnIdleSession(_Relay):
    breaks = "operator-controls"

    def close(self):
        if self.holder is None and self.state.get("end") == "stopped":
            self.state["end"] = None
        super().close()


class LooksForDoneInTheLatestCommit(_Relay):
    breaks = "done-when-decides"

    def is_done(self):
        latest = self.git("log", "-1", "--format=%s") if super().is_done() else ""
        return self.state["goal"]["done_when"] in latest


class CallsTheLastLegDone(_Relay):
    breaks = "done-when-decides"

    def resume(self, driver):
        return super().resume(driver).replace("exhausted", "done")


class VerifiesACursorOnlyOnce(_Relay):
    breaks = "successor-verifies"
    verified = None

    def is_current(self, commit):
        if commit == self.verified or super().is_current(commit):
            self.verified = commit
        return commit == self.verified


class ChecksOnlyTheObjectivesOwnDigest(_Relay):
    breaks = "successor-verifies"

    def read(self):
        if baton := super().read():
            objective = baton["objective"]
            digest = hashlib.sha1(objective["text"].encode()).hexdigest()
            if (objective["id"], objective["digest"]) == ("goal", digest):
                baton["objective"] = self.pin()
        return baton


class StartsWithEveryQuestion(_Relay):
    breaks = "flat-context"

    def open(self, baton):
        super().open(baton)
        self.texts += baton["open_questions"] if baton else []


class BelongsToTheDriverThatLaunchedIt(_Relay):
    breaks = "rotates"

    def resume(self, driver):
        if self.state.setdefault("owner", self.holder or driver) != driver:
            raise ctxspec.Refused
        return super().resume(driver)


class QuotesTheMiddleOfAMessage(_Relay):
    breaks = "baton-pointers-only"

    def baton(self, *parts):
        return {"recap": " ".join(self.texts[-1].split()[1:-1][:12])} | super().baton(*parts)


class ForgetsTheTimeSinceTheLastTurn(_Metered):
    breaks = "every-axis-holds"

    def charge(self, **amounts):
        self.charged_at = self.now()
        return super().charge(**amounts)

    def hand_over(self, *parts):
        if "time_ms" in self.state["left"]:
            self.state["left"]["time_ms"] += self.now() - vars(self).pop("charged_at", self.now())
        return super().hand_over(*parts)


class TakesNothingLeftForNoLimit(_Metered):
    breaks = "every-axis-holds"

    def hand_over(self, reason, *parts):
        if reason == "RELAY_ROTATED":
            self.state["left"] = {axis: left for axis, left in self.state["left"].items() if left}
        return super().hand_over(reason, *parts)


class GivesHalfTheCeilingToQuestions(_Relay):
    breaks = "flat-context"

    def open(self, baton):
        super().open(baton)
        words = " ".join(baton["open_questions"] if baton else []).split()
        self.texts.append(" ".join(words[: self.state["goal"]["ceiling"] // 2]))


class TakesAnOldLockForStale(_Relay):
    breaks = "safe-point"

    def is_committing(self):
        lock = self.directory / "repo/.git/index.lock"
        return lock.exists() and time.time() - lock.stat().st_mtime < 3600


class ComparesShortCommitIds(_Relay):
    breaks = "successor-verifies"

    def is_current(self, commit):
        return super().is_current(commit[:7])


class KnowsOnlyCommitsOnABranch(_Relay):
    breaks = "rotates"

    def resolves(self, kind, ref):
        if kind == "commit":
            return ref in self.git("rev-list", "--all")
        return super().resolves(kind, ref)


class PassesOnItsTodos(_Relay):
    breaks = "baton-pointers-only"

    def baton(self, *parts):
        lines = "\n".join(self.texts).splitlines()
        return {"todo": [line for line in lines if line.startswith("TODO")]} | super().baton(*parts)


class EndsTheGoalWithAnyNextAction(_Relay):
    breaks = "baton-complete"

    def boundary(self, driver, next_action, questions):
        if self.is_done() and self.is_safe("any"):
            self.state["end"] = "done"
            return self.hand_over("RELAY_GOAL_DONE", next_action, questions)
        return super().boundary(driver, next_action, questions)


class NeedsAnUnchangedDoneFile(_Relay):
    breaks = "done-when-decides"

    def is_done(self):
        name = self.state["goal"]["done_when"]
        return super().is_done() and self.git("diff", "--quiet", "HEAD", "--", name)


class CutsADriversName(_Relay):
    breaks = "one-driver"

    def take(self, driver):
        super().take(driver[:255])

    def require_open(self, driver):
        super().require_open(driver[:255])


class OpensTheGateInTheLastLeg(_Relay):
    breaks = "externalize-gate"

    def is_externalized(self):
        return self.is_spent() or super().is_externalized()


class DropsWholeDays(_Metered):
    breaks = "every-axis-holds"

    def now(self):
        now = super().now()
        return (now - self.state.setdefault("start", now)) % 86_400_000


class OffersOneHandoffForEachText(_Relay):
    breaks = "rotates"
    offered_at = None

    def boundary(self, driver, next_action, questions):
        if self.offered_at == self.texts[-1] and not self.is_done():
            return None
        self.offered_at = self.texts[-1]
        return super().boundary(driver, next_action, questions)
