"""Why each item was included in a context, or left out."""
