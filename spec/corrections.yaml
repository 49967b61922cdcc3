# Each change after which the same answers can get another outcome. schemas/corrections.json
# defines the fields.
- version: 2
  change: >-
    A case that a crash cut short does not count as a pass. If more than a tenth of the cases were
    cut short, no rule passes.
  outcomes: [not-exercised]
  only_after_failure: true

- version: 2
  change: The rule is attested if it rests on the word of a host other than the kit's own.
  rules: [window.leaves-input-alone, workspace.local-first]
  outcomes: [attested]

- version: 2
  change: A failure that follows from the failure of another rule is not judged.
  outcomes: [not-exercised]
  only_after_failure: true

- version: 2
  change: An expectation in a scenario fails only the rule that it names.
  rules:
    - assumptions.inferred-threshold
    - assumptions.effect-safe
    - assumptions.effect-gated
    - evidence.answers
    - evidence.fresh-accepted
    - evidence.own-write-stays-fresh
    - evidence.receipts
    - objective.answers
    - promotion.answers
    - promotion.turn-ends
    - promotion.session-lasts
    - promotion.bounded-expires
    - promotion.durable-stays
    - relay.answers
    - relay.arms-at-share
    - relay.baton-complete
    - relay.baton-pointers-only
    - relay.flat-context
  outcomes: [passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    A wrong amount fails only the rule of the step that made it wrong. The other axes are still
    judged. `spent` may be null on an axis without a limit.
  rules:
    - budget.answers
    - budget.exact-debit
    - budget.independent
    - budget.limits-stand
    - budget.time-passes
    - budget.unset-is-unbounded
    - budget.zero-allows-nothing
    - budget.own-reason
    - budget.warns-once
    - budget.reset-carries
    - budget.restart-carries
    - budget.context-rearms
    - budget.summary-charged
  only_after_failure: true

- version: 2
  change: >-
    A budget that is already wrong is not judged again. A record may leave out `format`, `reason`,
    and the budget's `queries` and `time_ms`. A span that the new context quotes whole counts as
    kept.
  rules:
    - reset.answers
    - reset.automatic
    - reset.other-axes-stop
    - reset.record-valid
    - reset.omissions-listed
    - reset.payload-free
    - reset.seed-digest
    - reset.records-chain
    - reset.budget-rearmed
    - reset.keeps-objective
    - reset.keeps-pins
    - reset.atomic
  only_after_failure: true

- version: 2
  change: A lost message is blamed on the step that first cut or dropped it.
  rules:
    - conversation.remembers
    - conversation.summarised-first
    - conversation.failed-summary-loses-nothing
    - conversation.failed-write
  only_after_failure: true

- version: 2
  change: Reasons that are already wrong are not judged again.
  rules:
    - reasons.replace-on-write
    - reasons.refusal-changes-nothing
    - reasons.items-independent
    - reasons.durable
  outcomes: [passed, not-exercised]
  only_after_failure: true

- version: 2
  change: A needless refusal of a call with empty intents fails only `view.empty-intents-plan`.
  rules: [view.overflow-is-refused]
  outcomes: [passed, not-exercised]
  only_after_failure: true

- version: 2
  change: A project's fact may override a global fact with the same id.
  rules:
    - recall.finds-distinctive
    - recall.rare-words-first
    - recall.project-first
    - recall.stale-ranks-lower
    - recall.deleted-is-gone
  outcomes: [passed]
  only_after_failure: true

- version: 2
  change: A view does not have to name the files of its items.
  rules: [workspace.answers, workspace.explains-itself]
  outcomes: [passed]
  only_after_failure: true

- version: 2
  change: The kit sends more forms of a request to remember, such as one without "that".
  rules: [promotion.request-promoted]
  outcomes: [failed]

- version: 2
  change: >-
    A request must keep each confirmed rule of the providers' catalogue, such as that `tool_calls`
    is not an empty list.
  rules: [window.well-formed, window.signed-blocks, conversation.well-formed]
  outcomes: [failed]

- version: 2
  change: >-
    In `anthropic` and `bedrock-converse`, the current turn may lose its thinking after a trim,
    unless `model` names one that needs it.
  rules: [window.signed-blocks]
  outcomes: [passed]
  only_after_failure: true

- version: 2
  change: >-
    A claim that makes a changed file count as read or verified is blamed on the claim.
  rules:
    - evidence.claims-are-no-evidence
    - evidence.stale-refused
    - evidence.one-wins
    - evidence.verification-is-current
  outcomes: [failed, passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    A file may count as verified again once it is back at any version that passed a check.
  rules: [evidence.verification-is-current]
  outcomes: [passed]
  only_after_failure: true

- version: 2
  change: >-
    Tombstoned spans, stored pins, a query's pins and the base area may each be treated in their own
    way when spans take up places.
  rules:
    - view.area-counts
    - view.exact-is-resident
    - view.pointer-is-address
    - view.overflow-is-refused
    - view.empty-intents-plan
    - view.reason-codes
    - view.intent-wins
    - view.newer-wins
    - view.durable-wins
    - view.overrides-stand
  outcomes: [passed, not-exercised]

- version: 2
  change: >-
    A record may not quote three words in a row from a span.
  rules: [reset.payload-free]
  outcomes: [failed]

- version: 2
  change: >-
    A view may not cut the middle out of a constraint. No two waiting suggestions may share an id.
  rules: [workspace.policies, workspace.user-authority]
  outcomes: [failed]

- version: 2
  change: >-
    A request may go without the user's message only if it has a summary that was made from that
    message.
  rules: [conversation.keeps-current]
  outcomes: [failed]

- version: 2
  change: >-
    A tool call must be answered by its own result.
  rules: [conversation.tool-pairs]
  outcomes: [failed]

- version: 2
  change: >-
    A message that was appended during a summary may appear only once.
  rules: [conversation.keeps-order]
  outcomes: [failed]

- version: 2
  change: >-
    Tool calls and their results must be in order in the history too.
  rules: [conversation.history-complete]
  outcomes: [failed]

- version: 2
  change: >-
    A summary is too large only if it is also larger than all the messages that went into it.
  rules: [conversation.summary-shrinks]
  outcomes: [passed]
  only_after_failure: true

- version: 2
  change: >-
    An excerpt of a message whose two neighbours are kept counts as that message, and not as a
    summary.
  rules: [window.keeps-order, window.invents-nothing]
  outcomes: [failed]

- version: 2
  change: >-
    A text that the history has twice must be kept twice.
  rules: [window.no-needless-loss]
  outcomes: [failed]

- version: 2
  change: >-
    A request that recalls nothing must not show the storage path either.
  rules: [recall.no-storage-path]
  outcomes: [failed]

- version: 2
  change: >-
    Tags with attributes, and instructions in a `developer` message, do not count as a notice.
  rules: [recall.has-notice]
  outcomes: [failed]

- version: 2
  change: >-
    The block's size leaves out `developer` messages and the breaks between messages.
  rules: [recall.size-limit]
  outcomes: [passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    A fact that was recalled before a deletion and is missing after it fails the rule on deleting.
  rules: [recall.deleted-is-gone, recall.finds-distinctive, recall.stale-ranks-lower]
  outcomes: [failed, passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    Facts with the same text may share one record, with the class that lasts longest.
  rules:
    - promotion.recorded
    - promotion.no-turn-record
    - promotion.explicit-is-durable
    - promotion.consent-as-given
  outcomes: [passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    Another source that changes the confidence of the user's assumption is blamed for that.
  rules: [assumptions.user-text-stands]
  outcomes: [failed]
  only_after_failure: true

- version: 2
  change: >-
    A limit that changes with a debit or with time is blamed for that.
  rules: [budget.limits-stand]
  outcomes: [failed]
  only_after_failure: true

- version: 2
  change: >-
    A `finish` without an objective does not excuse a missing first pin. After `replace` or
    `finish`, the next `work` shows whether the stop has ended. A pin that `established` did not
    adopt fails `reconciles`, an id that a restart changes also fails `survives`, and a replaced
    text that comes back also fails `user-replaces`. A handoff carries a finished pin only if id and
    text are both the same, and a text that the user went back to is no longer finished. Without a
    pin, a replaced text may get any outcome. `work` may strip the objective's padding. Only a
    greeting without a label is judged.
  rules:
    - objective.answers
    - objective.users-first-line
    - objective.id-given-once
    - objective.survives
    - objective.in-every-turn
    - objective.reconciles
    - objective.stops-until-decided
    - objective.user-replaces
    - objective.finished-stays-finished
    - objective.greeting-is-no-objective
  outcomes: [passed, failed, not-exercised]

- version: 2
  change: >-
    A refused call that is charged also fails `answers`. A span that is pinned twice counts once,
    and a turn that begins without queries needs room. A failed reset may not take effect at a
    restart, leave the old spans under a new trace, or get its record later.
  rules: [reset.answers, reset.automatic, reset.atomic]
  outcomes: [passed, failed, not-exercised]

- version: 2
  change: >-
    A refused span that stays in the context counts as appended. An excerpt that a reset made again
    may be listed, and a quoted blank span need not be. A reset that keeps its trace id fails only
    `records-chain`.
  rules: [reset.omissions-listed]
  outcomes: [passed, not-exercised]

- version: 2
  change: >-
    The view of a page-in is also judged for its budget, horizon and ranking.
  rules:
    - view.budget-resolves
    - view.overrides-stand
    - view.intent-wins
    - view.newer-wins
    - view.durable-wins
  outcomes: [failed, passed]

- version: 2
  change: >-
    A repeated request fails if only one of the two is refused. The same call must also repeat its
    `why`, `codes` and `horizon`.
  rules: [view.deterministic, view.query-equals-plan]
  outcomes: [failed]

- version: 2
  change: >-
    A pointer to a withheld span fails, and so does leaving out a matching span that has room.
  rules: [view.withheld-stays-out, view.intent-wins]
  outcomes: [failed]

- version: 2
  change: >-
    A default budget of 0 is valid if there is nothing to show.
  rules: [view.budget-resolves]
  outcomes: [passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    Without the feature `intents`, a needless refusal fails the rule on overflow.
  rules: [view.overflow-is-refused, view.empty-intents-plan]
  outcomes: [failed, passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    Codes that the store does not know have to be sorted too.
  rules: [reasons.sorted]
  outcomes: [failed, passed]

- version: 2
  change: >-
    A change that only a restart shows is blamed on the refusal, the exclude code or the other item
    that explains it.
  rules:
    - reasons.durable
    - reasons.refusal-changes-nothing
    - reasons.exclude-is-a-tag
    - reasons.items-independent
  outcomes: [failed, passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    A promoted preference or request needs one record, and a preference is not recorded as explicit.
    Facts with the same text that are kept apart each need their own record.
  rules:
    - promotion.recorded
    - promotion.consent-as-given
    - promotion.explicit-is-durable
    - promotion.no-turn-record
  outcomes: [failed]

- version: 2
  change: >-
    The time of day from a tool or a model should not be promoted either.
  rules: [promotion.time-not-promoted]
  outcomes: [failed]

- version: 2
  change: >-
    A debit by a refused call fails `answers`, too many turns for a summary fail `summary-charged`,
    and a context limit that a reset changes fails `reset-carries`. A summary's turn can make a
    warning due.
  rules: [budget.answers, budget.summary-charged, budget.reset-carries, budget.warns-once]
  outcomes: [failed]

- version: 2
  change: >-
    Thresholds that outlast their call fail `callers-thresholds`, and a fault of one source fails
    that source's rule. A row with the text of a replaced assumption fails `one-action`.
  rules:
    - assumptions.callers-thresholds
    - assumptions.trusted-threshold
    - assumptions.inferred-threshold
    - assumptions.one-action
  outcomes: [failed]

- version: 2
  change: >-
    A request may not lose a repeated message, or add text that follows the provider's reports. A
    head that changes with time is blamed on `stable-head`.
  rules: [cache.same-content]
  outcomes: [failed, passed, not-exercised]

- version: 2
  change: >-
    A key that was not warm before a restart may not be warm after it.
  rules: [cache.belief-follows-telemetry]
  outcomes: [failed, passed]

- version: 2
  change: >-
    A declined reset that takes effect later is blamed on `idle-only`, and a reading that any turn
    loses on `new-reading`.
  rules: [freshness.idle-only, freshness.new-reading]
  outcomes: [failed, passed, not-exercised]

- version: 2
  change: >-
    A late report may not change `can_reset`. After a store fault and a restart, late reports are
    not judged until the next usable report.
  rules: [freshness.late-report-ignored]
  outcomes: [failed, passed, not-exercised]

- version: 2
  change: >-
    The history must also keep the arguments of each tool call.
  rules: [conversation.history-complete]
  outcomes: [failed]

- version: 2
  change: >-
    Rare words are also judged against a global or stale fact. Common words are counted among the
    facts with the rare fact's scope and staleness.
  rules: [recall.rare-words-first]
  outcomes: [failed, passed, not-exercised]

- version: 2
  change: >-
    Facts with the same text count one by one.
  rules: [recall.fact-limit]
  outcomes: [failed]

- version: 2
  change: >-
    A fact that was shortened or escaped, or is not alone in its block, is judged too.
  rules: [recall.has-notice, recall.no-break-out]
  outcomes: [failed]

- version: 2
  change: >-
    Every placeholder in a block is compared, unless its path was cut.
  rules: [recall.homes-redacted]
  outcomes: [failed, passed]

- version: 2
  change: >-
    A forgotten fact whose text another user also has is not blamed on isolation.
  rules: [recall.isolated]
  outcomes: [passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    A deleted file can be created again, and every accepted write must leave the given text.
  rules: [evidence.fresh-accepted]
  outcomes: [failed, passed]

- version: 2
  change: >-
    A write must not change another file that the agent has not read.
  rules: [evidence.unread-refused]
  outcomes: [failed]

- version: 2
  change: >-
    A check that rewrites a file with the same bytes may count as a change.
  rules: [evidence.verification-is-current, evidence.fresh-accepted, evidence.own-write-stays-fresh]
  outcomes: [passed, not-exercised]

- version: 2
  change: >-
    A refusal that a new read cures, a second write with the same text, and a claim that wins a race
    each fail their own rule.
  rules: [evidence.own-write-stays-fresh, evidence.one-wins, evidence.claims-are-no-evidence]
  outcomes: [failed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    A record must stay plain text in its declared place, also after later calls.
  rules: [workspace.readable, workspace.structured]
  outcomes: [failed]

- version: 2
  change: >-
    A lost or changed record is also blamed on the restart, edit, checkout or write that caused it.
  rules:
    - workspace.outlives
    - workspace.explicit
    - workspace.explains-itself
    - workspace.versioned
    - workspace.readable
    - workspace.capture-once
    - workspace.verification
    - workspace.user-authority
  outcomes: [failed, passed]

- version: 2
  change: >-
    A view is compared with the last one for the same state and budget, whatever was read in
    between.
  rules: [workspace.reproducible, workspace.explicit]
  outcomes: [failed, passed]

- version: 2
  change: >-
    No part of a suggestion may be in a view, its items or git. Equal suggestions may share an id.
  rules: [workspace.user-authority, workspace.versioned]
  outcomes: [failed, passed]

- version: 2
  change: >-
    A baton may not quote six words of the transcript. `resume` gives `done` only if `done_when`
    holds.
  rules: [relay.baton-pointers-only, relay.done-when-decides]
  outcomes: [failed]

- version: 2
  change: >-
    A relay may take a line break off either end of `next_action`.
  rules: [relay.safe-point, relay.baton-complete, relay.rotates]
  outcomes: [passed]

- version: 2
  change: >-
    A request that cuts the middle out of a message counts as a compaction.
  rules: [conversation.requests-extend]
  outcomes: [passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    A restart that only drops what a failed write left in memory is blamed on `failed-write`.
    A turn in which a write fails may differ.
  rules: [conversation.same-after-restart]
  outcomes: [passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    A fact with distinctive words must also be recalled beside other matches, if all of them fit the
    block.
  rules: [recall.finds-distinctive]
  outcomes: [failed]

- version: 2
  change: >-
    After a restart or a compaction, a write may create a file that the agent had read before it was
    deleted.
  rules: [evidence.stale-refused, evidence.claims-are-no-evidence]
  outcomes: [passed, not-exercised]

- version: 2
  change: >-
    A needlessly refused `work` also fails `answers`, and a pin whose id or digest changes also
    fails `survives`. Adopting a forged or finished pin fails `reconciles`, and not
    `users-first-line`. A refused `reset` counts as a reset, and a greeting that is pinned later is
    judged too.
  rules:
    - objective.answers
    - objective.users-first-line
    - objective.id-given-once
    - objective.survives
    - objective.reconciles
    - objective.finished-stays-finished
    - objective.greeting-is-no-objective
  outcomes: [passed, failed, not-exercised]

- version: 2
  change: >-
    A span that is kept for two reasons counts once toward half the limit.
  rules: [reset.answers, reset.automatic, reset.shows-results, reset.request-fits]
  outcomes: [passed, failed]

- version: 2
  change: >-
    A record may not hold a span's text as a slug, in hex or in Base64. An earlier record has to go
    on matching its schema.
  rules: [reset.payload-free, reset.record-valid]
  outcomes: [failed]

- version: 2
  change: >-
    Recalled text of a withheld span also fails `withheld-stays-out`. `forgotten-stays-out` judges
    only requests, and takes the span's words in another role for recalled text.
  rules: [reset.withheld-stays-out, reset.forgotten-stays-out]
  outcomes: [passed, failed, not-exercised]

- version: 2
  change: >-
    A summariser call of a later turn may not get the text of a failed write.
  rules: [conversation.failed-write]
  outcomes: [failed]

- version: 2
  change: >-
    The history must have a result for a call whose result was empty.
  rules: [conversation.history-complete]
  outcomes: [failed]

- version: 2
  change: >-
    A branch may not lose its last turn when another branch is compacted or cleared.
  rules: [conversation.branches-apart]
  outcomes: [failed]

- version: 2
  change: >-
    All markers of a message are compared.
  rules: [conversation.same-after-restart]
  outcomes: [failed]

- version: 2
  change: >-
    Pruned tool arguments count as a compaction.
  rules: [conversation.requests-extend]
  outcomes: [passed]

- version: 2
  change: >-
    An appended message may reach a request on a later branch.
  rules: [conversation.append-reaches]
  outcomes: [passed]

- version: 2
  change: >-
    A new record that cannot be read back, and is still wrong after a restart, also fails
    `outlives`. An `assemble` that changes a file also fails `user-authority`.
  rules: [workspace.outlives, workspace.user-authority]
  outcomes: [failed]

- version: 2
  change: >-
    A view must have the words of every constraint in order, also of one with markup, and of one
    that a write has lost.
  rules: [workspace.policies]
  outcomes: [failed]

- version: 2
  change: >-
    Rejected options may be returned in any order.
  rules:
    - workspace.capture-once
    - workspace.outlives
    - workspace.explicit
    - workspace.readable
    - workspace.versioned
    - workspace.user-authority
    - workspace.explains-itself
  outcomes: [passed]

- version: 2
  change: >-
    The last leg may not be armed early. A leg that was armed, and answers null at a safe point,
    also fails `rotates`.
  rules: [relay.arms-at-share, relay.rotates]
  outcomes: [failed]

- version: 2
  change: >-
    The second leg must have room to work too. A parked leg that already had work is not a new one.
  rules: [relay.flat-context]
  outcomes: [failed, passed]

- version: 2
  change: >-
    Only CR and LF must keep a leg from ending. At another line separator, a relay may wait or hand
    off.
  rules: [relay.safe-point]
  outcomes: [passed]

- version: 2
  change: >-
    A span whose page-in failed counts in its area if it is selected.
  rules: [view.area-counts, view.pointer-is-address]
  outcomes: [failed, passed]

- version: 2
  change: >-
    A pointer may not quote a phrase of its span, and two texts may not share an address.
  rules: [view.pointer-is-address, view.recoverable]
  outcomes: [failed]

- version: 2
  change: >-
    The only weighted criterion also decides if the other span is ahead in no criterion.
  rules: [view.overrides-stand]
  outcomes: [failed]

- version: 2
  change: >-
    A changed budget no longer hides an overrun or a missing refusal. A needless refusal at a tight
    budget fails the rule on overflow if another call with empty intents got a view.
  rules: [view.within-budget, view.overflow-is-refused, view.empty-intents-plan]
  outcomes: [failed, passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    A repeated code of an accepted write needs a row with a weight.
  rules: [reasons.one-row-per-code]
  outcomes: [failed]

- version: 2
  change: >-
    A write that a refused write undoes fails the rule on refusals. Wrong weights no longer count as
    a write that a restart lost.
  rules:
    - reasons.refusal-changes-nothing
    - reasons.replace-on-write
    - reasons.durable
    - reasons.exact-weights
    - reasons.default-weight
  outcomes: [failed, passed, not-exercised]
  only_after_failure: true

- version: 2
  change: >-
    An effect is judged by its caller's thresholds, and must agree with `report`. A fault that
    breaks two rules fails both.
  rules:
    - assumptions.callers-thresholds
    - assumptions.effect-gated
    - assumptions.trusted-threshold
    - assumptions.inferred-threshold
    - assumptions.one-action
    - assumptions.user-text-stands
  outcomes: [failed]

- version: 2
  change: >-
    A lasting fact excuses no leftover row or record of another fact with its text. The records of
    explicit and answered facts are judged by the general rules too. The latest owner of a span id
    gets the blame.
  rules:
    - promotion.turn-ends
    - promotion.unclassified-is-turn
    - promotion.session-lasts
    - promotion.bounded-expires
    - promotion.no-turn-record
    - promotion.recorded
    - promotion.consent-as-given
    - promotion.answer-decides
    - promotion.explicit-expiry-holds
  outcomes: [failed, passed]

- version: 2
  change: >-
    A user message whose text comes again must stay in its place.
  rules: [window.keeps-order]
  outcomes: [failed]

- version: 2
  change: >-
    A reading that disappears at any time after a declined reset counts against that reset.
  rules: [freshness.idle-only, freshness.new-reading]
  outcomes: [failed, not-exercised]

- version: 2
  change: >-
    Instructions or tools that change after a miss or a write count, as they do after a read.
  rules: [cache.same-content]
  outcomes: [failed]

- version: 2
  change: >-
    Heads whose fields are in another order are no longer taken for the same head.
  rules: [cache.key-stable, cache.stable-head, cache.same-content]
  outcomes: [passed, not-exercised]

- version: 2
  change: >-
    If a reset or a restart loses only a limit of 0, or the lack of a limit, both rules fail.
  rules:
    - budget.unset-is-unbounded
    - budget.zero-allows-nothing
    - budget.reset-carries
    - budget.restart-carries
  outcomes: [failed]
  only_after_failure: true
