registry: precisions
title: How an area shows its spans
origin: fak, Resident view
entries:
  - code: exact
    meaning: The spans are always resident (in the view).
  - code: planned
    meaning: The spans compete for the budget.
  - code: pointer
    meaning: At most the addresses of the spans are shown.
