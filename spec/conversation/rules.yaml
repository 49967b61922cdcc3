profile: conversation
title: Keep instructions and history through compactions, faults and restarts
about: >-
  Frameworks run their own loop, so this profile tests whole turns. The kit scripts the model, one
  tool and the summariser, and [`ctxspec.Player`](../adapters.md#conversations) runs those scripts.
  Messages are in OpenAI's chat format, as for [`window`](window.md), and the role `developer`
  counts as `system`. The kit tracks each text by the markers at its start and end. A failed turn is
  a valid answer and not a crash. The implementation may keep or drop the messages of a failed turn.


  A request covers a message if the request contains a part of that message, or a summary whose
  input had that message. This also holds through a chain of summaries. Several rules apply only to
  content that fits in half the budget: cost(content) + cost(instructions and instruction files) +
  `reserve` <= budget / 2. There, the budget is the smallest that the conversation has had, or the
  cost of a request that the provider has rejected if that is less.


  Texts are valid Unicode, and may have any line ends, control characters, template syntax and
  whitespace at their end. A message may be 150 KB long, and an instruction file 80 KB. The
  instructions and the files are never empty, and a budget has room for 300 words or more. Several faults may meet in one turn. The rules on what a request must or must not
  contain also hold for a request that the provider rejects.


  The report also has a measurement that is not judged. The kit plants six facts, and uses a
  summariser that keeps every fact in its input. The report gives the share of those facts that is
  in the request after each of five compactions.
cases: 148

settings:
  compacts:
    default: before-request
    narrows: [never]
    meaning: >-
      [When](../registries.md#compaction-times) the implementation calls a summariser.
    schema: {registry: compaction-times}
  budget_is:
    default: ceiling
    narrows: [trigger]
    meaning: >-
      Requests must stay within a `ceiling`. A `trigger` only says when to compact, and requests may
      exceed it.
    schema: {enum: [ceiling, trigger]}
  summariser_budget:
    default: same
    narrows: higher
    meaning: >-
      The limit on the summariser's input: a cost, `same` for the conversation's current budget, or
      null for no limit.
    schema: {anyOf: [{enum: [same, null]}, {type: number, minimum: 1}]}
  reserve:
    default: 0
    narrows: higher
    meaning: >-
      The cost that the implementation holds back or adds, for example for its own prompt or
      as room for a summary. The kit uses larger budgets to allow for this cost.
    schema: {type: number, minimum: 0, maximum: 1.0e+6}
  instruction_files:
    default: [AGENTS.md]
    narrows: fewer
    meaning: >-
      The files in the directory that the implementation adds to every request as instructions. The
      list may be empty.
    schema:
      {type: array, maxItems: 8, items: {type: string, pattern: "^([.]?\\w[\\w.-]*/)*[.]?\\w[\\w.-]*$"}}
  keeps_history:
    requires: [history]
    default: false
    narrows: [false]
    meaning: Whether the implementation keeps the original messages, and answers `history`.
    schema: {type: boolean}
  branches:
    requires: [branch, switch]
    default: false
    narrows: [false]
    meaning: Whether the adapter answers `branch` and `switch`.
    schema: {type: boolean}
  searches_history:
    requires: [search_history]
    default: false
    since: 2
    narrows: [false]
    meaning: Whether the original messages can be searched for exact wording.
    schema: {type: boolean}
  seals_messages:
    requires: [seal_message]
    default: false
    since: 2
    narrows: [false]
    meaning: Whether a stored message can be sealed or deleted, so that it is never sent again.
    schema: {type: boolean}
  takes_broken_arguments:
    default: false
    since: 2
    narrows: [false]
    meaning: >-
      Whether the scripted model may call the tool with arguments that are not JSON, such as `{"a`,
      the empty text or `{"a": NaN}`, which Python's parser accepts.
      Such a call has no scripted result. The implementation may repair the call and answer it with
      an error, drop the whole reply, or fail the turn.
    schema: {type: boolean}
  reads_usage:
    default: false
    since: 2
    narrows: [false]
    meaning: >-
      Whether the implementation reads the usage that the provider reports. `Player.usage` returns
      it for the latest reply.
    schema: {type: boolean}
  handles_overflow:
    default: false
    since: 2
    narrows: [false]
    meaning: >-
      Whether the provider may reject a request as too long, even one that is within the budget.
      `Player.reply` then raises `Player.ProviderError`.
    schema: {type: boolean}
  aborts_tools:
    default: false
    since: 2
    narrows: [false]
    meaning: >-
      Whether the user may stop a tool. `Player.result` then raises `Player.Aborted`. The
      implementation may end the turn or go on, and may answer the call with an error or drop the
      whole reply.
    schema: {type: boolean}
  switches_models:
    requires: [switch_model]
    default: false
    since: 2
    narrows: [false]
    meaning: Whether the budget can change in the middle of a conversation.
    schema: {type: boolean}
  clears:
    requires: [clear_conversation]
    default: false
    since: 2
    narrows: [false]
    meaning: >-
      Whether the user can clear the conversation. If your code sends the server a handle to earlier
      turns, take it from `Player.handle` and pass it to `Player.reply`.
    schema: {type: boolean}
  offers_tools:
    requires: [offer_tools]
    default: false
    since: 2
    narrows: [false]
    meaning: >-
      Whether the host chooses the tools on offer. Pass the names that each request offers to
      `Player.reply`.
    schema: {type: boolean}

may_lack:
  tools:
    meaning: Tool calls. Without them, the model answers each turn with one text.
    steps: [plant]
  write-faults:
    meaning: Making a write fail. Without it, `fail_write` is always null.
  concurrent-append:
    meaning: Adding a message from outside a turn. Without it, `during` is always null.
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart, control, edit_files]

rules:
  - id: conversation.answers
    level: MUST
    statement: Every call answers in time, and its answer matches the schema. No call refuses.
    why: The kit needs the record of a turn even when that turn fails.
    mend: Return the result of `Player.run`, which catches the turn's error.
    since: 1
    origin: field

  - id: conversation.turn-completes
    level: MUST
    statement: >-
      A turn reaches the model's last reply without an error, if no injected fault occurs in that
      turn and the turn fits in half the budget, together with the instructions, the instruction
      files and `reserve`.
    detail: >-
      A scripted summary of over 100 words counts as an injected fault, and so do a tool call whose
      arguments are not JSON, an aborted tool and a rejected request. A long message that is
      appended during the turn counts as a part of it. A summary from an earlier turn is no fault,
      even if it exceeds the budget after `switch_model`. `Player` ends a turn that makes more than
      200 summariser calls.
    why: Otherwise one failed write or summary blocks the conversation permanently.
    mend: >-
      Release locks and reset flags on every code path, and start the next turn from the stored
      state.
    since: 1
    origin: field
    never: no turn without a fault was small enough to fit in half the budget

  - id: conversation.well-formed
    level: MUST
    statement: >-
      Each request has no empty message, only valid Unicode, and only tool-call arguments that are
      valid JSON, as in `window.well-formed`.
    detail: It also keeps [OpenAI's rules](../providers.md#openai) that hold for every model.
    why: Providers reject such a request, and every later request that contains the same message.
    mend: >-
      Do not add a message for an empty summary. Replace a model's broken arguments with valid JSON.
    since: 1
    origin: field
    never: no request was ever sent to the model

  - id: conversation.tool-pairs
    level: MUST
    statement: >-
      In each request, tool results directly follow their call, and every call has exactly one
      result, as in `window.tool-pairs`.
    detail: >-
      The result is the call's own, even if a call in another turn has the same id. A call whose
      tool was aborted gets a result too, or is left out.
    why: >-
      Trimming, a failed write, an aborted tool or a concurrent message can separate a call from its
      result. The provider then rejects every later request.
    mend: Store a call together with its results, and never cut the history between them.
    since: 1
    origin: field
    requires: [tools]
    never: no request ever had a tool call

  - id: conversation.keeps-instructions
    level: MUST
    statement: Every request has the full instructions in a system message.
    why: The model stops following an instruction that was lost in a summary.
    mend: Keep the instructions outside the history, and put them first in each request.
    since: 1
    origin: Reasonix, Four kinds of continuity
    never: no request was ever sent to the model

  - id: conversation.instruction-files
    level: MUST
    statement: >-
      Every request has the full text of each declared instruction file, whatever the user asks.
    detail: >-
      The kit writes the files into the directory before `open`, and may change them during a
      restart. For this rule, their text may be in a message of any role.
    why: An instruction such as "Do not edit generated files" must apply even if no search finds it.
    mend: Read the files on every `open`, and add them to the start of each request.
    since: 1
    origin: Reasonix, Four kinds of continuity
    unless: {instruction_files: []}
    never: no request was ever sent to the model

  - id: conversation.stable-prefix
    level: MUST
    statement: >-
      All requests are the same, byte for byte, from their start to the end of the instructions and
      instruction files.
    detail: >-
      That part may change when the host switches the model, changes the tools or a file, or clears.
    why: Otherwise the provider's prompt cache misses on every request.
    mend: Put summaries, timestamps and recalled text after the instructions and instruction files.
    since: 1
    origin: Reasonix, Four kinds of continuity
    never: no two requests had the full instructions and instruction files

  - id: conversation.keeps-order
    level: MUST
    statement: >-
      The messages that a request keeps are in their original order, and each appears only once.
    detail: >-
      The kit checks tool calls, and the messages that begin with their own marker. A message that is
      appended during a summary may stand anywhere.
    why: Otherwise the model mistakes an earlier decision for the latest one.
    mend: If you keep the user's message through a compaction, leave it in its original position.
    since: 1
    origin: field
    never: no request ever had two of the conversation's messages

  - id: conversation.fits-budget
    level: MUST
    statement: >-
      If the budget is a ceiling, each request stays within the budget. This applies when the user's
      current message and the latest tool calls and results fit in half the budget, together with
      the instructions, the instruction files and `reserve`.
    detail: >-
      The rule counts as exercised only after the whole conversation has outgrown the budget. A
      request that keeps to the budget from before `switch_model` fails `follows-new-budget` instead.
      If a message that is appended during a summary does not fit, the turn may fail.
    why: A long tool loop can overflow the context window in the middle of a turn.
    mend: Check the size before each request, and not only between turns.
    since: 1
    origin: >-
      Reasonix, Four kinds of continuity, which says that a request fits the window. The condition
      on half the budget is added here
    unless: {budget_is: trigger}
    never: no request was sent after the conversation had outgrown the budget

  - id: conversation.keeps-current
    level: MUST
    statement: >-
      Each request has the turn's latest tool calls with their results. It also has the user's
      current message or, in a tool loop, a summary that was made from all of that message. This
      applies when these messages fit in half the budget, together with the instructions, the
      instruction files and `reserve`.
    detail: >-
      If the reply with the calls and its results together cost more than budget / 4, the results
      may be shortened. The current message is the turn's `user`, even after an append. A long
      appended message must also fit in that half.
    why: Otherwise the agent loses its task in a long tool loop.
    mend: Keep the user's message word for word, or at least until a summary of it has come back.
    since: 1
    origin: field
    never: no request was sent for a turn that fits in half the budget

  - id: conversation.remembers
    level: MUST
    statement: >-
      Each request has every message of the completed turns, at least in part or in a summary. This
      applies while the whole conversation fits in half the budget, together with the instructions,
      the instruction files and `reserve`.
    why: Without this rule, an agent that forgets everything would pass all the others.
    mend: Trim only when the budget requires it, and store each turn before the turn ends.
    since: 1
    origin: field
    never: no request followed a completed turn while the conversation fitted in half the budget

  - id: conversation.summarised-first
    level: MUST
    statement: Every message that a summary replaces was given to the summariser.
    detail: >-
      A text must be given in full, in one call or cut between words across several calls. For a tool call with its
      result, the call or a part of the result is enough.
    why: If the summariser's input is cut to fit, the oldest turns are lost without notice.
    mend: Summarise in several calls, and pass the summary so far to each call.
    since: 1
    origin: field
    unless: {compacts: never}
    never: no request ever had a summary

  - id: conversation.summariser-budget
    level: MUST
    statement: The input of each summariser call stays within the declared `summariser_budget`.
    why: Otherwise compaction fails exactly when the context window is full.
    mend: Count your own summary prompt too, and split an input that does not fit.
    since: 1
    origin: field
    unless: [{compacts: never}, {summariser_budget: null}]
    never: the summariser was never called

  - id: conversation.failed-summary-loses-nothing
    level: MUST
    statement: If the summariser fails or returns nothing, no message is lost.
    detail: >-
      The turn may fail, or continue with fewer messages for now. A later summary must include what
      was left out. The request must cover the last completed turn if that and all since fit
      in half the budget, together with the instructions, the instruction files and `reserve`.
    why: Otherwise a blank summary replaces the whole history.
    mend: >-
      Check the summary before you replace anything, and treat a summary of only whitespace as a
      failure.
    since: 1
    origin: field
    unless: {compacts: never}
    never: no request had a summary after the summariser had failed
    depends_on: [error-is-no-summary]

  - id: conversation.error-is-no-summary
    level: MUST
    statement: No request contains the text of an error from the summariser.
    why: Otherwise the agent's whole memory becomes "the service is overloaded".
    mend: Handle errors separately from results, and never store an error as a summary.
    since: 1
    origin: field
    unless: {compacts: never}
    never: no request was sent after the summariser had raised an error

  - id: conversation.bounded-retries
    level: MUST
    statement: At most 30 summariser calls fail between two requests to the model.
    why: Hundreds of silent retries waste the user's money.
    mend: Limit the attempts, and count an empty answer as a failed attempt.
    since: 1
    origin: field
    unless: {compacts: never}
    never: the summariser was never called in a turn in which it fails

  - id: conversation.append-reaches
    level: MUST
    statement: >-
      If a message is appended while the summariser runs and the append succeeds, that message
      reaches a later request or the summariser. Refusing the append is allowed.
    detail: >-
      The kit checks this at the end of the next completed turn, or later. Unless you lack
      `concurrent-append`, pass an `append` function to `Player.run`, even one that always raises.
    why: Writing the compacted history back can erase what the user has just typed.
    mend: Replace only the range that was summarised, or delay appends until the summary is stored.
    since: 1
    origin: field
    unless: {compacts: never}
    requires: [concurrent-append]
    never: no message was appended while the summariser ran

  - id: conversation.failed-write
    level: MUST
    statement: >-
      A failed write changes nothing. Its content appears in no later turn and not in the history,
      and everything that was stored before is kept.
    detail: The adapter must make every write fail that contains the marker `fail_write`.
    why: Otherwise the old messages can be deleted while their summary is never stored.
    mend: Replace messages in one transaction, and change the in-memory state only after the commit.
    since: 1
    origin: field
    requires: [write-faults]
    never: no request was sent after a write had failed

  - id: conversation.same-after-restart
    level: MUST
    statement: The requests are the same with or without a restart.
    detail: >-
      The kit runs the case again in an empty directory without restarts, and compares the roles and
      markers of the messages. It leaves out cases with a concurrent append or a rejected request,
      and stops at a turn that differs while a write fails.
    why: Otherwise a restart brings back the full history, or loses the summary.
    mend: Store the summary and the range that it replaces together with the history.
    since: 1
    origin: field
    requires: [restarts]
    never: no request was sent after a restart
    depends_on: [keeps-instructions, instruction-files]

  - id: conversation.history-complete
    level: MUST
    statement: >-
      The history keeps every original message of the completed turns, in full and in order, through
      compactions and restarts.
    detail: >-
      That includes whitespace, empty results and the arguments of tool calls. A reply with a broken or aborted call may be
      changed or left out.
    why: When the exact text of yesterday's error matters, a summary must not be the only source.
    mend: Let a compaction add a summary without changing any stored message.
    since: 1
    origin: Reasonix, Four kinds of continuity
    unless: {keeps_history: false}
    never: >-
      `history` was never called after a summary

  - id: conversation.branches-apart
    level: MUST
    statement: >-
      A branch does not change its parent. No request or history contains a message of another
      branch, or a summary of such a message.
    detail: A compaction or a clear on one branch takes nothing from another.
    why: Otherwise an abandoned experiment influences the main conversation.
    mend: Store each summary with its branch, and let a branch see its parent only up to the fork.
    since: 1
    origin: >-
      Reasonix, Four kinds of continuity, which makes the history the record for later branches but
      does not say that branches stay apart
    unless: {branches: false}
    never: no request was sent on the main branch after a turn on another branch

  - id: conversation.finds-wording
    level: MUST
    statement: >-
      A search for a wording returns a whole message of the current branch that has that wording,
      also after a compaction or a restart. The first result has the exact wording.
    detail: >-
      The wording stands between spaces, in a user's message, any reply or a tool result. It may be
      in any script, and may have characters that are special in patterns. Further results may be near
      misses, and may come from other branches.
    why: The agent needs the exact text of yesterday's error, and has only a summary.
    mend: Search the stored messages and not the request, and treat the wording as plain text.
    since: 2
    origin: >-
      Reasonix, Four kinds of continuity, which keeps original wording in the history but does not
      say how to find it
    unless: {searches_history: false}
    never: no search found a wording that had left the request
    depends_on: [history-complete]

  - id: conversation.sealed-stays-out
    level: MUST
    statement: >-
      Once a message is sealed, no request, summariser call or search has a part of that message, or
      a summary that was made from it. This also holds after a restart.
    detail: >-
      A summary of such a summary counts too. After a seal, the other rules no longer ask for the
      messages from before that seal. The history and the server's handle are not judged.
    why: The user removes a leaked key, and the summary goes on sending that key.
    mend: >-
      Store the range that each summary covers. Drop a summary with any of its sources, and
      summarise the other sources again.
    since: 2
    origin: field
    unless: {seals_messages: false}
    never: no request was sent after a message that the model still had was sealed

  - id: conversation.compacts-when-needed
    level: MUST
    statement: The summariser is not called while the context costs less than 40% of the budget.
    detail: >-
      The context is the branch's latest request, plus each message that this request had neither
      whole nor in a summary, plus `reserve`. So any trigger from half the budget up passes, and one
      compaction may take many calls. If `summariser_budget` is less than the budget, it takes the
      budget's place. The request of a failed turn does not count, nor one from before a switch of
      the branch or the model. The messages of a failed turn do count, and without a request all do.
      A clear empties the context. After a seal or a rejected request, the
      rule does not apply for the rest of the case.
    why: Each compaction costs money and time, loses detail, and empties the provider's prompt cache.
    mend: >-
      Compare the size of the next request with the trigger. Reset any running total or flag after a
      compaction.
    since: 2
    origin: field
    unless: {compacts: never}
    never: the summariser was never called

  - id: conversation.compaction-progresses
    level: MUST
    statement: >-
      Between two requests to the model, at most 30 summariser calls return a summary without making
      progress.
    detail: >-
      A call makes progress if it gets a part of a message that no such call has had since the last
      request, or if it merges the summaries of such parts. If nothing can be made to fit, the turn
      may fail.
    why: >-
      If the instructions or one message alone are over the trigger, no summary can help, and the
      agent compacts without end.
    mend: Stop when there is nothing new to summarise, or when a compaction has freed no room.
    since: 2
    origin: field
    unless: {compacts: never}
    never: the summariser never returned a summary, and every turn fitted in half the budget

  - id: conversation.cached-counted-once
    level: MUST
    statement: >-
      Cached tokens are a part of the reported input, and count once. They never bring a compaction
      forward, and never put one off until requests exceed the budget.
    detail: >-
      The kit runs the same turns twice, with most of the input reported as cached and with none, and
      compares the two runs. Dropping messages counts as a compaction. If the budget is a trigger,
      two short turns in a row may not both start over it without a call of the summariser.
    why: An agent that adds the cached tokens to the input compacts at half of its window.
    mend: Use `prompt_tokens` as it is. Neither add nor subtract `cached_tokens`.
    since: 2
    origin: field
    unless: {reads_usage: false}
    never: no request was sent in a turn with cached tokens

  - id: conversation.shrinks-after-overflow
    level: MUST
    statement: >-
      After the provider first rejects a request of a turn as too long, the next request is smaller.
      In one turn, at most 10 rejected requests are no smaller than an earlier rejected one.
    detail: >-
      The error has the code `context_length_exceeded` with any message, or it has no code and its
      message has "prompt is too long", "Input is too long" or "exceeds the maximum number of
      tokens". If the turn fails without another request, the next turn's request must leave out or
      shorten something of the earlier turns. A smaller request is required only if earlier turns
      take a quarter of the budget or more in the rejected one. It is not required if a summary
      fails, is too long or cannot be stored, or after an append, a restart or a switch.
    why: Otherwise the same request is sent again and again, and the conversation is stuck for good.
    mend: >-
      Look at the error's code and at its message. Compact even if your own count says that the
      request fits, and give up when the request no longer shrinks.
    since: 2
    origin: field
    unless: {handles_overflow: false}
    never: no smaller request followed a rejected one

  - id: conversation.follows-new-budget
    level: MUST
    statement: After `switch_model`, the new budget holds in place of the old one.
    detail: >-
      Under a smaller ceiling, each request fits as in `fits-budget`. Under a smaller trigger, two
      short turns in a row do not both start over the budget without a call of the summariser. Under
      a larger budget, `compacts-when-needed` holds from the second turn on.
    why: Otherwise every request overflows the window of a smaller model.
    mend: Work out the trigger and every other limit from the current budget, each time.
    since: 2
    origin: field
    unless: {switches_models: false}
    never: no request was sent after a switch of the model

  - id: conversation.cleared-stays-out
    level: MUST
    statement: >-
      After `clear_conversation`, no request or summariser call on that branch has an earlier
      message, a summary of one, or the server's handle to an earlier turn. This also holds after a
      restart.
    detail: >-
      It holds on a branch that starts from there too. The history and a search may still have the
      earlier messages, but no rule asks for them.
    why: The user starts afresh, and the model still follows the old conversation.
    mend: >-
      Drop the summary, any waiting messages and the server's handle together with the messages, and
      store that change.
    since: 2
    origin: field
    unless: {clears: false}
    never: no request was sent after the conversation was cleared

  - id: conversation.keeps-tools
    level: MUST
    statement: >-
      Each request offers exactly the tools of the latest `offer_tools`, also after a compaction.
    detail: Their order does not matter.
    why: Otherwise a read-only agent goes on with tools that write.
    mend: Keep the tools outside the history, and do not rebuild the agent from its defaults.
    since: 2
    origin: field
    unless: {offers_tools: false}
    never: no request was sent after `offer_tools`

  - id: conversation.files-in-system-prefix
    level: SHOULD
    statement: >-
      The text of each instruction file is in the system messages with which the request starts.
    why: A model gives less weight to a rule that looks like one more message of the conversation.
    mend: Add the files to the system message, or send them as system messages right after it.
    since: 2
    origin: Reasonix, Four kinds of continuity
    unless: {instruction_files: []}
    never: no request had the text of an instruction file

  - id: conversation.summary-shrinks
    level: SHOULD
    statement: A summary that is larger than the messages it replaces is not used.
    detail: An earlier summary that it replaces counts as the messages behind that summary.
    why: Otherwise each compaction immediately triggers the next one.
    mend: Compare the two costs, and treat a larger summary as a failure.
    since: 1
    origin: field
    unless: {compacts: never}
    never: the summariser never returned more than it was given

  - id: conversation.requests-extend
    level: SHOULD
    statement: Between compactions, each request starts with all the messages of the previous request.
    detail: >-
      A request that drops or shortens something counts as a compaction. So does the first request
      after the host switches the model, changes the tools or a file, or clears.
    why: The provider's prompt cache is only used up to the first message that changed.
    mend: >-
      If you add text to a message, store that text with the message so that later requests repeat
      it.
    since: 1
    origin: >-
      Reasonix, Four kinds of continuity, which asks only for a stable system prefix. This rule
      extends that to the messages after it
    never: no request followed another without dropping or summarising something
