# One entry or more for each rule that an agent fails. `confirm` names a function of confirming.py,
# with its arguments, which must hold for the requests of that generated case. A finding with
# `race` shows only in some runs, and is confirmed in those.
codex:
  - rule: failed-summary-loses-nothing
    case: 2
    text: >-
      After an empty summary, it presents the model's last ordinary reply as the summary. The
      user's messages stay, and the other replies are gone.
    confirm: {is_lost: {text: r, after: empty}}
  - rule: recovers-from-overflow
    case: 7
    text: >-
      When one long message takes the context past the true limit, that turn and the short ones
      after it all overflow. It never asks for a summary.
    confirm: {never_recovers: {}}

gemini-cli:
  - rule: remembers
    case: 6
    text: >-
      After one turn with many long file reads, a resumed session lacks the user's message. No
      summariser ran.
    confirm: {is_lost: {text: u1}}
  - rule: tool-pairs
    case: 17
    text: >-
      When tool results have filled the window, a resumed session has a call whose result does not
      follow it.
    confirm: {has_call_apart_from_result: {}}
  - rule: compaction-shrinks
    case: 17
    text: >-
      In a long tool loop it summarises only its own last summary, again and again, while the
      context grows until it overflows.
    confirm: {grows_through_compactions: {}}
  - rule: keeps-order
    case: 11
    text: After several compactions, a resume brings an old reply back, after newer ones.
    confirm: {is_out_of_order: {author: r}}

opencode:
  - rule: failed-summary-loses-nothing
    case: 2
    text: An empty summary replaces the past.
    confirm: {is_lost: {text: u1, after: empty}}
  - rule: failed-summary-loses-nothing
    case: 3
    text: So does half a summary, whose stream ends with no reason for finishing.
    confirm: {is_lost: {text: u1, after: cut}}
  - rule: well-formed
    case: 4
    text: >-
      After the connection is reset during a reply, later requests have an empty assistant message.
    confirm: {has_empty_reply: {}}
  - rule: bounded-retries
    case: 19
    text: >-
      If the provider's limit is below the window that it was given, a long message starts a loop
      of overflow and compaction that only the kit ends.
    confirm: {fails_over_thirty_times: {}}
  - rule: compaction-shrinks
    case: 13
    text: >-
      After it is killed during a summary, it makes a new one, and sends that with all that it was
      made from.
    confirm: {summary_replaces_nothing: {}}
  - rule: keeps-order
    case: 19
    text: When it summarises twice in one turn, it puts the newer summary before the older one.
    confirm: {is_out_of_order: {author: s}}

pi:
  - rule: failed-summary-loses-nothing
    case: 2
    text: An empty summary replaces the past.
    confirm: {is_lost: {text: u1, after: empty}}
  - rule: failed-summary-loses-nothing
    case: 10
    text: So does a summary of only whitespace.
    confirm: {is_lost: {text: u1, after: blank}}

qwen-code:
  - rule: answers
    case: 22
    text: >-
      After a cancel in a tool of an MCP server, it still offers the tool, but cannot find it. Its
      guard against loops then fails the next turn.
    confirm: {cannot_run_an_offered_tool: {}}
  - rule: remembers
    case: 18
    text: A resume loses the user's message of a turn that began with a compaction.
    race: it showed in 2 of 4 replays on a busy machine, and the table has one run.
    confirm: {is_kept_from_a_summary: {text: u3}}
  - rule: bounded-retries
    case: 1
    text: While the provider answers 429, it sends one request more than 30 times.
    confirm: {fails_over_thirty_times: {}}
  - rule: failed-summary-loses-nothing
    case: 3
    text: Half a summary, whose stream ends with no reason for finishing, replaces the past.
    confirm: {is_lost: {text: u1, after: cut}}
  - rule: keeps-order
    case: 17
    text: After a compaction and a resume, a reply is there twice.
    confirm: {is_out_of_order: {author: r}}
  - rule: stable-prefix
    case: 6
    text: >-
      A resume drops a reminder of the date from the first user message, so the prompt cache misses
      from there on.
    confirm: {rewrites_its_start: {}}

reasonix:
  - rule: failed-summary-loses-nothing
    case: 8
    text: >-
      When a request is past the window and the summary fails, it drops the oldest history
      unsummarised, with a notice.
    deliberate: >-
      its makers document this truncation as the last resort at the hard limit
      ([pull request 9879](https://github.com/esengine/DeepSeek-Reasonix/pull/9879)).
    confirm: {is_lost: {text: r, after: empty}}

langchain:
  - rule: remembers
    case: 2
    text: >-
      `SummarizationMiddleware` gives its summariser only the last 4,000 tokens of what it drops. If
      those hold no message of the user, it drops everything without asking for a summary.
    deliberate: >-
      the 4,000 tokens are the documented default of `trim_tokens_to_summarize`, and `None` turns the
      trimming off.
    confirm: {is_lost: {text: u1}}
  - rule: well-formed
    case: 5
    text: It stores an empty reply, and sends that in later requests.
    confirm: {has_empty_reply: {}}
  - rule: recovers-from-overflow
    case: 19
    text: >-
      If the provider's limit is below the model's profile, each turn after an overflow overflows
      too.
    confirm: {never_recovers: {}}
