"""Cases in which the summariser or a write fails, or a message arrives during a compaction."""

from ctxspec.profiles.conversation.cases.builder import ConversationPlanBuilder
from ctxspec.profiles.shared.generating.patterns import nth_fails


def empty_summaries(builder: ConversationPlanBuilder) -> None:
    _bad_summaries(
        builder, builder.rng.sample(["empty", "blank", "then-empty"], 3), builder.is_second
    )


def summariser_errors(builder: ConversationPlanBuilder) -> None:
    """These are few, because real implementations sleep before they retry."""
    _bad_summaries(builder, builder.rng.sample(["error", "then-error"], 2), True)


def long_summaries(builder: ConversationPlanBuilder) -> None:
    _bad_summaries(builder, ["long"], True)


def failed_writes(builder: ConversationPlanBuilder) -> None:
    rng = builder.rng
    builder.fill_until_summary()
    builder.fill_until_summary(fail="summary")
    _go_on(builder)
    for target in rng.sample(["user", "call", "result", "reply"], 4):
        builder.fill(rng.pick([5, 10, 10, 70]))
        builder.chat(rounds=rng.pick([1, 2]), fail=target)
        _go_on(builder)


def early_failed_writes(builder: ConversationPlanBuilder) -> None:
    """The whole conversation fits, so any loss shows. The very first write may fail too."""
    builder.open(1500)
    for target in builder.rng.sample(["user", "call", "result", "reply"], 4):
        builder.add("chat", words=10, rounds=2, calls=2, fail=target)
        if builder.is_second:
            builder.restart_twice()
        builder.add("chat", words=10)


def concurrent_append(builder: ConversationPlanBuilder) -> None:
    """The first compaction and the second each get a message. A restart follows one of them."""
    for restarts in (builder.is_second, not builder.is_second):
        builder.fill_until_summary(during=True)
        if restarts:
            builder.add_restart()
        builder.fill(20)


def backlog(builder: ConversationPlanBuilder) -> None:
    """More text piles up than one summariser call can take."""
    builder.fill(230, summary="empty")
    builder.chat(summary="then-empty")
    builder.maybe_restart()
    builder.fill_until_summary()
    # The summary of one part then takes room in the call for the next.
    builder.add("chat", reply_words=builder.budget * 5 // 2, summary="wordy")
    builder.add("chat", summary="wordy")


def failure_in_the_middle(builder: ConversationPlanBuilder) -> None:
    """A compaction takes three calls or more. The second fails, and so may its retries."""
    builder.open(600)
    first = [*nth_fails(builder.rng)].index(True)
    for summary, failures in (
        ("empty", 1),
        ("error", 1),
        (builder.rng.pick(["empty", "error"]), 3),
    ):
        fault = {"summary": summary, "failing_calls": [*range(first, first + failures)]}
        # The summariser may be called after this turn, or in the next one.
        builder.add("chat", reply_words=builder.budget * 5 // 2, **fault)
        builder.add("chat", **fault)
        builder.add("chat", turns=2)
    builder.fill(280, words=100, rounds=0, summary="empty")
    builder.chat(summary="error" if builder.is_second else "empty", failing_calls=[first])
    builder.chat()


def _bad_summaries(builder: ConversationPlanBuilder, kinds: list[str], is_compacted: bool) -> None:
    if is_compacted:  # Then the fault can also destroy an earlier summary.
        builder.fill_until_summary()
    for summary in kinds:
        builder.fill_until_summary(summary=summary)
        builder.chat()
    if "empty" in kinds:
        builder.chat(turns=3, summary="empty")
    builder.maybe_restart()
    builder.fill_until_summary()


def _go_on(builder: ConversationPlanBuilder) -> None:
    builder.maybe_restart()
    builder.chat()
