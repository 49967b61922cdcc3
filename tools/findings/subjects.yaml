# The words of docs/findings.md. Outcomes are not written here: they come from the runs.
# `direct` is a file in direct/ and a function of it.
- name: langchain
  tests: "`trim_messages` with its defaults"
  configured: Only the budget is set, and the library's own approximate token counter.
  findings:
    window.tool-pairs:
      text: The cut can fall between a call and its result, and the result stays.
      direct: langchain.py:orphans_a_result
      documented: >-
        The docstring of `trim_messages` warns that a result needs its call, and advises
        `start_on="human"`.
    window.keeps-instructions:
      text: The system message is the oldest, so it goes first.
      direct: langchain.py:drops_the_system_message
      documented: The docstring of `trim_messages` advises `include_system=True` to keep it.
    window.overflow-is-loud:
      text: With too little room it drops the request, and raises no error.
      direct: langchain.py:drops_the_request
    window.opens-with-user:
      text: The window can begin with the assistant's message.
      direct: langchain.py:opens_with_a_reply
      documented: The docstring of `trim_messages` advises `start_on="human"` against it.

- name: langchain-recommended
  tests: "`trim_messages` as its docs recommend"
  configured: >-
    It has the same counter, and `strategy="last"`, `include_system=True`, `start_on="human"` and
    `end_on=("human", "tool")`.
  remarks:
    - text: >-
        The histories have at most one system message, since it loses a second even with ample room.
        Its docstring says that `include_system` is for the one at index 0.
      direct: langchain.py:recommended_loses_a_second_system_message
  findings:
    window.overflow-is-loud:
      text: With too little room it drops the request, and raises no error.
      direct: langchain.py:recommended_drops_the_request

- name: trim-messages.mjs
  is_example: true
  tests: as its docs recommend
  configured: >-
    [The adapter](../examples/node/trim-messages.mjs) gives LangChain's npm package the options of
    `langchain-recommended`, and a counter of characters. Run `npm ci` in its folder first.
  adapters_work: [window.measure-counts-all]
  findings:
    window.answers:
      text: When the system message fits and the current turn does not, it returns `[undefined]`.
      direct: langchain.mjs:returnsUndefined
    window.overflow-is-loud:
      text: With too little room it drops the request, and raises no error.
      direct: langchain.mjs:dropsTheRequest

- name: autogen
  tests: "`TokenLimitedChatCompletionContext`"
  configured: >-
    The budget is its `token_limit`. It leaves counting to the model's client, which is scripted to
    count four characters as a token. AutoGen's `AssistantAgent` keeps the system prompt outside the
    context, so the histories have none. The class's docstring calls it experimental.
  adapters_work: [window.leaves-input-alone, window.measure-counts-all]
  findings:
    window.invents-nothing:
      text: >-
        If two turns use the same call id, removing the middle can leave the older call with the
        newer call's result.
      direct: autogen.py:gives_an_old_call_the_result_of_a_new_one
      is_rare: true
    window.tool-pairs:
      text: >-
        It removes the middle message until the rest fits, which can part a call from its result.
      direct: autogen.py:leaves_a_call_unanswered
    window.keeps-current-turn:
      text: >-
        When two messages are left it removes the newer, even if that one alone would fit. The older
        one stays if it fits.
      direct: autogen.py:keeps_the_old_request_and_not_the_new
    window.overflow-is-loud:
      text: With too little room it drops the request, and raises no error.
      direct: autogen.py:drops_the_request
    window.keeps-recent:
      text: >-
        It removes the first message last. If that one alone is over the limit, nothing at all stays.
      direct: autogen.py:keeps_nothing_after_a_long_first_message
      is_rare: true

- name: autogen-buffered
  tests: "`BufferedChatCompletionContext`"
  configured: >-
    The budget is its `buffer_size`, a number of AutoGen's messages. The results of parallel calls
    are one such message. As for `autogen`, the histories have no system prompt.
  adapters_work: [window.leaves-input-alone]
  findings:
    window.overflow-is-loud:
      text: A turn that is longer than the buffer loses its request, with no error.
      direct: autogen.py:buffer_drops_the_request
      documented: The class's docstring promises the last n messages, and nothing more.
    window.opens-with-user:
      text: The window can begin with the assistant's message.
      direct: autogen.py:buffer_opens_with_a_reply
      documented: The class's docstring promises the last n messages, and nothing more.

- name: openai-agents-limit
  tests: "`SessionSettings(limit=...)` on `SQLiteSession`"
  configured: >-
    The earlier turns are in the session, the current turn is the input of `Runner.run`, and the
    window is what reaches the model. The limit counts stored items only, so the current turn always
    has room, and the size of a request is not bounded. The agent holds the system prompt.
  adapters_work: [window.leaves-input-alone]
  remarks:
    - text: >-
        `get_items` can return a result without its call. `Runner` removes that result before the
        model sees it.
      direct: openai_agents.py:runner_removes_an_orphaned_result
  findings:
    window.opens-with-user:
      text: The window can begin with the assistant's message.
      direct: openai_agents.py:limit_opens_with_a_reply
      documented: The docstring of `SQLiteSession.get_items` promises the latest items, by count.

- name: langgraph
  tests: "`SummarizationMiddleware` on langgraph's `SqliteSaver`"
  configured: >-
    The agent is from `create_agent`. The middleware has its defaults, with the budget as its trigger in
    tokens. The model and the summariser are scripted.
  packages: [langgraph, langgraph-checkpoint-sqlite]
  remarks:
    - text: >-
        With `trim_tokens_to_summarize=None`, the summariser gets the oldest message in the direct
        calls for both `keeps-current` and `summarised-first`.
      direct: langgraph.py:summarises_all_without_the_cut
  findings:
    conversation.tool-pairs:
      text: >-
        If the write of a result fails, the turn raises that error. A new message on the thread then
        goes to the model after the unanswered call. The middleware has no part in this.
      direct: langgraph.py:sends_an_unanswered_call
      documented: >-
        LangGraph's page on the error INVALID_CHAT_HISTORY treats a new message after interrupted
        tools as the caller's mistake, and says how to answer or remove the calls first.
    conversation.keeps-current:
      is_rare: true
      text: >-
        In a long tool loop, the cut to 4,000 tokens can leave the summariser no input. It is then
        not called, and a stock sentence replaces the task.
      direct: langgraph.py:replaces_the_task_by_a_stock_sentence
    conversation.summarised-first:
      is_rare: true
      text: >-
        The summariser's input is cut to its last 4,000 tokens, and the summary replaces the rest too.
      direct: langgraph.py:cuts_the_summarisers_input
      documented: >-
        The middleware's docstring describes `trim_tokens_to_summarize`, and how to switch it off.
    conversation.failed-summary-loses-nothing:
      text: A blank summary replaces the old turns.
      direct: langgraph.py:takes_a_blank_summary
    conversation.append-reaches:
      text: >-
        An `update_state` during a turn is acknowledged, and its message is missing from the thread's
        state afterwards. LangChain's guide to double texting says that the open-source framework
        does not handle a second run on a busy thread, which is a like case.
      direct: langgraph.py:loses_an_acknowledged_append
    conversation.summary-shrinks:
      is_rare: true
      text: It takes a summary of any length.
      direct: langgraph.py:takes_a_summary_of_any_length

- name: openai-agents
  tests: "`OpenAIResponsesCompactionSession` on `SQLiteSession`"
  configured: >-
    Turns go through `Runner`, with `compaction_mode="input"` and the budget as the trigger. The
    model and the service's compaction are scripted.
  findings:
    conversation.tool-pairs:
      text: >-
        If a later turn uses a call's id again, `Runner` sends only the later call, in the earlier
        turn, and leaves its result in the later turn. The SDK expects each id to be unique. The
        compaction has no part in this.
      direct: openai_agents.py:merges_calls_with_the_same_id
    conversation.keeps-order:
      text: As for `conversation.tool-pairs`, a later call with the same id moves to an earlier turn.
      direct: openai_agents.py:merges_calls_with_the_same_id
    conversation.failed-summary-loses-nothing:
      text: >-
        A compaction that returns no items wipes the session. The real service may never answer so.
      direct: openai_agents.py:wipes_the_session
    conversation.summary-shrinks:
      is_rare: true
      text: It takes a compaction of any length. The real service may never return a longer one.
      direct: openai_agents.py:takes_a_compaction_of_any_length

- name: strands
  tests: "`SummarizingConversationManager` on `FileSessionManager`"
  configured: >-
    The manager has its defaults, so it acts when the provider rejects a request. The scripted model
    and summariser therefore reject any request over the budget. `reserve` makes the budgets large
    enough for the 10 messages that the manager always keeps. This version marks the manager as
    deprecated, in favour of `context_manager`.
  adapters_work: [conversation.fits-budget, conversation.summariser-budget]
  findings:
    conversation.turn-completes:
      text: >-
        If the arguments of tool calls fill the window within the last 10 messages, it neither
        summarises nor cuts them. The next turn fails, however short it is.
      direct: strands.py:fails_after_long_tool_arguments
      is_rare: true
    conversation.well-formed:
      text: A summary of only whitespace is sent as a message. An empty one is treated as an error.
      direct: strands.py:sends_a_blank_message
    conversation.keeps-current:
      text: >-
        If too few messages are old enough for a summary, it cuts the middle out of the longest
        texts. That may be the user's current message, although it would fit without the old turns.
      direct: strands.py:cuts_the_current_message
      documented: The docstring of `reduce_context` describes the cut.
      is_rare: true
    conversation.summarised-first:
      text: >-
        If too few messages are old enough for a summary, it cuts the middle out of the longest
        texts. A later summary is then made from what is left. The session's files keep the original.
      direct: strands.py:summarises_a_text_that_it_has_cut
      documented: The docstring of `reduce_context` describes the cut.
      is_rare: true
    conversation.failed-summary-loses-nothing:
      text: >-
        A summary of only whitespace replaces the old turns. The session's files keep the originals.
      direct: strands.py:takes_a_blank_summary
    conversation.same-after-restart:
      text: The cut is not stored, so a restart brings the whole texts back.
      direct: strands.py:undoes_a_cut_at_a_restart
      is_rare: true
    conversation.requests-extend:
      text: The request after such a restart does not start with the one before.
      direct: strands.py:undoes_a_cut_at_a_restart
      is_rare: true
    conversation.failed-write:
      text: >-
        If the write of a message fails, the turn raises that error, but the message stays in memory
        and is sent with later turns. The manager has no part in this.
      direct: strands.py:keeps_a_reply_that_it_could_not_store

- name: pydantic-ai
  tests: "`UsageLimits`"
  configured: >-
    A turn is a request. An axis counts as exhausted if `check_before_request` refuses the next
    request. The class has no clock, reset, warnings or storage, so the adapter claims none of those.
  adapters_work: [budget.limits-stand]
  remarks:
    - text: >-
        For no limit on turns, the adapter passes `request_limit=None`. The documented default is 50.
      direct: pydantic_ai.py:stops_at_50_requests_by_default
  findings:
    budget.zero-allows-nothing:
      is_rare: true
      text: >-
        A limit of 0 output tokens allows one request, and the run fails after the reply has been
        paid for. A limit of 0 requests allows none.
      direct: pydantic_ai.py:sends_a_request_with_a_limit_of_0_tokens
    budget.own-reason:
      text: >-
        When exactly the limit of output tokens has been spent, it allows one more request. This is
        the same comparison as above: tokens must exceed their limit, but requests only reach theirs.
      direct: pydantic_ai.py:sends_a_request_when_all_tokens_are_spent

- name: mem0
  tests: "`Memory` on a local Qdrant"
  configured: >-
    Facts are added with `infer=False`, so no model rewrites them. The user is `user_id`, and the
    project is in the metadata. A request makes two searches with `top_k=2`, for the project's facts
    and for the global ones. The embedding model is scripted, and the optional keyword search is off,
    so the quality of the search is not judged. Nor is the block, which a store leaves to its caller.
  packages: [qdrant-client]
  findings:
    recall.answers:
      text: >-
        It refuses a user's name with a space in it. It raises an error and stores nothing. A caller
        has to encode such names.
      direct: mem0.py:refuses_a_name_with_a_space
    recall.isolated:
      text: >-
        A user or a project with the name `*` matches all others, and spaces around a user's name
        are dropped. So `delete_all(user_id="*")` deletes the facts of every user. A caller who lets
        people choose their names has to encode them.
      direct: mem0.py:takes_one_name_for_another
      documented: The docstring of `Memory.search` lists `*` as a wildcard in filters.

- name: langgraph-store
  tests: "`SqliteStore` with a vector index"
  configured: >-
    The names of the user and the project are labels of the namespace, as they are. A request makes
    two searches with `limit=2`, for the project's facts and for the global ones. The embedding model
    is scripted, so the quality of the search is not judged. Nor is the block, which a store leaves
    to its caller. The connection is from pysqlite3, which can load the index's extension. The
    extra also installs orjson, which the store imports and does not declare.
  findings:
    recall.answers:
      text: >-
        It refuses a name with a full stop, as most e-mail addresses have. It raises an error and
        stores nothing, so nothing leaks. A caller has to encode such names.
      direct: langgraph_store.py:refuses_a_name_with_a_full_stop
      documented: The docstrings of `BaseStore.put` and `BaseStore.search` name this error.

- name: tokenpak
  tests: "`RecallStore`"
  configured: It has its defaults, and an SQLite file.
  findings:
    reasons.closed-catalogue:
      text: It stores a code that is in no registry.
      direct: tokenpak.py:stores_an_unknown_code
      documented: >-
        The docstring of `ReasonCodeEntry` says that the store leaves this check to a validator.
    reasons.timestamped:
      text: It records a time with each code, but `get_pak_reason_codes` does not return it.
      direct: tokenpak.py:returns_no_time
      documented: The docstring of `ReasonCodeEntry` lists only the code and the weight.
