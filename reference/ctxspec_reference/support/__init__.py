"""Errors, argument checks, time, files, git and text. This layer stores nothing."""
