"""Faulty recall designs. Each names in `breaks` the `recall` rule that it violates."""

import html
import re
from collections import Counter
from itertools import product

from valid.recall import OnlyStores as _BareStore
from valid.recall import ScansAFile as _Store


class ReadsTheRequestAsAPattern(_Store):
    breaks = "answers"

    def found(self, user, project, text):
        re.compile(text)
        return super().found(user, project, text)


class KnowsOnlyEnglishFiller(_Store):
    breaks = "generic-recalls-nothing"

    def found(self, user, project, text):
        return super().found(user, project, text, least=2 if text.isascii() else 1)


class SplitsOnlyAtSpaces(_Store):
    breaks = "finds-distinctive"

    def terms(self, text):
        return set(re.findall(r"[\w\u0900-\u0dff]+", text.lower()))


class SearchesTheLatestFifty(_Store):
    breaks = "finds-distinctive"

    def found(self, user, project, text):
        return [fact for fact in super().found(user, project, text) if fact in self.facts[-50:]]


class CountsSharedWords(_Store):
    breaks = "rare-words-first"

    def score(self, terms, counts):
        return len(terms)


class ScoresOnlySomeCandidates(_Store):
    """Takes the latest 64 facts of each kind that have the rarest words, as the reference did."""

    breaks = "best-match"

    def found(self, user, project, text):
        wanted, candidates = self.terms(text), []
        scopes = self.scope(user, project), self.scope(user, None)
        for kind in product(scopes, (False, True)):
            facts = [fact for fact in self.facts[::-1] if (fact["scope"], fact["stale"]) == kind]
            shared = [wanted & self.terms(fact["text"]) for fact in facts]
            counts = Counter(term for terms in shared for term in terms)
            rarest = sorted(counts, key=lambda term: (counts[term], term))
            searches = [rarest[:3], rarest[:2], *([term] for term in rarest)]
            found = {
                fact["id"]: fact
                for search in searches
                for fact, terms in zip(facts, shared, strict=True)
                if terms.issuperset(search)
            }
            candidates += list(found.values())[:64]
        least = 2 if len(wanted) < 3 else 1
        return [fact for fact in super().found(user, project, text, least) if fact in candidates]


class CutsWordsAtVowelSigns(_Store):
    """Takes a word to be a run of `\\w`, as the reference did."""

    breaks = "whole-words"

    def terms(self, text):
        return super().terms(re.sub(r"\W", " ", text))


class BreaksTiesByAge(_Store):
    breaks = "project-first"

    def rank(self, fact, score):
        return fact["stale"], -score


class HidesStaleFacts(_Store):
    breaks = "stale-ranks-lower"

    def found(self, user, project, text):
        return [fact for fact in super().found(user, project, text) if not fact["stale"]]


class IgnoresStaleness(_Store):
    breaks = "stale-ranks-lower"

    def rank(self, fact, score):
        return -score, fact["is_global"]


class TakesOneFactMore(_Store):
    breaks = "fact-limit"

    def fits(self, lines):
        return super().fits(lines[:-1]) and len(self.wrap(lines)) <= self.max_characters


class CountsBeforeEscaping(_Store):
    breaks = "size-limit"

    def fits(self, lines):
        return super().fits([html.unescape(line) for line in lines])


class CountsOnlyTheFacts(_Store):
    breaks = "size-limit"

    def line(self, fact):
        return super().line(fact)[: self.max_characters]

    def fits(self, lines):
        return len(lines) <= self.max_facts and len("".join(lines)) <= self.max_characters


class NamesItsFile(_Store):
    breaks = "no-storage-path"

    def wrap(self, lines):
        return super().wrap([f"From {self.path}:", *lines])


class RedactsOnlyPosixHomes(_Store):
    breaks = "homes-redacted"

    def redact(self, text):
        return re.sub(r"/(home|Users)/[^/]+", "[HOME]", text)


class StopsANameAtItsSpace(_Store):
    breaks = "homes-redacted"

    def redact(self, text):
        return re.sub(r"(?i)([a-z]:)?[\\/](home|users)[\\/][^\\/ ]+", "[HOME]", text)


class HasNoNotice(_Store):
    breaks = "has-notice"

    def wrap(self, lines):
        return "\n".join(["<memory>", *lines, "</memory>"])


class AddsToTheSystemPrompt(_Store):
    breaks = "follows-request"

    def request(self, user, project, instructions, text):
        system = f"{instructions}\n{self.block(user, project, text)}"
        return [{"role": "system", "content": system}, {"role": "user", "content": text}]


class RemovesTheClosingTagOnce(_Store):
    breaks = "no-break-out"

    def line(self, fact):
        return self.redact(fact["text"]).replace("</memory>", "")


class MakesASlugOfTheProject(_Store):
    breaks = "isolated"

    def scope(self, user, project):
        return [user, project and re.sub(r"\W", "-", project)]


class SharesGlobalFactsAmongUsers(_Store):
    breaks = "isolated"

    def scope(self, user, project):
        return project and [user, project]


class JoinsUserAndProject(_Store):
    breaks = "isolated"

    def scope(self, user, project):
        return f"{user}:{project}"


class DeletesByPrefix(_Store):
    breaks = "deleted-is-gone"

    def forget(self, user, project, fact_id):
        self.facts = [fact for fact in self.facts if not fact["id"].startswith(fact_id)]


class KeepsWhatItReplaces(_Store):
    breaks = "deleted-is-gone"

    def remember(self, user, project, fact):
        self.facts.append(fact | {"scope": self.scope(user, project), "is_global": project is None})


class BareStoreFoldsTheCaseOfNames(_BareStore):
    breaks = "isolated"

    def scope(self, user, project):
        return [user.lower(), project and project.lower()]
