profile: freshness
title: The usage meter across a reset
about: >-
  A reading is `{"used", "size"}`. A usable report has 0 < used <= size; an unusable one has size
  0, and comes only while nothing shows. A late report is one from an earlier conversation. A
  restart comes only while idle, and clients connect again after it. After a store fault or a
  late report, the MUST rules say nothing more about readings until the next usable report of the
  current conversation, or the next reset without a fault.
cases: 200

rules:
  - id: freshness.answers
    level: MUST
    statement: >-
      Every call answers in time and within its schema. Only `report` and `reset` may refuse.
    why: A meter that raises or hangs takes the conversation's controls down with it.
    mend: Catch the provider's and the store's errors in `reset`, and answer with `ok`.
    since: 1
    origin: field

  - id: freshness.reset-hides
    level: MUST
    statement: >-
      A reset without a fault is ok, logs no error, and the client that asked shows no reading:
      null, never zero.
    why: A new conversation looks nearly full, or shows a zero that nobody measured.
    mend: Clear the reading on reset, and treat "no reading" as a value of its own.
    since: 1
    origin: Kandev, What

  - id: freshness.all-clients
    level: MUST
    statement: After a reset without a fault, no other connected client shows a reading either.
    why: Another open tab goes on showing the usage of a conversation that is gone.
    mend: Publish an explicit clear to every subscriber. A missing field does not clear a cache.
    since: 1
    origin: Kandev, What

  - id: freshness.clears-before-idle
    level: MUST
    statement: The stored reading is null by the time the state is idle again.
    detail: Not exercised unless turns show in `transitions`.
    why: A client that reloads when it sees the idle state gets the old reading back.
    mend: Clear the store first, then change the state. Report every change in `transitions`.
    since: 1
    origin: Kandev, Persistence guarantees

  - id: freshness.stays-hidden
    level: MUST
    statement: >-
      Until a usable report nothing shows, through updates, turns, reloads, restarts and unusable
      reports.
    why: The old reading comes back with the next refresh or change of title.
    mend: Clear every copy of the reading, in memory and on disk, and ignore a report of size 0.
    since: 1
    origin: Kandev, What

  - id: freshness.new-reading
    level: MUST
    statement: >-
      A usable report is shown by every client and stored, exactly, and stays so until the next
      report or reset.
    why: The meter stays hidden, or shows a figure that the agent never reported.
    mend: Store and publish each report as it is, also when it is lower than the last or equals it.
    since: 1
    origin: Kandev, What

  - id: freshness.failed-reset-keeps
    level: MUST
    statement: >-
      When the provider's reset fails, the reset is not ok, the state is idle again, and every
      view and the store are as before.
    why: The old conversation is still there, and the user can no longer see how full it is.
    mend: Clear nothing until the provider has reset, and restore the idle state on every path.
    since: 1
    origin: Kandev, Failure modes

  - id: freshness.store-fault-succeeds
    level: MUST
    statement: >-
      When clearing the stored reading fails, the reset is ok, an error is logged, and the client
      that asked shows no reading.
    detail: The error is owed only if there was a reading to clear.
    why: The provider has already reset. Reporting a failure says that a lost conversation is kept.
    mend: Log the store's error, clear the reading in memory, and publish that.
    since: 1
    origin: Kandev, Failure modes

  - id: freshness.idle-only
    level: MUST
    statement: >-
      `can_reset` is true exactly while idle. A reset while busy is refused or not ok, and changes
      nothing.
    why: A reset during a turn pulls the context from under a running agent.
    mend: Check the state on the server before anything else, and send it to clients that connect.
    since: 1
    origin: Kandev, What

  - id: freshness.store-fault-heals
    level: SHOULD
    statement: After a store fault the old reading reaches no client, also on updates and reloads.
    detail: Judged until the next restart.
    why: The store still holds the old reading, and hands it out with the next update.
    mend: Remember that the stored reading is void, and try the clear again.
    since: 1
    origin: field

  - id: freshness.late-report-ignored
    level: SHOULD
    statement: A report from an earlier conversation changes nothing.
    why: A report that was under way during the reset brings the old reading back.
    mend: Count conversations, store the count, and drop reports that carry an older one.
    since: 1
    origin: field
