- id: reset.a-full-context
  rules:
    - reset.answers
    - reset.automatic
    - reset.record-valid
    - reset.payload-free
    - reset.seed-digest
    - reset.budget-rearmed
    - reset.keeps-objective
    - reset.keeps-pins
  given:
    text: a session with an objective and a pin, which has spent on other axes
    steps: &session
      - start: {limits: {turns: 10, output_tokens: 100, time_ms: 9000}, context_words: 200}
      - add: {role: system, words: 5}
      - add: {role: user, words: 10, objective: true}
      - add: {role: tool, words: 6}
      - keep: {at: -1}
      - spend: {axis: output_tokens, amount: 30}
      - wait: {ms: 1500}
      - add: {role: assistant, words: 120}
  when:
    text: a tool's result fills the context
    steps:
      - fill: {role: tool, offset: 5}
      - turn: {fault: null}
        expect: null
        rule: reset.automatic
  then:
    text: >-
      the context is reset without being asked, and the objective, the pin and what is left on the
      other axes are kept
    steps:
      - context:
        expect: {budget: {turns: 9, output_tokens: 70, time_ms: 7500}}
        rule: reset.budget-rearmed

- id: reset.a-dropped-span-that-the-objective-contains
  rules: [reset.omissions-listed]
  origin: fak's code, which leaves such a span out of the record
  given:
    text: a reply that repeats a part of the objective
    steps:
      - start: {limits: {}, context_words: 200}
      - add: {role: user, words: 10, objective: true}
      - echo: {at: 0, role: assistant, how: part}
      - add: {role: tool, words: 150}
  when:
    text: the context fills
    steps:
      - fill: {role: tool, offset: 5}
      - turn: {fault: null}
  then:
    text: the reset carries the reply as a span of its own, or lists the reply as omitted

- id: reset.two-resets-and-a-restart
  rules: [reset.records-chain]
  given:
    text: a session with an objective and a pin
    steps: *session
  when:
    text: the session resets, restarts and resets again
    steps:
      - fill: {offset: 5}
      - turn: {fault: null}
      - restart
      - fill: {offset: 5}
      - turn: {fault: null}
  then:
    text: the records form a chain from the first trace to the current one
    steps:
      - look

- id: reset.out-of-time
  rules: [reset.other-axes-stop]
  given:
    text: a session with an objective and a pin
    steps: *session
  when:
    text: the session's time runs out
    steps:
      - wait: {ms: 7500}
  then:
    text: the work stops
    steps:
      - turn: {fault: null}
        expect: TIME_BUDGET_EXHAUSTED
        rule: reset.other-axes-stop

- id: reset.the-record-cannot-be-written
  rules: [reset.atomic]
  given:
    text: a session with an objective and a pin
    steps: *session
  when:
    text: the context fills while no record can be written
    steps:
      - fill: {offset: 5, fault: record}
      - turn: {fault: record}
      - restart
  then:
    text: the old context is unchanged
    steps:
      - look
