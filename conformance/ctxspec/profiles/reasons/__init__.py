"""Why each item was included or left out."""
