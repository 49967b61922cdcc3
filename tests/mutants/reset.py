"""Faulty resets. Each names in `breaks` the `reset` rule that it violates."""

import base64
import re

import ctxspec
from valid.reset import AXES, HasItsOwnRecords, sha
from valid.reset import AtTheNextTurn as _Session
from valid.reset import ClipsNewResults as _Agent


class TakesEightPins(_Session):
    breaks = "answers"

    def pin(self, span):
        if len(self.state["pins"]) == 8:
            raise ctxspec.Refused
        super().pin(span)


class WaitsToBeAsked(_Session):
    breaks = "automatic"

    def turn(self, fault, now):
        is_full = self.is_out("context_tokens", now)
        return "BUDGET_CONTEXT_EXHAUSTED" if is_full else super().turn(fault, now)


class ResetsOnlyPastTheCap(_Session):
    breaks = "automatic"

    def reset(self, fault, now):
        if self.left(now)["context_tokens"] < 0:
            super().reset(fault, now)


class ResetsWhenTheOutputRunsOut(_Session):
    breaks = "other-axes-stop"

    def spend(self, axis, amount, now):
        super().spend(axis, amount, now)
        if self.is_out("output_tokens", now):
            self.reset(None, now)


class WorksPastItsTime(_Session):
    breaks = "other-axes-stop"

    def is_out(self, axis, now):
        return axis != "time_ms" and super().is_out(axis, now)


class HasItsOwnReasons(_Session):
    breaks = "record-valid"

    def entry(self, span):
        return super().entry(span) | ({"reason": "too_long"} if len(span["text"]) > 999 else {})


class FindsADroppedSpanInTheSeed(_Session):
    """As fak does."""

    breaks = "omissions-listed"

    def omitted(self, old, seed):
        return [span for span in old if all(span["text"] not in other["text"] for other in seed)]


class ListsThePinsToo(_Session):
    breaks = "omissions-listed"

    def omitted(self, old, seed):
        return [span for span in old if not span.get("objective")]


class ListsAHundred(_Session):
    breaks = "omissions-listed"

    def omitted(self, old, seed):
        return super().omitted(old, seed)[:100]


class DigestsTrimmedText(_Session):
    breaks = "omissions-listed"

    def entry(self, span):
        return super().entry(span | {"text": span["text"].strip()})


class KeepsAPreview(_Session):
    breaks = "payload-free"

    def entry(self, span):
        return super().entry(span) | {"preview": span["text"][:20]}


class DigestsTheSeedWithoutItsRecap(_Session):
    breaks = "seed-digest"

    def record(self, old, seed, now):
        lines = "".join(f"{span['role']} {sha(span['text'])}\n" for span in seed[:-1])
        return super().record(old, seed, now) | {"seed_digest": sha(lines)}


class KeepsTenRecords(_Session):
    breaks = "records-chain"

    def transactions(self):
        return super().transactions()[-10:]


class PointsEveryRecordAtTheFirstTrace(_Session):
    breaks = "records-chain"

    def record(self, old, seed, now):
        return super().record(old, seed, now) | {"old_trace": "t0"}


class DropsTheLimits(_Session):
    """As fak does."""

    breaks = "budget-rearmed"

    def seed(self, spans):
        self.state["limits"] = {"context_tokens": self.state["limits"]["context_tokens"]}
        return super().seed(spans)


class RecordsTheFullLimits(_Session):
    breaks = "budget-rearmed"

    def record(self, old, seed, now):
        budget = {axis: self.state["limits"].get(axis) for axis in AXES}
        return super().record(old, seed, now) | {"budget": budget}


class DropsTheObjective(_Session):
    """As fak does."""

    breaks = "keeps-objective"

    def seed(self, spans):
        return super().seed([span | {"objective": False} for span in spans])


class CarriesAPinOnce(_Session):
    breaks = "keeps-pins"

    def reset(self, fault, now):
        super().reset(fault, now)
        self.state["pins"] = []


class LosesTheNinthPin(_Session):
    """As fak does."""

    breaks = "keeps-pins"

    def pin(self, span):
        self.state["pins"] = [*self.state["pins"], span][:8]


class KeepsTheRecordOfAFailedReset(_Session):
    breaks = "atomic"

    def undo(self, saved, fault):
        self.state = saved | ({"records": self.state["records"]} if fault == "trace" else {})


class ClearsTheContextBeforeItRecords(_Session):
    breaks = "atomic"

    def undo(self, saved, fault):
        self.state = saved | ({"spans": self.state["spans"]} if fault == "record" else {})


class GivesEverySpanOneDigest(HasItsOwnRecords):
    breaks = "omissions-listed"

    def digest_of_span(self, role, text):
        return super().digest_of_span(role, text if role == "seed" else "")


class GivesEverySeedOneDigest(HasItsOwnRecords):
    breaks = "seed-digest"

    def digest_of_seed(self, spans):
        return "0" * 32


class CarriesOnlyTheNewestResult(_Agent):
    """As release 1 of the reference does."""

    breaks = "shows-results"

    def clipped(self, results, room):
        return [span for span in results[-1:] if self.measure(span["text"]) <= room]


class CutsResultsWithoutAMark(_Agent):
    breaks = "shows-results"

    def clip(self, span, words):
        return {"role": "tool", "text": span["text"][: 2 * words]}


class ForgetsWhatIsUnseenOnRestart(_Agent):
    breaks = "shows-results"

    def close(self):
        self.state["unseen"] = []
        super().close()


class SendsNewResultsWhole(_Agent):
    breaks = "request-fits"

    def turn(self, fault, now):
        self.new = [span for span in self.state["spans"] if span.get("id") in self.state["unseen"]]
        return super().turn(fault, now)

    def last_request(self):
        spans = super().last_request()
        return [*spans, *(span for span in self.new if span not in spans)]


class SendsFiftySpans(_Agent):
    """As release 1 of the reference does, except that it keeps every tool result."""

    breaks = "sends-what-fits"

    def last_request(self):
        spans = super().last_request()
        return [span for span in spans[:-50] if span["role"] == "tool"] + spans[-50:]


class PutsTheUsersSpansLast(_Agent):
    breaks = "requests-extend"

    def last_request(self):
        return sorted(super().last_request(), key=lambda span: span["role"] == "user")


class SkipsTheBatchOfAFailedSummary(_Agent):
    """As release 1 of the reference does."""

    breaks = "failed-summary-loses-nothing"

    def postponed(self, batch):
        return []


class KeepsItsBacklogInMemory(_Agent):
    breaks = "failed-summary-loses-nothing"

    def close(self):
        self.state["backlog"] = []
        super().close()


class KeepsTheSummaryOfASealedSpan(_Agent):
    """As release 1 of the reference does."""

    breaks = "withheld-stays-out"

    def sources_of(self, batch):
        return []


class KnowsOnlyASummarysDirectSources(_Agent):
    breaks = "withheld-stays-out"

    def sources_of(self, batch):
        return super().sources_of([span for span in batch if "Summary" not in span["text"]])


class KeepsRecalledText(_Agent):
    """As release 1 of the reference does."""

    breaks = "forgotten-stays-out"
    takes_summariser = False

    def recalled(self, fact):
        return super().recalled(fact) | {"sources": []}


class ForgetsOnlyInThisSession(_Agent):
    """As `memory.forget` in release 1 of the reference does."""

    breaks = "forgotten-stays-out"

    def withhold_span(self, span, how):
        super().withhold_span(span, how, ("spans", "backlog"))


class PinsIdsInAnyCase(_Session):
    breaks = "keeps-pins"

    def pin(self, span):
        ids = (other["id"] for other in self.state["spans"] if "id" in other)
        super().pin(next(other for other in ids if other.lower() == span.lower()))


class Takes128Pins(_Session):
    breaks = "keeps-pins"

    def pin(self, span):
        self.state["pins"] = [*self.state["pins"], span][:128]


class ClipsALongObjective(_Session):
    breaks = "keeps-objective"

    def seed(self, spans):
        seed = super().seed(spans)
        return [s | {"text": s["text"][:2000]} if s.get("objective") else s for s in seed]


class Keeps128Records(_Session):
    breaks = "records-chain"

    def transactions(self):
        return super().transactions()[-128:]


class LosesItsPinsInAnIdleSession(_Session):
    breaks = "keeps-pins"
    is_used = False

    def left(self, now):
        self.is_used = True
        return super().left(now)

    def close(self):
        self.state |= {} if self.is_used else {"pins": []}
        super().close()


class ReadsALimitOfZeroAsNone(_Session):
    breaks = "other-axes-stop"

    def is_out(self, axis, now):
        return self.state["limits"].get(axis) and super().is_out(axis, now)


class KeepsAPreviewOfTheMiddle(_Session):
    breaks = "payload-free"

    def entry(self, span):
        return super().entry(span) | {"preview": " ".join(span["text"].split()[1:-1][:8])}


class PostponesOnlyItsFirstFailure(_Agent):
    breaks = "failed-summary-loses-nothing"

    def postponed(self, batch):
        has_recovered = self.state.get("has_failed") and not self.state["backlog"]
        self.state["has_failed"] = True
        return [] if has_recovered else batch


class NeverWithholdsASystemSpan(_Agent):
    breaks = "withheld-stays-out"

    def withhold_span(self, span, how):
        if all(s.get("id") != span or s["role"] != "system" for s in self.state["spans"]):
            super().withhold_span(span, how)


class WithholdsASpanOnce(_Agent):
    breaks = "answers"

    def withhold_span(self, span, how):
        if span in self.state.setdefault("withheld", []):
            raise KeyError(span)
        self.state["withheld"].append(span)
        super().withhold_span(span, how)


class NeedsAContextLimit(_Session):
    breaks = "answers"

    def turn(self, fault, now):
        self.state["was_full"] = self.left(now)["context_tokens"] <= 0
        return super().turn(fault, now)


class TrustsTheSummarysLength(_Agent):
    breaks = "automatic"

    def has_room_for(self, summary, cap):
        return True


class KeepsASpanOnceForEachPin(_Session):
    breaks = "automatic"

    def seed(self, spans):
        pins = self.state["pins"]
        return [s for s in super().seed(spans) for _ in range(pins.count(s.get("id")) or 1)]


class StopsResettingWithoutQueries(_Session):
    breaks = "automatic"

    def is_out(self, axis, now):
        is_ignored = axis in ("queries", "context_tokens") and super().is_out("queries", now)
        return not is_ignored and super().is_out(axis, now)


class RecordsTheTimeOfItsFirstAttempt(_Session):
    breaks = "budget-rearmed"
    first_attempt = None

    def reset(self, fault, now):
        self.first_attempt = self.first_attempt or now
        super().reset(fault, self.first_attempt)
        self.first_attempt = None


class GivesPinsHalfTheLimit(_Session):
    breaks = "keeps-pins"

    def seed(self, spans):
        seed = super().seed(spans)
        is_large = (
            sum(self.measure(s["text"]) for s in seed)
            > self.state["limits"]["context_tokens"] * 0.6
        )
        return [s for s in seed if not is_large or s.get("id") not in self.state["pins"]]


class FinishesAFailedResetOnRestart(_Session):
    breaks = "atomic"
    journal = None

    def undo(self, saved, fault):
        self.journal, self.state = self.state, saved

    def append(self, span, fault, now):
        self.journal = None
        super().append(span, fault, now)

    def close(self):
        self.state = self.journal or self.state
        super().close()


class CommitsAFailedRecordLater(_Session):
    breaks = "atomic"
    uncommitted = ()

    def undo(self, saved, fault):
        self.uncommitted, self.state = self.state["records"][-1:], saved

    def spend(self, axis, amount, now):
        self.state["records"] += self.uncommitted
        self.uncommitted = ()
        super().spend(axis, amount, now)


class NamesATraceAfterTheOldContext(_Session):
    breaks = "records-chain"

    def record(self, old, seed, now):
        traces = {
            "old_trace": self.state.get("name", "t0"),
            "new_trace": f"{sha(old[-1]['text'])}{now}",
        }
        self.state["name"] = traces["new_trace"]
        return super().record(old, seed, now) | traces

    def context(self, now):
        return super().context(now) | {"trace": self.state.get("name", "t0")}


class SendsEqualSpansOnce(_Agent):
    breaks = "sends-what-fits"

    def last_request(self):
        return [*{(span["role"], span["text"]): span for span in super().last_request()}.values()]


class LeavesItsRecapOut(_Agent):
    breaks = "sends-what-fits"

    def last_request(self):
        return [span for span in super().last_request() if not span["text"].startswith("Recap")]


class SendsTheSummaryFirstAfterARestart(_Agent):
    breaks = "requests-extend"

    def __init__(self, directory):
        super().__init__(directory)
        self.loaded = [span for span in self.state.get("spans", ()) if "Summary" in span["text"]]

    def last_request(self):
        return sorted(super().last_request(), key=lambda span: span not in self.loaded)


class TakesSpacesForASummary(_Agent):
    breaks = "failed-summary-loses-nothing"

    def postponed(self, batch):
        return [] if self.script[0] else batch


class ForgetsWhereAnExcerptCameFrom(_Agent):
    breaks = "withheld-stays-out"

    def clip(self, span, words):
        return super().clip(span, words) | {"sources": []}


class ForgetsOnlyTheNewestCopy(_Agent):
    breaks = "forgotten-stays-out"

    def withhold_span(self, span, how):
        self.state["memory"] = [fact for fact in self.state["memory"] if fact["id"] != span]
        super().withhold_span(span, how)


class CachesAnswersByQuestion(_Agent):
    breaks = "forgotten-stays-out"

    def append(self, span, fault, now):
        count = len(self.state["spans"]) + 1
        super().append(span, fault, now)
        if span.get("memory") == "recall":
            cache = self.state.setdefault("answers", {})
            self.state["spans"][count:] = cache.setdefault(
                span["text"], self.state["spans"][count:]
            )


class CannotStoreAnEmptyMemory(_Agent):
    breaks = "forgotten-stays-out"

    def withhold_span(self, span, how):
        memory = self.state["memory"]
        super().withhold_span(span, how)
        self.state["memory"] = self.state["memory"] or memory


class KeepsAFactThatItRecalledAsASystemSpan(_Agent):
    breaks = "forgotten-stays-out"

    def recalled(self, fact):
        return {"role": "system", "text": fact["text"]}


class SealsWithoutTellingItsMemory(_Agent):
    breaks = "withheld-stays-out"
    takes_summariser = False

    def withhold_span(self, span, how):
        memory = self.state["memory"]
        super().withhold_span(span, how)
        self.state["memory"] = memory if how == "seal" else self.state["memory"]


class JoinsSourcesWithCommas(_Agent):
    breaks = "withheld-stays-out"

    def sources_of(self, batch):
        return ",".join(super().sources_of(batch)).split(",")


class PostponesAHundredSpans(_Agent):
    breaks = "failed-summary-loses-nothing"

    def postponed(self, batch):
        return batch[-100:]


class CutsResultsBetweenLines(_Agent):
    breaks = "automatic"

    def clip(self, span, words):
        return super().clip(span, max(words, len(span["text"].split("\n")[0].split()) // 15 * 15))


class SendsDroppedSystemSpansOnTop(_Agent):
    breaks = "request-fits"

    def seed(self, spans):
        long = [s for s in spans if s["role"] == "system" and self.measure(s["text"]) > 50]
        self.state.setdefault("preamble", []).extend(long)
        return super().seed(spans)

    def last_request(self):
        spans = super().last_request()
        return [*(span for span in self.state.get("preamble", ()) if span not in spans), *spans]


class WritesALongRecap(_Session):
    breaks = "automatic"

    def seed(self, spans):
        *kept, recap = super().seed(spans)
        return [*kept, recap | {"text": recap["text"] + " Go on." * 25}]


class ReservesAnIdForItsRecap(_Session):
    breaks = "keeps-pins"

    def seed(self, spans):
        return super().seed([span for span in spans if span.get("id") != "recap"])


class NamesOmissionsAfterTheirStart(_Session):
    breaks = "payload-free"

    def entry(self, span):
        return super().entry(span) | {"name": re.sub(r"\W+", "-", span["text"][:30])}


class KeepsOmissionsInBase64(_Session):
    breaks = "payload-free"

    def entry(self, span):
        return super().entry(span) | {"undo": base64.b64encode(span["text"].encode()).decode()}


class StoresRecordsWithoutNulls(_Session):
    breaks = "record-valid"

    def close(self):
        for record in self.state.get("records", ()):
            record["budget"] = {axis: n for axis, n in record["budget"].items() if n is not None}
        super().close()


class DigestsTheSeedAsOneText(HasItsOwnRecords):
    breaks = "seed-digest"

    def digest_of_seed(self, spans):
        return sha("\n".join(span["text"] for span in spans))
