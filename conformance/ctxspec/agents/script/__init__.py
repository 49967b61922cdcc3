"""The scripted model, and how it tells one kind of request from another."""
