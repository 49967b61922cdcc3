registry: meter-states
title: The states of a conversation with a usage meter
origin: Kandev, Context Window Reset Freshness
entries:
  - code: idle
    meaning: No turn is running, and a reset is allowed.
  - code: busy
    meaning: A turn is running.
  - code: resetting
    meaning: A reset is in progress.
