"""Adapters of real libraries for `recall`."""
