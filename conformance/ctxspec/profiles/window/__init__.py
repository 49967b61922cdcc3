"""Fit a conversation into a budget."""
