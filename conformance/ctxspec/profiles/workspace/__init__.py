"""A project's constraints, decisions and learnings, kept in files under git."""
