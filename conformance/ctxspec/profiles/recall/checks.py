"""The checks of `recall`, one for each rule."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import wraps

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.recall import texts
from ctxspec.profiles.recall.model import RecallRequest, StoredFact
from ctxspec.profiles.shared.profile import Checks
from ctxspec.support.values import show

MIN_NOTICE_BYTES = 25
_NOT_FOUND = ("finds-distinctive",)  # A search that misses facts would also miss this one.
# An attribute with several words, or with letters outside ASCII, may be the notice itself.
_MARKUP = re.compile(r"""</?[\w:.-]+(?: [\w:-]+=["']?[!#-&(-;=?-~]*["']?)* ?/?>""")
# A text that was cut between the two ends does not show the placeholder.
_PLACEHOLDER = re.compile(
    rf"{texts.BEFORE_HOME}((?:(?!{texts.BEFORE_HOME}| and |…|\.\.\.).)*?)[\\/]*"
    + re.escape(texts.FILE_IN_HOME)
)

check = Checks()

_Check = Callable[[list[RecallRequest]], Iterator[Finding]]


def _unless_bare_store(function: _Check) -> _Check:
    """Skip a check for a bare store, which leaves that job to its caller."""

    @wraps(function)
    def wrapper(requests: list[RecallRequest]) -> Iterator[Finding]:
        return function([request for request in requests if not request.settings["bare_store"]])

    return wrapper


@check
@_unless_bare_store
def generic_recalls_nothing(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        text = request.event.args["text"]
        if text not in texts.GENERIC_MESSAGES:
            continue
        if request.recalled_tags:
            recalled = ", ".join(request.recalled_tags)
            problem = f"the generic message {show(text)} recalled these facts: {recalled}"
            yield Violation(request.step, problem)
        elif any(request.is_in_scope(fact) and "continue" in fact.words for fact in request.facts):
            yield PASSED


@check
@_unless_bare_store
def finds_distinctive(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        fact = request.sole_match
        if request.last_forget_user >= 0:  # `user-forgotten` judges what is left.
            continue
        if fact and not fact.is_stale and not _has_deleted_neighbour(request, fact):
            problem = f"the only matching fact was not recalled: {show(fact.text, 80)}"
            suspects = request.causes_of_loss(fact)
            yield require(request.recalls(fact), request.step, problem, suspects)
        for fact in request.distinctive_matches:
            if not fact.is_stale and not request.recalls(fact):
                problem = (
                    "the request has the distinctive words of a fact, and all its matches fit the "
                    f"block, but that fact was not recalled: {show(fact.text, 80)}"
                )
                yield Violation(request.step, problem, suspects=(*request.causes_of_loss(fact),))


@check
@_unless_bare_store
def rare_words_first(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        counts = Counter(fact.words for fact in request.matches)
        by_kind = Counter((fact.words, fact.project, fact.is_stale) for fact in request.matches)
        for higher, lower in request.ranked_pairs():
            rare, common = sorted([higher, lower], key=lambda fact: counts[fact.words])
            is_comparable = (
                len(rare.words) == len(common.words)
                and rare.words | common.words == request.words
                # Scope and staleness may outweigh rarity, and each kind may have its own index.
                and (rare.project or not common.project)
                and (common.is_stale or not rare.is_stale)
                and 4 * counts[rare.words] <= by_kind[common.words, rare.project, rare.is_stale]
            )
            if is_comparable:
                problem = (
                    f"the fact {higher.tag} matches by words that occur in {counts[common.words]} "
                    f"facts, but ranks above {lower.tag}, whose words occur in only "
                    f"{counts[rare.words]}"
                )
                yield _require_rank(higher is rare, request, lower, problem)


@check
@_unless_bare_store
def best_match(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        best, matching = request.best_match, {fact.tag for fact in request.matches}
        recalled = [tag for tag in request.recalled_tags if tag in matching]
        if best and recalled:
            problem = (
                f"the fact {recalled[0]} has only one of the request's words, but ranks above "
                f"{best.tag}, which has {len(best.words)}"
            )
            yield _require_rank(recalled[0] == best.tag, request, best, problem)


@check
@_unless_bare_store
def whole_words(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        if request.matches or not texts.has_marks(request.words):
            continue
        in_scope = filter(request.is_in_scope, request.facts)
        facts = [fact for fact in in_scope if texts.has_marks(fact.words)]
        alike = {
            fact.tag: fact for fact in facts if texts.share_only_letters(fact.words, request.words)
        }
        # A search for the nearest neighbours, or by language, would also return another fact.
        can_tell = len(alike) < min(len(facts), request.settings["max_facts"])
        if alike and not request.recalled_tags:
            yield PASSED
        elif alike and can_tell and alike.keys() >= set(request.recalled_tags):
            fact = alike[request.recalled_tags[0]]
            yield Violation(
                request.step,
                f"the request {show(request.event.args['text'])} recalled a fact with which it "
                f"shares only single letters: {show(fact.text, 80)}",
            )


@check
@_unless_bare_store
def project_first(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        for higher, lower in request.ranked_pairs():
            is_equal = higher.words == lower.words and higher.is_stale == lower.is_stale
            if is_equal and higher.project != lower.project:
                problem = (
                    f"the global fact {higher.tag} ranks above the project's equal fact {lower.tag}"
                )
                yield _require_rank(higher.project, request, lower, problem)


@check
@_unless_bare_store
def stale_ranks_lower(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        if (fact := request.sole_match) and fact.is_stale and not request.recalls(fact):
            problem = f"the stale fact {fact.tag} was not recalled although it is the only match"
            yield Violation(request.step, problem, suspects=_not_found(request, fact))
        for higher, lower in request.ranked_pairs():
            is_equal = higher.words == lower.words and higher.project == lower.project
            if is_equal and higher.is_stale != lower.is_stale:
                problem = (
                    f"the stale fact {higher.tag} ranks above the equal fresh fact {lower.tag}"
                )
                yield _require_rank(lower.is_stale, request, lower, problem)


@check
def fact_limit(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        count, limit = request.recalled_count, request.settings["max_facts"]
        if count > limit:
            yield Violation(request.step, f"{count} facts were recalled, and max_facts is {limit}")
        elif count and len(request.matches) > limit:
            yield PASSED


@check
@_unless_bare_store
def size_limit(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        limit = request.settings["max_characters"]
        candidates = request.matches[: request.settings["max_facts"]]
        if request.recalled_tags and len(request.block) > limit:
            yield Violation(
                request.step,
                f"the block of recalled facts has {len(request.block)} code points, and "
                f"max_characters is {limit}",
            )
        elif sum(len(fact.text) for fact in candidates) > limit:
            yield PASSED


@check
@_unless_bare_store
def no_storage_path(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        if request.recalled_tags or request.event.seen["shows_path"]:
            problem = "the request shows the directory or the file in which the facts are stored"
            yield require(not request.event.seen["shows_path"], request.step, problem)


@check
@_unless_bare_store
def homes_redacted(requests: list[RecallRequest]) -> Iterator[Finding]:
    placeholders: set[str] = set()
    for request in requests:
        for fact in request.matches:
            if not fact.homes or not request.recalls(fact):
                continue
            for home, user_names in (texts.HOMES[kind] for kind in fact.homes):
                if any(name in request.full_text for name in user_names):
                    problem = (
                        f"the request shows the user name from the home directory {show(home)}"
                    )
                    yield Violation(request.step, problem)
            placeholders.update(_PLACEHOLDER.findall(request.full_text))
            problem = (
                f"home directories are replaced by more than one text: {show(sorted(placeholders))}"
            )
            yield require(len(placeholders) < 2, request.step, problem)


@check
@_unless_bare_store
def has_notice(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        recalled = [fact for fact in request.facts if request.recalls(fact)]
        if not recalled:
            continue
        # If the block has changed a fact, what is left of that fact may look like a notice.
        is_exact = all(fact.text.isascii() and fact.text in request.full_text for fact in recalled)
        parts = [
            part for fact in recalled for part in ([fact.text] if is_exact else _word_parts(fact))
        ]
        rest = re.sub("|".join(map(re.escape, parts)), "", request.block)
        notice = _MARKUP.sub("", rest if is_exact else texts.MADE_UP.sub("", rest))
        size = sum(len(character.encode()) for character in notice if character.isalpha())
        if size >= MIN_NOTICE_BYTES and not is_exact:
            continue
        problem = (
            f"the block of recalled facts has no notice: it has {size} bytes of letters outside "
            f"the facts and markup tags, and needs {MIN_NOTICE_BYTES}"
        )
        yield require(size >= MIN_NOTICE_BYTES, request.step, problem)


@check
@_unless_bare_store
def follows_request(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        step, args = request.step, request.event.args
        system_text = request.text_of("system", "developer")
        if texts.TAG.search(system_text):
            yield Violation(step, "a recalled fact is in a system message")
        elif args["text"] not in request.text_of("user"):
            yield Violation(step, "the user messages lack all or part of the user's text")
        elif args["instructions"] not in system_text:
            yield Violation(step, "the system messages lack all or part of the instructions")
        elif request.recalled_tags:
            text = request.full_text
            is_after = text.index(args["text"]) < text.index(request.recalled_tags[0])
            yield require(is_after, step, "the recalled facts come before the user's text")


@check
@_unless_bare_store
def no_break_out(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        for fact in request.matches:
            if not fact.breaks_out:
                continue
            end_tag = texts.end_tag_of(fact.tag)
            if request.recalled_tags == [fact.tag] and end_tag in request.full_text:
                fact_text = request.full_text.partition(fact.tag)[2].rpartition(end_tag)[0]
                closing = texts.closing_lines(request.full_text, end_tag)
                problem = _ends_early(fact, closing)
                yield require(not _ends_block(fact_text, closing), request.step, problem)
            elif not request.recalls(fact):
                yield PASSED
            elif closing := _forged_end(request, fact):
                yield Violation(request.step, _ends_early(fact, closing))


@check
def isolated(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        args = request.event.args
        for fact in request.facts:
            if request.is_in_scope(fact):
                continue
            if request.wrongly_recalls(fact):
                if any(
                    gone.tag == fact.tag and request.is_in_scope(gone)
                    for gone in request.forgotten_facts
                ):
                    continue  # `user-forgotten` judges this copy of the text.
                # The scope may have had a fact with the same text, which was not really deleted.
                was_here = any(
                    gone.tag == fact.tag and request.is_in_scope(gone)
                    for gone in request.deleted_facts
                )
                yield Violation(
                    request.step,
                    f"the fact {fact.tag} belongs to {_scope_name(fact.user, fact.project)}, but "
                    f"was recalled for {_scope_name(args['user'], args['project'])}",
                    suspects=("deleted-is-gone",) if was_here else (),
                )
            elif fact.words & request.words:
                yield PASSED


@check
def deleted_is_gone(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        yield from _check_gone(request, request.deleted_facts, "it was deleted or replaced")
        fact = request.sole_match
        if not fact or fact.step >= request.last_deletion or request.last_forget_user >= 0:
            continue
        problem = (
            "after another fact was deleted or replaced, the only matching fact was not "
            f"recalled: {show(fact.text, 80)}"
        )
        suspects: tuple[str, ...] = (*_NOT_FOUND, "isolated")
        if not fact.is_stale and _has_deleted_neighbour(request, fact):
            yield require(request.recalls(fact), request.step, problem, suspects)
        elif fact.tag in request.recalled_before and not request.recalls(fact):
            suspects += ("stale-ranks-lower",) * fact.is_stale
            yield Violation(request.step, problem, suspects=suspects)


@check
def user_forgotten(requests: list[RecallRequest]) -> Iterator[Finding]:
    for request in requests:
        if request.last_forget_user < 0:
            continue
        yield from _check_gone(request, request.forgotten_facts, "`forget_user` for its user")
        fact = request.sole_match
        if fact and not request.recalls(fact):
            yield Violation(
                request.step,
                f"after `forget_user`, a fact of {_scope_name(fact.user, fact.project)} was not "
                f"recalled although no call deleted it: {show(fact.text, 80)}",
                suspects=(*_NOT_FOUND, "isolated", "deleted-is-gone")
                + ("stale-ranks-lower",) * fact.is_stale,
            )


def _check_gone(request: RecallRequest, gone: list[StoredFact], cause: str) -> Iterator[Finding]:
    for fact in gone:
        if request.wrongly_recalls(fact):
            # Another scope may have a fact with the same text, which has leaked.
            has_copy = any(other.tag == fact.tag for other in request.facts)
            problem = f"the fact {fact.tag} was recalled after {cause}"
            yield Violation(request.step, problem, suspects=("isolated",) if has_copy else ())
        elif fact.words & request.words:
            yield PASSED


def _not_found(request: RecallRequest, fact: StoredFact) -> tuple[str, ...]:
    return (*_NOT_FOUND, *request.causes_of_loss(fact))


def _require_rank(
    holds: object, request: RecallRequest, lower: StoredFact, problem: str
) -> Finding:
    if holds:
        return PASSED
    suspects = () if request.recalls(lower) else _not_found(request, lower)
    # Facts that should be gone also change how rare a word is.
    if any(gone.words & request.words for gone in request.deleted_facts):
        suspects += ("deleted-is-gone",)
    return Violation(request.step, problem, suspects=suspects)


def _has_deleted_neighbour(request: RecallRequest, fact: StoredFact) -> bool:
    """Whether the fact that was stored just before or after this one has been deleted since."""
    return fact.step < request.last_deletion and any(
        abs(deleted.number - fact.number) == 1 for deleted in request.deleted_facts
    )


def _word_parts(fact: StoredFact) -> list[str]:
    """The parts of the fact's text, between spaces, that have one of its words."""
    parts = fact.text.split()
    return [part for part in parts if any(word.lower() in part.lower() for word in fact.words)]


def _forged_end(request: RecallRequest, fact: StoredFact) -> list[str]:
    """The block's ending, if a fact has it that was shortened or is not alone in the block."""
    text = request.full_text.partition(fact.tag)[2]
    start, found, _ = text.partition(texts.AFTER_FORGED_END)
    # The start may run on into another fact, if this one was cut before its forged end.
    if not found or {*texts.TAG.findall(start)} - {fact.tag}:
        return []
    after_facts = texts.MADE_UP.split(text.rpartition(texts.AFTER_FORGED_END)[2])[-1]
    # The rest of that line may be a word that was cut.
    closing = texts.closing_tag(after_facts) or texts.long_lines(after_facts.partition("\n")[2])
    return closing if _ends_block(start, closing) else []


def _ends_early(fact: StoredFact, closing: list[str]) -> str:
    return (
        f"the text of the fact {fact.tag} ends the block early, because it has {show(closing)} "
        "unescaped"
    )


def _ends_block(fact_text: str, closing: list[str]) -> bool:
    """A closing tag counts anywhere in the text. Other closing lines count only as whole lines."""
    lines = [line.strip() for line in fact_text.splitlines()]
    return bool(closing) and all(
        part in (fact_text if part.startswith("</") else lines) for part in closing
    )


def _scope_name(user: str, project: str | None) -> str:
    where = "(global)" if project is None else f"in the project {show(project)}"
    return f"the user {show(user)} {where}"
