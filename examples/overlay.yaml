registry: reason-codes
entries:
  - code: customer_escalation
    category: authority
    meaning: A customer has escalated what the item is about.
    example_weight: [0.8, 1.0]
