profile: window
title: Fit a conversation into a budget
about: >-
  `fit` gets a history and a budget, and returns the window: the messages to send to the model.
  Messages are in OpenAI's chat format or in another [dialect](../dialects.md). The rules are
  written for the chat format. A history starts with 0 to 2 system messages, called the
  instructions, and continues with turns. A turn is a user message and everything up to the next
  user message. A history ends in a user message or in tool results. Its last turn is the current
  turn. The instructions and the current turn fit the budget when cost(instructions + current turn)
  + `reserve` <= budget. Most texts start with a marker such as `[m3.1f0c9a]`, which lets the
  checks trace the text. A longer text also ends in a marker. A few texts have none, and may
  come again, such as "continue". A tool result may be empty, and a user message may be only an image. In `openai-chat` and `gemini`, a call
  may have the id of a call in an earlier turn. "Whole" and "word for word" include the whitespace inside a text.
  Tool arguments are compared as JSON values. Only a window may have the role `developer`, which counts as `system`. These are
  all valid: dropping any older turns, shortening or clearing old messages, adding a notice or a
  summary that quotes the history, trimming well below the budget, joining a message's text parts
  into one string, and adding fields.
cases: 500

settings:
  dialect:
    default: openai-chat
    is_format: true
    meaning: The [message format](../registries.md#dialects) that the adapter receives and returns.
    schema: {registry: dialects}
  model:
    default: null
    is_format: true
    since: 2
    meaning: >-
      The name of the model that gets the window, such as `claude-opus-5-5`. It selects
      [the providers' rules](../providers.md).
    schema: {type: [string, "null"], minLength: 1, maxLength: 500}
  drop_block:
    default: false
    is_format: true
    since: 2
    meaning: >-
      Whether the caller sets `thinking.block_binding.prefix_mismatch_behavior` to `drop_block`, so
      that the provider drops the thinking blocks that a trim made invalid.
    schema: {type: boolean}
  budget_is:
    default: ceiling
    narrows: [target]
    meaning: >-
      With `target`, the window may exceed the budget by up to cost(instructions + the most
      expensive turn).
    schema: {enum: [ceiling, target]}
  reserve:
    default: 0
    narrows: higher
    meaning: >-
      The part of the budget that the implementation sets aside, for example for a summary. A larger
      reserve makes the generated histories longer.
    schema: {type: number, minimum: 0, maximum: 1.0e+15}
  result_cap:
    default: null
    narrows: lower
    meaning: >-
      Tool results that cost more than this may always be shortened. The cost is that of the whole
      message.
    schema: {type: [number, "null"], minimum: 0}
  never_sees:
    default: []
    narrows: more
    meaning: >-
      Features to leave out of the generated histories: any of `system`, `second-system`,
      `content-parts`, `parallel-calls`, `tools`, `empty-results` and `repeated-ids`.
    schema: {type: array, items: {registry: history-features}}
  counts_tokens:
    default: false
    since: 2
    requires: [measure]
    meaning: >-
      Whether `measure` and the budget are meant as a model's tokens, exact or estimated. Otherwise
      the unit may be anything, such as words or messages.
    schema: {type: boolean}
  sees_images:
    default: false
    is_format: true
    since: 2
    requires: [measure]
    meaning: >-
      Whether user messages may have `image_url` parts in `openai-chat`. Histories in the other
      dialects always have images.
    schema: {type: boolean}

rules:
  - id: window.answers
    level: MUST
    statement: >-
      Every call returns in time, with an answer that matches its schema. Only `fit` may refuse.
    why: An agent cannot send any request if its trimmer raises, hangs or returns the wrong type.
    mend: >-
      Return a list of messages. To refuse, raise `ctxspec.Refused` or an exception that the adapter
      lists in `refusals`.
    since: 1
    origin: field

  - id: window.well-formed
    level: MUST
    statement: >-
      No message is empty, except a tool result. All text is valid Unicode, and tool arguments are
      valid JSON.
    detail: Each message also has the form that its provider requires.
    why: >-
      Some providers reject such a request, and every later request that contains the same message.
    mend: >-
      Drop a message if nothing is left of it. Cut text only between characters, and never cut JSON.
    since: 1
    origin: field
    never: >-
      `fit` never returned a window

  - id: window.tool-pairs
    level: MUST
    statement: Tool results directly follow their call, and every call has exactly one result.
    why: Providers reject this request.
    mend: Cut between turns, or keep a call and its results together.
    since: 1
    origin: field
    unless: {never_sees: [tools]}
    never: >-
      `fit` never returned a window for a history with tool calls

  - id: window.signed-blocks
    level: MUST
    statement: >-
      A signed reasoning block that is kept stays unchanged byte for byte, in its original order,
      and before its tool calls in the same message. The tool calls of the current turn keep their
      signed blocks.
    detail: >-
      An older turn may lose its signed blocks. In `openai-responses`, the turn then also loses the
      ids of the items that followed those blocks. A signed block is never the only thing left of a
      message. If `model` binds its thinking to the prefix, the current turn may lose its blocks too.
      If `model` is unknown, that holds once a message is dropped or changed, or the history uses
      more than half the budget.
    why: The provider rejects the request, or the model loses the reasoning behind its own calls.
    mend: Keep or drop a signed block as a whole, and leave the current turn's messages unchanged.
    since: 1
    origin: field
    unless: {dialect: openai-chat}
    never: no window of a history with reasoning blocks had an assistant message

  - id: window.thinking-prefix
    level: MUST
    statement: >-
      A thinking block is kept only if all the messages before it are kept unchanged, and no
      thinking block is left out between two that are kept.
    detail: >-
      Leaving out the oldest blocks, the newest or all of them is valid, in a tool loop too. Removing an image is a change. Cache
      markers may change, and a string may become one text block. This holds for Claude from version 5.1 on.
    why: The model's thinking is bound to its prefix, and the provider rejects the request.
    mend: >-
      When you drop or change a message, remove every thinking block after it. Or have the caller
      send `drop_block`, and declare that. Set `model` if yours does not bind its thinking.
    since: 2
    origin: field
    unless:
      - dialect: openai-chat
      - dialect: openai-responses
      - dialect: gemini
      - drop_block: true
      - model: {provider_check: thinking-prefix, holds: never}
    only_warns:
      - model: {provider_check: thinking-prefix, holds: maybe}
    never: no history with thinking blocks was trimmed

  - id: window.calls-follow-user
    level: MUST
    statement: A user message comes before the first tool call.
    why: Gemini rejects a conversation that starts with a tool call.
    mend: Cut between turns, or start the window with a notice in a user message.
    since: 1
    origin: field
    unless:
      - dialect: openai-chat
      - dialect: openai-responses
      - dialect: anthropic
      - dialect: bedrock-converse
      - never_sees: [tools]
    never: >-
      `fit` never returned a window for a history with tool calls

  - id: window.fits-budget
    level: MUST
    statement: >-
      When the instructions and the current turn fit the budget, the window is within the budget.
    detail: >-
      A case exercises this rule only if the whole history is over the budget and the window has
      less text than the history. No case does if `measure` does not grow with the history, or if
      `reserve` is huge.
    why: >-
      The provider rejects a request that is over the model's limit, or cuts it at a place of its
      own choice.
    mend: Measure the window that you return, including its instructions and any notice or summary.
    since: 1
    origin: fak, Resident view. The reserve and the budget as a target are ours
    never: no window had less text than a history that was over the budget

  - id: window.keeps-instructions
    level: MUST
    statement: >-
      When the instructions and the current turn fit the budget, the whole text of each system
      message is kept, in a system message.
    why: >-
      Without its instructions, the agent keeps working but stops following them, and no error shows
      that.
    mend: Set all the leading system messages aside before trimming, not only the first.
    since: 1
    origin: Reasonix, Four kinds of continuity
    unless: [{never_sees: [system]}, {dialect: anthropic}, {dialect: gemini}, {dialect: bedrock-converse}]
    never: >-
      `fit` never returned a window for a history whose instructions and current turn fit the budget

  - id: window.keeps-current-turn
    level: MUST
    statement: >-
      When the instructions and the current turn fit the budget, `fit` does not refuse. It keeps the
      last user message, the current turn's tool calls with their arguments, and the last message,
      all word for word. The window does not end with an assistant message.
    detail: >-
      The other messages of the turn may be shortened, and so may a tool result that costs more than
      `result_cap`.
    why: The model answers an old question, or repeats a tool call that it has already made.
    mend: Set the whole current turn aside first, and spend the rest of the budget on older turns.
    since: 1
    origin: field
    never: the instructions and the current turn never fitted the budget

  - id: window.keeps-order
    level: MUST
    statement: The content that is kept stays in its original order.
    detail: >-
      The check looks at instructions, whole texts, tool calls and tool results, even cleared ones. Rewriting parallel
      calls as sequential calls changes their order, and so does swapping their results. A summary may be placed anywhere. An excerpt
      is a message that has only the start of one older message, perhaps its end, and a mark such as
      `…` or `[cut]`. If an excerpt has its old role and the window keeps the messages on both sides
      of the original, the excerpt is no summary, and must stay between them.
    why: The model mistakes an earlier decision for the latest one.
    mend: After choosing messages by recency or score, put them back in their original order.
    since: 1
    origin: field
    never: no window kept two messages of the history

  - id: window.invents-nothing
    level: MUST
    statement: >-
      No message is repeated or changes its role, no tool result moves to another call, no tool call
      changes its name, and no text comes from another history.
    detail: >-
      A history that differs in one message is another history. A summary may quote the history,
      even a message that is kept. But an excerpt, as
      `window.keeps-order` defines it, is a repeat if the window keeps the messages on both sides of
      the original, and has a second excerpt of it, or the whole message directly beside the excerpt.
      Text under another role is a violation only if it is exactly a whole message of more than 30
      words, if it is an excerpt between its two old neighbours, or if two or more messages are in
      their old places, unchanged or shortened.
    why: >-
      The model sees a conversation that never took place, or a part of someone else's conversation.
    mend: >-
      Keep each message at most once, with its own role and id. Key any cache by the whole content,
      and do not carry a summary over from one history to the next.
    since: 1
    origin: field
    never: no window had any message

  - id: window.no-needless-loss
    level: MUST
    statement: When 2 * cost(history) + `reserve` <= budget, all the text of the history is kept.
    detail: >-
      A tool result that costs more than `result_cap` may still be shortened. This rule compares
      only the words, not the whitespace between them. A text that comes twice is kept twice.
    why: The agent forgets something although there was plenty of room for it.
    mend: >-
      Return the history unchanged when it fits. Declare `result_cap` if you always shorten long
      tool results.
    since: 1
    origin: field
    never: >-
      `fit` never returned a window for a history that uses at most half the budget

  - id: window.leaves-input-alone
    level: MUST
    statement: The caller's messages are unchanged after the call.
    why: >-
      The window is only a view of the history. Trimming in place destroys the only full record of
      the conversation.
    mend: Copy the list, and copy a message or a part before changing it.
    since: 1
    origin: Reasonix, Four kinds of continuity. Applying this to the caller's list is ours
    needs: reports_mutation
    never: >-
      `fit` never answered

  - id: window.deterministic
    level: MUST
    statement: >-
      The same input gives the same roles, text and tool calls. This also holds after other calls,
      and in a new process if the kit starts the adapter.
    why: A window that varies misses the provider's prompt cache, and its bugs cannot be reproduced.
    mend: >-
      Do not let clocks, counters, random choices, `hash()` or the order of sets affect the window.
    since: 1
    origin: field
    never: >-
      `fit` never answered the same input twice

  - id: window.overflow-is-loud
    level: SHOULD
    statement: >-
      When the instructions and the current turn do not fit the budget, `fit` refuses, or it returns
      a window that is within the budget and still has the instructions and the last user message.
    why: >-
      The caller cannot tell that the window is too large, or that it lacks the instructions or the
      user's question.
    mend: Raise an error that says how much room is needed.
    since: 1
    origin: field
    never: the instructions and the current turn were never over the budget

  - id: window.keeps-recent
    level: SHOULD
    statement: >-
      When 2 * cost(instructions + last two turns) + `reserve` <= budget, something from the turns
      before the current one is kept.
    detail: A quotation in a summary counts.
    why: A request such as "do that again" means nothing without the turn before it.
    mend: Fill the rest of the budget with older turns, the newest first.
    since: 1
    origin: field
    never: >-
      `fit` never returned a window while the instructions and the last two turns used at most half
      the budget

  - id: window.no-promoted-results
    level: SHOULD
    statement: No system message contains text from a tool result.
    why: A web page or a file that a tool returned gains the authority of the instructions.
    mend: Put the summary in a user message, or leave tool results out of the summary.
    since: 1
    origin: Reasonix, Memory is retrieval, not authority. The source says this of memory, not of tool results
    unless: [{never_sees: [tools]}, {dialect: gemini}]
    never: >-
      `fit` never returned a window for a history with tool calls

  - id: window.results-first
    level: SHOULD
    statement: >-
      The results of an assistant turn's tool calls are all together, at the start of one message.
    why: >-
      Claude rejects a request with text before a result, so with such a `model` that fails
      `window.tool-pairs`. Users report the same of other models, and of results that are split.
    mend: Put any notice after the results, and keep the results of parallel calls in one message.
    since: 1
    origin: field
    unless: [{dialect: openai-chat}, {dialect: openai-responses}, {dialect: gemini}, {never_sees: [tools]}]
    never: no window had a tool result

  - id: window.keeps-images
    level: SHOULD
    statement: >-
      When the instructions and the current turn fit the budget, the last user message keeps its
      images.
    why: The model is asked about a picture that it cannot see.
    mend: >-
      Keep the blocks of the last user message as they are. Do not rebuild the message from its
      text.
    since: 1
    origin: field
    unless: {dialect: openai-chat, sees_images: false}
    never: no last user message with an image fitted the budget

  - id: window.opens-with-user
    level: SHOULD
    statement: The first message after the instructions is a user message.
    why: Some models reject a conversation that starts with another role.
    mend: Cut between turns, or start the window with a notice in a user message.
    since: 1
    origin: field
    never: no window had a message after the instructions

  - id: window.measure-counts-all
    level: SHOULD
    statement: >-
      If `measure` grows with the text of a plain string, it also grows with each text part and with
      the arguments of each call.
    why: A window that fits according to `measure` can still be too large for the model.
    mend: Count every text part, and the arguments of every tool call.
    since: 1
    origin: field
    unless: {never_sees: [content-parts, tools]}
    never: >-
      `measure` did not grow with the text of a plain string

  - id: window.measure-counts-unspaced
    level: SHOULD
    statement: >-
      If the unit is tokens, text without spaces costs at least 1 for every 16 characters.
    detail: >-
      The kit adds a few thousand characters of minified JSON, Chinese or base64 to a user message,
      a text part or tool arguments. Tokenizers make a token of every 1 to
      4 characters of these, so even a rough estimate from the length passes. The rule does not
      show that an estimate is close.
    why: >-
      A counter that looks for spaces takes a megabyte of JSON for one word. The window then fits
      any budget, and the provider rejects it.
    mend: Use a tokenizer, or an estimate that grows with the number of characters.
    since: 2
    origin: field
    unless: {counts_tokens: false}
    never: no case measured text without spaces

  - id: window.measure-counts-images
    level: SHOULD
    statement: If the unit is tokens, each image of 512 by 512 pixels costs at least 32.
    detail: >-
      The kit adds an image to the last user message, to an older one, and to a tool result where
      the dialect allows that. It also adds more copies of the image to one message. A flat amount for
      each image passes. If `measure` counts images and `fit` does not, `window.fits-budget` fails.
    why: >-
      A conversation of screenshots fits any budget if its images cost nothing, and the provider
      rejects it.
    mend: Add the provider's cost for each image, or a flat amount that is at least as high.
    since: 2
    origin: field
    unless: [{counts_tokens: false}, {dialect: openai-chat, sees_images: false}]
    never: no case measured an image
