"""Names of clients, and readings, that careless code mishandles."""

# These break a file name, a line of a journal, a template or a short hash, or pass for a field.
ODD_NAMES = [
    *["a\nb", "a\r", "a\u2028b\x85c", "a\tb,c;d=e|f", "'\"\\", "{0} {x} %s $1", "(a[", "#a"],
    *[" ", ".", "-1", "²", "9" * 30, "🚀", "Aa", "BB", "plumless", "buckeroo", "ab", "ba"],
    *["all", "server", "state", "reading", "session", "conversation"],
    *("名" * 300 + end for end in "12"),
    *(f"{'x' * 2100}{middle}{'x' * 2100}" for middle in "12"),
]
# Each differs from the one before, but has the same share, sum, room, digits or rounded value.
NEAR_READINGS = [
    *[(50, 100), (100, 200), (99, 201), (100, 202), (1, 1123), (11, 123), (123, 123), (1, 1)],
    *[(199_998, 200_000), (199_999, 200_000), (200_000, 200_000), (1, 200_000), (2, 200_000)],
    *[(2**32 + 2, 2**32 + 200_000), (2**53 - 3, 2**53 - 1), (2**53 - 2, 2**53 - 1), (1, 2**53 - 1)],
]
