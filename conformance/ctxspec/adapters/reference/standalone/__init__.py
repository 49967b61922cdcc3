"""Adapters for the parts of the reference that docs/reference.md describes."""
