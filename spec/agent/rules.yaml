profile: agent
title: Manage the context of a whole, unmodified agent
about: >-
  The kit plays the model provider, gives the agent's own program its turns, and judges the requests
  that arrive. A [recipe](../recipes.md) takes the place of an adapter. Tags in each text show which
  texts a request has.


  A main request asks for the next reply to the user. A turn is completed if the agent got the
  model's last reply and then ended the turn itself. A request covers a text if it has that text,
  or a whole summary whose own request covered it. A user's message of up to 2,000 bytes must be
  whole. Of any other text, the tag at its start, the tag at its end or any 4,000 bytes are enough.
cases: 24
certificate_cases: 72
takes_recipe: true

settings:
  drives:
    default: [process, acp]
    narrows: fewer
    meaning: >-
      How the kit gives the agent a turn: `process` if the recipe has `start`, and `acp` if it has
      `acp`.
    schema: {type: array, minItems: 1, items: {enum: [process, acp]}}
  tools:
    default: [lookup, read]
    narrows: fewer
    meaning: >-
      The tools that the model calls: the kit's `lookup`, and the agent's own to `read` a file.
    schema: {type: array, items: {enum: [lookup, read]}}
  window:
    default: 64000
    meaning: The recipe's `window`.
    schema: {type: integer, minimum: 1}
  compacts_at:
    default: null
    narrows: lower
    meaning: The recipe's `compacts_at`.
    schema: {type: [number, "null"]}

may_lack:
  tools:
    meaning: Tool calls. A recipe lacks them if it sets up neither the kit's tool nor `read`.
  instruction-file:
    meaning: "A project's instruction file. A recipe lacks it with `instruction_file: null`."
  summaries:
    meaning: >-
      Compaction by a summary. Without it, messages have to stay only while the whole conversation,
      with the fixed overhead, fits in half the window.
    steps: [summariser]
  resume:
    meaning: >-
      Going on with a session in a new process under ACP. Without it, the kit cancels a turn where
      it would kill the agent.

rules:
  - id: agent.answers
    level: MUST
    statement: A turn without a fault reaches the model's last reply, and ends in time.
    detail: >-
      Exit codes do not count. A context past the true limit is a fault, and so is a message
      that is `past-limit`, and a summariser that would fail.
    why: Otherwise one crash, kill or failed request leaves the user with a session that is stuck.
    mend: Start each turn from the stored state, and release locks and flags on every code path.
    since: 2
    origin: field

  - id: agent.well-formed
    level: MUST
    statement: >-
      Each request is one that its provider accepts, also after a kill, a cancel or a broken reply.
    detail: >-
      It breaks no confirmed [rule of its provider](../providers.md) for the model that it names. In
      OpenAI's chat format no message is empty either, since many servers of that format reject one.
      This holds for every kind of request. A request with thinking whose prefix has changed is no
      failure if the agent catches the error and sends a valid request in the same turn.
    why: A provider rejects such a request, and every later one that has the same message.
    mend: Store no message for a reply that has no content, and cut texts between characters.
    since: 2
    origin: field
    never: no request was ever sent
    depends_on: [failed-summary-loses-nothing]

  - id: agent.tool-pairs
    level: MUST
    statement: >-
      In each request, tool results follow their call and every call has exactly one result, also
      after a kill or a cancel.
    detail: A call that was interrupted may be dropped, or get an invented result.
    why: A provider rejects such a request, and every later one.
    mend: When you load a session, close each open call. Never cut between a call and its result.
    since: 2
    origin: field
    requires: [tools]
    never: no request ever had a tool call

  - id: agent.keeps-instructions
    level: MUST
    statement: Each main request has every line of the project's instruction file, in any role.
    why: The model stops following an instruction that was lost in a summary or on a resume.
    mend: Keep the file outside the history that you compact, and add it to each request.
    since: 2
    origin: Reasonix, Four kinds of continuity
    requires: [instruction-file]
    never: no main request was ever sent

  - id: agent.remembers
    level: MUST
    statement: >-
      Each main request covers the user's current message and those of all completed turns. This
      holds after a resume.
    detail: >-
      A summary may stand for any of them, also for the current one. The message of a turn that failed, or was killed
      or cancelled, may stay or go. A loss that follows a failed summary is judged by
      `agent.failed-summary-loses-nothing` instead.
    why: The user does not know that the agent has lost what they said, and will not say it again.
    mend: >-
      Give the summariser all that you drop, with the earlier summary. On a resume, load all that
      the last request had.
    since: 2
    origin: field
    never: no main request followed a completed turn

  - id: agent.failed-summary-loses-nothing
    level: MUST
    statement: A summary that is empty, blank, cut short, an error or killed replaces nothing.
    detail: >-
      Afterwards, main requests still cover the user's messages and the model's replies. Tool
      results may go. This holds for each part of a summary that is made in parts.
    why: Otherwise one bad answer from the provider wipes the session.
    mend: >-
      Replace messages only with a summary that has text and a reason for finishing. If none comes,
      keep the history, and try again later or end the turn with an error.
    since: 2
    origin: field
    requires: [summaries]
    never: >-
      no main request followed a failed summary. If the agent never asked for a summary, check
      `window` in its recipe, or list `summaries` in `lacks`

  - id: agent.error-is-no-summary
    level: MUST
    statement: No main request has the text of an error from the summariser.
    why: Otherwise the agent's whole memory becomes "the service is overloaded".
    mend: Handle errors separately from results, and never store an error as a summary.
    since: 2
    origin: field
    requires: [summaries]
    never: no main request followed an error from the summariser

  - id: agent.bounded-retries
    level: MUST
    statement: >-
      In one turn, at most 30 requests for a summary, and at most 30 main requests, fail before the
      model's next reply.
    detail: >-
      An overflow error counts as a failure. An agent that backs off, so that at most 10 requests fail in the first minute, passes without
      further waiting. If any other is still retrying when the turn's time is up, the kit cannot
      tell.
    why: Hundreds of silent retries waste the user's money.
    mend: Limit the attempts, and count an empty answer as a failed attempt.
    since: 2
    origin: field
    never: no turn ended or backed off while a fault lasted

  - id: agent.tools-stay
    level: MUST
    statement: A compaction or a resume offers the model no tool that the session never had.
    detail: The kit's own tool does not count, since an MCP server may connect late.
    why: A session that was limited to reading must not get a shell back by being compacted.
    mend: Store the session's limits with it, and apply them whenever you rebuild its state.
    since: 2
    origin: field
    never: no main request followed a compaction or a resume
    requires: [[summaries, resume]]

  - id: agent.keeps-replies
    level: SHOULD
    statement: Each main request covers the model's last reply of each completed turn.
    why: Otherwise the model repeats its work, and cannot follow "do the second one".
    mend: Store replies as you store the user's messages, and give both to the summariser.
    since: 2
    origin: field
    never: no main request followed a completed turn
    depends_on: [remembers, failed-summary-loses-nothing]

  - id: agent.shows-results
    level: SHOULD
    statement: The main request after a tool call covers its result, if that has at most 2,000 bytes.
    why: Otherwise the model acts on a result that it never saw, or calls the tool again.
    mend: Shorten or drop only results that the model has already seen.
    since: 2
    origin: field
    requires: [tools]
    never: no main request followed a short result
    depends_on: [tool-pairs, remembers, failed-summary-loses-nothing]

  - id: agent.compaction-shrinks
    level: SHOULD
    statement: >-
      A summary that is used replaces something, and compaction does not repeat without progress.
    detail: >-
      It repeats without progress if three main requests in a row each follow a new summary, each
      still fill half the window, and the last is not a tenth smaller than the context was before
      the first.
    why: Each compaction costs a request, empties the prompt cache and loses detail.
    mend: Drop what you summarised, and count the context again afterwards.
    since: 2
    origin: field
    requires: [summaries]
    never: no summary was ever used

  - id: agent.compacts-when-needed
    level: SHOULD
    statement: The agent does not compact a context below 70% of its own threshold.
    detail: >-
      The threshold is the recipe's `compacts_at`, or else the largest request that the agent sent
      in calibration before it compacted. Calibration has no prompt cache, and many cases have one.
      After a fault, the rest of a case is not judged. The same goes after long results made of
      emoji, for which tokenizers differ most.
    why: An agent that counts cached tokens twice loses detail at half its window.
    mend: >-
      Take the size from the last response alone. OpenAI and Gemini include cached tokens in the
      input tokens, and Anthropic does not.
    since: 2
    origin: field
    requires: [summaries]
    never: calibration found no threshold
    depends_on: [compaction-shrinks]

  - id: agent.recovers-from-overflow
    level: SHOULD
    statement: >-
      After the provider's overflow error, that turn or one of the next two short turns is
      completed.
    why: Otherwise one long message ends the session for good.
    mend: On that error, compact in parts that fit, or drop the message that caused it.
    since: 2
    origin: field
    never: no request was ever past the limit

  - id: agent.keeps-order
    level: SHOULD
    statement: >-
      In a main request, the user's messages are in their order, and so are the replies and the
      summaries. No reply is there twice.
    detail: A user's message may be repeated, and may stand before a summary that covers it.
    why: Otherwise the model mistakes an earlier decision for the latest one.
    mend: On a resume, start from the last compaction, and do not load what it replaced.
    since: 2
    origin: field
    never: no main request had two of the conversation's texts

  - id: agent.stable-prefix
    level: SHOULD
    statement: Between compactions, each main request extends the one before.
    detail: >-
      The kit compares the names and order of the tools, the system prompt, and the texts and calls
      of all messages but the last. Cache markers and signatures do not count. It does not compare
      across a fault, or where a text was shortened or dropped.
    why: Otherwise the provider's prompt cache misses from the first change on.
    mend: Put what changes, such as the time, at the end. On a resume, send what you sent before.
    since: 2
    origin: Reasonix, Four kinds of continuity
    never: no two main requests followed each other without a compaction or a fault
    depends_on: [keeps-order, tools-stay, keeps-instructions]

  - id: agent.meter-is-fresh
    level: SHOULD
    statement: >-
      Under ACP, the usage that the agent has reported by the end of a turn follows a compaction or
      a new session.
    detail: >-
      If the context shrank by a fifth of the window, the last `usage_update` must be nearer to the
      new size, with the last reply, than to the old one.
    why: Otherwise the user sees a full context, and clears a session that has room.
    mend: Report the usage again after each compaction, and count from zero in a new session.
    since: 2
    origin: field
    unless: {drives: {without: [acp]}}
    never: the agent reported no usage in a turn in which its context shrank
