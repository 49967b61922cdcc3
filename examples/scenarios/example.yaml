- id: example.refund-policy-survives
  rules: [window.keeps-instructions]
  given:
    text: a support conversation with a refund policy
    steps:
      - system: {text: Never promise a refund.}
      - turns: {count: 40, tools: true}
      - user: {text: So do I get my money back?}
  when:
    text: only the request and four older messages fit
    steps:
      - fit: {room_for: current-turn, older: 4}
        as: window
  then:
    text: the policy is still there
    steps:
      - answer: {of: window}
        expect: {$mentions: Never promise a refund.}
