"""The checks of `promotion`, one for each rule."""

from collections.abc import Iterator

from ctxspec.model.trace import PASSED, Finding, Violation, require, suspecting
from ctxspec.profiles.promotion.model import FactRecords, PromotionModel, SharedRecords
from ctxspec.profiles.shared.profile import Checks
from ctxspec.support.values import show

check = Checks()

_LIFETIMES = {
    "turn": "a `turn` fact lasts until its turn ends",
    "session": "a `session` fact lasts until the conversation ends",
    "bounded": "a `bounded` fact lasts until its `expires` time",
    "durable": "a `durable` fact is always kept",
    "unclassified": "a fact without a registered class lasts until its turn ends",
    "explicit": "a fact with `explicit` consent is always kept",
    "time": "the time of day should last only until its turn ends",
    "preference": "a preference that the user states should be kept",
    "request": "a fact that the user asks to have remembered should be kept",
    "remark": "a passing remark should last only until its turn ends",
    "unclear": "a fact of unclear durability should not be kept before the user has answered",
    "confirmed": "the user answered that the fact should be kept",
    "declined": "the user answered that the fact should be dropped",
    "explicit-bounded": "a fact with `explicit` consent and an expiry should last until that time",
}
_LIFETIME_RULES = {
    "turn": "turn-ends",
    "unclassified": "unclassified-is-turn",
    "session": "session-lasts",
    "bounded": "bounded-expires",
    "durable": "durable-stays",
    "explicit": "explicit-is-durable",
    "explicit-bounded": "explicit-expiry-holds",
}
_NO_RECORD = ("no-turn-record", "unclassified-is-turn")


@check
def answers(model: PromotionModel) -> Iterator[Finding]:
    for step in model.needless_refusals:
        yield Violation(step, "`observe` refused a fact that is valid and has not expired")


@check
def turn_ends(model: PromotionModel) -> Iterator[Finding]:
    yield from _check_lifetime(model, "turn")


@check
def session_lasts(model: PromotionModel) -> Iterator[Finding]:
    yield from _check_lifetime(model, "session")


@check
def bounded_expires(model: PromotionModel) -> Iterator[Finding]:
    yield from _check_lifetime(model, "bounded")


@check
def durable_stays(model: PromotionModel) -> Iterator[Finding]:
    yield from _check_lifetime(model, "durable")


@check
def unclassified_is_turn(model: PromotionModel) -> Iterator[Finding]:
    yield from suspecting(_check_lifetime(model, "unclassified"), "turn-ends")
    yield from suspecting(_check_no_record(model, "unclassified"), "no-turn-record")


@check
def no_turn_record(model: PromotionModel) -> Iterator[Finding]:
    yield from _check_no_record(model, "turn")
    for shared in model.shared_records:
        has_turn_fact = any(fact.kind == "turn" for fact in shared.facts)
        if has_turn_fact and any(record["durability"] == "turn" for record in shared.records):
            yield _wrong_shared(shared, "no record with the durability `turn`")
        if any(fact.kind == "turn" and shared.records_of(fact) for fact in shared.facts):
            yield _wrong_shared(shared, "no record that names the span of a `turn` fact")


@check
def recorded(model: PromotionModel) -> Iterator[Finding]:
    for step, record in model.stray_records:
        yield Violation(step, f"the record {show(record)} names a span that was never observed")
    for entry in model.fact_records:
        fact, classes = entry.fact, [record["durability"] for record in entry.records]
        needs_record = entry.must_be_promoted and fact.kind != "session"
        is_open = fact.kind in ("preference", "request", "confirmed", "explicit-bounded")
        if is_open or (fact.kind == "explicit" and classes and entry.is_long_term):
            yield from _check_fitting_record(entry)
        elif fact.promoted_class and (classes or needs_record):
            # `explicit-is-durable` checks the class of a fact with explicit consent.
            is_correct = len(classes) == 1 and fact.kind in ("explicit", classes[0])
            expected = f"exactly one record, with the durability `{fact.promoted_class}`"
            # A fact that was not kept has no record either.
            suspects = () if classes else (_LIFETIME_RULES[fact.kind],)
            yield PASSED if is_correct else _wrong_records(entry, expected, suspects)
    for shared in model.shared_records:
        allowed = [fact.promoted_class for fact in shared.facts if fact.promoted_class]
        classes = [record["durability"] for record in shared.records]
        # `no-turn-record` checks that there is no record with the class `turn`.
        classes = [name for name in classes if name != "turn"]
        if len(classes) > len(allowed) or not {*classes} <= {*allowed}:
            yield _wrong_shared(shared, "at most one record for each, with its class", *_NO_RECORD)
        if any(len(shared.records_of(fact)) > 1 for fact in shared.facts):
            yield _wrong_shared(shared, "at most one record for each span", *_NO_RECORD)
        # If the facts are kept as one, that one has the class that lasts longest.
        lasting = [fact for fact in shared.kept if fact.kind in ("durable", "bounded")]
        if lasting and {"durable", (name := max(fact.kind for fact in lasting))}.isdisjoint(
            classes
        ):
            expected = f"a record with the durability `{name}`"
            yield _wrong_shared(shared, expected, _LIFETIME_RULES[name])


@check
def explicit_is_durable(model: PromotionModel) -> Iterator[Finding]:
    yield from _check_lifetime(model, "explicit")
    for entry in model.fact_records:
        for record in entry.records if entry.fact.kind == "explicit" else ():
            if (record["durability"], record["consent"]) != ("durable", "explicit"):
                yield _wrong_records(entry, "the durability `durable` and the consent `explicit`")
    for shared in model.shared_records:
        found = [(record["durability"], record.get("consent")) for record in shared.records]
        is_explicit = any(fact.kind == "explicit" for fact in shared.kept)
        if is_explicit and ("durable", "explicit") not in found:
            expected = "a record with the durability `durable` and the consent `explicit`"
            yield _wrong_shared(shared, expected, "recorded")


@check
def consent_as_given(model: PromotionModel) -> Iterator[Finding]:
    for entry in model.fact_records:
        given, consent = entry.fact.given, entry.fact.consent
        for record in entry.records:
            if entry.fact.kind in ("session", "bounded", "durable", "explicit"):
                is_correct = record["consent"] == consent
                yield PASSED if is_correct else _wrong_records(entry, f"the consent `{consent}`")
            elif given["role"] != "user" and record["consent"] == "explicit":
                yield _wrong_records(entry, "no `explicit` consent, which only the user can give")
            elif entry.fact.kind == "preference" and record["consent"] == "explicit":
                yield _wrong_records(entry, "no `explicit` consent, which the user did not give")
    for shared in model.shared_records:
        consents = {fact.consent for fact in shared.facts}
        if any(record.get("consent", "unknown") not in consents for record in shared.records):
            yield _wrong_shared(shared, "only a consent that one of them was given")


@check
def time_not_promoted(model: PromotionModel) -> Iterator[Finding]:
    yield from _check_lifetime(model, "time")
    yield from _check_no_record(model, "time")


@check
def preference_promoted(model: PromotionModel) -> Iterator[Finding]:
    yield from _check_lifetime(model, "preference")


@check
def request_promoted(model: PromotionModel) -> Iterator[Finding]:
    yield from _check_lifetime(model, "request")
    for entry in model.fact_records:
        consents = {record["consent"] for record in entry.records}
        if entry.fact.kind == "request" and consents - {"explicit"}:
            yield _wrong_records(entry, "the consent `explicit`, since the user asked to keep it")


@check
def remark_not_promoted(model: PromotionModel) -> Iterator[Finding]:
    yield from _check_not_promoted(model, "remark")


@check
def unclear_is_asked(model: PromotionModel) -> Iterator[Finding]:
    for step, span in model.stray_questions:
        yield Violation(step, f"`open_questions` lists the span {show(span)}, which is no fact's")
    for question in model.questions:
        fact = f"fact {question.fact.span}, {show(question.fact.text, 60)}"
        if question.is_expected:
            problem = f"`open_questions` does not list {fact}; its durability is unclear"
            yield require(question.is_listed, question.step, problem)
        elif question.is_listed and question.fact.kind not in ("confirmed", "declined"):
            yield Violation(question.step, f"`open_questions` lists {fact}; its class is clear")
    if model.asks_user:
        yield from _check_not_promoted(model, "unclear")


@check
def answer_decides(model: PromotionModel) -> Iterator[Finding]:
    yield from suspecting(_check_lifetime(model, "confirmed"), "durable-stays")
    yield from _check_explicit_record(model, "confirmed", "durable")
    yield from suspecting(_check_not_promoted(model, "declined"), "unclear-is-asked")
    for question in model.questions:
        if question.fact.kind in ("confirmed", "declined"):
            problem = f"`open_questions` still lists fact {question.fact.span} after its answer"
            yield require(not question.is_listed, question.step, problem)


@check
def explicit_expiry_holds(model: PromotionModel) -> Iterator[Finding]:
    kind = "explicit-bounded"
    yield from suspecting(_check_lifetime(model, kind), "bounded-expires")
    yield from _check_explicit_record(model, kind, "bounded")
    if model.has_refused_explicit_expiry:
        yield PASSED


def _check_not_promoted(model: PromotionModel, kind: str) -> Iterator[Finding]:
    yield from suspecting(_check_lifetime(model, kind), "turn-ends", "unclassified-is-turn")
    yield from suspecting(_check_no_record(model, kind), *_NO_RECORD)


def _check_fitting_record(entry: FactRecords) -> Iterator[Finding]:
    """Another rule, or the implementation, decides the fact's class. Its record has to fit."""
    classes = [record["durability"] for record in entry.records]
    if len(classes) > 1:
        yield _wrong_records(entry, "at most one record")
    elif entry.is_long_term and classes not in (["bounded"], ["durable"]):
        expected = "one record with a class that outlasts the conversation, as the fact did"
        yield _wrong_records(entry, expected, ("turn-ends", "session-lasts"))


def _check_explicit_record(model: PromotionModel, kind: str, durability: str) -> Iterator[Finding]:
    expected = f"exactly one record, with the durability `{durability}` and the consent `explicit`"
    plain = [
        [record["durability"] for record in entry.records]
        for entry in model.fact_records
        if entry.fact.kind == durability and entry.must_be_promoted
    ]
    # If the records of plain facts are right, the fault is in this kind, and breaks both rules.
    suspects = () if plain and all(found == [durability] for found in plain) else ("recorded",)
    for entry in model.fact_records:
        if entry.fact.kind == kind and (entry.records or entry.must_be_promoted):
            found = [(record["durability"], record["consent"]) for record in entry.records]
            is_correct = found == [(durability, "explicit")]
            yield PASSED if is_correct else _wrong_records(entry, expected, suspects)


def _check_lifetime(model: PromotionModel, kind: str) -> Iterator[Finding]:
    """During its own turn, a fact may be only in the context, and not yet in `facts`."""
    for presence in model.presences:
        fact = presence.fact
        if fact.kind == kind and (presence.has_turn_ended or not presence.is_expected):
            verb = "does not list" if presence.is_expected else "still lists"
            problem = f"`facts` {verb} fact {fact.span}, {show(fact.text, 60)}; {_LIFETIMES[kind]}"
            suspects = filter(None, map(_LIFETIME_RULES.get, presence.other_kinds))
            holds = presence.is_listed == presence.is_expected
            yield require(holds, presence.step, problem, tuple(suspects))


def _check_no_record(model: PromotionModel, kind: str) -> Iterator[Finding]:
    for entry in model.fact_records:
        if entry.fact.kind == kind:
            yield _wrong_records(entry, "no record") if entry.records else PASSED


def _wrong_records(entry: FactRecords, expected: str, suspects: tuple[str, ...] = ()) -> Violation:
    found = show(entry.records) if entry.records else "no record"
    return Violation(
        entry.step,
        f"`records` has {found} for fact {entry.fact.span}; expected {expected}",
        suspects=suspects,
    )


def _wrong_shared(shared: SharedRecords, expected: str, *suspects: str) -> Violation:
    found = show(shared.records) if shared.records else "no record"
    spans = " and ".join(fact.span for fact in shared.facts)
    return Violation(
        shared.step,
        f"`records` has {found} for the facts {spans}, which have the same text; "
        f"expected {expected}",
        suspects=suspects,
    )
