registry: compaction-times
title: When a conversation calls its summariser
origin: field
entries:
  - code: before-request
    meaning: Whenever the next request would be too large.
  - code: after-turn
    meaning: Once a turn is over.
  - code: never
    meaning: The conversation has no summariser.
