"""Keeping the user's goal unchanged across resets and handoffs."""
