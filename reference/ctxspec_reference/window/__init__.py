"""Fitting a conversation into a budget."""
