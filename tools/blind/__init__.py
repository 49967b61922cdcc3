"""Measures the kit on implementations that were written without sight of it."""
