registry: state-tiers
title: The tiers of a workspace's state
origin: ctx, Cognitive State Tiers
entries:
  - code: authoritative
    meaning: Versioned files that people can inspect, and that define intent.
  - code: delivery
    meaning: A view that is assembled from the authoritative files for one budget.
  - code: working
    meaning: Local, temporary or sensitive data, which helps the work but defines nothing.
