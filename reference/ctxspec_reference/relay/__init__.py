"""Runs one long goal on a git repository as a sequence of legs, each with a limited context."""
