"""A stand-in for a model provider. It knows the providers' APIs, and no rule of any profile."""
