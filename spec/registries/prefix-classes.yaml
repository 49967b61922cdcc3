registry: prefix-classes
title: How a governor treats a cached prefix
origin: fak, Cache state
entries:
  - code: pin
    meaning: Keep the prefix warm on purpose.
  - code: lazy-rebuild
    meaning: Let the prefix expire, and write it again when it is needed.
  - code: ride-natural
    meaning: The prefix's own requests keep it warm.
  - code: evict
    meaning: Forget the prefix.
