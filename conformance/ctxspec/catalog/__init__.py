"""Reads `spec/`, and what an adapter declares in its handshake."""
