"""Blocking side effects until their assumptions are certain enough."""
