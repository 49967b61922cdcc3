"""The `promotion` profile: which facts are kept after their turn, and for how long."""
