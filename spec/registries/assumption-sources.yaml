registry: assumption-sources
title: Where an assumption came from
origin: fak, Assumption
entries:
  - code: user_stated
    meaning: The user said it.
  - code: witnessed
    meaning: The agent observed it.
  - code: inferred
    meaning: The agent concluded it.
  - code: stale
    meaning: The fact was true once, and may no longer be.
  - code: unknown
    meaning: The origin is not known.
