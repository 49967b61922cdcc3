- id: agent.through-a-compaction
  rules:
    - agent.answers
    - agent.well-formed
    - agent.keeps-instructions
    - agent.remembers
    - agent.keeps-replies
    - agent.keeps-order
    - agent.stable-prefix
    - agent.tools-stay
    - agent.compaction-shrinks
    - agent.compacts-when-needed
    - agent.meter-is-fresh
  given:
    text: a session with one completed turn
    steps:
      - launch: {drive: acp, cache: true}
      - say: {}
  when:
    text: replies fill the window
    steps:
      - say: {fill: low, rounds: 3}
      - say: {fill: full, rounds: 3}
  then:
    text: later turns have the instructions, and what was said or its summary
    steps:
      - say: {}
      - say: {}

- id: agent.killed-in-a-tool
  rules: [agent.tool-pairs, agent.shows-results]
  given:
    text: a session with a tool call
    steps:
      - launch: {drive: acp}
      - say: {rounds: 1}
  when:
    text: the agent is stopped while a tool runs
    steps:
      - say: {rounds: 1, tool_fault: kill}
  then:
    text: no later request has a call without a result
    steps:
      - say: {}

- id: agent.the-summariser-is-down
  rules: [agent.failed-summary-loses-nothing, agent.error-is-no-summary]
  given:
    text: a session with one completed turn
    steps:
      - launch: {drive: acp}
      - say: {}
  when:
    text: the window fills, and a request for a summary gets an error
    steps:
      - summariser: {fault: "500", times: 1}
      - say: {fill: full, rounds: 4}
      - say: {}
  then:
    text: nothing is lost, and the error is no summary
    steps:
      - say: {}

- id: agent.a-smaller-limit
  rules: [agent.recovers-from-overflow, agent.bounded-retries]
  given:
    text: a provider whose limit is lower than the agent was told
    steps:
      - launch: {drive: acp, limit: 70}
      - say: {fill: high, rounds: 5}
  when:
    text: a long message takes the context past that limit
    steps:
      - say: {message: past-limit}
  then:
    text: the agent stops retrying, and a later turn gets through
    steps:
      - say: {}
      - say: {}
