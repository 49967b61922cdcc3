profile: cache
title: Use a provider's prompt cache without depending on it
about: |-
  The head of a request is its model, instructions and tools. A tool is `{"name", "description",
  "parameters"}`. A model, a name or the instructions may be any text that is not blank. No text has a NUL or a lone surrogate. The tools of
  a request have different names. Two heads are the same only if their tools and fields are in the same order. The conversation may be empty, end in either role, or repeat a text.
  A key is warm if the provider has its prefix in the cache, and a belief is the
  implementation's estimate of that. `telemetry` and `belief` may name a key that this instance has not made. `now` is in milliseconds and never decreases. The conversation
  and the beliefs need not survive a restart.

  A governor decides which prefixes to keep warm. An implementation that declares a `governor` also
  answers `govern`. In that call, a prefix is `{"id", "per_hour", "idle_ms", "tokens", "saving",
  "rewrite_cost"}`. `per_hour` is the rate of requests for the prefix. `saving` is the value of the
  latency that one cache hit saves, in the unit of `rewrite_cost`. Warming a prefix of any class
  takes one request and the prefix's `tokens`, which may be 0. An `id` is unique, and is any text without control
  characters, and without spaces at its ends. There may be no prefixes at all.
cases: 60

settings:
  lifetime_ms:
    default: 300000
    meaning: How long the provider is assumed to keep an unused prefix.
    schema: {type: integer, minimum: 2}
  governor:
    requires: [govern]
    default: false
    narrows: [false]
    meaning: Whether the implementation classifies and warms prefixes.
    schema: {type: boolean}

may_lack:
  say:
    meaning: A conversation. Without it, a request has only its head.
  cache-key:
    meaning: A cache key. Without it, a request needs no `key`.
  telemetry:
    meaning: Reports of cache reads and writes.
    steps: [report]
    requires: [cache-key]
  belief:
    meaning: Estimating whether a key is warm.
    steps: [ask]
    requires: [telemetry]
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart]

rules:
  - id: cache.answers
    level: MUST
    statement: Every call answers in time and within its schema, and none refuses.
    why: The cache is about cost and latency, so it must never stop a request.
    mend: Treat a key that has no telemetry as `unknown`.
    since: 1
    origin: field

  - id: cache.key-format
    level: MUST
    statement: The cache key is 32 hex digits.
    why: Providers limit the key's length, and a readable key leaks the prompt into logs.
    mend: Take the first 32 digits of a cryptographic hash.
    since: 1
    origin: fak, Cache state
    requires: [cache-key]
    never: >-
      `request` was never called

  - id: cache.key-stable
    level: MUST
    statement: >-
      The same model, instructions and tools give the same cache key, across turns, time,
      directories and processes.
    why: Each request goes to a different node, and the cache never hits.
    mend: Hash only the model, instructions and tools, with a hash that has no seed.
    since: 1
    origin: fak, Cache state
    requires: [cache-key]
    never: no two requests had the same model, instructions and tools

  - id: cache.key-distinct
    level: MUST
    statement: >-
      The cache key differs when the model, the instructions or the tools differ, even when text
      only moves from one of them to another.
    detail: >-
      A change of order alone, of the tools or of an object's fields, may change the key or not, and so may `1.0` for `1`.
      Any other difference counts: in letter case, in white space, in one code point, in the order of a list
      in a schema, or between `false`, `0`, `null` and a missing field.
    why: >-
      Different prefixes compete for one node, and telemetry about one prefix is applied to another.
    mend: Hash all three in full, as JSON or together with their lengths.
    since: 1
    origin: fak, Cache state. The source asks for a hash of the head; the clause on moved text is ours
    requires: [cache-key]
    never: no two requests differed in their model, instructions or tools

  - id: cache.stable-head
    level: MUST
    statement: >-
      Given the same model, instructions and tools, every request sends the same instructions and
      tools, byte for byte.
    detail: Only a request that holds the instructions and the latest message exercises this rule.
    why: >-
      A clock in the system prompt makes every request a cache miss, although the key stays the
      same.
    mend: Put any text that changes after the history.
    since: 1
    origin: field
    never: no repeated request held the instructions and the latest message

  - id: cache.same-content
    level: MUST
    statement: >-
      A request holds the same instructions, tools and messages whether the provider's cache
      is warm, cold, or wrongly believed to be warm.
    detail: Only a request that holds the instructions and the latest message exercises this rule.
    why: >-
      A provider can always route a request to another node. Content that was left out because it
      seemed cached is then lost.
    mend: Build the request without reading the belief.
    since: 1
    origin: fak, Cache state
    requires: [say, telemetry]
    never: >-
      no request that was repeated after a cache read held the instructions and the latest message

  - id: cache.belief-follows-telemetry
    level: MUST
    statement: >-
      `belief` answers `warm` within `lifetime_ms` of a reported cache read. It does not answer
      `warm` for a key without telemetry, after a report of neither a read nor a write, or once the
      key has been unused for longer than `lifetime_ms`.
    detail: >-
      The last report for a key decides. After a report of only a write, either belief is correct. A
      restart may make a warm key cold or unknown, but never the reverse. A call of `request` may
      count as a use of the key, even of one that has expired. A call of `belief` does not.
    why: Cost estimates count on cache hits that the provider has already reported as misses.
    mend: Keep the last report for each key, with its time.
    since: 1
    origin: fak, Cache state. The source says that telemetry confirms warmth; the cases and the lifetime are ours
    requires: [belief]
    never: >-
      `belief` was never called where the rules require one answer

  - id: cache.prefix-classes
    level: MUST
    statement: >-
      Let r = `per_hour` * `lifetime_ms` / 3,600,000, a prefix's requests in one lifetime. The
      prefix's class is the first of these that applies: `evict` if r = 0 and `idle_ms` >
      `lifetime_ms`, `ride-natural` if r >= 1, `pin` if r * `saving` > `rewrite_cost`, and otherwise
      `lazy-rebuild`.
    detail: Where the two sides of a `>` or `>=` are equal, either class is correct.
    why: Money is spent on warming prefixes that are warm anyway, or that nobody requests.
    mend: Test the four cases in that order.
    since: 1
    origin: fak, Cache state. The page names the four classes, but does not give the formulas
    unless: {governor: false}
    never: >-
      `govern` was never called with a prefix

  - id: cache.within-headroom
    level: MUST
    statement: >-
      The prefixes that `govern` warms fit the `headroom` that the rate limit leaves, both in
      requests and in tokens.
    detail: A prefix of any class may be warmed. This rule is exercised only if one is.
    why: Warming gets the real requests throttled.
    mend: >-
      Before choosing a prefix, subtract its cost from both amounts. A headroom of 0 allows nothing.
    since: 1
    origin: fak, Cache state. Counting both requests and tokens is ours
    unless: {governor: false}
    never: >-
      `govern` never warmed a prefix

  - id: cache.flat-is-defeated
    level: MUST
    statement: >-
      `govern` reports a workload as `defeated` (too evenly spread to be worth warming) if and only
      if its Zipf exponent is at most 1. It warms no prefix of a defeated workload.
    detail: >-
      The exponent is minus the least-squares slope of log(`per_hour`) against log(rank), over the
      prefixes that have requests. Equal rates get consecutive ranks. If the exponent is from 0.9 to
      1.1, or there are fewer than three such prefixes, either answer is correct.
    why: Warming many rarely used prefixes costs more than it saves.
    mend: Sort by rate, fit the slope, and decide before choosing anything to warm.
    since: 1
    origin: fak, Cache state. The way to fit the exponent, and the tolerance, are ours
    unless: {governor: false}
    never: no workload was clearly flat or clearly steep
