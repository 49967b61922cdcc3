"""Runs an unmodified agent against the stand-in, and records the requests that it sends."""
