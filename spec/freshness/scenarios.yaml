- id: freshness.full-meter-disappears
  rules: [freshness.reset-hides]
  origin: Kandev, scenario 1
  given:
    text: an idle conversation shows a nearly full meter
    steps:
      - connect: {client: a}
      - report: {used: 190000, size: 200000, conversation: 0}
  when:
    text: the user resets the context
    steps:
      - reset: {client: a, fault: null}
        expect: {ok: true}
        rule: freshness.reset-hides
  then:
    text: the meter is hidden before the next turn
    steps:
      - view: {client: a}
        expect: {reading: null}
        rule: freshness.reset-hides

- id: freshness.hidden-through-updates-and-reloads
  rules: [freshness.stays-hidden]
  origin: Kandev, scenario 2
  given:
    text: a reset has hidden the meter
    steps: &after-a-reset
      - connect: {client: a}
      - report: {used: 190000, size: 200000, conversation: 0}
      - reset: {client: a, fault: null}
  when:
    text: other updates arrive and the page is reloaded, with no new report
    steps:
      - touch
      - start_turn
      - end_turn
      - view: {client: a}
        as: updated
      - connect: {client: a}
  then:
    text: the meter stays hidden throughout
    steps:
      - answer: {of: updated}
        expect: {reading: null}
        rule: freshness.stays-hidden
      - view: {client: a}
        expect: {reading: null}
        rule: freshness.stays-hidden

- id: freshness.new-report-shows
  rules: [freshness.new-reading]
  origin: Kandev, scenario 3
  given:
    text: a reset has hidden the meter
    steps: *after-a-reset
  when:
    text: the new conversation reports its usage
    steps:
      - report: {used: 1200, size: 200000, conversation: 1}
  then:
    text: the meter shows only the new reading, and the store holds it
    steps:
      - view: {client: a}
        expect: {reading: {used: 1200, size: 200000}}
        rule: freshness.new-reading
      - stored:
        expect: {used: 1200, size: 200000}
        rule: freshness.new-reading

- id: freshness.failed-reset-leaves-the-meter
  rules: [freshness.failed-reset-keeps]
  origin: Kandev, scenario 4
  given:
    text: an idle conversation shows its usage
    steps:
      - connect: {client: a}
      - report: {used: 150000, size: 200000, conversation: 0}
      - look
  when:
    text: the provider fails to reset
    steps:
      - reset: {client: a, fault: provider}
        expect: {ok: false}
        rule: freshness.failed-reset-keeps
  then:
    text: the meter is unchanged, and the user can try again
    steps:
      - view: {client: a}
        expect: {can_reset: true}
        rule: freshness.failed-reset-keeps
      - stored

- id: freshness.store-fails-after-the-provider-reset
  rules: [freshness.store-fault-succeeds]
  origin: Kandev, scenario 5
  given:
    text: an idle conversation shows its usage
    steps:
      - connect: {client: a}
      - report: {used: 150000, size: 200000, conversation: 0}
      - errors
  when:
    text: the provider resets, and clearing the stored reading fails
    steps:
      - reset: {client: a, fault: store}
        as: reset
  then:
    text: the reset counts as done, the failure is logged, and that client hides the meter
    steps:
      - answer: {of: reset}
        expect: {ok: true}
        rule: freshness.store-fault-succeeds
      - errors:
        expect: {$not: []}
        rule: freshness.store-fault-succeeds
      - view: {client: a}
        expect: {reading: null}
        rule: freshness.store-fault-succeeds

- id: freshness.no-reset-while-busy
  rules: [freshness.idle-only]
  origin: Kandev, scenario 6
  given:
    text: the context was reset
    steps: *after-a-reset
  when:
    text: the user sends a message, and a turn starts
    steps:
      - start_turn
  then:
    text: no reset is offered or carried out until the turn ends
    steps:
      - view: {client: a}
        expect: {can_reset: false}
        rule: freshness.idle-only
      - reset: {client: a, fault: null}
      - end_turn
      - view: {client: a}
        expect: {can_reset: true}
        rule: freshness.idle-only

- id: freshness.second-tab
  rules: [freshness.all-clients]
  given:
    text: two clients show the same meter
    steps:
      - connect: {client: a}
      - connect: {client: b}
      - report: {used: 190000, size: 200000, conversation: 0}
  when:
    text: one client resets the context
    steps:
      - reset: {client: a, fault: null}
  then:
    text: the other client hides the meter too
    steps:
      - view: {client: b}
        expect: {reading: null}
        rule: freshness.all-clients

- id: freshness.store-is-clear-when-idle
  rules: [freshness.clears-before-idle]
  given:
    text: a turn has left a stored reading
    steps:
      - connect: {client: a}
      - start_turn
      - report: {used: 190000, size: 200000, conversation: 0}
      - end_turn
      - transitions
  when:
    text: the user resets the context
    steps:
      - reset: {client: a, fault: null}
  then:
    text: nothing is stored at the moment that the state is idle again
    steps:
      - transitions
      - stored:
        expect: null
        rule: freshness.clears-before-idle

- id: freshness.hidden-in-a-new-process
  rules: [freshness.stays-hidden]
  given:
    text: a reset has hidden the meter
    steps: *after-a-reset
  when:
    text: the server restarts, and a turn runs in which the agent reports a window of size 0
    steps:
      - restart: {process: true}
      - connect: {client: a}
      - look
      - start_turn
      - report: {used: 0, size: 0, conversation: 1}
      - end_turn
      - touch
  then:
    text: the meter shows neither the old reading nor a zero
    steps:
      - view: {client: a}
        expect: {reading: null}
        rule: freshness.stays-hidden

- id: freshness.reload-after-a-store-fault
  rules: [freshness.store-fault-heals]
  given:
    text: a reset could not clear the stored reading
    steps:
      - connect: {client: a}
      - report: {used: 150000, size: 200000, conversation: 0}
      - reset: {client: a, fault: store}
  when:
    text: the title changes, and another client opens the conversation
    steps:
      - touch
      - connect: {client: b}
  then:
    text: the old reading reaches neither client
    steps:
      - look

- id: freshness.report-overtaken-by-the-reset
  rules: [freshness.late-report-ignored]
  given:
    text: a reset has hidden the meter
    steps:
      - connect: {client: a}
      - report: {used: 190000, size: 200000, conversation: 0}
      - reset: {client: a, fault: null}
      - look
  when:
    text: the old conversation's last report arrives
    steps:
      - report: {used: 195000, size: 200000, conversation: 0}
  then:
    text: the meter stays hidden, and nothing is stored
    steps:
      - look

- id: freshness.reset-of-an-empty-conversation
  rules: [freshness.answers]
  given:
    text: nothing was ever reported
    steps:
      - connect: {client: a}
  when:
    text: the user resets the context twice
    steps:
      - reset: {client: a, fault: null}
      - reset: {client: a, fault: null}
  then:
    text: every call still answers
    steps:
      - look
      - transitions
      - errors
