"""Adapters for the reference's session, its parts, and the relay that runs sessions."""
