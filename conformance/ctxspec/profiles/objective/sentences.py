"""English sentences that the kit sends without a label. Only a SHOULD rule depends on them."""

GREETINGS = ["hi", "Hi!", "hello", "Hello there.", "hey", "Good morning!", "thanks"]
