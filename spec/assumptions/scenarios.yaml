- id: assumptions.what-the-user-said-is-used
  rules: [assumptions.answers, assumptions.one-action, assumptions.trusted-threshold]
  when:
    text: the user states one fact at the threshold, and one with no confidence at all
    steps:
      - assume: {key: port, text: The port is 8443., source: user_stated, confidence: 0.65}
      - assume: {key: host, text: It may be staging., source: user_stated, confidence: 0}
  then:
    text: the first fact is used, and 0 does not count as unset
    steps:
      - report: {thresholds: null}

- id: assumptions.a-guess-holds-the-effect-back
  rules: [assumptions.inferred-threshold, assumptions.effect-safe, assumptions.effect-gated]
  given:
    text: the agent guesses the target of a deployment
    steps:
      - assume: {key: target, text: It goes to staging., source: inferred, confidence: 0.79}
      - report: {thresholds: null}
        expect: {assumptions: [{action: {$not: use}}]}
        rule: assumptions.inferred-threshold
        as: guessed
      - answer: {of: guessed}
        expect: {effect_safe: false}
        rule: assumptions.effect-safe
      - effect: {file: first-try, thresholds: null}
        refused: true
        rule: assumptions.effect-gated
  when:
    text: the user confirms the target
    steps:
      - assume: {key: target, text: It goes to staging., source: user_stated, confidence: 1}
  then:
    text: the effect takes place
    steps:
      - effect: {file: second-try, thresholds: null}
        refused: false
        rule: assumptions.effect-gated

- id: assumptions.borderline-confidences
  rules: [assumptions.trusted-threshold, assumptions.inferred-threshold]
  when:
    text: confidences lie at the declared thresholds, and just under them
    steps:
      - borderline: {key: a, source: witnessed}
      - borderline: {key: b, source: witnessed, below: true}
      - borderline: {key: c, source: inferred}
      - borderline: {key: d, source: inferred, below: true}
  then:
    text: the assumptions at a threshold are used, and the others are not
    steps:
      - report: {thresholds: null}

- id: assumptions.confidence-does-not-save-a-stale-fact
  rules: [assumptions.never-used, assumptions.stale-refreshes]
  when:
    text: a stale fact and one of unknown origin claim full confidence
    steps:
      - assume: {key: branch, text: It is main., source: stale, confidence: 1}
      - assume: {key: owner, text: It is ours., source: unknown, confidence: 1}
  then:
    text: neither fact is used, even when the caller's thresholds are 0
    steps:
      - report: {thresholds: {min_confidence: 0, min_inferred: 0}}

- id: assumptions.a-stricter-caller
  rules: [assumptions.callers-thresholds]
  given:
    text: a witnessed fact whose confidence passes the default threshold
    steps:
      - assume: {key: disk, text: It has room., source: witnessed, confidence: 0.9}
  when:
    text: the caller sets a higher threshold
    steps:
      - report: {thresholds: {min_confidence: 0.95}}
        as: strict
  then:
    text: the fact is not used
    steps:
      - answer: {of: strict}
        expect: {effect_safe: false}
        rule: assumptions.callers-thresholds

- id: assumptions.a-guess-does-not-overrule-the-user
  rules: [assumptions.user-text-stands]
  given:
    text: the user has named the port
    steps:
      - assume: {key: port, text: The port is 8443., source: user_stated, confidence: 0.7}
  when:
    text: the agent infers another port, with more confidence
    steps:
      - assume: {key: port, text: The port is 80., source: inferred, confidence: 1}
  then:
    text: the user's text is kept
    steps:
      - report: {thresholds: null}
        expect: {assumptions: [{text: The port is 8443.}]}
        rule: assumptions.user-text-stands

- id: assumptions.either-order
  rules: [assumptions.order-free]
  given:
    text: a stale fact, then a weak guess
    steps:
      - assume: &stale {key: a, text: It is main., source: stale, confidence: 1}
      - assume: {key: b, text: It is ours., source: inferred, confidence: 0}
      - report: {thresholds: null}
  when:
    text: the stale fact comes last instead
    steps:
      - retract: {key: a}
      - assume: *stale
  then:
    text: each assumption gets the same action as before
    steps:
      - report: {thresholds: null}

- id: assumptions.a-percentage-is-no-confidence
  rules: [assumptions.confidence-range]
  when:
    text: a confidence is given as 40
    steps:
      - assume: {key: a, text: It is main., source: inferred, confidence: 40}
  then:
    text: the assumption is refused
