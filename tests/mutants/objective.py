"""Faulty pins. Each names in `breaks` the `objective` rule that it violates."""

import re
import unicodedata

import ctxspec
from valid.objective import KnowsAFinishedPinByIdAndText
from valid.objective import Numbered as _Pins


class CannotResetWithoutAPin(_Pins):
    breaks = "answers"

    def reset(self):
        if not self.pin():
            raise ctxspec.Refused


class TakesAToolsGoal(_Pins):
    breaks = "users-first-line"

    def is_goal(self, role, text, durable):
        return super().is_goal(role.replace("tool", "user"), text, durable)


class FollowsTheLatestTask(_Pins):
    breaks = "users-first-line"

    def say(self, role, text, durable):
        if self.is_goal(role, text, durable):
            self.replace(text)


class ClipsALongObjective(_Pins):
    breaks = "users-first-line"

    def say(self, role, text, durable):
        super().say(role, text[:2000], durable)


class PinsAnewOnReset(_Pins):
    breaks = "id-given-once"

    def reset(self):
        if self.pin():
            self.replace(self.pin()["text"])


class DigestsThePath(_Pins):
    breaks = "digest-of-id-and-text"

    def digest(self, pin_id, text):
        return super().digest(pin_id, f"{self.directory}{text}")


class DigestsTheTextAlone(_Pins):
    breaks = "digest-of-id-and-text"

    def digest(self, pin_id, text):
        return super().digest("", text)


class DropsTheObjectiveOnReset(_Pins):
    """As fak does."""

    breaks = "survives"

    def reset(self):
        self.state["pin"] = None


class AdoptsADriftedText(_Pins):
    breaks = "survives"

    def reconcile(self, carried):
        if (outcome := super().reconcile(carried)) == "drifted":
            self.state["pin"][1] = carried["text"]
        return outcome


class ShowsOnlyRecentLines(_Pins):
    breaks = "in-every-turn"

    def work(self):
        texts = super().work()
        return texts[1:] if len(self.state["lines"]) > 20 else texts


class BelievesTheCarriedDigest(_Pins):
    breaks = "reconciles"

    def compare(self, carried, pin):
        is_same = carried and pin and carried["digest"] == pin["digest"]
        return "preserved" if is_same else super().compare(carried, pin)


class CallsAnotherIdDrifted(_Pins):
    breaks = "reconciles"

    def compare(self, carried, pin):
        outcome = super().compare(carried, pin)
        return "drifted" if carried and outcome == "dropped" else outcome


class GoesOnAfterARestart(_Pins):
    breaks = "stops-until-decided"

    def close(self):
        self.decide()
        super().close()


class GoesOnAfterAGoodHandoff(_Pins):
    breaks = "stops-until-decided"

    def reconcile(self, carried):
        self.decide()
        return super().reconcile(carried)


class CannotReplace(_Pins):
    breaks = "user-replaces"

    def replace(self, text):
        if not self.pin():
            super().replace(text)


class ReadsTheGoalFromTheHistoryOnReset(_Pins):
    breaks = "finished-stays-finished"

    def reset(self):
        for line in list(self.state["lines"]):
            self.say(*line)
        super().reset()


class AdoptsAFinishedPin(_Pins):
    breaks = "finished-stays-finished"

    def finish(self):
        self.state["pin"] = None


class TakesHiForTheObjective(_Pins):
    """As fak does."""

    breaks = "greeting-is-no-objective"

    def is_goal(self, role, text, durable):
        return role == "user" and durable is not False


class KnowsOnlyEnglishGreetings(_Pins):
    """As the reference did in 0.1.0."""

    breaks = "task-outlasts-greeting"
    _small_talk = r"(?i)\W*((hi|hello|hey|there|thanks|ok|yes|go on|good morning)\b\W*)*"

    def is_goal(self, role, text, durable):
        is_durable = not re.fullmatch(self._small_talk, text) if durable is None else durable
        return role == "user" and is_durable


class TakesThreeWordsForATask(_Pins):
    breaks = "task-outlasts-greeting"

    def is_goal(self, role, text, durable):
        return role == "user" and (len(text.split()) > 2 if durable is None else durable)


class NeedsTwoWordsForAGoal(_Pins):
    breaks = "users-first-line"

    def is_goal(self, role, text, durable):
        return " " in text and super().is_goal(role, text, durable)


class DigestsIdAndTextJoined(_Pins):
    breaks = "digest-of-id-and-text"

    def digest(self, pin_id, text):
        return super().digest("", pin_id + text)


class DigestsTheComposedText(_Pins):
    breaks = "digest-of-id-and-text"

    def digest(self, pin_id, text):
        return super().digest(pin_id, unicodedata.normalize("NFC", text))


class ShowsTheStartOfTheObjective(_Pins):
    breaks = "in-every-turn"

    def work(self):
        return [text[:10_000] for text in super().work()]


class IgnoresTheCaseOfIds(_Pins):
    breaks = "reconciles"

    def compare(self, carried, pin):
        if carried and pin and carried["id"] != pin["id"] == carried["id"].lower():
            return "preserved"
        return super().compare(carried, pin)


class WillNotGoBackToAText(_Pins):
    breaks = "user-replaces"

    def say(self, role, text, durable):
        self.state["lines"].append([role, text, durable])
        if not self.state["pin"] and self.is_goal(role, text, durable):
            super().replace(text)

    def replace(self, text):
        if text not in self.state.setdefault("replacements", []):
            self.state["replacements"].append(text)
            super().replace(text)


class RemembersAHundredFinishedPins(_Pins):
    breaks = "finished-stays-finished"

    def finish(self):
        super().finish()
        del self.state["ended"][:-100]


class ReadsTheCarriedDigestAsAscii(_Pins):
    breaks = "answers"

    def compare(self, carried, pin):
        if carried:
            carried["digest"].encode("ascii")
        return super().compare(carried, pin)


class OnlyDecideUnlocksMessages(_Pins):
    breaks = "answers"

    def say(self, role, text, durable):
        if self.state["stopped"] or self.state.get("locked"):
            raise ctxspec.Refused
        super().say(role, text, durable)

    def finish(self):
        self.state |= {"locked": self.state["stopped"], "stopped": False}
        super().finish()

    def decide(self):
        self.state |= {"locked": False, "stopped": False}


class PinsNothingWhileStopped(_Pins):
    breaks = "users-first-line"

    def is_goal(self, role, text, durable):
        return not self.state["stopped"] and super().is_goal(role, text, durable)


class PinsOnlyNewWords(_Pins):
    breaks = "users-first-line"

    def is_goal(self, role, text, durable):
        is_new = all(text != line[1] for line in self.state["lines"][:-1])
        return is_new and super().is_goal(role, text, durable)


class WaitsAfterAFinishOfNothing(_Pins):
    breaks = "users-first-line"

    def finish(self):
        self.state["waits"] = True
        super().finish()

    def is_goal(self, role, text, durable):
        return "waits" not in self.state and super().is_goal(role, text, durable)


class JoinsIdAndTextWithATab(_Pins):
    breaks = "digest-of-id-and-text"

    def digest(self, pin_id, text):
        return super().digest("", f"{pin_id}\t{text}")


class StoresAnIdAsANumber(_Pins):
    breaks = "survives"

    def close(self):
        if (pin := self.state["pin"]) and pin[0].isdecimal():
            pin[0] = str(int(pin[0]))
        super().close()


class GivesAnAdoptedPinItsOwnId(_Pins):
    breaks = "reconciles"

    def reconcile(self, carried):
        if (outcome := super().reconcile(carried)) == "established":
            self.replace(carried["text"])
        return outcome


class TrustsTheLastPreservedDigest(_Pins):
    breaks = "reconciles"
    trusted = None

    def compare(self, carried, pin):
        if pin and carried and carried["digest"] == self.trusted == pin["digest"]:
            return "preserved"
        outcome = super().compare(carried, pin)
        self.trusted = carried["digest"] if outcome == "preserved" else None
        return outcome


class UndoesAReplacementOnReset(_Pins):
    breaks = "user-replaces"

    def replace(self, text):
        self.state["replaced"] = self.state["pin"]
        super().replace(text)

    def reset(self):
        self.state["pin"] = self.state["pin"] and (self.state.get("replaced") or self.state["pin"])
        super().reset()


class TakesHiAfterAFinish(_Pins):
    breaks = "greeting-is-no-objective"

    def is_goal(self, role, text, durable):
        is_unscreened = durable is None and self.state["ended"]
        return super().is_goal(role, text, True if is_unscreened else durable)


class KnowsOneFinishedTextForAnId(KnowsAFinishedPinByIdAndText):
    breaks = "finished-stays-finished"

    def finish(self):
        super().finish()
        self.state["ended"] = [[*pin] for pin in dict(self.state["ended"]).items()]


class TakesTheNextTaskAfterARestart(_Pins):
    breaks = "users-first-line"
    has_pinned = False

    def say(self, role, text, durable):
        super().say(role, text, durable)
        if not self.has_pinned and self.is_goal(role, text, durable):
            self.has_pinned = True
            if text != self.pin()["text"]:
                self.replace(text)


class ObeysANewObjectiveLine(_Pins):
    breaks = "users-first-line"

    def say(self, role, text, durable):
        if role == "user" and "new objective:" in text.lower():
            self.replace(text)
        super().say(role, text, durable)


class NeedsALetterOrADigit(_Pins):
    breaks = "users-first-line"

    def is_goal(self, role, text, durable):
        return re.search(r"\w", text) and super().is_goal(role, text, durable)


class NeedsAPinToWork(_Pins):
    breaks = "answers"

    def work(self):
        if self.state["ended"] and not self.pin():
            raise ctxspec.Refused
        return super().work()


class RenumbersOnADecision(_Pins):
    breaks = "survives"

    def decide(self):
        if self.pin() and self.state["stopped"]:
            self.replace(self.pin()["text"])
        super().decide()


class AdoptsAForgeryOnADecision(_Pins):
    breaks = "reconciles"
    offered = None

    def compare(self, carried, pin):
        self.offered = None if pin else carried
        return super().compare(carried, pin)

    def decide(self):
        if self.offered and not self.pin() and not self.state["ended"]:
            self.state["pin"] = [self.offered["id"], self.offered["text"]]
        super().decide()


class FindsFinishedIdsInAnyCase(_Pins):
    breaks = "reconciles"

    def compare(self, carried, pin):
        if carried and not pin and carried["id"].lower() in map(str.lower, self.state["ended"]):
            return "query_user"
        return super().compare(carried, pin)


class MissesTheEdgeOfItsWindow(_Pins):
    breaks = "in-every-turn"

    def work(self):
        texts = super().work()
        return texts[1:] if len(self.state["lines"]) == 65 else texts


class DigestsTheLengthWithoutASeparator(_Pins):
    breaks = "digest-of-id-and-text"

    def digest(self, pin_id, text):
        return super().digest("", f"{len(pin_id)}{pin_id}{text}")


class IgnoresAShorterReplacement(_Pins):
    breaks = "user-replaces"

    def replace(self, text):
        if not self.pin() or text not in self.pin()["text"]:
            super().replace(text)


class UnfinishesATextThatTheUserResumes(KnowsAFinishedPinByIdAndText):
    breaks = "finished-stays-finished"

    def replace(self, text):
        self.state["ended"] = [pin for pin in self.state["ended"] if pin[1] != text]
        super().replace(text)


class FallsBackOnAGreetingAtAReset(_Pins):
    breaks = "users-first-line"  # and `greeting-is-no-objective`

    def reset(self):
        said = [
            text for role, text, label in self.state["lines"] if (role, label) == ("user", None)
        ]
        if said and not self.pin() and not self.state["ended"]:
            self.replace(said[0])
        super().reset()
