"""The `reset` profile: starting a new context when the old one is full, and recording that."""
