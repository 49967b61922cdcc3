"""The `view` profile: which stored spans the model sees in a turn."""
