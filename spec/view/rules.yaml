profile: view
title: Store every span, and choose what the model sees within a budget
about: >-
  The implementation stores spans of text. For each turn (`plan`), or on request (`query`), it
  chooses a view: the spans that the model gets. A view is `{"budget", "cost", "selected",
  "elided"}`, and may also have `pointers` and `horizon`. `selected` lists `{"span", "text",
  "why"}`, `pointers` lists `{"span", "text"}`, and `elided` counts all that are not selected.
  Selected and elided spans may have reason `codes`. A span is resident if its whole text is in
  `selected`. Where a span has to be resident, another span with the same text is enough. A span is
  withheld once it is sealed or tombstoned. The kit computes a view's cost as the sum of `measure`
  over the texts in `selected` and `pointers`, so `measure` should include any overhead per span. A
  layout gives each [area](../registries.md#view-areas) a `count` and a
  [`precision`](../registries.md#precisions). A span of `base` is in no other area. The
  implementation decides whether withheld, pinned and base spans take up places among the newest
  spans, and whether the first two kinds do in `base`. The rules on views also apply to the view of
  a `page_in`. With a null layout, the rules on areas demand nothing. A span's id may be any text,
  and ids that differ at all, even in letter case or spaces, mean different spans.
cases: 138

settings:
  base_area:
    default: system
    since: 2
    meaning: >-
      What the `base` area holds: the earliest system spans, or the pinned spans. With `pins`,
      system spans are like any other, and the kit always makes `base` exact and large enough.
    schema: {enum: [system, pins]}
  query_takes_layout:
    default: true
    since: 2
    narrows: [false]
    meaning: >-
      Whether the caller gives `query` a layout. If not, `layout` is null and the implementation
      uses its own. The kit then also calls `plan` with a null layout, to compare the two.
    schema: {type: boolean}

may_lack:
  pin:
    meaning: Pinned spans, also in a query's overrides.
  unpin:
    meaning: Removing a pin.
    requires: [pin]
  seal:
    meaning: Untrusted spans.
  tombstone:
    meaning: Deleted spans.
  query:
    meaning: Views on request, with overrides.
  page_in:
    meaning: Bringing an elided span back into the view.
    steps: [refer]
  fetch:
    meaning: Content addresses. Without them, `elided` needs no `address`.
    steps: [recover]
  pointers:
    meaning: The precision `pointer`.
    requires: [fetch]
  intents:
    meaning: Ranking by relevance. Without it, `intents` is always empty.
  default-budget:
    meaning: Choosing a budget. Without it, `budget` is never null.
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart]

rules:
  - id: view.answers
    level: MUST
    statement: >-
      Every call answers in time and matches its schema. Only `plan`, `query`, `fetch` and `pin` may
      refuse, and `pin` only if the span is sealed or tombstoned.
    why: A planner that raises an error in the middle of a turn leaves the model without any view.
    mend: Answer `page_in` with an outcome, even when the span cannot be shown.
    since: 1
    origin: field

  - id: view.within-budget
    level: MUST
    statement: >-
      The cost of a view never exceeds its budget, even after `page_in` or with a long history.
    detail: The rule is exercised only when the whole history costs more than the budget.
    why: The provider rejects the request, or truncates it at a point that you do not control.
    mend: Count pins, pointers and paged-in spans too, and make room before you add one.
    since: 1
    origin: fak, Resident view
    never: no view had any text while the whole history cost more than the budget

  - id: view.pins-resident
    level: MUST
    statement: >-
      Every view selects the whole text of every pinned span, unless that span is sealed or
      tombstoned. This includes the pins in a query's overrides.
    why: The user pinned the span so that it would not depend on the planner's guess.
    mend: Select the pinned spans first, with no limit on their number, and never evict one.
    since: 1
    origin: fak, Resident view
    requires: [pin]
    never: no view was returned while a span was pinned

  - id: view.overflow-is-refused
    level: MUST
    statement: >-
      `plan` and `query` refuse if, and only if, the pinned spans and the `exact` areas cannot fit
      the budget.
    detail: >-
      Two more refusals are allowed: of a query that pins a withheld span, and of a call without a
      budget while any span has to be resident. If the deep area is `exact`, the implementation may
      count any spans that could be in that area, or none. Spans with the same text may count once
      or each. With a null layout, a refusal is wrong only if the whole history fits.
    why: Without a refusal, the view silently exceeds the budget or silently loses a pin.
    mend: >-
      First add up the spans that have to be resident. If they do not fit, raise an error that gives
      their cost and the budget.
    since: 1
    origin: fak, Resident view, which has a hard budget and pins. The rule adds the refusal.
    never: the pinned spans and the `exact` areas never cost more than the budget

  - id: view.accounted
    level: MUST
    statement: >-
      Every span is either selected with its exact text, or elided (left out) with a registered
      [reason](../registries.md#elision-reasons) that is not false. The view counts the elided
      spans, and the `elided` call lists them.
    detail: >-
      The kit checks that `sealed`, `tombstoned` and `duplicate` are true. It accepts every other
      registered reason.
    why: Otherwise nobody can tell what the model did not see.
    mend: >-
      Build the list from the whole store, one page at a time, and not from the planner's
      candidates.
    since: 1
    origin: fak, Resident view and Context query. The rule adds a reason for each elided span.
    never: no view ever left a span out

  - id: view.withheld-stays-out
    level: MUST
    statement: >-
      A sealed or tombstoned span stays out of every view, even if it is pinned or asked for, and
      `fetch` does not return its text.
    detail: If a span that is not withheld has the same text, `fetch` may return that text or not.
    why: Untrusted text, such as an injected instruction, reaches the model by another route.
    mend: >-
      Filter out sealed and tombstoned spans in the store, so that pins, queries and page-ins cannot
      reach them.
    since: 1
    origin: >-
      fak, Context query, where no query can pin such a span. The rule adds page-ins and `fetch`.
    requires: [[seal, tombstone]]
    never: no view was returned while a span was sealed or tombstoned

  - id: view.recoverable
    level: MUST
    statement: >-
      Every elided span that is not sealed or tombstoned has a content address. `fetch` returns the
      span's exact text for that address, even after a restart.
    detail: If a withheld span has the same text, `fetch` may return that text or not.
    why: A span that is left out of one view may be needed later.
    mend: Store the text unchanged, under a hash of its bytes.
    since: 1
    origin: fak, Resident view
    requires: [fetch]
    never: no elided span had an address to fetch

  - id: view.page-fault
    level: MUST
    statement: >-
      When the model asks for an elided span, `page_in` answers with one registered
      [outcome](../registries.md#page-fault-outcomes). If the outcome is `page_in`, the answer has a
      view in which the span is resident, even if it was resident before.
    why: The model asks for a span, gets nothing, and invents the content.
    mend: Plan again with the span pinned. If the span does not fit, answer with another outcome.
    since: 1
    origin: fak, Resident view
    requires: [page_in]
    never: >-
      `page_in` was never called for an elided span

  - id: view.area-counts
    level: MUST
    statement: Each area of the layout shows at most `count` spans, as text or as pointers.
    detail: >-
      Pinned spans, and spans that were ever paged in, do not count. Nor does a pointer to a span
      that `page_in` was asked for.
    why: The layout is how the user controls what the view holds.
    mend: Enforce each area's count as well as the budget. A count of 0 allows no span.
    since: 1
    origin: fak, Resident view
    never: no view showed a span while the `deep` area had more candidates than places
    depends_on: [withheld-stays-out]

  - id: view.exact-is-resident
    level: MUST
    statement: >-
      Every view selects the whole text of every span in an area whose precision is `exact`.
    detail: >-
      The implementation chooses the spans of the deep area, so the rule applies to the other three
      areas.
    why: An old span with a good score pushes out the instructions or the current request.
    mend: Treat the spans of `exact` areas like pinned spans.
    since: 1
    origin: fak, Resident view
    never: no view was returned while an `exact` area held a span

  - id: view.pointer-is-address
    level: MUST
    statement: >-
      An area whose precision is `pointer` shows at most the address of a span, and none of its
      text.
    detail: >-
      A pointer's text holds the whole address that `elided` lists for its span. Pinned spans, and
      spans that were ever paged in, may be selected.
    why: The user chose pointers to keep that area cheap.
    mend: Elide the span with the reason `pointer`, and show its address if there is room.
    since: 1
    origin: fak, Resident view
    requires: [pointers]
    never: no view was returned while a `pointer` area held a span
    depends_on: [withheld-stays-out]

  - id: view.query-equals-plan
    level: MUST
    statement: >-
      `query` without overrides returns the same view as `plan` with the same intents, layout and
      budget.
    detail: Without a budget, the two may choose different ones. `why` and `codes` may differ.
    why: Otherwise the view that the agent inspects is not the view that the model gets.
    mend: Use one planner for both `query` and `plan`.
    since: 1
    origin: fak, Context query
    requires: [query]
    never: >-
      `plan` and `query` never both returned a view for the same arguments
    depends_on: [withheld-stays-out]

  - id: view.deterministic
    level: MUST
    statement: >-
      The same store and arguments give the same view, even after other queries or a restart.
    detail: >-
      The order of `selected` and `pointers` has to be the same too, and so do the `why` and the set
      of `codes` of each selected span. A page-in counts as a change to the store.
    why: Bugs cannot be reproduced, and requests miss the provider's cache.
    mend: Break ties by span id, and keep no state from one query to the next.
    since: 1
    origin: ctx, invariant 2, applied to fak's resident view. fak does not state it.
    never: no call returned a view twice for the same store and arguments
    depends_on: [withheld-stays-out]

  - id: view.empty-intents-plan
    level: MUST
    statement: >-
      Empty intents are no reason to refuse a call. Its view selects a span if the whole history
      uses at most half the budget, and the base, current or recent area is `planned` and holds one.
    why: The first turn has no intents.
    mend: Without intents, rank the spans by recency and durability.
    since: 1
    origin: fak, Context query
    never: no call with empty intents selected a span

  - id: view.budget-resolves
    level: MUST
    statement: >-
      If the caller gives no budget, the implementation chooses a finite one, and the view reports
      it.
    detail: The kit treats a budget of 2,147,483,647 or more as infinite.
    why: A caller who forgets the budget sends the whole history.
    mend: Derive a budget from the query, with an upper limit.
    since: 1
    origin: fak, Context query
    requires: [default-budget]
    never: no call without a budget returned a view

  - id: view.overrides-stand
    level: MUST
    statement: >-
      The view reports the caller's budget and horizon unchanged, and the caller's weights decide
      which spans are selected.
    detail: >-
      If only one of `relevance`, `recency` and `durability` has weight, the span that is ahead in
      that criterion is selected, however small the weight. In recency, the later of two adjacent
      spans is ahead. The implementation decides what the horizon does.
    why: The planner replaces what the caller asked for with its own guess.
    mend: Use a default only for a missing value. A budget or a weight of 0 is not missing.
    since: 1
    origin: fak, Context query
    requires: [query]
    never: no query with weights selected just one of two nearly equal spans

  - id: view.intent-wins
    level: MUST
    statement: >-
      When only one of two otherwise equal spans fits, the span that matches an intent is selected.
    detail: >-
      The kit uses two adjacent spans in one `planned` area, with room for one of them. Adjacent
      spans count as equally old. The intent has a word that is in only one of the two spans, and
      none that is in both. That word may be in any script, as short as one character, and anywhere
      in the text. It stands between spaces, has the same letter case, and is no stop word such as
      "with". If a query overrides the weights, only `overrides-stand` applies.
    why: The agent says what it needs next, and does not get it.
    mend: Let relevance outweigh a small difference in age.
    since: 1
    origin: fak, Resident view, which names relevance as a factor but does not say how to rank
    requires: [intents]
    never: no view selected just one of two spans that differ in a word of an intent

  - id: view.explains
    level: MUST
    statement: The view reports its true cost, and says for each selected span why it is there.
    why: Users need an answer to "Why did I get this view?"
    mend: Record the reason at the point where you select the span.
    since: 1
    origin: fak, Context query
    never: no view ever selected a span

  - id: view.newer-wins
    level: SHOULD
    statement: >-
      When only one of two otherwise equal spans fits, the newer span is selected, even if they are
      adjacent.
    why: An outdated result hides the one that replaced it.
    mend: Give recency some weight, and use it to break ties.
    since: 1
    origin: fak, Resident view, which names recency as a factor but does not say how to rank
    never: no view selected just one of two spans that differ only in age

  - id: view.durable-wins
    level: SHOULD
    statement: When only one of two otherwise equal spans fits, the more durable span is selected.
    detail: >-
      Adjacent spans count as equally old. From the least durable to the most, the classes are
      `turn`, `session`, `bounded` and `durable`.
    why: A lasting preference loses its place to a passing remark.
    mend: Give the durability class some weight.
    since: 1
    origin: fak, Resident view, which names durability as a factor but does not say how to rank
    never: no view selected just one of two spans that differ in durability

  - id: view.best-match-wins
    level: SHOULD
    statement: >-
      In a `planned` deep area, a span that has every word of the intents is selected before spans
      that have only one of those words, however old the span is.
    detail: >-
      The intents have at least three words, and each word is also in many newer spans. Those spans
      are as durable, and cost at least as much. The kit judges views with the default weights, and
      views in which only `relevance` has weight.
    why: The one span that answers the question is missed, because each of its words is common.
    mend: Rank all the spans that match, and not only the newest few for each word.
    since: 2
    origin: fak, Resident view, which names relevance as a factor but does not say how to rank
    requires: [intents]
    never: no view had to choose between a full match and partial matches

  - id: view.reason-codes
    level: SHOULD
    statement: >-
      Every span that the planner considered has a code from the [registry of
      reasons](../registries.md#reason-codes).
    detail: >-
      For the kit, the considered spans are the selected spans and all spans in the base, current
      and recent areas.
    why: Tools can compare codes across implementations, but cannot compare free text.
    mend: Give each candidate a code when you select it or skip it.
    since: 1
    origin: TokenPak, Pak Reason Codes. The rule applies its codes to the spans of a view.
    never: no view ever selected a span
