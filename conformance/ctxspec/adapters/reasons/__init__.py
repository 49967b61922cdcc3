"""Adapters of real libraries for `reasons`."""
