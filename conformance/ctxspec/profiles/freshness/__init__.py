"""The usage meter across a reset."""
