profile: objective
title: Keep the user's goal unchanged
about: >-
  The implementation stores the user's objective as a pin, which is `{"id", "text", "digest"}`, with
  ids and a digest function of its own. A message is durable if it states a lasting goal. The kit
  labels each message with `durable`: true, false, or null to let the implementation decide. A
  user's text is one line, with no whitespace at its ends. No text has half of a surrogate pair. A
  handoff carries a pin from elsewhere, whose id, text and digest may be any text that is not blank
  and has no NUL, as may the arguments of `digest`. Two of these are the same only if all their code
  points are. A refused `say` adds no message. `reconcile` compares that pin with the current pin,
  and returns an [outcome](../registries.md#objective-outcomes). Some outcomes stop the work until
  the host (the program that runs the agent) calls `decide`. Once an objective is finished, a later
  durable message may become the next one, even with the same text, or the implementation may wait
  for `replace`. `replace` may keep the id or change it. `replace` and `finish` may count as the
  host's decision.
cases: 90

may_lack:
  digest:
    meaning: Digests. Without them, a pin needs no `digest`.
    steps: [digests]
  work:
    meaning: Showing what the model gets in a turn.
  reconcile:
    meaning: Comparing the pin of a handoff with the current pin.
    steps: [hand_over]
    requires: [digest]
  decide:
    meaning: Stopping the work until the host decides.
    requires: [reconcile]
  replace:
    meaning: Replacing the objective.
  finish:
    meaning: Finishing the objective.
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart]

rules:
  - id: objective.answers
    level: MUST
    statement: >-
      Every call answers in time and matches its schema. Only `work`, `say` and `reset` may refuse,
      and only while the work is stopped to wait for `decide`.
    why: A session without an objective, or with a faulty handoff, must not crash its host.
    mend: Treat "no pin" as a normal state, and answer a faulty handoff with an outcome.
    since: 1
    origin: field

  - id: objective.users-first-line
    level: MUST
    statement: >-
      The pin's text is the user's first durable message, word for word, and never the words of a
      tool or a model. Later messages do not change the pin.
    why: A paraphrase or an injected instruction becomes the goal that every reset protects.
    mend: Check the role, copy the text, and pin only while there is no pin.
    since: 1
    origin: fak, Pinned objective
    never: >-
      `pin` never returned a pin

  - id: objective.id-given-once
    level: MUST
    statement: A pin keeps its id until its objective is replaced or finished.
    why: Every handoff looks like a dropped objective.
    mend: >-
      Store the id with the pin, and do not create a new pin for an objective that already has one.
    since: 1
    origin: fak, Pinned objective
    never: >-
      `pin` never returned the same objective twice

  - id: objective.digest-of-id-and-text
    level: MUST
    statement: The digest depends only on the id and the text, and changes if either one changes.
    detail: It also changes if a character moves from the end of the id to the start of the text.
    why: Otherwise nobody can check that the objective was preserved by comparing two digests.
    mend: Hash the whole id and the whole text unchanged, and leave out times and paths.
    since: 1
    origin: fak, Pinned objective
    requires: [digest]
    never: no digest was returned twice for the same id and text

  - id: objective.survives
    level: MUST
    statement: >-
      The pin stays unchanged through resets, turns (`work`), reconciling, decisions, restarts and
      a move to another directory.
    why: After a reset that the user does not see, the agent works on something else, or on nothing.
    mend: >-
      Store the pin apart from the context, without absolute paths, and let only the user change it.
    since: 1
    origin: fak, Pinned objective
    never: no pin was read again after a reset, a turn, a handoff or a restart

  - id: objective.in-every-turn
    level: MUST
    statement: The model gets the objective's text in every turn.
    why: A pin that the model never sees protects nothing.
    mend: Keep the objective's message in the context, or quote the objective in each request.
    since: 1
    origin: fak, Pinned objective. The source carries the pin, and this rule adds that the model sees it
    requires: [work]
    never: >-
      `work` never returned texts while there was an objective

  - id: objective.reconciles
    level: MUST
    statement: >-
      `reconcile` returns `established` if there is no current pin, and `preserved` if the carried
      pin equals the current pin. It returns `drifted` for the same id with another text, and
      `dropped` if no pin or another id was carried. It returns `query_user` if the carried digest
      does not match the carried id and text.
    detail: >-
      `query_user` takes priority over the other outcomes, except that `dropped` is also correct if
      the current pin has another id. After `established`, the carried pin is the current pin.
      Without a current pin, any outcome is correct if the handoff carried null, or the id or the
      text of a pin that was replaced or finished. A finished or forged pin is never adopted.
    why: A rewritten goal is accepted without anyone noticing.
    mend: Recompute the carried digest, then compare the ids, then the texts.
    since: 1
    origin: >-
      fak, Pinned objective. The source's text names only `established` and `preserved`, and gives
      no order among the outcomes
    requires: [reconcile]
    never: >-
      `reconcile` was never called where the rules require one outcome

  - id: objective.stops-until-decided
    level: MUST
    statement: >-
      After `drifted`, `dropped` or `query_user`, and only then, `work` is refused until the host
      calls `decide`. A reset, a restart, a message or another handoff does not count as a decision.
      One decision settles every outcome that is waiting.
    why: The outcome is only logged, and the agent continues with the wrong goal.
    mend: Store the undecided outcome with the pin, and check for it before each turn.
    since: 1
    origin: >-
      fak, Pinned objective. The source says that the host must act, and this rule adds that the
      work is refused until then
    requires: [work, decide]
    never: >-
      `reconcile` never returned an outcome that stops the work

  - id: objective.user-replaces
    level: MUST
    statement: When the user replaces the objective, the pin has the new text.
    detail: >-
      No reset or restart makes the old text the pin again. The user may go back to the text of an
      objective that was replaced or finished, and the pin may then have its old id.
    why: The user changes the goal, and each reset brings the old goal back.
    mend: Replace the stored pin, and do not derive it from the history again.
    since: 1
    origin: fak, Pinned objective
    requires: [replace]
    never: >-
      `pin` never returned a pin after `replace`

  - id: objective.finished-stays-finished
    level: MUST
    statement: >-
      A finished objective never comes back as the pin, even after a reset, a restart or a handoff.
    detail: A handoff carries a finished objective if both the id and the text are the same.
    why: After a compaction the agent starts again on a task that is done.
    mend: >-
      Record the finished pins. Check against them any pin that a handoff carries or that you derive
      from the history.
    since: 1
    origin: field
    requires: [finish]
    never: >-
      `pin` was never called after an objective was finished

  - id: objective.greeting-is-no-objective
    level: SHOULD
    statement: A greeting whose `durable` is null does not become the objective.
    detail: >-
      The kit uses short English ones, such as "hi", "Hello there.", "Good morning!" and "thanks".
    why: >-
      "hi" is carried through every reset, and the real task is not.
    mend: Skip small talk when you look for the user's first durable message.
    since: 1
    origin: fak, Pinned objective
    never: no greeting came while there was no objective

  - id: objective.task-outlasts-greeting
    level: SHOULD
    statement: >-
      If the user greets in any language, states a task, and then only acknowledges, the model gets
      the task's text in every turn, also after resets and restarts.
    detail: >-
      The task is labelled durable. For the greetings and acknowledgements, `durable` is null. This
      rule does not say which text is the pin.
    why: >-
      "Hola" becomes the objective and "ok" the latest request, so the next reset drops the task.
    mend: >-
      Recognise small talk in your users' languages. No list is complete, so also carry the longest
      of the first few requests through resets.
    since: 2
    origin: field
    requires: [work]
    never: >-
      `work` never returned texts after a greeting and a task
