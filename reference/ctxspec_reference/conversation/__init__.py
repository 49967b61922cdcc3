"""A conversation in OpenAI's chat format: its full history, and the part that the model gets."""
