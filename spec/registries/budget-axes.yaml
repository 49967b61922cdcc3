registry: budget-axes
title: The axes of a budget
origin: fak, Budget envelope
entries:
  - code: turns
    meaning: Calls of the model.
  - code: output_tokens
    meaning: Tokens that the model wrote.
  - code: context_tokens
    meaning: Tokens in the current trace. Only this axis starts again after a reset.
  - code: queries
    meaning: Questions put to the user for clarification.
  - code: time_ms
    meaning: Milliseconds of wall-clock time since the start.
