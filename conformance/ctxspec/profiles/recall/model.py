"""Folds a `recall` trace into its requests, each with the facts that were stored at that time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from ctxspec.model.trace import Event, Trace
from ctxspec.profiles.recall.texts import TAG, block_parts, end_tag_of, short_length
from ctxspec.support.values import Record

RANKED_FACT_CHARACTERS = 200  # A longer fact may be left out for its size and not for its rank.


@dataclass(frozen=True, slots=True)
class StoredFact:
    step: int
    tag: str
    """Facts with the same text have the same tag."""
    id: str
    user: str
    project: str | None
    """None for a global fact."""
    text: str
    is_stale: bool
    words: frozenset[str]
    """The words that the fact is about."""
    homes: tuple[str, ...]
    """The keys in `texts.HOMES` of the home directories that the text mentions."""
    breaks_out: bool
    """Whether the text imitates the end of a block."""

    @property
    def number(self) -> int:
        """The kit numbers facts in the order in which it stores them."""
        return int(self.tag[1:].partition("q")[0])


@dataclass
class RecallRequest:
    step: int
    event: Event
    facts: list[StoredFact]
    """The facts of all users and projects."""
    deleted_facts: list[StoredFact]
    """The facts that were deleted or replaced before this request."""
    forgotten_facts: list[StoredFact]
    """The facts that `forget_user` deleted before this request."""
    settings: Record
    last_deletion: int
    """The step of the last call that could have deleted or replaced one fact, or -1."""
    last_forget_user: int
    """The step of the last `forget_user`, or -1."""
    recalled_before: frozenset[str]
    """The tags that the same request has recalled earlier."""

    @cached_property
    def full_text(self) -> str:
        return "\n".join(message["content"] for message in self.event.result)

    @cached_property
    def block(self) -> str:
        return "".join(block_parts(self.event.result, self.event.args["text"]))

    @cached_property
    def recalled_tags(self) -> list[str]:
        """The tags of the recalled facts, best first."""
        return list(dict.fromkeys(TAG.findall(self.full_text)))

    @property
    def recalled_count(self) -> int:
        """Facts with the same text count one by one, if the block has each of them whole."""
        copies = Counter(fact.tag for fact in self.matches)
        shown = Counter(TAG.findall(self.full_text))
        return sum(
            max(1, min(copies[tag], shown[tag], self.full_text.count(end_tag_of(tag))))
            for tag in self.recalled_tags
        )

    @cached_property
    def allowed_tags(self) -> set[str]:
        """The tags of the facts that are stored in the request's scopes."""
        return {fact.tag for fact in self.facts if self.is_in_scope(fact)}

    @cached_property
    def words(self) -> frozenset[str]:
        """The words that the user's text asks about."""
        return frozenset(self.event.seen["words"])

    @cached_property
    def matches(self) -> list[StoredFact]:
        return [fact for fact in self.facts if self.is_in_scope(fact) and fact.words & self.words]

    @property
    def sole_match(self) -> StoredFact | None:
        """The only fact that the request is about, unless a rule allows leaving that fact out."""
        if len(self.matches) != 1 or len(self.words) < 2 or self.is_overridden(self.matches[0]):
            return None
        [fact] = self.matches
        is_short = len(fact.text) <= short_length(self.settings)
        return fact if fact.words == self.words and is_short and not fact.breaks_out else None

    @property
    def distinctive_matches(self) -> list[StoredFact]:
        """Of several matches that surely fit together, those with two words of their own."""
        matches, settings = self.matches, self.settings
        if not 1 < len(matches) <= settings["max_facts"] or any(
            fact.breaks_out for fact in matches
        ):
            return []
        if sum(len(fact.text) for fact in matches) > short_length(settings):
            return []
        counts = Counter(word for fact in matches for word in fact.words)
        return [
            fact
            for fact in matches
            if len(fact.words) >= 2
            and all(word in self.words and counts[word] == 1 for word in fact.words)
            and not self.is_overridden(fact)
        ]

    @property
    def best_match(self) -> StoredFact | None:
        """The fact with three or more of the words, if the other matches are equal but have one."""
        several = [fact for fact in self.matches if len(fact.words) > 1]
        if len(several) != 1 or len(self.matches) < 2:
            return None
        [best] = several
        counts = Counter(word for fact in self.matches for word in fact.words)
        kinds = {(fact.project, fact.is_stale, len(fact.text.split())) for fact in self.matches}
        is_best = (
            len(best.words) >= 3
            and best.words <= self.words
            and min(counts[word] for word in best.words) == min(counts.values())
            and len(kinds) == 1
            and len(best.text) <= RANKED_FACT_CHARACTERS
        )
        return best if is_best and not self.is_overridden(best) else None

    def text_of(self, *roles: str) -> str:
        messages = self.event.result
        return "\n".join(message["content"] for message in messages if message["role"] in roles)

    def recalls(self, fact: StoredFact) -> bool:
        return fact.tag in self.recalled_tags

    def wrongly_recalls(self, fact: StoredFact) -> bool:
        """For a deleted or foreign fact. A fact with the same text may rightly be recalled."""
        return self.recalls(fact) and fact.tag not in self.allowed_tags

    def causes_of_loss(self, fact: StoredFact) -> list[str]:
        """The rules, besides those on searching, whose faults could have removed this fact."""
        # Scopes that are merged let one fact replace another.
        causes = ["deleted-is-gone", "isolated"] if fact.step <= self.last_deletion else []
        return [*causes, "user-forgotten"] if self.last_forget_user >= 0 else causes

    def is_in_scope(self, fact: StoredFact) -> bool:
        args = self.event.args
        return fact.user == args["user"] and fact.project in (None, args["project"])

    def is_overridden(self, fact: StoredFact) -> bool:
        """Whether this is a global fact, and the request's project has a fact with its id."""
        return fact.project is None and fact.id in self._project_ids

    @cached_property
    def _project_ids(self) -> set[str]:
        return {fact.id for fact in self.facts if fact.project and self.is_in_scope(fact)}

    def ranked_pairs(self) -> Iterator[tuple[StoredFact, StoredFact]]:
        """Yield (higher, lower) for matches with equally many words. `lower` may be left out."""
        ranks = {tag: rank for rank, tag in enumerate(self.recalled_tags)}
        for higher, lower in product(filter(self.recalls, self.matches), self.matches):
            if (
                ranks[higher.tag] < ranks.get(lower.tag, len(ranks))
                and len(lower.text) <= RANKED_FACT_CHARACTERS
                and len(higher.text.split()) == len(lower.text.split())
                and not self.is_overridden(lower)
            ):
                yield higher, lower


def fold(trace: Trace) -> list[RecallRequest]:
    requests: list[RecallRequest] = []
    facts: dict[tuple[str, str | None, str], StoredFact] = {}
    deleted: list[StoredFact] = []
    forgotten: list[StoredFact] = []
    last_deletion = last_forget_user = -1
    answers: dict[tuple[str, ...], frozenset[str]] = {}
    for step, event in trace.answered():
        args = event.args
        # Only a fact with a chosen id can replace another. The others have their tag as id.
        if event.op == "forget" or ("fact" in args and not TAG.fullmatch(args["fact"]["id"])):
            last_deletion = step
        if event.op in ("remember", "forget"):
            fact_id = args["fact_id"] if event.op == "forget" else args["fact"]["id"]
            key = (args["user"], args["project"], fact_id)
            if key in facts:
                deleted.append(facts.pop(key))
            if event.op == "remember":
                facts[key] = _stored_fact(step, event)
        elif event.op == "forget_user":
            last_forget_user = step
            forgotten += [facts.pop(key) for key in [*facts] if key[0] == args["user"]]
        elif event.op == "request":
            asked = (args["user"], args["project"], args["text"])
            request = RecallRequest(
                step,
                event,
                [*facts.values()],
                [*deleted],
                [*forgotten],
                trace.settings,
                last_deletion,
                last_forget_user,
                answers.get(asked, frozenset()),
            )
            answers[asked] = request.recalled_before.union(request.recalled_tags)
            requests.append(request)
    return requests


def _stored_fact(step: int, event: Event) -> StoredFact:
    args, seen = event.args, event.seen
    return StoredFact(
        step=step,
        tag=args["fact"]["text"].split()[0],
        id=args["fact"]["id"],
        user=args["user"],
        project=args["project"],
        text=args["fact"]["text"],
        is_stale=args["fact"]["stale"],
        words=frozenset(seen["words"]),
        homes=(seen["home"], *seen.get("more_homes", ())) if seen["home"] else (),
        breaks_out=seen["breaks_out"],
    )
