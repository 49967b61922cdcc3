registry: leg-outcomes
title: The outcomes of opening a relay's next leg
origin: fak, Relay vocabulary
entries:
  - code: opened
    meaning: The leg is open.
  - code: stale
    meaning: The baton's cursor is not in the history of HEAD.
  - code: objective_mismatch
    meaning: The baton's objective differs from the relay's objective.
  - code: invalid_baton
    meaning: The baton cannot be read, or has a field that no baton may have.
  - code: done
    meaning: The goal is done.
  - code: exhausted
    meaning: The relay's budget is used up.
  - code: stopped
    meaning: The operator has stopped the relay.
