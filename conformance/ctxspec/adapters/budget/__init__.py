"""Adapters of real libraries for `budget`."""
