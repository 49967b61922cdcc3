"""All that imports pytest."""
