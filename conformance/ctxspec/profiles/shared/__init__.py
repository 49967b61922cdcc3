"""All that a profile may import from this layer. No profile imports another."""
