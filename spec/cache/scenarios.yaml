- id: cache.the-next-day
  rules: [cache.answers, cache.key-format, cache.key-stable, cache.stable-head]
  origin: field, where a clock in the system prompt kept the cache from ever hitting
  given:
    text: a request
    steps: &first-request
      - say: {role: user, text: Fix the parser.}
      - request: &head {model: model-a, instructions: Be brief., tools: []}
  when:
    text: the conversation goes on a day later, after a restart
    steps:
      - wait: {ms: 86400000}
      - restart
      - say: {role: assistant, text: It is fixed.}
      - say: {role: user, text: Now the lexer.}
  then:
    text: the key, the instructions and the tools are the same
    steps:
      - request: *head

- id: cache.text-moves-between-fields
  rules: [cache.key-distinct]
  when:
    text: a letter moves from the model's name to the instructions
    steps:
      - say: {role: user, text: Fix the parser.}
      - request: {model: model-ab, instructions: e brief., tools: []}
      - request: {model: model-a, instructions: be brief., tools: []}
  then:
    text: the keys differ

- id: cache.wrongly-believed-warm
  rules: [cache.same-content, cache.belief-follows-telemetry]
  given:
    text: a request
    steps: *first-request
  when:
    text: the provider reports a hit, and then a miss
    steps:
      - report: {read: 2048, written: 0}
      - ask
      - request: *head
      - report: {read: 0, written: 0}
  then:
    text: the belief follows the reports, and the request stays the same
    steps:
      - ask
      - request: *head

- id: cache.a-concentrated-workload
  rules: [cache.prefix-classes, cache.within-headroom, cache.flat-is-defeated]
  when:
    text: a few prefixes get most requests, and there is room to warm two
    steps:
      - workload:
          {count: 8, exponent: 140, arrivals: 150, saving: 20, quiet: 2, headroom: {requests: 2, tokens: 9000}}
  then:
    text: each prefix has its class, and at most two are warmed

- id: cache.a-flat-workload
  rules: [cache.flat-is-defeated]
  when:
    text: all prefixes get the same few requests
    steps:
      - workload:
          {count: 8, exponent: 0, arrivals: 50, saving: 20, headroom: {requests: 9, tokens: 90000}}
  then:
    text: the workload is reported as defeated, and no prefix is warmed
