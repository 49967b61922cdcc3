registry: cache-beliefs
title: What is believed about a provider's cache
origin: fak, Cache state
entries:
  - code: unknown
    meaning: The provider has reported nothing.
  - code: warm
    meaning: A request with this key is likely to hit the cache.
  - code: cold
    meaning: A request with this key is likely to miss the cache.
