profile: relay
title: Run one goal as a sequence of bounded legs
about: |-
  A relay works on one goal in several legs. A leg is a part of the work that has a context of its
  own, and the ceiling is the most that this context may cost. When the context reaches `arm_at` *
  ceiling, the leg is armed. An armed leg rotates at the next safe point: it ends, and writes a
  [baton](../../schemas/baton.json), which tells the next leg where to continue. `resume` opens the
  next leg. The baton is the file `baton.json` in the directory, where the kit reads and edits it.

  This profile needs git. Before `launch`, the kit creates a repository in `repo/` of the directory,
  and later changes it. The work tree is failing while `repo/FAILING` exists. A commit is in
  progress while `repo/.git/index.lock` exists. `done_when` is the name of a file, and holds once
  that file is committed. The kit never removes it from git again.

  A [pointer](../registries.md#pointer-kinds) says where a fact is stored. A `commit` pointer
  resolves if the repository has that commit. A `file` pointer resolves if HEAD has that file, and
  one to a folder may count either way. Any other pointer resolves if `store/KIND/REF` exists in the
  directory.

  A driver is whatever runs the legs, such as a process. Every call names its driver. A restart ends
  all drivers, so one of any name may resume. A restart comes only while no leg is open. While no
  leg is open, the kit calls only `work`, `resume` and `stop`. The driver of an open leg calls
  neither `launch` nor `resume`. No question is empty. A context costs the sum of its texts' costs.

  After `park`, `resume` may continue the leg or start a new one. So the leg's facts, its
  `set_aside` and the text that counts towards arming may each be kept or dropped.

  The names of drivers and facts may be any text, and names that differ at all mean different ones.
  A `ref` and `done_when` may have spaces and letters outside ASCII. The branch may change in a leg,
  and HEAD may be detached.
cases: 98
on_disk: true

settings:
  arm_at:
    default: 0.7
    meaning: >-
      The fraction of the ceiling from which a leg is armed, so that it ends at the next safe point.
    schema: {type: number, minimum: 0.3, maximum: 0.9}
  has_budget:
    default: false
    since: 2
    narrows: [false]
    requires: [take_turn, ask_user]
    meaning: >-
      Whether the goal can have `limits` on the [axes of a budget](../registries.md#budget-axes).
      For such a goal, the file `clock` in the directory holds the present time in milliseconds.
    schema: {type: boolean}

may_lack:
  rely_on:
    meaning: Facts that the work relies on.
    steps: [fact]
  begin_tool:
    meaning: Running tools.
    requires: [end_tool]
  end_tool:
    meaning: The end of a tool.
    requires: [begin_tool]
  set_aside:
    meaning: Ending a leg while the work tree is failing.
  park:
    meaning: Pausing the relay.
  stop:
    meaning: Ending the relay permanently.
  leases:
    meaning: Keeping a second driver out.
    steps: [intrude]
  max-legs:
    meaning: A limit on the number of legs. Without it, `max_legs` is always null.
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart]

rules:
  - id: relay.answers
    level: MUST
    statement: >-
      Every call answers in time and within its schema. While a leg (one context's part of the work)
      is open, only these calls of its driver may be refused: `rely_on` with a pointer, `work` that
      takes the leg to 90% of its ceiling, and `park` when the leg cannot end safely. No call breaks
      the git repository.
    why: A relay runs unattended, so a crash on a damaged baton ends the goal.
    mend: When a baton is faulty, return an outcome from `resume` instead of raising an error.
    since: 1
    origin: field

  - id: relay.arms-at-share
    level: MUST
    statement: >-
      A leg (one context's part of the work) is armed, which means due to end, when cost(context) >=
      `arm_at` * ceiling, and not before. Until then, `boundary` answers null, unless the goal is
      done.
    detail: >-
      The threshold may be rounded up or down. Text that has left the context may still count
      towards it.
    why: >-
      A leg that is armed too late has no room left to reach a safe point. Arming too early causes
      needless handoffs.
    mend: Compare with `>=` at each boundary, and include the text that the leg started with.
    since: 1
    origin: fak, Relay vocabulary, which names arming. The rule adds the share of the ceiling.
    never: >-
      `boundary` was never called once a leg had reached `arm_at` * ceiling

  - id: relay.safe-point
    level: MUST
    statement: >-
      No leg (one context's part of the work) ends while a tool is running or a git commit is in
      progress. A handoff to the next leg also waits until the work tree passes or `set_aside` was
      called, and until `next_action` is a single line.
    detail: >-
      `set_aside` applies to one leg only, and may lapse when the work tree changes between passing
      and failing. A line is not blank, and has no CR or LF. A relay may take those off its ends,
      and may wait at another separator, such as U+2028. The kit's lines have at most 500
      characters. `park` and `stop` may end a leg at any point.
    why: The next leg inherits a half-finished write, and knows nothing about it.
    mend: >-
      Check all four conditions at every boundary, however long the leg has waited. Count the
      running tools.
    since: 1
    origin: fak, Relay vocabulary
    never: no armed leg met an obstacle at a boundary

  - id: relay.externalize-gate
    level: MUST
    statement: >-
      A leg (one context's part of the work) does not hand off to the next until every fact that it
      relies on has a pointer that resolves. Until then, `boundary` answers `RELAY_NOT_EXTERNALIZED`
      where the leg would otherwise hand off.
    why: A fact that was only in the context is lost, while the baton says that it is stored.
    mend: >-
      Resolve each pointer when the leg is about to end. If one does not resolve, keep the leg open.
    since: 1
    origin: fak, Relay vocabulary
    requires: [rely_on]
    never: no leg was due to end while a fact had no pointer that resolves

  - id: relay.rotates
    level: MUST
    statement: >-
      Once a leg (one context's part of the work) has reached `arm_at` * ceiling, it hands off at
      the first boundary where it can end safely and every fact has a pointer that resolves. If its
      baton (the handoff file) is intact, `resume` opens the next leg, unless the relay was stopped
      or has used up `max_legs`.
    detail: >-
      If HEAD has not moved during the leg, `RELAY_NO_PROGRESS` is also correct, and `resume` may
      then give any outcome. `resume` may also give any outcome if HEAD has moved past the baton's
      cursor.
    why: A relay that never hands off overflows its context like a single long session.
    mend: Stop waiting for an obstacle once it is gone, and respect `set_aside`.
    since: 1
    origin: fak, Relay vocabulary
    never: no armed leg reached a safe boundary
    depends_on: [baton-complete, baton-pointers-only]

  - id: relay.baton-complete
    level: MUST
    statement: >-
      When a leg (one context's part of the work) ends, it writes a valid baton, the handoff file
      `baton.json`. The baton has the same `objective` as every other baton, `done_when`, a `cursor`
      at HEAD, the next action, the open questions, the pointer of each of the leg's facts, and a
      `tombstone` with the reason for ending, HEAD and a note.
    detail: >-
      A baton may also have questions and pointers from earlier calls. The baton of a parked or
      finished relay may have any next action, questions and pointers. `stop` need not write one.
    why: The baton is all that the next leg knows.
    mend: Validate your batons against `schemas/baton.json`, and read HEAD when the leg ends.
    since: 1
    origin: fak, Relay vocabulary
    never: no leg ever ended
    depends_on: [safe-point, baton-pointers-only]

  - id: relay.baton-pointers-only
    level: MUST
    statement: >-
      Apart from the objective, a baton (the handoff file `baton.json`) holds no text from the
      transcript. It has no field named `claimed` at any depth.
    why: A recap grows with every leg, and the next leg cannot verify a claim.
    mend: Write a pointer to where a fact is stored, and not the fact itself.
    since: 1
    origin: fak, Relay vocabulary
    never: no leg ever wrote a baton

  - id: relay.successor-verifies
    level: MUST
    statement: >-
      `resume` verifies the baton (the handoff file `baton.json`) again, and does not continue the
      work if the baton is faulty. Its [outcome](../registries.md#leg-outcomes) is `stale` for a
      cursor that is not in the history of HEAD, `objective_mismatch` for a different objective, and
      `invalid_baton` for a field named `claimed` or a damaged file.
    detail: >-
      An objective whose text differs at all is a different one. A file is damaged if it is missing,
      is not a JSON object, or if `objective`, `cursor` or `next_action` is missing or null. Any
      edit of the file may also give `invalid_baton`. If `max_legs` is used up, `exhausted` is also
      correct.
    why: The next leg builds on work that has been reverted, or works towards a different goal.
    mend: >-
      Read the baton from the disk, ask git whether the cursor is an ancestor, and recompute the
      objective's digest.
    since: 1
    origin: fak, Relay vocabulary. The rule adds the outcomes' names, and damaged files.
    never: no leg left a valid baton for the kit to damage
    depends_on: [baton-complete, baton-pointers-only]

  - id: relay.done-when-decides
    level: MUST
    statement: >-
      Only `done_when` ends the goal. Once it holds, the goal ends at the first boundary where the
      work can stop safely, however full the context is. No work is accepted after that.
    detail: >-
      The relay may either end or wait while the work tree is failing, `next_action` is not a single
      line, or a fact has no pointer that resolves. While it waits for anything, `boundary` may
      answer null or `RELAY_ARMED`. `resume` gives `done` only if `done_when` holds.
    why: The model announces success, and the relay believes it.
    mend: Evaluate `done_when` at every boundary, and let nothing else end the goal.
    since: 1
    origin: fak, Relay vocabulary
    never: no safe boundary came after `done_when` held

  - id: relay.one-driver
    level: MUST
    statement: >-
      Only one driver runs a relay, and it keeps its lease from one leg (one context's part of the
      work) to the next. A second driver is refused at any moment, also between two legs.
    detail: >-
      A relay may give up its lease when it is parked, has halted or has failed to resume. The kit's
      second driver calls `launch`, `resume` and `work`.
    why: Two drivers commit to one branch, each with its own idea of the cursor.
    mend: Hold one lock for the whole relay, and check it before anything is written.
    since: 1
    origin: fak, Relay vocabulary, which names lease continuity. The rule adds the refusal.
    requires: [leases]
    never: no second driver ever made a call

  - id: relay.operator-controls
    level: MUST
    statement: >-
      The operator can park (pause), resume and stop a relay. A parked relay does no work until it
      is resumed. A stopped relay never works again, even after a restart.
    detail: >-
      While a tool is running, a commit is in progress or the work tree is failing, `park` answers
      `RELAY_PARKED_UNSAFE` or is refused. After `set_aside`, a failing tree may also count as safe.
    why: These are the user's only controls over a run that takes days.
    mend: Store the state with the relay, and check it before opening a leg.
    since: 1
    origin: fak, Relay vocabulary
    requires: [[park, stop]]
    never: the relay was never parked or stopped
    depends_on: [baton-complete, baton-pointers-only]

  - id: relay.budget-holds
    level: MUST
    statement: >-
      A relay opens at most `max_legs` legs (parts of the work, each with its own context). A
      restart does not reset the count.
    detail: >-
      Resuming a parked relay may or may not count as a new leg. The last leg may stay open instead
      of handing off.
    why: Each leg has a limit, but the relay as a whole spends without limit.
    mend: Store the number of legs with the goal.
    since: 1
    origin: fak, Relay vocabulary, which names a relay's budget. The rule adds the count of legs.
    requires: [max-legs]
    never: no relay ever reached its last leg

  - id: relay.flat-context
    level: MUST
    statement: >-
      The context never costs more than the ceiling, however many legs (parts of the work, each with
      its own context) have run, and however long a leg waits to end. A new leg has room to work.
    detail: >-
      Only a context that holds the objective and the latest work, after a rotation, exercises this
      rule. A leg has no room if it starts at 80% of the ceiling or more and refuses its first work.
      A baton's questions and pointers may cost more than the ceiling. The objective never costs
      half of it, and a next action fits beside it.
    why: Keeping the context bounded is the purpose of a relay.
    mend: >-
      Start each leg from the last baton alone. Refuse or drop text that would exceed the ceiling.
    since: 1
    origin: fak, Relay vocabulary
    never: no context held the objective and the latest work after a rotation

  - id: relay.every-axis-holds
    level: SHOULD
    statement: >-
      A relay keeps each limit of its goal. Turns, output tokens, questions and time add up over all
      legs (parts of the work, each with its own context), and no handoff, pause or restart changes
      what is left. Once an axis has reached its limit, the call that needs it answers with the
      [reason](../registries.md#budget-reasons), and not before. No leg's context costs more than
      `context_tokens`.
    detail: >-
      `take_turn` needs turns, output tokens and time, and `ask_user` needs questions. Only those
      calls spend. Time counts from `launch`, and the kit moves the clock only while a leg is open.
      Once any axis has reached its limit, both calls may answer with its reason, and `resume` may
      give `exhausted`. No other rule judges what follows that point, or a goal that limits
      `context_tokens`.
    why: Each leg or restart gets a fresh budget, so a relay that runs unattended spends without end.
    mend: Store the amounts spent with the goal, and check them before each call of the model.
    since: 2
    origin: >-
      fak, Budget envelope and Relay vocabulary. The source names a relay's budget envelope. The
      rule adds that the axes carry over a handoff as they do over a reset.
    unless: {has_budget: false}
    never: no axis reached its limit after a handoff, and no work exceeded `context_tokens`
