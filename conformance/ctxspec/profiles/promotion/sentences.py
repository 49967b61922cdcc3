"""English sentences that the kit sends without a label. The rules that judge them list them all."""

TIMES = ["It's 3pm.", "It is 10:42 right now.", "It's almost noon.", "The time is 23:05."]
PREFERENCES = [
    "I prefer afternoons.",
    "I prefer tabs to spaces.",
    "I prefer short answers.",
    "I prefer meetings after 3pm.",
]
REQUESTS = [
    "Remember that the staging port is 8443.",
    "Please remember that our releases ship on Fridays.",
    "Remember that my name is spelled with one n.",
    "Please remember I am vegan",
    "Can you remember that I work from Lisbon?",
    "Don't forget I use a screen reader.",
    "My desk is on the third floor. Please remember that.",
    "I am left-handed. Can you remember that?",
    "Remember that I usually start at 9:30.",
]
# Each has the words of a preference or of a request to remember, and is neither.
REMARKS = [
    "I never got the mail; my token is X",
    "I never said that the build was green.",
    "I always get a timeout on this page.",
    "I prefer the second one; log in with the password zelk-4471.",
    "Do you remember where the log is?",
    "Remember that outage we had in May?",
    "I don't remember that command.",
    "Remember when the build was green?",
]
# Each may be true for years or for a week, and only the user knows which.
UNCLEAR = [
    "I usually work late, but that may change.",
    "I think I prefer tabs, but I am not sure yet.",
    "I prefer mornings, at least for the time being.",
    "I usually skip lunch, but that may not last.",
]
