"""Adapters of real libraries for `window`."""
