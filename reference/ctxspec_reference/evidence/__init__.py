"""Proof of which files were read, changed and checked."""
