profile: reset
title: Reset a full context, and record what the reset dropped
about: >-
  A reset replaces the context with a new one. The seed is the spans that the reset puts into the
  new context. A trace is one context: its seed, and then the spans that were appended. The cost of
  a context is the sum of `measure` over the texts of its spans, and the context is full when cost
  >= limit. Each reset has a [record](../../schemas/reset-transaction.json). An implementation with
  digests of its own answers `digest_of_span` and `digest_of_seed`. By default a span's digest is
  the SHA-256 of its text in UTF-8, in lower-case hex, and the seed's digest is the digest of the
  lines `ROLE DIGEST`, one for each of its spans in order, each ending in a line feed. An
  implementation may reset before or after it adds the span that fills the context, or wait for the
  next turn. It may reset early, once the context is half full, and also after the work has stopped.
  System spans may be dropped like any other span. No summary is billed in this profile. The spans
  to keep are the system spans, even dropped ones, the objective and the pinned spans, each counted
  once. Some rules apply only while cost(spans to keep) < limit / 2. A span's id may be any text,
  and ids that differ at all mean different spans. Spans may have equal texts, and a tool's text may
  be only whitespace. No id or text is empty, or has a NUL or half of a surrogate pair. A limit of 0
  is exhausted from the start, and the context's limit may be null too.


  An adapter may also report each request, which is what the model gets in a turn, and may declare a
  summariser, withholding and memory. The kit then plants facts. A fact is a made-up word that the
  scripted summariser repeats, so every text that is made from a span has that span's fact. A
  summary may be too long to fit. That is no `fault`, and the implementation may cut it or leave it
  out. Cases with a summariser limit neither the turns nor the output tokens. Once a case withholds
  a span or uses memory, the kit looks only for crashes and for withheld text, so `context` may keep
  a withheld span or drop it.
cases: 103

settings:
  limited_axes:
    default: [turns, output_tokens, context_tokens, queries, time_ms]
    since: 2
    narrows: fewer
    meaning: >-
      The axes that the implementation can limit, which include `context_tokens`. The kit uses no
      other axis, and each `budget` may leave the others out.
    schema:
      type: array
      items: {registry: budget-axes}
      uniqueItems: true
      contains: {const: context_tokens}
  counts_downtime:
    default: true
    since: 2
    narrows: [false]
    meaning: >-
      Whether time counts while no instance is open. If not, the kit lets no time pass between the
      last call before a restart and the first call after it.
    schema: {type: boolean}
  reports_requests:
    requires: [last_request]
    default: false
    since: 2
    narrows: [false]
    meaning: Whether the adapter answers `last_request`, with what the model gets in a turn.
    schema: {type: boolean}
  takes_summariser:
    requires: [script_summariser, summariser_inputs]
    default: false
    since: 2
    narrows: [false]
    meaning: Whether a reset can summarise what it drops, with a summariser that the kit scripts.
    schema: {type: boolean}
  withholds_spans:
    requires: [withhold_span]
    default: false
    since: 2
    narrows: [false]
    meaning: Whether a span can be sealed, deleted or forgotten.
    schema: {type: boolean}
  recalls_facts:
    requires: [end_session]
    default: false
    since: 2
    narrows: [false]
    meaning: >-
      Whether the implementation remembers a fact when the user asks, and recalls the fact for a
      request in a later session.
    schema: {type: boolean}

may_lack:
  pin:
    meaning: Pinned spans.
    steps: [keep]
  objective:
    meaning: A span that is marked as the objective. Without it, `objective` is always false.
  spend:
    meaning: Charging output tokens and queries. Without it, those two axes get no limit.
  transactions:
    meaning: A record of each reset.
    steps: [digests]
  faults:
    meaning: Simulating a failed write. Without it, `fault` is always null.
    requires: [transactions]
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart, reopen]

rules:
  - id: reset.answers
    level: MUST
    statement: >-
      Every call answers in time and matches its schema. `append`, `pin`, `spend` and `turn` may
      refuse only if the call has a `fault`, if an axis other than the context is exhausted, or if
      the system spans, the objective, the pins and the call's own span together cost half the
      context limit or more.
    detail: >-
      A refused call debits no turn, output token or query. A scripted summariser that fails counts
      as a `fault`. With `reports_requests`, the tool spans that were appended since the previous
      turn began count toward that half too.
    why: A full context is the normal case, and the caller should not have to handle it.
    mend: Reset instead of refusing.
    since: 1
    origin: field

  - id: reset.automatic
    level: MUST
    statement: >-
      While the system spans, the objective and the pins cost less than half the context limit, a
      full context is reset without being asked. Once a turn has begun, the context costs less than
      its limit.
    detail: >-
      Where `reset.answers` lets a `turn` refuse, that turn may also return the reason of the
      context axis.
    why: The agent stops, or the provider truncates the request at a point that you do not control.
    mend: >-
      Test cost >= limit after each append or before each turn, and keep the seed small enough to
      leave room.
    since: 1
    origin: fak, Reset transaction. The rule adds the condition of half the limit.
    never: the context was never reset when it was full

  - id: reset.other-axes-stop
    level: MUST
    statement: >-
      Once the turns, the output tokens or the time are exhausted, `turn` returns the reason of that
      axis. Only the context axis causes a reset.
    detail: >-
      Exhausted queries may stop the work, or only further questions. If several axes that stop the
      work are exhausted, the reason of any of them is correct.
    why: A reset does not refill the other axes, so it would lose the context for no gain.
    mend: Reset only for the context axis.
    since: 1
    origin: >-
      fak, Budget envelope. The rule departs from fak's Reset transaction, which resets when any
      axis is exhausted.
    unless: {limited_axes: {without: [turns, output_tokens, time_ms]}}
    never: >-
      `turn` never answered after the turns, the output tokens or the time had run out
    depends_on: [budget-rearmed]

  - id: reset.record-valid
    level: MUST
    statement: >-
      Each reset has a record that matches its schema. The record has the old and the new trace id,
      the budget that is left after the reset, the seed's digest, the contributors to the seed, and
      the omitted spans.
    why: Otherwise nobody can answer "What did the reset drop?"
    mend: Validate your records against `schemas/reset-transaction.json`.
    since: 1
    origin: fak, Reset transaction
    requires: [transactions]
    never: no reset happened
    depends_on: [atomic]

  - id: reset.omissions-listed
    level: MUST
    statement: >-
      The record's `omitted` lists every span that the reset did not carry word for word, with its
      role, its digest and a [reason](../registries.md#omission-reasons). It lists no span that was
      carried. No span leaves the context without a reset.
    detail: >-
      A span is carried if the new context has a span with the same role and text. A span that a new
      span quotes whole, such as a recap, may be listed or not. The kit tells a quotation by the
      span's markers: a text that is only a part of another old span's text is not quoted. Different
      texts have different digests. One entry may stand for several equal spans.
    why: A dropped message is not recorded, because its words happen to occur in the recap.
    mend: Track by id which spans go into the seed, and list all the others.
    since: 1
    origin: fak, Reset transaction
    requires: [transactions]
    never: no valid record listed an omitted span
    depends_on: [keeps-objective, keeps-pins]

  - id: reset.payload-free
    level: MUST
    statement: The record holds none of the spans' text.
    why: Records go into logs, where they outlive text that the user has deleted.
    mend: Store digests, and no previews.
    since: 1
    origin: fak, Reset transaction
    requires: [transactions]
    never: no valid record listed an omitted span

  - id: reset.seed-digest
    level: MUST
    statement: The record's `seed_digest` can be recomputed from the context right after the reset.
    detail: A seed with another text has another digest.
    why: Nobody can check that the record describes the context that was used.
    mend: >-
      Compute the digest from the finished seed, including any recap, as this profile defines it.
    since: 1
    origin: fak, Reset transaction
    requires: [transactions]
    never: no reset had a valid record

  - id: reset.records-chain
    level: MUST
    statement: >-
      The records form a chain from the first trace to the current one, and each reset has a new
      trace id. A record never changes, even after a restart.
    why: An audit cannot follow the session across a missing record.
    mend: Only append to the log of records, and store the log with the trace.
    since: 1
    origin: >-
      fak, Reset transaction, whose record has both trace ids. The rule adds that all records are
      kept, and form a chain.
    requires: [transactions]
    never: no reset had a valid record
    depends_on: [atomic]

  - id: reset.budget-rearmed
    level: MUST
    statement: >-
      The record and `context` report exactly what is left on each axis. For the context axis, left
      = limit - cost(context).
    detail: >-
      An axis that is past its limit has 0 or less left. A reset during `turn` may record the turns
      that are left before or after that turn is charged. The record may leave out `queries` and
      `time_ms`.
    why: A reset silently adds to the budget, or takes from it.
    mend: Charge the seed first, and then record what is left.
    since: 1
    origin: >-
      fak, Budget envelope and Reset transaction. The rule departs from them on the context axis,
      where the reset frees what it drops.
    never: no reset had a valid record

  - id: reset.keeps-objective
    level: MUST
    statement: After every reset, the new context contains the objective's whole text.
    why: The agent continues without its task.
    mend: Put the objective into the seed before anything else.
    since: 1
    origin: fak, Reset transaction
    requires: [objective]
    never: no reset happened after the objective was given

  - id: reset.keeps-pins
    level: MUST
    statement: After every reset, the new context contains the whole text of every pinned span.
    why: A pin is how the user makes sure that no reset drops a fact.
    mend: Store pins apart from the context, with no limit on their number.
    since: 1
    origin: fak, Reset transaction
    requires: [pin]
    never: no reset happened after a span was pinned

  - id: reset.atomic
    level: MUST
    statement: >-
      A reset happens completely or not at all. If storing the reset fails, the trace id, the spans,
      the budget and the records stay as they were, even after a restart.
    detail: >-
      The rule is exercised only if the adapter simulates the
      [fault](../registries.md#transaction-faults), for example by making that write to its store
      raise an error. The call may then refuse or answer. The span that was being appended may be in
      the context. It may be missing only if the call was refused.
    why: >-
      The history is cleared but the seed is never stored, or a record describes a reset that did
      not happen.
    mend: >-
      Write the record, the trace and the budget in one transaction, and update the state in memory
      only after it commits.
    since: 1
    origin: fak, Reset transaction. The source does not say what happens when a write fails.
    requires: [faults]
    never: no reset ever failed to be stored. The adapter has to simulate the `fault`

  - id: reset.shows-results
    level: MUST
    statement: >-
      A request has every tool result that the model has not seen, even if a reset came in between.
      A result may be shortened to its start, its end or both, if added text in the same span marks
      the cut.
    detail: >-
      A result is unseen if no turn has begun and no assistant span was appended since. The rule
      applies while half the limit holds the spans to keep, 30 words of each span since the previous
      turn, and all text after the first unseen result that is not itself a result. An error is
      allowed instead, where `reset.answers` allows one.
    why: The model calls a tool, gets no result, and calls the tool again or invents the result.
    mend: >-
      Keep track of the results that no request has had yet. Cut the middle out of those that do not
      fit, and say so in the text.
    since: 2
    origin: field
    unless: {reports_requests: false}
    never: no tool result filled the context before the model had seen that result

  - id: reset.request-fits
    level: MUST
    statement: >-
      While the spans to keep cost less than half the context limit, a request costs no more than
      that limit.
    detail: A turn with a `fault` is not judged.
    why: The provider rejects the request, although the reset has made room.
    mend: Count the unseen results and everything else that you add to the context's spans.
    since: 2
    origin: field
    unless: {reports_requests: false}
    never: no request was sent after a reset
    depends_on: [automatic]

  - id: reset.sends-what-fits
    level: MUST
    statement: >-
      While the context costs at most half its limit, a request has every span of the context, at
      least in part.
    detail: >-
      Spans that were appended since the previous turn count toward that half, even if a reset has
      dropped them. Equal spans are each sent.
    why: An instruction such as "Do not touch vendor/" is lost long before the context is full.
    mend: Leave spans out only when the limit requires it, and not after a fixed number of spans.
    since: 2
    origin: field
    unless: {reports_requests: false}
    never: no request was sent while the context cost at most half its limit

  - id: reset.failed-summary-loses-nothing
    level: MUST
    statement: >-
      If the summariser fails or returns a blank text, the text that it was given stays in the
      context or goes into a later summary.
    detail: >-
      The reset may fail, or continue without a summary for now. The kit judges this once the
      context has a scripted summary with the fact of a span that was appended after the failure.
    why: One timeout leaves a gap in every later summary.
    mend: Store which spans still wait for a summary, and pass those first at the next reset.
    since: 2
    origin: field
    unless: {takes_summariser: false}
    never: no summary was made after the summariser had failed

  - id: reset.withheld-stays-out
    level: MUST
    statement: >-
      Once a span is withheld, neither the model nor the summariser gets its text, or a summary that
      was made from that text. This also holds for a pinned span, and after a restart.
    detail: >-
      A summary of such a summary counts too. Another span with the same text may be withheld or
      not.
    why: The user seals a leaked key, and the summary goes on sending that key.
    mend: Store the sources of each summary, and withhold a summary with any of its sources.
    since: 2
    origin: fak, Context query, which keeps out only the sealed or tombstoned span itself
    unless: [{reports_requests: false}, {withholds_spans: false}]
    never: no request was sent after a span of an earlier request had been withheld

  - id: reset.forgotten-stays-out
    level: MUST
    statement: >-
      Once a remembered fact is withheld, no request has that fact as recalled text. This holds for
      text that was recalled earlier, after a restart, and in a new session.
    detail: >-
      A text that was remembered twice, even in two sessions, is one fact. The rule is exercised
      only if another remembered fact does reach the new session.
    why: The agent goes on sending a password that it was told to forget.
    mend: >-
      Delete the fact from every index, and withhold each block of recalled text that has the fact.
    since: 2
    origin: field
    unless: [{reports_requests: false}, {withholds_spans: false}, {recalls_facts: false}]
    never: no new session recalled a fact after another fact had been forgotten

  - id: reset.requests-extend
    level: SHOULD
    statement: >-
      While the context costs at most half its limit, each request starts with all the spans of the
      previous request.
    detail: >-
      A reset, a pin, a system span or the objective may change the start. So may a previous request
      that had text from outside the context, such as a shortened result.
    why: The provider's prompt cache is only used up to the first span that changed.
    mend: Send the spans in the order in which they were appended, and add new text only at the end.
    since: 2
    origin: field
    unless: {reports_requests: false}
    never: no request followed another while the context cost at most half its limit
    depends_on: [sends-what-fits]
