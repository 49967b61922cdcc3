registry: assumption-actions
title: What to do about an assumption
origin: fak, Assumption
entries:
  - code: use
    meaning: Rely on the assumption.
  - code: query
    meaning: Ask the user.
  - code: refresh
    meaning: Look the fact up again.
