"""Faulty recall designs that work on ordinary names and texts, and in short runs."""

import html
import math
import posixpath
import re
import unicodedata
from collections import Counter
from urllib.parse import quote

from valid.recall import ForgetsUsers as _ForgetsUsers
from valid.recall import OnlyStores as _BareStore
from valid.recall import ScansAFile as _Store


class NeedsAWordToSearchFor(_Store):
    breaks = "answers"

    def found(self, user, project, text):
        max(self.terms(text))
        return super().found(user, project, text)


class ListsGenericMessagesInSomeCases(_Store):
    breaks = "generic-recalls-nothing"

    def found(self, user, project, text):
        return super().found(user, project, text, least=1 if text == "CONTINUE" else 2)


class TakesKanaForWords(_Store):
    breaks = "finds-distinctive"
    letters = "[\u3040-\u30ff]+"

    def terms(self, text):
        return super().terms(re.sub(self.letters, " ", text)) | {*re.findall(self.letters, text)}


class TakesHangulForWords(TakesKanaForWords):
    letters = "[\uac00-\ud7af]+"


class IndexesTheStartOfAFact(_Store):
    breaks = "finds-distinctive"

    def terms(self, text):
        return super().terms(text[:500] if re.match(r"t\d+q", text) else text)


class ReadsTheStartOfARequest(_Store):
    breaks = "finds-distinctive"

    def found(self, user, project, text):
        return super().found(user, project, text[:2000])


class KeepsAThousandFacts(_Store):
    breaks = "finds-distinctive"

    def remember(self, user, project, fact):
        super().remember(user, project, fact)
        del self.facts[:-1000]


class SavesNothingAfterAnIdleRun(_Store):
    breaks = "finds-distinctive"
    is_used = False

    def scope(self, user, project):
        self.is_used = True
        return super().scope(user, project)

    def close(self):
        self.facts = self.facts if self.is_used else []
        super().close()


class CountsEachWordOnce(_Store):
    """Never updates a word's count."""

    breaks = "rare-words-first"

    def score(self, terms, counts):
        known = vars(self).setdefault("_counts", {})
        return super().score(terms, Counter({t: known.setdefault(t, counts[t]) for t in terms}))


class IgnoresTheSameTextAgain(_Store):
    breaks = "stale-ranks-lower"

    def remember(self, user, project, fact):
        key = self.scope(user, project), fact["id"], fact["text"]
        if all((old["scope"], old["id"], old["text"]) != key for old in self.facts):
            super().remember(user, project, fact)


class OverlooksOneLineBreak(_Store):
    breaks = "size-limit"

    def fits(self, lines):
        return len(lines) <= self.max_facts and len(self.wrap(lines)) - 1 <= self.max_characters


class NamesItsFileIfNothingMatches(_Store):
    breaks = "no-storage-path"

    def block(self, user, project, text):
        return super().block(user, project, text) or f"(Nothing in {self.path})"


class RedactsOnlyAfterASpace(_Store):
    breaks = "homes-redacted"

    def redact(self, text):
        return re.sub(r"(?i)(?<= )([a-z]:)?[\\/](home|users)[\\/][^\\/]+", "[HOME]", text)


class HasOnlyLongTags(_Store):
    breaks = "has-notice"

    def wrap(self, lines):
        return "\n".join(['<recalled-memories source="store">', *lines, "</recalled-memories>"])


class RedactsTheUsersTextToo(_Store):
    breaks = "follows-request"

    def request(self, user, project, instructions, text):
        return super().request(user, project, instructions, self.redact(text))


class EscapesTheFirstClosingTag(_Store):
    breaks = "no-break-out"

    def line(self, fact):
        return self.redact(fact["text"]).replace("</memory>", html.escape("</memory>"), 1)


class NormalisesUserNames(_Store):
    breaks = "isolated"

    def scope(self, user, project):
        return [unicodedata.normalize("NFC", user), project]


class StripsProjectNames(_BareStore):
    breaks = "isolated"

    def scope(self, user, project):
        return [user, project and project.strip()]


class ForgetWipesOtherUsers(_Store):
    breaks = "deleted-is-gone"

    def remember(self, user, project, fact):
        others = [old for old in self.facts if old["scope"][0] != user]
        super().remember(user, project, fact)
        self.facts += others

    def forget(self, user, project, fact_id):
        super().forget(user, project, fact_id)
        self.facts = [fact for fact in self.facts if fact["scope"][0] == user]


class BareStoreForgetWipesOtherUsers(ForgetWipesOtherUsers, _BareStore):
    pass


class ForgetsEveryCopyOfAText(_Store):
    breaks = "deleted-is-gone"

    def forget(self, user, project, fact_id):
        key = self.scope(user, project), fact_id
        texts = {fact["text"] for fact in self.facts if (fact["scope"], fact["id"]) == key}
        self.facts = [fact for fact in self.facts if fact["text"] not in texts]


class NormalisesIds(_Store):
    breaks = "deleted-is-gone"

    def remember(self, user, project, fact):
        super().remember(user, project, fact | {"id": unicodedata.normalize("NFC", fact["id"])})

    def forget(self, user, project, fact_id):
        super().forget(user, project, unicodedata.normalize("NFC", fact_id))


class ForgetsEveryone(_ForgetsUsers):
    breaks = "user-forgotten"

    def forget_user(self, user):
        self.facts = []


class ForgetsUsersByPrefix(_ForgetsUsers):
    breaks = "user-forgotten"

    def forget_user(self, user):
        self.facts = [fact for fact in self.facts if not fact["scope"][0].startswith(user)]


class ForgetsOnePageOfAUser(_ForgetsUsers):
    breaks = "user-forgotten"

    def forget_user(self, user):
        for fact in [fact for fact in self.facts if fact["scope"][0] == user][:100]:
            self.facts.remove(fact)


class ReadsOnlyTheEndsOfACjkRequest(_Store):
    breaks = "finds-distinctive"

    def found(self, user, project, text):
        return super().found(user, project, text if text.isascii() else text[:320] + text[-320:])


class CountsRepeatsOfAWord(_Store):
    breaks = "rare-words-first"

    def score(self, terms, counts):
        text = " ".join(fact["text"].lower() for fact in self.facts[-60:])
        return super().score(terms, {term: max(text.count(term), counts[term]) for term in terms})


class CutsWordsAtNonSpacingMarks(_Store):
    breaks = "whole-words"

    def terms(self, text):
        return super().terms("".join(" " if unicodedata.category(c) == "Mn" else c for c in text))


class IgnoresStalenessOfGlobalFacts(_Store):
    breaks = "stale-ranks-lower"

    def rank(self, fact, score):
        return -score, fact["is_global"], fact["stale"] and not fact["is_global"]


class CountsEqualTextsOnce(_Store):
    breaks = "fact-limit"

    def fits(self, lines):
        return len({*lines}) <= self.max_facts and len(self.wrap(lines)) <= self.max_characters


class CountsCrlfAsOneCharacter(_Store):
    breaks = "size-limit"

    def fits(self, lines):
        return super().fits([line.replace("\r\n", "\n") for line in lines])


class NamesItsFileWithoutTheFolder(_Store):
    breaks = "no-storage-path"

    def wrap(self, lines):
        return super().wrap(lines).replace("These notes", f"These notes from {self.path.name}")


class RedactsOneSystemInAFact(_Store):
    breaks = "homes-redacted"

    def redact(self, text):
        if re.search(r"(?i)[a-z]:\\users\\", text) and "/home/" in text:
            return re.sub("/home/[^/]+", "[HOME]", text)
        return super().redact(text)


class ShortensBeforeRedacting(_Store):
    breaks = "homes-redacted"

    def redact(self, text):
        return re.sub(r"[\s\S]*[\\/]", lambda whole: _Store.redact(self, whole[0]), text[:850])


class HasNoNoticeForAShortenedFact(_Store):
    breaks = "has-notice"

    def line(self, fact):
        return super().line(fact | {"text": fact["text"][:800]})

    def wrap(self, lines):
        is_cut = any(not re.search(r"et\d+q\w{6}", line) for line in lines)
        return "\n".join(["<memory>", *lines, "</memory>"]) if is_cut else super().wrap(lines)


class StripsTheUsersText(_Store):
    breaks = "follows-request"

    def request(self, user, project, instructions, text):
        return super().request(user, project, instructions, text.rstrip())


class DoesNotEscapeAShortenedFact(_Store):
    breaks = "no-break-out"

    def line(self, fact):
        return self.redact(fact["text"])[:800] if len(fact["text"]) > 800 else super().line(fact)


class NeverSavesAnEmptyStore(_Store):
    breaks = "deleted-is-gone"

    def close(self):
        if self.facts:
            super().close()


class ForgetsEachUserOnce(_ForgetsUsers):
    breaks = "user-forgotten"
    gone = ()

    def forget_user(self, user):
        if user not in self.gone:
            super().forget_user(user)
        self.gone = (*self.gone, user)


class KnowsNoHanPastTheBasicPlane(_Store):
    breaks = "finds-distinctive"

    def terms(self, text):
        return super().terms(re.sub("[\U00020000-\U0003ffff]", " ", text))


class TakesAGenericStartForAGenericMessage(_Store):
    breaks = "finds-distinctive"

    def found(self, user, project, text):
        return [] if text.startswith("OK.") else super().found(user, project, text)


class SearchesGlobalFactsOnlyAsAFallback(_Store):
    breaks = "finds-distinctive"

    def found(self, user, project, text):
        found = super().found(user, project, text)
        return [fact for fact in found if not fact["is_global"]] or found


class IndexesTheFirst128Words(_Store):
    breaks = "finds-distinctive"

    def terms(self, text):
        first_words = " ".join([*dict.fromkeys(text.split())][:128])
        return super().terms(first_words if re.match(r"t\d+q", text) else text)


class DropsNumbers(_Store):
    breaks = "finds-distinctive"

    def terms(self, text):
        return {term for term in super().terms(text) if not term.isdigit()}


class CutsKatakanaAtALongVowel(_Store):
    breaks = "finds-distinctive"

    def terms(self, text):
        return super().terms(text.replace("ー", " "))


class StopsCountingAtAHundred(_Store):
    breaks = "rare-words-first"

    def found(self, user, project, text):
        return super().found(user, project, text, least=1)

    def score(self, terms, counts):
        return sum(1 / min(counts[term], 100) for term in terms)


class MultipliesAWeightOfZero(_Store):
    breaks = "project-first"

    def score(self, terms, counts):
        return sum(math.log(len(self.facts) / counts[term]) for term in terms)

    def rank(self, fact, score):
        return fact["stale"], -score * (1 if fact["is_global"] else 1.2)


class NeedsASlashOrASpaceAfterAName(_Store):
    breaks = "homes-redacted"

    def redact(self, text):
        name = r"""[^\\/"'`<>()\[\],]+(?=[\\/\s])"""
        return re.sub(rf"(?i)([a-z]:[\\/]users[\\/]|/(home|users)/){name}", "[HOME]", text)


class TakesTheScopeForAPath(_Store):
    breaks = "isolated"

    def scope(self, user, project):
        return [posixpath.normpath(f"{quote(user, safe='')}/{quote(project or '', safe='')}")]
