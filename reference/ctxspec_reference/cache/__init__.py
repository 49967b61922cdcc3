"""Using a provider's prompt cache without depending on it."""
