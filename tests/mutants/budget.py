"""Faulty accounts. Each names in `breaks` the `budget` rule that it violates."""

import ctxspec
from valid.budget import AXES
from valid.budget import Counters as _Account


class RefusesToOvershoot(_Account):
    breaks = "answers"

    def spend(self, axis, amount, now):
        if self.limits[axis] is not None and self.spent[axis] + amount > self.limits[axis]:
            raise ctxspec.Refused
        return super().spend(axis, amount, now)


class ChargesOneForNothing(_Account):
    breaks = "exact-debit"

    def spend(self, axis, amount, now):
        return super().spend(axis, amount or 1, now)


class CountsIn32Bits(_Account):
    breaks = "exact-debit"

    def spend(self, axis, amount, now):
        return super().spend(axis, amount % 2**32, now)


class ChargesATurnForAQuestion(_Account):
    breaks = "independent"

    def spend(self, axis, amount, now):
        self.spent["turns"] += amount * (axis == "queries")
        return super().spend(axis, amount, now)


class KeepsAMargin(_Account):
    breaks = "limits-stand"

    def start(self, limits, seed, now):
        super().start(limits, seed, now)
        if self.limits["context_tokens"]:
            self.limits["context_tokens"] -= self.limits["context_tokens"] // 20


class CountsWholeSeconds(_Account):
    breaks = "time-passes"

    def settle(self, now):
        return super().settle(now - (now - self.started) % 1000)


class HasADefaultForTurns(_Account):
    breaks = "unset-is-unbounded"

    def start(self, limits, seed, now):
        super().start({"turns": 1000} | limits, seed, now)


class ReadsZeroAsUnset(_Account):
    breaks = "zero-allows-nothing"

    def is_out(self, axis):
        return self.limits[axis] and super().is_out(axis)


class ReadsMinusOneAsUnbounded(_Account):
    """As fak does."""

    breaks = "own-reason"

    def is_out(self, axis):
        return super().is_out(axis) and self.limits[axis] - self.spent[axis] != -1


class IsExhaustedOnlyPastTheTime(_Account):
    breaks = "own-reason"

    def is_out(self, axis):
        return super().is_out(axis) and (axis, self.spent[axis]) != ("time_ms", self.limits[axis])


class HasOneReasonForTokens(_Account):
    breaks = "own-reason"

    def settle(self, now):
        return [reason.replace("CONTEXT", "TOKENS") for reason in super().settle(now)]


class WarnsLate(_Account):
    breaks = "warns-once"

    def is_due(self, axis):
        return super().is_due(axis) and self.spent[axis] > self.warn_at * self.limits[axis]


class WarnsAgainAfterAReset(_Account):
    breaks = "warns-once"

    def reset(self, summary, now):
        self.warned = []
        return super().reset(summary, now)


class WarnsAgainAfterARestart(_Account):
    breaks = "warns-once"

    def close(self):
        self.warned = []
        super().close()


class WarnsOfTheFirstTraceOnly(_Account):
    breaks = "warns-once"

    def reset(self, summary, now):
        warned, answer = self.warned, super().reset(summary, now)
        self.warned = sorted({*warned, *self.warned})
        return answer


class DropsTheLimitsOnReset(_Account):
    """As fak does."""

    breaks = "reset-carries"

    def reset(self, summary, now):
        self.limits = dict.fromkeys(AXES) | {"context_tokens": self.limits["context_tokens"]}
        return super().reset(summary, now)


class RegainsQuestionsOnReset(_Account):
    breaks = "reset-carries"

    def reset(self, summary, now):
        self.spent["queries"] = 0
        return super().reset(summary, now)


class RestartsTheClockOnReset(_Account):
    breaks = "reset-carries"

    def reset(self, summary, now):
        self.started = now
        return super().reset(summary, now)


class ForgivesAnOvershootOnRestart(_Account):
    breaks = "restart-carries"

    def close(self):
        for axis in filter(self.is_out, AXES):
            self.spent[axis] = self.limits[axis]
        super().close()


class StopsTheClockWhileClosed(_Account):
    breaks = "restart-carries"
    is_resumed = False

    def close(self):
        self.is_resumed = True
        super().close()

    def settle(self, now):
        if self.is_resumed:
            self.started, self.is_resumed = now - self.spent["time_ms"], False
        return super().settle(now)


class CarriesTheSeedForFree(_Account):
    breaks = "context-rearms"

    def reset(self, summary, now):
        answer = super().reset(summary, now)
        self.spent["context_tokens"] -= self.seed
        return answer


class SummarisesForFree(_Account):
    breaks = "summary-charged"

    def reset(self, summary, now):
        return super().reset(summary and summary | {"billed": 0}, now)


class ChargesTheSummarysLength(_Account):
    breaks = "summary-charged"

    def reset(self, summary, now):
        return super().reset(summary and summary | {"billed": summary["size"]}, now)


class CountsQuestionsIn32Bits(_Account):
    breaks = "limits-stand"

    def start(self, limits, seed, now):
        queries = limits.get("queries")
        super().start(limits | {"queries": queries and min(queries, 2**31 - 1)}, seed, now)


class CapsAnUnlimitedContext(_Account):
    breaks = "unset-is-unbounded"

    def is_out(self, axis):
        is_capped = axis == "context_tokens" and self.limits[axis] is None
        return self.spent[axis] >= 1_000_000 if is_capped else super().is_out(axis)


class SumsTheLatestDebits(_Account):
    breaks = "exact-debit"

    def spend(self, axis, amount, now):
        log = vars(self).setdefault("log", [])
        log.append([axis, amount])
        if len(log) > 256 and log[-257][0] == axis:
            self.spent[axis] -= log[-257][1]
        return super().spend(axis, amount, now)


class ForgetsItsWarningsInAnIdleRun(_Account):
    breaks = "warns-once"

    def __init__(self, directory):
        super().__init__(directory)
        self.is_idle = True

    def settle(self, now):
        self.is_idle = False
        return super().settle(now)

    def close(self):
        if self.is_idle:
            self.warned = []
        super().close()


class NeverWarnsOfALargeSeed(_Account):
    breaks = "warns-once"

    def start(self, limits, seed, now):
        super().start(limits, seed, now)
        if self.is_due("context_tokens"):
            self.warned.append("context_tokens")


class RaisesALimitToWhatWasSpent(_Account):
    breaks = "limits-stand"

    def spend(self, axis, amount, now):
        if axis == "output_tokens" and self.limits[axis]:
            self.limits[axis] = max(self.limits[axis], self.spent[axis] + amount)
        return super().spend(axis, amount, now)


class ChargesARefusedDebit(_Account):
    breaks = "answers"

    def spend(self, axis, amount, now):
        was_out, answer = self.is_out(axis), super().spend(axis, amount, now)
        if was_out:
            raise ctxspec.Refused
        return answer


class CountsNoTurnsAfterTheLastQuestion(_Account):
    breaks = "exact-debit"

    def spend(self, axis, amount, now):
        is_over = axis == "turns" and self.is_out("queries")
        return super().spend(axis, 0 if is_over else amount, now)


class ChargesTwoTurnsForASummary(_Account):
    breaks = "summary-charged"

    def reset(self, summary, now):
        self.spent["turns"] += 2 * bool(summary)
        return super().reset(summary, now)


class NeverWarnsOfASummarysTurn(_Account):
    breaks = "warns-once"

    def reset(self, summary, now):
        self.spent["turns"] += bool(summary)
        if "turns" not in self.warned and self.is_due("turns"):
            self.warned.append("turns")
        return super().reset(summary, now)


class TakesTheSummaryOffTheContextLimit(_Account):
    breaks = "reset-carries"

    def reset(self, summary, now):
        if summary and (self.limits["context_tokens"] or 0) > summary["size"]:
            self.limits["context_tokens"] -= summary["size"]
        return super().reset(summary, now)


class DropsUnreadWarningsForASummary(_Account):
    breaks = "warns-once"

    def reset(self, summary, now):
        self.unread = [axis for axis in self.unread if not summary or axis != "queries"]
        return super().reset(summary, now)


class FoldsItsLogUpToTheLimit(_Account):
    breaks = "exact-debit"
    debits = 0

    def spend(self, axis, amount, now):
        self.debits += 1
        if self.debits % 100 == 0 and self.is_out(axis):
            self.spent[axis] = self.limits[axis]
        return super().spend(axis, amount, now)


class StoresWhatIsLeftAsTheLimit(_Account):
    breaks = "restart-carries"

    def close(self):
        if self.limits["queries"]:
            self.limits["queries"] = max(1, self.limits["queries"] - self.spent["queries"])
        super().close()


class StoresZeroAsNull(_Account):
    breaks = "zero-allows-nothing"

    def close(self):
        self.limits = {axis: limit or None for axis, limit in self.limits.items()}
        super().close()


class StoresFifteenDigits(_Account):
    breaks = "restart-carries"

    def close(self):
        self.spent = {axis: int(float(f"{spent:.15g}")) for axis, spent in self.spent.items()}
        super().close()


class SharesTheAccountOfEqualLimits(_Account):
    breaks = "independent"

    def spend(self, axis, amount, now):
        if axis == "queries" and self.limits[axis] and self.limits[axis] == self.limits["turns"]:
            self.spent["turns"] += amount
        return super().spend(axis, amount, now)


class QueuesTenWarnings(_Account):
    breaks = "warns-once"

    def warnings(self, now):
        return super().warnings(now)[-10:]


class DropsTheWarningOfAnExhaustedAxis(_Account):
    breaks = "warns-once"

    def warnings(self, now):
        return [axis for axis in super().warnings(now) if axis != "turns" or not self.is_out(axis)]


class ResetsBeforeItLoadsTheSeed(_Account):
    breaks = "context-rearms"
    is_loaded = False

    def settle(self, now):
        self.is_loaded = True
        return super().settle(now)

    def reset(self, summary, now):
        self.seed *= self.is_loaded or not self.spent["turns"]
        return super().reset(summary, now)

    def close(self):
        self.is_loaded = False
        super().close()
