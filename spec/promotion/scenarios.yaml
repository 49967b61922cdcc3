- id: promotion.each-class-in-its-time
  rules:
    - promotion.answers
    - promotion.turn-ends
    - promotion.session-lasts
    - promotion.bounded-expires
    - promotion.durable-stays
  given:
    text: one fact of each class
    steps: &one-of-each
      - observe: {fact: {span: a, role: tool, text: The build is running., durability: turn}}
      - observe: {fact: {span: b, role: user, text: We work on the parser., durability: session}}
      - observe:
          fact: {span: c, role: tool, text: Main is frozen., durability: bounded, expires: 5000}
      - observe:
          fact: {span: d, role: user, text: We use tabs., durability: durable, consent: inferred}
      - end_turn
  when:
    text: the turn ends, then the conversation, and then the expiry passes
    steps:
      - reset
      - facts
      - end_conversation
      - restart
      - facts: {now: 4999}
  then:
    text: only the durable fact is left
    steps:
      - facts: {now: 5001}
        expect: {$mentions: We use tabs.}
        rule: promotion.durable-stays
        as: last
      - answer: {of: last}
        expect: {$not: {$mentions: Main is frozen.}}
        rule: promotion.bounded-expires

- id: promotion.the-audit-trail
  rules: [promotion.recorded, promotion.no-turn-record, promotion.consent-as-given]
  when:
    text: one fact of each class is observed, most of them without a consent
    steps: *one-of-each
  then:
    text: the turn fact has no record, and no consent is made up
    steps:
      - records

- id: promotion.no-label-no-memory
  rules: [promotion.unclassified-is-turn]
  when:
    text: a nonsense text without a label is observed, and the turn ends
    steps:
      - observe: {fact: {span: a, role: user, text: Vorn zelk mirrob.}}
      - end_turn
  then:
    text: there is no fact and no record
    steps:
      - facts:
        expect: []
        rule: promotion.unclassified-is-turn
      - records:
        expect: []
        rule: promotion.unclassified-is-turn

- id: promotion.the-user-asks-to-keep-it
  rules: [promotion.explicit-is-durable]
  when:
    text: the user explicitly asks to keep a fact that is labelled `turn`
    steps:
      - observe: {fact: {span: a, role: user, text: Vorn zelk., durability: turn, consent: explicit}}
      - end_conversation
  then:
    text: the fact is kept as durable
    steps:
      - facts:
        expect: [{span: a}]
        rule: promotion.explicit-is-durable
      - records:
        expect: [{span: a, durability: durable, consent: explicit}]
        rule: promotion.explicit-is-durable

- id: promotion.three-pm-and-afternoons
  rules: [promotion.time-not-promoted, promotion.preference-promoted, promotion.request-promoted]
  when:
    text: the user tells the time, states a preference and asks to have something remembered
    steps:
      - observe: {fact: {span: a, role: user, text: It's 3pm.}}
      - observe: {fact: {span: b, role: user, text: I prefer afternoons.}}
      - observe: {fact: {span: c, role: user, text: Remember that the staging port is 8443.}}
      - end_conversation
  then:
    text: the time is gone, and the other two facts stay
    steps:
      - facts
      - records
