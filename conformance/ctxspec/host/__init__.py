"""The protocol, and the adapter's side of it. This layer imports nothing heavy."""
