"""One module for each provider's HTTP API."""
