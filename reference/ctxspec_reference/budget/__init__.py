"""Accounting for turns, tokens, questions and time."""
