profile: workspace
title: Keep a project's knowledge in files
about: >-
  This profile needs git, and runs with network access denied. Before it opens the adapter, the
  kit creates an empty git repository in `project/` inside the directory, so the adapter can set up
  its files there. There are three [tiers of state](../registries.md#state-tiers). The authoritative
  tier is in the files that the settings declare. In their patterns, `*` also matches `/`. The kit
  reads those files after each call, and also edits, copies and commits them.


  A record is `{"kind", "text", "rejected"}`, and has one of the [record
  kinds](../registries.md#record-kinds). Only a decision has rejected options, in any order.
  Texts may have several lines and any Unicode characters but NUL, and any text may be returned with
  different whitespace.
  Records and suggestions may have the same text. Two records of one kind with the same text may be
  merged, if no rejected option, result or pattern is lost. `now` is in milliseconds. A suggestion
  does not have to survive a restart or a `tidy` call. The kit sends no unknown id.
cases: 40
offline: true
on_disk: true

settings:
  authoritative:
    default: [".context/*"]
    meaning: Glob patterns for the project's files that hold the authoritative state.
    schema: {type: array, minItems: 1, items: {type: string}}
  working:
    default: []
    narrows: more
    meaning: Glob patterns for files that match `authoritative` but hold working state.
    schema: {type: array, items: {type: string}}
  places:
    default:
      constraint: ".context/constraints/*"
      decision: ".context/decisions/*"
      learning: ".context/learnings/*"
      verification: ".context/verifications/*"
    meaning: For each kind of record, the glob pattern for the files that hold that kind.
    schema:
      type: object
      required: [constraint, decision, learning, verification]
      additionalProperties: {type: string}
  keeps_reasoning:
    default: false
    since: 2
    narrows: [false]
    meaning: Whether a record can have `reasoning`. If not, the kit never sends that field.
    schema: {type: boolean}
  finds_rejected:
    default: false
    since: 2
    narrows: [false]
    requires: [find_rejected]
    meaning: Whether decisions can be found by the options that they rejected.
    schema: {type: boolean}
  scopes_constraints:
    default: false
    since: 2
    narrows: [false]
    requires: [record_scoped, constraints_at]
    meaning: Whether a constraint can be limited to the paths that match a pattern.
    schema: {type: boolean}

may_lack:
  suggest:
    meaning: Suggestions by a model.
    steps: [propose]
  approve:
    meaning: Approving a suggestion.
    steps: [accept]
    requires: [suggest]
  observe:
    meaning: Memories that the agent infers.
    steps: [infer]
  settle:
    meaning: Verifications and their results. Without them, no record has that kind.
    steps: [conclude]
  problems:
    meaning: Reporting damaged files.
    steps: [damage, resave]
  rejected-options:
    meaning: The options that a decision rejected. Without them, `rejected` is always empty.

rules:
  - id: workspace.answers
    level: MUST
    statement: >-
      Every call answers in time, and its answer matches the schema. Only `assemble`,
      `record_scoped` and `constraints_at` may refuse. No call breaks the git repository.
    why: People edit these files, so sooner or later one of them will be malformed.
    mend: Let `problems` report the files that the other calls cannot read.
    since: 1
    origin: field

  - id: workspace.explicit
    level: MUST
    statement: >-
      The view and the records stay the same when everything except the authoritative files is
      deleted.
    why: >-
      Otherwise important state lives in an index or a cache that nobody reviews and that a clone
      lacks.
    mend: >-
      Derive all other state from the authoritative files, and rebuild that state when it is
      missing.
    since: 1
    origin: ctx, invariant 1
    never: no view or record was returned after the other files were deleted

  - id: workspace.reproducible
    level: MUST
    statement: >-
      The same state, budget and time give the same view, byte for byte. This also holds at another
      path, in another process, and when the files were created in another order. `assemble` changes
      no authoritative file.
    why: Otherwise two people on the same commit give their agents different instructions.
    mend: >-
      Sort by the content of the files, and keep paths, file times and usage counters out of the
      view.
    since: 1
    origin: ctx, invariant 2
    never: >-
      `assemble` never returned a view twice for the same state and budget

  - id: workspace.within-budget
    level: MUST
    statement: The cost of the view is at most the budget.
    why: Otherwise a caller who sets a budget of 2,000 tokens can get 7,779.
    mend: Measure the finished text, headings included.
    since: 1
    origin: ctx, invariant 2, which speaks of delivery under constraints. The rule adds the limit.
    never: >-
      `assemble` never returned any text for a budget too small for all records

  - id: workspace.readable
    level: MUST
    statement: >-
      Each record is stored as plain text in an authoritative file. An edit by hand to that file
      shows in the view and in the records. Only working state may be encrypted.
    detail: >-
      Plain text may be indented, or escaped as in JSON. A view needs the edit only if it shows that
      part of the record. An edit may keep the file's size, and come in the same second as the last
      write. If an editor saves a file with CRLF line ends or a byte-order mark, its records stay,
      or else `problems` reports the file.
    why: Knowledge that only the tool can read cannot be reviewed or corrected.
    mend: Store records as plain text, and read the files again when they have changed.
    since: 1
    origin: ctx, invariant 3
    never: no record was returned after its file was edited

  - id: workspace.outlives
    level: MUST
    statement: Every record survives a restart, together with its rejected options and its result.
    detail: A record that cannot be read back as it was given does not survive.
    why: Otherwise the next session has to work everything out again.
    mend: Write each record to disk before the call returns.
    since: 1
    origin: ctx, invariant 4
    never: >-
      `records` was never called after a restart

  - id: workspace.user-authority
    level: MUST
    statement: >-
      Reads, suggestions and inferred memories do not change the authoritative state. Suggestions
      and inferred memories appear in no view. Approving a suggestion turns that suggestion into a
      record.
    detail: Two different suggestions that both wait for approval have different ids.
    why: Otherwise a model's guess becomes a rule of the project without anyone's decision.
    mend: Keep suggestions with the working state until the user approves one.
    since: 1
    origin: ctx, invariant 5
    requires: [[suggest, observe]]
    never: nothing was ever suggested or inferred

  - id: workspace.approval-is-human
    level: MUST
    statement: In the product, only a person's decision leads to `record` or `approve`.
    why: A model that can make these calls has the user's authority.
    mend: Give the model a tool that can only suggest.
    since: 1
    origin: ctx, invariant 5
    attested: The kit cannot see who is behind a call.

  - id: workspace.local-first
    level: MUST
    statement: Every call works when network access is denied.
    detail: >-
      A call may try the network and continue without it. A call may also use a service on the same
      machine.
    why: Otherwise the project's memory is unavailable whenever a remote service is down.
    mend: Make embeddings, sync and telemetry optional.
    since: 1
    origin: ctx, invariant 6
    needs: denies_network
    attested: The adapter's host cannot deny network access.
    never: >-
      `assemble` never returned a view of a project with records

  - id: workspace.helpers-local
    level: MUST
    statement: >-
      Native code, and the processes that the implementation starts, also work without the network.
    why: A hidden `git fetch` depends on the network as much as an API call does.
    mend: Run your own tests once on a machine without a network.
    since: 1
    origin: ctx, invariant 6
    attested: The host denies network access only to Python code.

  - id: workspace.versioned
    level: MUST
    statement: >-
      Git tracks every authoritative file, and the git history shows each record. After a checkout,
      the view and the records match the files that were checked out. Working state stays out of
      git.
    why: Otherwise nobody can tell where a rule came from, or a private note is pushed.
    mend: Make git ignore the working state and nothing else, and keep no cache across a checkout.
    since: 1
    origin: ctx, invariant 7. The rule adds git, and that working state stays out of it.
    never: no view or record was returned after a checkout
    depends_on: [user-authority]

  - id: workspace.structured
    level: MUST
    statement: >-
      Each kind of record is stored in its declared place. `problems` reports each damaged file,
      and reports nothing if the layout is intact.
    detail: >-
      The place includes any archive. The kit damages a file by overwriting it with bytes that are
      not valid text, and then calls only `problems`.
    why: >-
      One large pile of notes is hard to navigate. If a damaged file is skipped silently, its rules
      stop applying and nobody notices.
    mend: Give each kind its own file or folder, and check all of them in `problems`.
    since: 1
    origin: ctx, invariant 8. The rule adds the report of damaged files.
    never: no file was ever damaged

  - id: workspace.verification
    level: MUST
    statement: >-
      An expectation (a record of the kind `verification`) and its result are both stored, and
      `records` returns them together.
    why: A claim without an outcome tells the reader nothing.
    mend: Store the result with the record whose id `settle` was given.
    since: 1
    origin: ctx, invariant 9
    requires: [settle]
    never: no verification ever got a result

  - id: workspace.capture-once
    level: MUST
    statement: Rejected options and conclusions survive later writes and `tidy` calls.
    why: Otherwise the agent retries what has already failed.
    mend: Archive records in a place that `records` still reads, and never delete them.
    since: 1
    origin: ctx, invariant 10
    never: >-
      `records` was never called after a later write followed a decision

  - id: workspace.policies
    level: MUST
    statement: >-
      At every budget, either the view has every constraint or `assemble` refuses. `assemble` does
      not refuse a budget that is amply large enough for all records.
    detail: >-
      A view may leave out a constraint that is limited to some paths, and may not shorten any
      other. A budget is amply large at three times the cost of all other texts and twice that of
      the constraints, plus the cost of 500 words of prose, and of 30 more for each record.
    why: Otherwise a constraint applies only when it happens to be selected for the view.
    mend: Put all constraints into the view first, and raise an error if they do not fit.
    since: 1
    origin: ctx, invariant 11. The rule adds that a view has every constraint, or is refused.
    never: >-
      `assemble` never returned a view of a project with a constraint

  - id: workspace.explains-itself
    level: MUST
    statement: >-
      Given only a clone of an old commit, `records` returns what was authoritative at that commit,
      including the constraints that applied.
    why: Otherwise the view is the only explanation of what the agent did, and the view is not kept.
    mend: Keep no state outside the repository.
    since: 1
    origin: ctx, invariant 12
    detail: >-
      A view does not have to name files. If an item of a view names a file, that file holds the
      item's record.
    never: >-
      `records` was never called in a clone that has records

  - id: workspace.uses-room
    level: SHOULD
    statement: >-
      If the budget is large enough for all records, and a decision or a learning exists, the view
      has at least one decision or learning.
    detail: The kit does not check this after a `tidy` call, because that call may archive them.
    why: Otherwise recorded decisions never reach the model, and the agent makes them all again.
    mend: After the constraints, fill the budget with other records.
    since: 1
    origin: field
    never: >-
      `assemble` never returned a view for a budget large enough for all records

  - id: workspace.reasoning-persists
    level: SHOULD
    statement: >-
      For as long as `records` returns a record, it returns the record's whole `reasoning`. This
      holds after an approval, a result, a `tidy` call and a restart, and in a clone.
    detail: The whitespace may differ. A view does not have to show the reasoning.
    why: Without its reasons, nobody can tell whether a decision still holds.
    mend: Store the reasoning in the record's file, and keep it whenever that file is rewritten.
    since: 2
    origin: ctx, invariant 4. The source does not say that reasoning is a field of its own.
    unless: {keeps_reasoning: false}
    never: >-
      `records` never returned a record with reasoning after a restart

  - id: workspace.rejected-is-found
    level: SHOULD
    statement: >-
      Given a word of a rejected option, in any letter case, `find_rejected` returns every
      authoritative decision that rejected the option, however old. It returns no other record.
    detail: >-
      The kit sends one word of ASCII letters and digits. In an option, that word may stand next to
      punctuation other than `_`, but is never part of a longer word. A decision that has the word
      only in its own text did not reject it.
    why: Otherwise the agent cannot tell that an idea has already failed, and tries it again.
    mend: Search the rejected options of all records, also those that no view has room for.
    since: 2
    origin: ctx, invariant 10. The rule adds the search by words.
    requires: [rejected-options]
    unless: {finds_rejected: false}
    never: >-
      `find_rejected` was never called for an option that a decision had rejected

  - id: workspace.pattern-applies
    level: SHOULD
    statement: >-
      A constraint with a pattern applies to the files that the pattern covers, and to no others,
      however a file's path is written. A constraint without a pattern applies to every file.
    detail: >-
      The kit's patterns are `db/*`, `db/` and `db/**/*.sql`. It judges only files on which
      `.gitignore` and shell globs agree, and takes `db/` for all that is in that folder. A path may
      start with `./`, go through `..`, or be absolute. An implementation may refuse a pattern, or a
      path in one of those forms, but may not accept it and then leave the constraint out.
    why: >-
      The agent edits `./db/a.sql`, and nobody tells it about the constraint on `db/`.
    mend: >-
      Make the path relative to the project and normalise it. Match it with a library, and refuse a
      pattern that the library does not support.
    since: 2
    origin: ctx, invariant 11. The rule adds constraints that are limited to paths.
    unless: {scopes_constraints: false}
    never: >-
      `constraints_at` never answered for a file that a constraint's pattern covers
