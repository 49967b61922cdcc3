"""An agent's context in one file, with all the parts working together."""
