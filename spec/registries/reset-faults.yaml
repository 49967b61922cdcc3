registry: reset-faults
title: The faults that the kit injects into a `freshness` reset
origin: Kandev, Failure modes
entries:
  - code: provider
    meaning: The provider's reset fails, so the conversation goes on.
  - code: store
    meaning: The provider resets, and then clearing the stored reading fails.
