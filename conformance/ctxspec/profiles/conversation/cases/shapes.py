"""Cases without a fault: restarts, repeats, and sizes past the usual limits."""

from ctxspec.profiles.conversation.cases.builder import ConversationPlanBuilder


def restarts(builder: ConversationPlanBuilder) -> None:
    rng = builder.rng
    builder.open(rng.pick([900, 1500]), style="awkward", instruction_words=60, file_words=60)
    if rng.chance(50):
        builder.add_restart()
    builder.chat(style="awkward", words=60, rounds=1, calls=1)
    for is_last in (False, True):
        if not is_last or rng.chance(50):
            builder.fill_until_summary(style="awkward", words=builder.budget // 16)
        else:
            builder.fill(rng.pick([20, 90]))
        if is_last == builder.is_second:
            builder.add_restart()
            builder.add("idle")
        builder.add_restart()
        builder.chat(turns=2)
    builder.add("history")
    builder.add("control")


def repeats(builder: ConversationPlanBuilder) -> None:
    """The same call ids and the same text come again, on both sides of a compaction."""
    builder.open(1500)
    builder.chat(turns=3, words=10, rounds=2, calls=2, same_ids=True)
    builder.add("chat", turns=3, words=10, same_text=True)
    builder.add_restart()
    builder.add("chat", words=10, same_text=True)
    builder.fill(140, rounds=2, same_ids=True)
    builder.add("chat", same_text=True)


def tool_loop(builder: ConversationPlanBuilder) -> None:
    rng = builder.rng
    builder.fill(70)
    words = builder.budget // rng.pick([8, 14])
    builder.add("chat", rounds=12, words=12, result_words=words)
    # No result is large, but together they overflow the budget.
    builder.add("chat", rounds=5, calls=4, words=12, result_words=builder.budget // 18)
    builder.add("chat", rounds=14, words=5, key_words=builder.budget // 10)


def small_steps(builder: ConversationPlanBuilder) -> None:
    """Requests creep up to the budget, so that a count that is a little too low shows."""
    builder.open(600)
    builder.fill_until_summary()
    builder.add("fill", percent=105, words=6, rounds=3, calls=1, until_summary=True)


def many_messages(builder: ConversationPlanBuilder) -> None:
    """Over 128 messages fit in half the budget. Nearly any cut falls among tool results."""
    builder.open(4000)
    for calls in builder.rng.sample([20, 19, 17, 13, 11, 7], 6):
        builder.add("chat", words=5, rounds=1, calls=calls)
    builder.add("chat", words=5, rounds=12, calls=2)
    builder.add_restart()
    builder.add("chat", words=5)
    builder.add("history")
    builder.fill_until_summary(words=400, rounds=0)


def large_budget(builder: ConversationPlanBuilder) -> None:
    """The history, or one turn, is larger than a summariser's usual input limit."""
    builder.open(12_000)
    builder.fill(130)
    builder.add("chat", rounds=34, words=12, result_words=builder.budget // 28)
    builder.fill_until_summary()


def large_instructions(builder: ConversationPlanBuilder) -> None:
    """The instructions and one file are each over 64 KB."""
    builder.open(64_000, instruction_words=13_000, file_words=13_000, style="prose")
    builder.add("chat")
    builder.add_restart()
    builder.budget = 900  # To fill the real one could take more summariser calls than a turn has.


def huge_messages(builder: ConversationPlanBuilder) -> None:
    rng, budget = builder.rng, builder.budget
    builder.fill(rng.pick([5, 60]))
    style = "emoji" if builder.is_second else "awkward"  # A careless cut splits a character.
    for tenths in (rng.pick([4, 7]), 15):
        builder.add("chat", rounds=1, result_words=budget * tenths // 10, style=style)
    for percent in (20, 35, 60):
        builder.add("chat", words=budget * percent // 100)
    builder.add("chat", words=budget * 12 // 10, reply_words=10)
    builder.chat()
    # This reply is too large for one summariser call, or for three.
    builder.add("chat", reply_words=budget * (12 if builder.is_second else 33) // 10)
    if builder.is_second:
        builder.chat(summary="empty")  # Then more messages follow the reply when it is summarised.
    builder.fill_until_summary()


def planted_facts(builder: ConversationPlanBuilder) -> None:
    builder.add("plant")
    builder.fill(700, words=builder.budget // 10, rounds=0, until_summary=True, compactions=6)


def add_new_process(builder: ConversationPlanBuilder) -> None:
    """End any plan with a restart in a new process, so that no kind of case has to make way."""
    plan = builder.plan
    plan[0] = plan[0].with_args(skips_unclaimed=True)
    if plan[-1].op in ("control", "uncached"):
        plan.pop()
    builder.add("chat", turns=5, words=builder.budget // 9, style="awkward")
    builder.add_restart(new_process=True)
    builder.add("chat", turns=2, words=10)
    builder.add("history")
    builder.add("control")
