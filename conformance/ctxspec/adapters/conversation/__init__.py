"""Adapters of real libraries for `conversation`."""
