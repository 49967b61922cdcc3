"""Errors, JSON values, files, YAML and schemas. This layer knows nothing of the domain."""
