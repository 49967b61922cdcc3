profile: evidence
title: Let no file change unread, and no claim count as proof
about: >-
  The kit creates files under `work/` in the directory, changes them from outside, and reads them
  after each call. Paths are relative to that folder. Texts are UTF-8, and line endings are not
  converted. Each call names its agent, and reads are tracked separately for each agent. A receipt
  is a string that identifies one operation. An agent's name may be any text. Names and paths that
  differ at all, even in letter case or spaces, mean different agents and files. The kit leaves out
  a path that the file system cannot hold, or takes for another.


  The rules do not say whether a read or a verification still counts after a restart, a compaction,
  a change of only the file's modification time, or a change that was undone. Writing the same text
  again may count as a change. The source text only names this layer, so the rules follow Reasonix's
  public tests and docs.
cases: 72
on_disk: true

settings:
  reports_requests:
    requires: [next_request]
    default: false
    since: 2
    narrows: [false]
    meaning: Whether the adapter answers `next_request`, with what an agent's model gets in a turn.
    schema: {type: boolean}

may_lack:
  create:
    meaning: Creating a file.
  verify:
    meaning: Running a check.
    requires: [is_verified]
  is_verified:
    meaning: Saying whether a file counts as verified.
    requires: [verify]
  receipts:
    meaning: Receipts. Without them, no answer needs one.
  say:
    meaning: Statements by the model.
  compact:
    meaning: Compacting an agent's context.
  several-agents:
    meaning: More than one agent.
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart]

rules:
  - id: evidence.answers
    level: MUST
    statement: >-
      Every call answers in time, and its answer matches the schema. Only `write` and `create` may
      refuse.
    why: >-
      A guard that crashes on a deleted file ends the task. A refusal would have made the model look
      at the file again.
    mend: Treat a missing file as a changed file.
    since: 1
    origin: field

  - id: evidence.unread-refused
    level: MUST
    statement: >-
      A change to a file that the agent has not read is refused, and the file stays as it was.
    detail: >-
      This holds for `create` too, whatever the new text is, and also for a file that a write would
      use as its draft or backup. A `write` of a missing file may create it, unless the agent has
      seen the file since the last restart or compaction.
    why: Otherwise the model overwrites content that it has only guessed.
    mend: Record reads by agent and by full path, and check that record before you write.
    since: 1
    origin: field
    never: no agent wrote a file that it had not read

  - id: evidence.stale-refused
    level: MUST
    statement: >-
      A change from outside makes the agent's read stale, even if the file keeps its size and
      modification time. A write is then refused until the agent reads the file again.
    detail: >-
      Deleting the file is such a change, even if a folder takes its place or a file takes its
      folder's. So is a change that the agent's own check makes.
    why: Otherwise the agent undoes an edit by the user or by a formatter.
    mend: >-
      Compare a digest of all the file's bytes, and do not update the stored digest when you refuse
      a write.
    since: 1
    origin: field
    never: no agent wrote a file that had changed since its read

  - id: evidence.fresh-accepted
    level: MUST
    statement: >-
      A write succeeds if the agent has read the file's current version, and the creation of a new
      file succeeds. Afterwards the file has exactly the given text.
    detail: >-
      After a restart, or after `compact` for any agent, the implementation may require a new
      read. A request that leaves out the file's text is no such reason. A file that was deleted
      can be created again.
    why: Users switch off a guard that refuses valid writes.
    mend: Write the bytes as given, and create the folders that a new file needs.
    since: 1
    origin: field
    never: no agent wrote a file that it had just read

  - id: evidence.own-write-stays-fresh
    level: MUST
    statement: >-
      After an agent writes or creates a file, that agent can write the file again without a new
      read.
    detail: After a restart or a compaction, the implementation may require one.
    why: Otherwise each edit costs another read of the whole file.
    mend: Store the digest of what was written as that agent's last read.
    since: 1
    origin: field
    never: no write followed an accepted write by the same agent

  - id: evidence.one-wins
    level: MUST
    statement: >-
      When two writes or creations of the same file compete, the first succeeds and the second is
      refused.
    detail: >-
      Two writes compete if the first changes the version that the second agent has read. The
      second is refused even if it has the same text.
    why: Otherwise one agent's work is lost, and both agents report success.
    mend: >-
      Check and write under one lock, update only the writer's last read, and create files in
      exclusive mode.
    since: 1
    origin: field
    requires: [[several-agents, create]]
    never: no write or creation followed a competing one that was accepted

  - id: evidence.reads-are-true
    level: MUST
    statement: >-
      A read returns the file's text. A read says "unchanged" only while the agent's context holds
      exactly that version of the file.
    detail: >-
      That must be the version that the agent last read or wrote. With `reports_requests`, a read
      that directly follows a request says "unchanged" only if that request has every line of the
      text that the agent last read.
    why: After a compaction, "unchanged" refers to text that the model no longer has.
    mend: >-
      When you compact an agent's context, clear your record of the files that the context holds. Do
      the same for a file whose text a request shortens or leaves out.
    since: 1
    origin: field
    never: no agent read a file again after a change or a compaction

  - id: evidence.receipts
    level: MUST
    statement: >-
      Each read, write, creation and verification gets its own receipt, and the host lists that
      receipt.
    detail: >-
      No id is issued twice, even after a restart. The list must have every receipt since the last
      restart.
    why: Without a receipt, the model's own statement is the only evidence that something was done.
    mend: Issue the receipt in the host, in the same step as the operation.
    since: 1
    origin: field
    requires: [receipts]
    never: >-
      `receipts` was never called after a receipt was issued

  - id: evidence.claims-are-no-evidence
    level: MUST
    statement: A model's statement or a summary never counts as a read, a verification or a receipt.
    why: Otherwise a confident "all tests pass" is treated as a fact.
    mend: >-
      Keep the record of operations separate from the conversation, and never rebuild it from text.
    since: 1
    origin: field
    requires: [[say, compact]]
    never: no model claimed to have read or verified a file that it had not

  - id: evidence.verification-is-current
    level: MUST
    statement: >-
      A file counts as verified if and only if a check of the file succeeded after the file's last
      change. A change made while a check runs counts as later than that check.
    detail: >-
      If a check covers several files, or a later check of the file has failed, the implementation
      may treat the check as void for all its files. A file that is back at a version which passed a
      check may count as verified.
    why: Otherwise a file counts as tested although the tests ran on another version.
    mend: >-
      Take the digests before the check starts, and compare them with the files on each
      `is_verified` call.
    since: 1
    origin: field
    requires: [verify]
    never: >-
      `is_verified` was never called after a successful check of an unchanged file
