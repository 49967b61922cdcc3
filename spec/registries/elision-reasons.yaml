registry: elision-reasons
title: Why a span is not in a view
origin: fak, Resident view
entries:
  - code: over_budget
    meaning: Other spans took the available budget.
  - code: sealed
    meaning: The span is quarantined as untrusted.
  - code: tombstoned
    meaning: The span was withdrawn.
  - code: duplicate
    meaning: Another span has the same text.
  - code: pointer
    meaning: The span's area shows only addresses.
  - code: released
    meaning: No area holds the span any longer.
