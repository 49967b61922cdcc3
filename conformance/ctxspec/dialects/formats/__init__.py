"""One module for each provider's format, and `blocks` for the code that three of them share."""
