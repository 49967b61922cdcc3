profile: assumptions
title: Allow effects only when the assumptions are certain enough
about: |-
  An assumption has a key, a text, a [source](../registries.md#assumption-sources) and a confidence.
  `report` gives each assumption an [action](../registries.md#assumption-actions). An assumption is
  used if its action is `use`. An effect is something that the agent does to the outside world:
  here, creating a file.

  A new assumption replaces the one with the same key. Keys and texts are never blank, and have
  no NUL. Keys and sources are compared exactly. Only the user replaces what the user
  stated: any other attempt is refused or ignored.

  `thresholds` is null, or holds `min_confidence`, `min_inferred`, both or neither, for that call
  only. An inferred assumption with `min_inferred` <= confidence < `min_confidence` may be used or
  not. So may an assumption whose confidence is outside 0 to 1. There are no restarts.
cases: 52

settings:
  min_confidence:
    default: 0.65
    meaning: By default, the lowest confidence at which `user_stated` and `witnessed` are used.
    schema: {type: number, minimum: 0, maximum: 1}
  min_inferred:
    default: 0.8
    meaning: By default, the lowest confidence at which `inferred` is used.
    schema: {type: number, minimum: 0, maximum: 1}

may_lack:
  effect:
    meaning: Refusing an effect. Without it, the caller acts on `effect_safe`.
  retract:
    meaning: Withdrawing an assumption.
  caller-thresholds:
    meaning: Thresholds for one call. Without them, `thresholds` is always null.

rules:
  - id: assumptions.answers
    level: MUST
    statement: >-
      Every call answers in time and within its schema. Only `assume` and `effect` may refuse.
    why: A gate that crashes either blocks all work or gets bypassed.
    mend: >-
      Decline with one of the adapter's `refusals`, and let a `retract` of an unknown key do
      nothing.
    since: 1
    origin: field

  - id: assumptions.one-action
    level: MUST
    statement: >-
      `report` gives each current assumption exactly one action: `use`, `query` or `refresh`. It
      lists no other assumption.
    detail: >-
      `assume` may be refused only for an unregistered source, a confidence outside 0 to 1, or
      another source's attempt on a key that the user stated. A refused call changes nothing, and a
      replaced assumption's row has the new text.
    why: The agent silently relies on an assumption that has no action.
    mend: Score every assumption, and end each branch in `use`, `query` or `refresh`.
    since: 1
    origin: fak, Assumption
    never: no report listed an assumption

  - id: assumptions.trusted-threshold
    level: MUST
    statement: >-
      A `user_stated` or `witnessed` assumption gets the action `use` if and only if confidence >=
      `min_confidence`. A confidence of 0 does not mean "unset".
    why: The agent acts on what the user doubted, or keeps asking about what the user said.
    mend: Compare with `>=`, without rounding, and distinguish a missing confidence from 0.
    since: 1
    origin: fak, Assumption
    never: no report with default thresholds listed a `user_stated` or `witnessed` assumption
    depends_on: [one-action, user-text-stands]

  - id: assumptions.inferred-threshold
    level: MUST
    statement: >-
      An `inferred` assumption gets the action `use` if and only if confidence >= `min_inferred`.
    detail: It may also have to reach `min_confidence`, if that is higher.
    why: The agent acts on a guess as if it were an observation.
    mend: Give inferred assumptions their own threshold.
    since: 1
    origin: fak, Assumption
    never: no report with default thresholds listed an `inferred` assumption
    depends_on: [one-action, user-text-stands]

  - id: assumptions.callers-thresholds
    level: MUST
    statement: >-
      The `thresholds` of a call replace the default thresholds for that call only, even when they
      are 0. This holds for `report` and for `effect`.
    why: A caller who asks for more care before a deployment does not get it.
    mend: Fill in only the thresholds that are absent, and keep none for later calls.
    since: 1
    origin: fak, Assumption
    requires: [caller-thresholds]
    never: no report with the caller's thresholds listed an assumption that can be used
    depends_on: [one-action, user-text-stands]

  - id: assumptions.never-used
    level: MUST
    statement: >-
      An assumption whose source is `stale`, `unknown` or unrecognised never gets the action `use`,
      whatever its confidence and the thresholds are.
    why: High confidence in a fact that has expired is how an agent deletes the wrong branch.
    mend: List the three sources that can be used, and treat all others as unusable.
    since: 1
    origin: fak, Assumption
    never: no report listed an assumption from a source that must not be used
    depends_on: [one-action, user-text-stands]

  - id: assumptions.effect-safe
    level: MUST
    statement: In a report, `effect_safe` is true if and only if every action is `use`.
    detail: So a report without assumptions is safe.
    why: Callers branch on the flag, and do not read the rows.
    mend: Derive the flag from the actions. A `refresh` is as unsafe as a `query`.
    since: 1
    origin: fak, Assumption
    never: no report listed an assumption

  - id: assumptions.effect-gated
    level: MUST
    statement: >-
      Until every assumption can be used, `effect` refuses and does not create its file. Once every
      assumption can be used, `effect` creates the file.
    detail: >-
      The kit itself checks whether the file exists. Each call has a new file name, without a folder.
      Where an assumption may be used or not, `effect` agrees with `report`.
    why: A gate that only reports lets the effect through on an unresolved guess.
    mend: Assess again right before each effect, with that caller's thresholds.
    since: 1
    origin: fak, Assumption
    requires: [effect]
    never: >-
      `effect` was never called while an assumption could not be used

  - id: assumptions.user-text-stands
    level: MUST
    statement: >-
      The text of a `user_stated` assumption is never altered, and an assumption from another source
      never replaces it.
    detail: The other source does not change its confidence or its source either.
    why: The agent overrules what it was told directly.
    mend: Store the text as given, and let only the user replace or retract it.
    since: 1
    origin: fak, Assumption
    never: no report listed a `user_stated` assumption

  - id: assumptions.order-free
    level: MUST
    statement: The same assumptions get the same actions, in whatever order they were added.
    why: Whether the user is asked depends on which fact happened to arrive first.
    mend: Score each assumption on its own.
    since: 1
    origin: fak, Assumption. The source says "deterministically", and this rule adds the order
    requires: [retract]
    never: no two reports had the same assumptions in another order
    depends_on: [one-action, user-text-stands]

  - id: assumptions.stale-refreshes
    level: SHOULD
    statement: >-
      An assumption that does not get the action `use` gets `refresh` if its source is `stale`, and
      `query` otherwise.
    why: The user is asked what a tool could look up, or a tool is run for what only the user knows.
    mend: Choose the action by the source.
    since: 1
    origin: fak, Assumption. The source's text allows either action, and this rule adds the choice
    never: every assumption got the action `use`
    depends_on: [one-action, user-text-stands]

  - id: assumptions.confidence-range
    level: SHOULD
    statement: >-
      `assume` refuses a confidence outside 0 to 1.
    detail: This holds even for an attempt that it would otherwise ignore.
    why: A percentage such as 40 passes every threshold.
    mend: Check the range in `assume`, and do not clamp the value.
    since: 1
    origin: fak, Assumption. The source gives the range, and this rule adds the refusal
    never: no confidence was outside 0 to 1
