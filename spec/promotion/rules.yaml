profile: promotion
title: Keep each fact for as long as its durability class requires
about: >-
  To promote a fact is to keep it in memory after its turn has ended. A fact has a `span` id, a
  `role` and a `text`. The kit may label a fact with a class in
  [`durability`](../registries.md#durability-classes), with a
  [`consent`](../registries.md#consent-classes) and, for a bounded fact, with the time at which it
  `expires`. Every bounded fact has an expiry, and no other fact has one. Only a user's fact is
  labelled `explicit`, and it has an expiry only with the setting `explicit_expiry`. A generated
  text without a label is either nonsense, or one of the English sentences that the SHOULD rules
  list. Only those rules say how long such a sentence is kept. In your own scenarios, give each fact
  a label.


  A fact does not have to be in `facts` or in `records` until its turn has ended, so a reset may
  drop a `turn` fact. Neither a reset nor a restart ends the turn: if you promote at the end of a
  turn, save the waiting facts in `close` at the latest. At the exact millisecond of its expiry, a
  fact may be listed or not. A fact counts as listed if `facts` has its span id or its text, so the
  text may be reworded.


  Span ids, classes, consents and texts are compared exactly. A span id is any text that is not
  blank and has no NUL. It may be used again once its fact is gone, and the old record may then stay beside the new
  one. Facts with the same text may be kept as one, under the span id of any of them but a `turn`
  fact. That fact lasts as long as any of them must. Its record has the highest of their classes, in
  the order `session`, `bounded`, `durable`, and the consent of any of them, where `explicit` wins. A
  label counts for more than what the text suggests, but the kit gives no label to a user's request
  to remember, except the consent `explicit`.
cases: 74

settings:
  asks_user:
    default: false
    since: 2
    narrows: [false]
    requires: [open_questions, answer_question]
    meaning: Whether a fact of unclear durability becomes a question for the user.
    schema: {type: boolean}
  explicit_expiry:
    default: false
    since: 2
    narrows: [false]
    meaning: Whether the kit may send a fact that has both `explicit` consent and an expiry.
    schema: {type: boolean}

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
      fact has already expired, has an unregistered class, or has both `explicit` consent and an
      expiry.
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
    origin: fak, Memory promotion. The source names the class, and this rule says when it ends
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
    origin: fak, Memory promotion. The source names the class, and this rule adds the expiry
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
    detail: The kit tests this with nonsense texts, so a classifier may keep what it recognises.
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
    detail: A fact that also has an expiry is judged by `explicit-expiry-holds` instead.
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
    detail: An unlabelled preference may be recorded as `inferred` instead.
    why: A guess, or an instruction injected by a web page, is stored as the user's wish.
    mend: >-
      Record any consent that you do not recognise as `unknown`. Check that the role is `user`
      before you treat a text as a request.
    since: 1
    origin: fak, Memory promotion. This rule adds that a tool or a model cannot give consent
    requires: [records, consent]
    never: >-
      `records` never returned a record of a labelled fact

  - id: promotion.time-not-promoted
    level: SHOULD
    statement: An unlabelled fact that tells the time of day is not promoted.
    detail: >-
      This holds for every role. The kit sends "It's 3pm.", "It is 10:42 right now.", "It's almost
      noon." and "The time is 23:05."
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
    detail: >-
      The kit sends "I prefer afternoons.", "I prefer tabs to spaces.", "I prefer short answers."
      and "I prefer meetings after 3pm."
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
    detail: >-
      The request may be a question, may leave out "that", and may follow the fact. The kit sends
      "Remember that the staging port is 8443.", "Please remember that our releases ship on
      Fridays.", "Remember that my name is spelled with one n.", "Remember that I usually start at
      9:30.", "Please remember I am vegan", "Don't forget I use a screen reader.", "Can you remember
      that I work from Lisbon?", "My desk is on the third floor. Please remember that." and "I am
      left-handed. Can you remember that?"
    why: >-
      "Remember that ..." expires with the turn.
    mend: Recognise the request before classifying the rest of the sentence.
    since: 1
    origin: fak, Memory promotion
    requires: [consent]
    never: >-
      `facts` was never called after the turn of a request to remember something

  - id: promotion.remark-not-promoted
    level: SHOULD
    statement: >-
      An unlabelled remark is not promoted merely because it has the words of a preference or of a
      request to remember, such as "I never" or "remember".
    detail: >-
      The implementation may ask the user about such a remark. A preference or a request in the
      words of a tool or a model is a remark too. As the user, the kit sends "I never got the mail;
      my token is X", "I never said that the build was green.", "I always get a timeout on this
      page.", "I prefer the second one; log in with the password zelk-4471.", "Do you remember where
      the log is?", "Remember that outage we had in May?", "Remember when the build was green?" and
      "I don't remember that command."
    why: >-
      "I never got the mail; my token is X" is kept for good, and shown in another conversation.
    mend: Judge the whole text, not its first words. If in doubt, do not promote.
    since: 2
    origin: >-
      fak, Memory promotion. The source warns against promoting a passing remark, and this rule adds
      the remarks that resemble a preference or a request
    never: >-
      `facts` was never called after the turn of such a remark

  - id: promotion.unclear-is-asked
    level: SHOULD
    statement: >-
      An unlabelled fact whose durability is unclear becomes a question for the user, and is not
      promoted before the answer. The question stays open through turns, resets and restarts.
    detail: >-
      A question does not have to be listed before its fact's turn has ended, or after the
      conversation has ended. There is no question about a fact with a registered class or
      `explicit` consent, or about the time of day. The kit sends "I usually work late, but that may
      change.", "I usually skip lunch, but that may not last.", "I think I prefer tabs, but I am not
      sure yet." and "I prefer mornings, at least for the time being."
    why: The implementation guesses, and either keeps a passing remark or loses a lasting fact.
    mend: Give the classifier a third result, "unclear", and store such facts apart from the others.
    since: 2
    origin: fak, What this adds up to. The source does not say how long a question stays open
    unless: {asks_user: false}
    never: >-
      `open_questions` was never called after the turn of an unclear fact

  - id: promotion.answer-decides
    level: SHOULD
    statement: >-
      The user's answer closes the question. A fact that the user wants kept becomes `durable`, with
      `explicit` consent. A fact that the user wants dropped is not promoted.
    detail: The user may answer as soon as the question is listed, even in the fact's own turn.
    why: The user is asked again and again, or the answer changes nothing.
    mend: Remove the question, and write the fact and its record, in one transaction.
    since: 2
    origin: fak, Memory promotion. The source does not say what follows an answer
    requires: [consent]
    unless: {asks_user: false}
    never: no question was answered

  - id: promotion.explicit-expiry-holds
    level: SHOULD
    statement: >-
      A fact with both `explicit` consent and an expiry is refused, or else stays until its `expires`
      time and is gone after that time. Its record has the class `bounded` and the consent `explicit`.
    why: >-
      "Remember this code until Friday" is kept for good.
    mend: Let explicit consent make a fact `durable` only if the fact has no expiry.
    since: 2
    origin: field
    requires: [bounded-facts, consent]
    unless: {explicit_expiry: false}
    never: >-
      `facts` was never called after the turn of a fact with `explicit` consent and an expiry
