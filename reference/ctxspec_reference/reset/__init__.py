"""Resetting a full context, with a record of what the reset dropped."""
