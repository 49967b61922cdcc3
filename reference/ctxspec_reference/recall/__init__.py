"""Background facts, found by keyword search for the current request."""
