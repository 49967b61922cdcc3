"""The SQLite database, and the history of spans in it."""
