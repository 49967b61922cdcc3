registry: objective-outcomes
title: What reconciling an objective found
origin: fak, Pinned objective
entries:
  - code: established
    meaning: There was no pin, so the carried pin becomes the current one.
  - code: preserved
    meaning: The carried pin is the same as the current one.
  - code: drifted
    meaning: The carried pin has the same id, but a different text.
  - code: dropped
    meaning: No pin was carried, or the carried pin has a different id.
  - code: query_user
    meaning: The carried pin's digest does not match its own id and text.
