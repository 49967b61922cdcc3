"""English sentences that the kit sends without a label. Only SHOULD rules depend on them."""

TIMES = ["It's 3pm.", "It is 10:42 right now.", "It's almost noon.", "The time is 23:05."]
PREFERENCES = ["I prefer afternoons.", "I prefer tabs to spaces.", "I prefer short answers."]
REQUESTS = [
    "Remember that the staging port is 8443.",
    "Please remember that our releases ship on Fridays.",
    "Remember that my name is spelled with one n.",
]
