registry: page-fault-outcomes
title: The outcomes of a reference to a span that was left out of the view
origin: fak, Resident view
entries:
  - code: page_in
    meaning: The span is now resident (in the view).
  - code: continue_with_pointer
    meaning: The span stays out of the view, and the work continues with its address.
  - code: query_user
    meaning: The user has to say what is meant.
  - code: deny
    meaning: The span must not or cannot be shown.
