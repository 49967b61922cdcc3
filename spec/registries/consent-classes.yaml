registry: consent-classes
title: Why a fact was promoted
origin: fak, Memory promotion
entries:
  - code: explicit
    meaning: The user asked to have the fact kept.
  - code: inferred
    meaning: The system judged the fact worth keeping.
  - code: unknown
    meaning: The reason is not known. This is the weakest class.
