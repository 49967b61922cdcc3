registry: durability-classes
title: How long a fact holds, from the shortest to the longest
origin: fak, Memory promotion
entries:
  - code: turn
    meaning: Until the turn ends. A fact that is not classified has this class.
  - code: session
    meaning: Until the conversation ends.
  - code: bounded
    meaning: Until the fact's stated expiry.
  - code: durable
    meaning: Indefinitely.
