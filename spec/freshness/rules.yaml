profile: freshness
title: The usage meter across a reset
about: |-
  A usage meter shows how full the context is. A reading is what the meter shows: `{"used",
  "size"}`. The agent sends readings with `report`. A report is usable if 0 < used <= size. The
  only other reports have size 0 and any `used`, and come only before the first usable report of the
  current conversation. A late report is one from an earlier conversation.

  The state is busy during a turn. A turn starts and a restart comes only while the state is idle. A
  client connects before it is used, and again after a restart. A client's name is any text that is not
  empty and has no NUL or lone surrogate. Two names are the same only if every code point is.

  A store fault is a reset in which clearing the stored reading fails. After a store fault or a late
  report, the MUST rules say nothing more about readings until the next usable report of the current
  conversation, or the next reset without a fault. They apply to that report or reset, and
  `freshness.store-fault-succeeds` applies to every store fault.
cases: 200

may_lack:
  start_turn:
    meaning: Turns. Without them, the state is always idle.
    requires: [end_turn]
  end_turn:
    meaning: The end of a turn.
    requires: [start_turn]
  touch:
    meaning: Unrelated updates.
  stored:
    meaning: Reading the persisted reading.
  transitions:
    meaning: A log of the changes of state.
  errors:
    meaning: A log of errors.
  provider-faults:
    meaning: Simulating a provider whose reset fails.
  store-faults:
    meaning: Simulating a store that cannot clear the reading.
  several-clients:
    meaning: More than one client.
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart]

rules:
  - id: freshness.answers
    level: MUST
    statement: >-
      Every call answers in time and within its schema. Only `report` and `reset` may refuse.
    why: A meter that raises an error or hangs also disables the conversation's controls.
    mend: Catch the provider's and the store's errors in `reset`, and answer with `ok`.
    since: 1
    origin: field

  - id: freshness.reset-hides
    level: MUST
    statement: >-
      When nothing fails, `reset` answers `{"ok": true}` and logs no error. The client that
      requested the reset then shows no usage reading: null, never zero.
    why: A new conversation looks nearly full, or shows a zero that nobody measured.
    mend: Clear the reading on reset, and treat "no reading" as a value of its own.
    since: 1
    origin: Kandev, What. The clause that no error is logged is ours
    never: no client that showed a reading was viewed after its own reset

  - id: freshness.all-clients
    level: MUST
    statement: >-
      After a reset in which nothing fails, the other connected clients show no usage reading
      either.
    why: Another open tab still shows the usage of a conversation that is gone.
    mend: Publish an explicit clear to every subscriber. A missing field does not clear a cache.
    since: 1
    origin: Kandev, What
    requires: [several-clients]
    never: no client that showed a reading was viewed after another client's reset

  - id: freshness.clears-before-idle
    level: MUST
    statement: >-
      A reset in which nothing fails clears the stored usage reading to null before the state is
      idle again.
    detail: This rule is exercised only if `transitions` also reports turns.
    why: A client that reloads when it sees the idle state gets the old reading back.
    mend: Clear the store first, then change the state. Report every change in `transitions`.
    since: 1
    origin: Kandev, Persistence guarantees
    requires: [stored, transitions, start_turn]
    never: >-
      `transitions` never reported a turn, or never covered a reset that cleared a reading

  - id: freshness.stays-hidden
    level: MUST
    statement: >-
      The meter shows no reading until a report with 0 < used <= size arrives. Unrelated updates,
      turns, reloads, restarts and reports of size 0 do not make a reading appear.
    why: The old reading comes back with the next refresh or change of title.
    mend: Clear every copy of the reading, in memory and on disk, and ignore a report of size 0.
    since: 1
    origin: Kandev, What. The meaning of "usable", and the restarts, are ours
    never: no client was viewed after an update that followed a reset

  - id: freshness.new-reading
    level: MUST
    statement: >-
      After a report with 0 < used <= size, every client shows exactly that reading, and the store
      holds it. This lasts until the next report or reset.
    why: The meter stays hidden, or shows a figure that the agent never reported.
    mend: >-
      Store and publish each report unchanged, even if it is lower than or equal to the last one.
    since: 1
    origin: Kandev, What
    never: no client was viewed after a usable report

  - id: freshness.failed-reset-keeps
    level: MUST
    statement: >-
      When the provider's reset fails, `reset` answers `{"ok": false}` and the state is idle again.
      Every client's view and the stored reading are unchanged. An error may be logged.
    why: The old conversation is still there, and the user can no longer see how full it is.
    mend: Clear nothing until the provider has reset, and restore the idle state on every path.
    since: 1
    origin: Kandev, Failure modes
    requires: [provider-faults]
    never: no client was viewed after the provider had failed to reset

  - id: freshness.store-fault-succeeds
    level: MUST
    statement: >-
      When clearing the stored reading fails, `reset` still answers `{"ok": true}` and logs an
      error. The client that requested the reset shows no reading.
    detail: The error is required only if the meter had to show a reading before the reset.
    why: >-
      The provider has already reset. A reported failure tells the user that the old conversation
      still exists, although it is gone.
    mend: Log the store's error, clear the reading in memory, and publish that.
    since: 1
    origin: Kandev, Failure modes
    requires: [store-faults]
    never: no client that showed a reading was viewed after a store fault

  - id: freshness.idle-only
    level: MUST
    statement: >-
      `can_reset` is true if and only if the state is idle. During a turn, `reset` refuses or
      answers `{"ok": false}`, and changes nothing, also after the turn.
    why: A reset during a turn removes the context that a running agent is using.
    mend: Check the state on the server before anything else, and send it to clients that connect.
    since: 1
    origin: Kandev, What. How a reset during a turn is declined is ours
    requires: [start_turn]
    never: >-
      `reset` was never called during a turn

  - id: freshness.store-fault-heals
    level: SHOULD
    statement: >-
      After a reset that failed to clear the stored reading, no client shows the old reading, even
      after an update or a reload.
    detail: This rule applies until the next restart.
    why: The store still holds the old reading, and hands it out with the next update.
    mend: Remember that the stored reading is invalid, and try again to clear it.
    since: 1
    origin: field
    requires: [store-faults]
    never: no client was viewed after an update that followed a store fault

  - id: freshness.late-report-ignored
    level: SHOULD
    statement: A report from an earlier conversation changes nothing.
    detail: >-
      A store fault and then a restart may lose the number of the conversation. The rule then
      applies again from the next usable report of the current conversation.
    why: A report that was in transit during the reset brings the old reading back.
    mend: Number the conversations, store the number, and drop reports that carry an older one.
    since: 1
    origin: field
    never: no client was viewed after a late report
