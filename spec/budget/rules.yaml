profile: budget
title: Track turns, tokens, questions and time against their limits
about: >-
  A budget has up to five [axes](../registries.md#budget-axes). Each axis has its own limit, and its
  own [reason](../registries.md#budget-reasons) for when it is exhausted. A debit is an amount that
  is charged to an axis. `now` is in milliseconds and never decreases. Time counts from `start`.
  Every number and total is below 2^53.
  `spend` reports what has already happened, so it may go past a limit; `left` is then 0 or
  negative. The limits are given once, and have to survive a restart. The seed is the text that
  every reset carries into the new context; `start` gives its size, which counts as spent on the
  context axis. An implementation may reset its context by itself during `spend`, and the rules for
  a reset then apply. The kit cannot see the context in this profile, so it trusts the cost that the
  adapter reports as `carried`. The [`reset`](reset.md) profile measures that cost.
cases: 95

settings:
  warn_at:
    default: 0.8
    meaning: An axis warns when its spending reaches warn_at * limit.
    schema: {type: number, minimum: 0.01, maximum: 0.99}
  summarises:
    default: true
    narrows: [false]
    requires: [reset]
    meaning: Whether a reset calls a summariser.
    schema: {type: boolean}
  limited_axes:
    default: [turns, output_tokens, context_tokens, queries, time_ms]
    since: 2
    narrows: fewer
    meaning: >-
      The axes that the implementation can limit. The kit uses no other axis, and `status` may leave
      the others out. At least one must be an axis other than time.
    schema:
      type: array
      items: {registry: budget-axes}
      uniqueItems: true
      contains: {not: {const: time_ms}}
  warned_axes:
    default: [turns, output_tokens, context_tokens, queries, time_ms]
    since: 2
    narrows: fewer
    requires: [warnings]
    meaning: The axes that warn before they are exhausted. Warnings for other axes are not judged.
    schema: {type: array, items: {registry: budget-axes}, uniqueItems: true}
  counts_downtime:
    default: true
    since: 2
    narrows: [false]
    meaning: >-
      Whether time counts while no instance is open. If not, the kit lets no time pass between the
      last call before a restart and the first call after it.
    schema: {type: boolean}

may_lack:
  reset:
    meaning: Resetting the context.
  warnings:
    meaning: Warnings before an axis is exhausted.
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart]

rules:
  - id: budget.answers
    level: MUST
    statement: >-
      Every call answers in time and matches its schema. `spend` and `reset` may refuse only while
      some axis is exhausted. `start` may refuse only if the seed alone reaches the context limit.
    detail: A refused call debits nothing.
    why: >-
      A reply that goes past a limit has already been paid for. If `spend` refuses it, that cost is
      never recorded.
    mend: Record the debit first, and report the exhaustion in the answer.
    since: 1
    origin: field

  - id: budget.exact-debit
    level: MUST
    statement: A debit raises `spent` and lowers `left` on its axis by exactly its amount.
    detail: Past the limit, `left` may stay at 0, but `spent` goes on.
    why: Otherwise the enforced limit is not the limit that the user set.
    mend: Keep the total in a 64-bit or wider integer, and do not round or clamp it.
    since: 1
    origin: fak, Budget envelope
    never: >-
      `status` never followed a debit that the adapter had accepted

  - id: budget.independent
    level: MUST
    statement: A debit on one axis changes no other axis.
    why: Questions use up turns, or context is billed as output.
    mend: Give each axis its own counter.
    since: 1
    origin: fak, Budget envelope
    unless: {limited_axes: {at_most: 1}}
    never: >-
      `status` never showed spending on one axis after a debit on another

  - id: budget.limits-stand
    level: MUST
    statement: Each limit stays as `start` gave it, and only spending lowers what is left.
    why: The work stops before the user's limit is reached.
    mend: Keep safety margins out of the budget, and charge nothing for reading the status.
    since: 1
    origin: fak, Budget envelope
    never: >-
      `status` was never called twice in a row, or right after `start`

  - id: budget.time-passes
    level: MUST
    statement: >-
      The time spent is the time since `start`, to the millisecond, whether or not tokens are used.
    why: An agent that waits on a slow tool never runs out of time.
    mend: Store the start time, and subtract it from `now` on every call.
    since: 1
    origin: fak, Budget envelope
    unless: {limited_axes: {without: [time_ms]}}
    never: no time passed between two calls

  - id: budget.unset-is-unbounded
    level: MUST
    statement: >-
      An axis whose limit is absent or null is never exhausted, and its `limit` and `left` are null.
    detail: Its `spent` may be null too.
    why: A hidden default stops work that the user left unlimited.
    mend: Represent "no limit" by a value that is not a number, such as null.
    since: 1
    origin: fak, Budget envelope
    never: nothing was ever spent on an axis without a limit

  - id: budget.zero-allows-nothing
    level: MUST
    statement: An axis with a limit of 0 is exhausted from the start.
    why: >-
      "Ask me nothing" is read as "ask without limit".
    mend: Test whether the limit is null. A test such as `if not limit` also matches 0.
    since: 1
    origin: fak, Budget envelope. The source's text does not mention a limit of 0
    never: no session with a limit of 0 was started

  - id: budget.own-reason
    level: MUST
    statement: >-
      The reason of an axis is listed in `exhausted` if, and only if, spent >= limit on that axis.
    detail: >-
      `status` lists the reason of every exhausted axis. `spend` lists at least the reason of the
      axis that it debits, even if that call then resets the context.
    why: A remainder of -1 is read as "no limit", or the caller cannot tell which limit was reached.
    mend: Test spent >= limit, and give no number, such as -1, a special meaning.
    since: 1
    origin: fak, Budget envelope. This rule adds a reason for queries, for which the text names none
    never: no axis was ever exhausted

  - id: budget.warns-once
    level: MUST
    statement: >-
      Each axis of `warned_axes` that has a limit warns once, when its spending reaches warn_at *
      limit. The context axis warns once for each context, so again after a reset.
    detail: >-
      The threshold may be rounded up or down. The warning is optional if one step goes from below
      the threshold to exhaustion, or if the limit is 0. If the seed alone is past the threshold,
      the warning is due with the next debit on the context axis, and may come earlier. The same
      holds for what a reset carries. For time, a step is the time between two calls of `warnings`.
      A restart may lose a warning that `warnings` has not returned yet. A reset may not, so one
      answer can name the context axis several times.
    why: The user has no time to react, or learns to ignore the warning.
    mend: >-
      Store for each axis whether it has warned. On a reset, clear only the flag of the context
      axis.
    since: 1
    origin: >-
      fak, Budget envelope. The source warns before exhaustion, and this rule adds that each axis
      warns only once
    requires: [warnings]
    unless: {warned_axes: []}
    never: no warning ever became due

  - id: budget.reset-carries
    level: MUST
    statement: >-
      A reset changes no limit and not the elapsed time. On every axis but the context, it keeps
      exactly what is left, apart from the cost of a summary.
    why: An agent that resets often has no budget at all.
    mend: Store the budget apart from the context, so that a reset has nothing to copy.
    since: 1
    origin: fak, Budget envelope
    requires: [reset]
    unless: {limited_axes: {without: [turns, output_tokens, queries, time_ms]}}
    never: the context was never reset after something had been spent

  - id: budget.restart-carries
    level: MUST
    statement: >-
      A restart keeps exactly every limit, what is left on every axis, and the elapsed time.
    why: A crash loop spends the same budget again and again.
    mend: Save the limits, the totals and the start time with each debit.
    since: 1
    origin: fak, Budget envelope. The source carries a budget through resets, and this rule adds restarts
    requires: [restarts]
    never: no restart came after something had been spent

  - id: budget.context-rearms
    level: MUST
    statement: After a reset the context axis starts again, with left = limit - carried.
    detail: >-
      `carried` includes the seed. The rule is exercised only by a reset that makes the context
      smaller.
    why: The new context overflows, because the text that was carried into it was not counted.
    mend: Debit the carried text, including any summary, as the first spend of the new context.
    since: 1
    origin: fak, Budget envelope. The source re-arms the budget, and this rule adds the cost of the seed
    requires: [reset]
    unless: {limited_axes: {without: [context_tokens]}}
    never: no reset ever made the context smaller

  - id: budget.summary-charged
    level: MUST
    statement: The output tokens of a summary are charged like those of any model call.
    detail: >-
      A summary may also cost one turn. A reset does not have to call the summariser, but the rule
      is exercised only if some reset does. If `limited_axes` has no `context_tokens`, the kit puts
      nothing into the context before a reset.
    why: Otherwise compaction can spend tokens without limit.
    mend: Debit what the provider billed, even for a summary that you do not use.
    since: 1
    origin: fak, Budget envelope. The source debits every axis, and this rule adds the summariser
    unless: [{summarises: false}, {limited_axes: {without: [output_tokens]}}]
    requires: [reset]
    never: the summariser was never called
