"""Adapters for the parts of the reference that docs/knowledge.md describes."""
