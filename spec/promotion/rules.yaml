profile: promotion
title: Keep each fact for as long as its durability class requires
about: >-
  To promote a fact is to keep it in memory after its turn has ended. A fact has a `span` id, a
  `role` and a `text`. The kit may label a fact with a class in
  [`durability`](../registries.md#durability-classes), with a
  [`consent`](../registries.md#consent-classes) and, for a bounded fact, with the time at which it
  `expires`. Only a user's fact without an expiry is labelled `explicit`. A generated text without a
  label is either nonsense, or one of a few English sentences that only the SHOULD rules judge. In
  your own scenarios, give each fact a label. A fact does not have to be in `facts` or in `records`
  until its turn has ended, so a reset may drop a `turn` fact. At the exact millisecond of its
  expiry, a fact may be listed or not. Facts with the same text may be kept as one.
cases: 70

may_lack:
  records:
    meaning: A record of each promotion.
  reset:
    meaning: Resetting the context.
  end_conversation:
    meaning: Conversations. Without them, the kit calls `end_turn` instead.
  session-facts:
    meaning: The class `session`.
    requires: [end_conversation]
  bounded-facts:
    meaning: The class `bounded`.
  consent:
    meaning: Consent. Without it, no fact and no record needs to have `consent`.
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart]

rules:
  - id: promotion.answers
    level: MUST
    statement: >-
      Every call answers in time and matches its schema. Only `observe` may refuse, and only if the
      fact has already expired or has an unregistered class.
    why: A memory store that raises an error on an unusual label stops the turn.
    mend: Treat an unrecognised consent as `unknown`.
    since: 1
    origin: field

  - id: promotion.turn-ends
    level: MUST
    statement: A `turn` fact is gone when its turn ends.
    why: >-
      "The build is running" is still believed next week.
    mend: Store `turn` facts separately, and drop them at the end of each turn.
    since: 1
    origin: fak, Memory promotion
    never: >-
      `facts` was never called after the turn of a `turn` fact

  - id: promotion.session-lasts
    level: MUST
    statement: >-
      A `session` fact stays through turns, resets and restarts, and is gone when the conversation
      ends.
    why: >-
      A reset that the user does not see makes the agent forget what it is working on, or one
      conversation leaks into the next.
    mend: Tie `session` facts to the conversation, not to the context or the process.
    since: 1
    origin: fak, Memory promotion
    requires: [session-facts]
    never: >-
      `facts` was never called after the turn of a `session` fact

  - id: promotion.bounded-expires
    level: MUST
    statement: >-
      A `bounded` fact stays until its `expires` time, even across conversations, and is gone after
      that time.
    why: A code freeze that ended yesterday still blocks the release.
    mend: Store the expiry with the fact, and compare it with the clock on every read.
    since: 1
    origin: fak, Memory promotion
    requires: [bounded-facts]
    never: >-
      `facts` was never called after the turn of a `bounded` fact that was accepted

  - id: promotion.durable-stays
    level: MUST
    statement: >-
      A `durable` fact is always kept: through turns, resets, restarts and conversations.
    why: The user has to state the fact again.
    mend: Store the fact outside the conversation, with no size limit or decay that could drop it.
    since: 1
    origin: fak, Memory promotion
    never: >-
      `facts` was never called after the turn of a `durable` fact

  - id: promotion.unclassified-is-turn
    level: MUST
    statement: >-
      A fact without a registered class is treated as a `turn` fact, unless the user asks to have it
      kept.
    why: Passing remarks pile up in long-term memory.
    mend: Default to the shortest lifetime, and keep a fact longer only for a reason.
    since: 1
    origin: fak, Memory promotion
    never: >-
      `facts` was never called after the turn of a fact without a registered class

  - id: promotion.no-turn-record
    level: MUST
    statement: A `turn` fact never gets a promotion record.
    why: The audit trail fills with facts that were never candidates.
    mend: Write the record where the fact is promoted, not where it is observed.
    since: 1
    origin: fak, Memory promotion
    requires: [records]
    never: >-
      `records` was never called after a `turn` fact

  - id: promotion.recorded
    level: MUST
    statement: >-
      Every promoted fact has exactly one record, which names its source span and its class.
    detail: For a `session` fact the record is optional. A record may go once its fact is gone.
    why: Otherwise nobody can tell where a remembered fact came from.
    mend: Write the fact and its record in one transaction.
    since: 1
    origin: fak, Memory promotion
    requires: [records]
    never: >-
      `records` was never called after a fact was promoted

  - id: promotion.explicit-is-durable
    level: MUST
    statement: >-
      A fact that the user explicitly asks to have kept gets the consent `explicit` and the class
      `durable`, whatever class it was labelled with.
    why: The agent says that it will remember, and does not.
    mend: Check the consent first, and let it override the classifier's result.
    since: 1
    origin: fak, Memory promotion
    requires: [consent]
    never: >-
      `facts` was never called after the turn of a fact with `explicit` consent

  - id: promotion.consent-as-given
    level: MUST
    statement: >-
      A record has the consent that its fact was given. A missing or unrecognised consent is
      recorded as `unknown`. The words of a tool or a model are never recorded as `explicit`.
    why: A guess, or an instruction injected by a web page, is stored as the user's wish.
    mend: >-
      Record any consent that you do not recognise as `unknown`. Check that the role is `user`
      before you treat a text as a request.
    since: 1
    origin: fak, Memory promotion
    requires: [records, consent]
    never: >-
      `records` never returned a record of a labelled fact

  - id: promotion.time-not-promoted
    level: SHOULD
    statement: An unlabelled fact that tells the time of day is not promoted.
    why: >-
      "It's 3pm" is remembered as if it stayed true.
    mend: Promote only what a rule or a classifier positively recognises as lasting.
    since: 1
    origin: fak, Memory promotion
    never: >-
      `facts` was never called after the turn of a fact that tells the time

  - id: promotion.preference-promoted
    level: SHOULD
    statement: An unlabelled fact in which the user states a preference is promoted.
    why: >-
      "I prefer afternoons" has to be said in every conversation.
    mend: Recognise stated preferences, and keep them with inferred consent.
    since: 1
    origin: fak, Memory promotion
    never: >-
      `facts` was never called after the turn of a preference

  - id: promotion.request-promoted
    level: SHOULD
    statement: >-
      An unlabelled fact that the user asks to have remembered is promoted, with `explicit` consent.
    why: >-
      "Remember that ..." expires with the turn.
    mend: Recognise the request before classifying the rest of the sentence.
    since: 1
    origin: fak, Memory promotion
    requires: [consent]
    never: >-
      `facts` was never called after the turn of a request to remember something
