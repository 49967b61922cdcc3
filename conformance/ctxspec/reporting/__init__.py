"""Results and the spec as text, JSON, Markdown and HTML."""
