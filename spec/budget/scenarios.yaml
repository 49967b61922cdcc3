- id: budget.one-axis-at-a-time
  rules: [budget.answers, budget.exact-debit, budget.independent, budget.limits-stand]
  given:
    text: a budget of which one turn is spent
    steps:
      - start: {limits: {turns: 10, output_tokens: 100}, seed: 0}
      - spend: {axis: turns, amount: 1}
      - status
  when:
    text: the model writes 30 tokens
    steps:
      - spend: {axis: output_tokens, amount: 30}
      - status
  then:
    text: only the output tokens are lower, and `status` costs nothing
    steps:
      - status:
        expect: {axes: {output_tokens: {left: 70}}}
        rule: budget.exact-debit
        as: last
      - answer: {of: last}
        expect: {axes: {turns: {left: 9}}}
        rule: budget.independent

- id: budget.overshooting-by-one
  rules: [budget.own-reason]
  origin: fak's code, where the -1 that is left means unbounded
  given:
    text: a limit of 10 output tokens
    steps:
      - start: {limits: {output_tokens: 10}, seed: 0}
  when:
    text: a reply takes 11 tokens
    steps:
      - spend: {axis: output_tokens, amount: 11}
  then:
    text: the output tokens are exhausted
    steps:
      - status:
        expect: {exhausted: [BUDGET_TOKENS_EXHAUSTED]}
        rule: budget.own-reason

- id: budget.zero-is-not-unset
  rules: [budget.zero-allows-nothing, budget.unset-is-unbounded]
  when:
    text: questions are limited to 0, and output is not limited
    steps:
      - start: {limits: {queries: 0}, seed: 0}
      - wait: {ms: 86400000}
  then:
    text: only the questions have run out
    steps:
      - status:
        expect: {exhausted: {$mentions: BUDGET_QUERIES_EXHAUSTED}}
        rule: budget.zero-allows-nothing
        as: last
      - answer: {of: last}
        expect: {exhausted: [BUDGET_QUERIES_EXHAUSTED]}
        rule: budget.unset-is-unbounded

- id: budget.one-warning
  rules: [budget.warns-once]
  given:
    text: output tokens just below the warning threshold
    steps:
      - start: {limits: {output_tokens: 1000}, seed: 0}
      - reach: {axis: output_tokens, mark: warning, offset: -1}
      - warnings:
        expect: []
        rule: budget.warns-once
  when:
    text: the output reaches the threshold, and then passes it
    steps:
      - reach: {axis: output_tokens, mark: warning}
      - reach: {axis: output_tokens, mark: warning, offset: 1}
  then:
    text: there is one warning
    steps:
      - warnings:
        expect: [output_tokens]
        rule: budget.warns-once

- id: budget.an-idle-minute
  rules: [budget.time-passes, budget.own-reason]
  given:
    text: a budget of one minute
    steps:
      - start: {limits: {time_ms: 60000}, seed: 0, now: 5000}
  when:
    text: a minute passes, and no token is spent
    steps:
      - wait: {ms: 60000}
  then:
    text: the time has run out
    steps:
      - status:
        expect: {axes: {time_ms: {spent: 60000}}}
        rule: budget.time-passes
        as: last
      - answer: {of: last}
        expect: {exhausted: [TIME_BUDGET_EXHAUSTED]}
        rule: budget.own-reason

- id: budget.a-reset-grants-nothing
  rules: [budget.reset-carries, budget.context-rearms]
  given:
    text: a session that has spent on every axis
    steps: &spent
      - start: {limits: {turns: 10, output_tokens: 100, context_tokens: 1000, time_ms: 9000}, seed: 50}
      - spend: {axis: turns, amount: 2}
      - spend: {axis: output_tokens, amount: 30}
      - spend: {axis: context_tokens, amount: 700}
      - wait: {ms: 1500}
      - status
  when:
    text: the context is reset
    steps:
      - reset: {summary: null}
  then:
    text: only the context axis starts again, from its limit minus what was carried
    steps:
      - status:
        expect: &as-before {axes: {turns: {left: 8}, output_tokens: {left: 70}, time_ms: {left: 7500}}}
        rule: budget.reset-carries

- id: budget.a-restart-grants-nothing
  rules: [budget.restart-carries]
  given:
    text: a session that has spent on every axis
    steps: *spent
  when:
    text: the session restarts
    steps:
      - restart
  then:
    text: every axis has as much left as before
    steps:
      - status:
        expect: *as-before
        rule: budget.restart-carries

- id: budget.a-summary-is-a-model-call
  rules: [budget.summary-charged]
  given:
    text: a session that has spent on every axis
    steps: *spent
  when:
    text: a reset calls the summariser, which is billed 20 output tokens
    steps:
      - reset: {summary: {billed: 20, size: 15}}
  then:
    text: the 20 tokens are charged
    steps:
      - status
