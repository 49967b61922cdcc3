"""Mistakes that a user can mend. The command line shows them without a traceback."""


class UsageError(Exception):
    """A wrong option, an unreadable file, or an adapter that cannot be loaded."""


class PlanError(Exception):
    """A step that the kit cannot run. Whoever read the plan adds the place in the file."""

    def __init__(self, index: int, problem: str, path: tuple[str | int, ...] = ()) -> None:
        super().__init__(problem)
        self.index = index
        self.path = path


def suggest(word: str, choices: list[str]) -> str:
    """The end of a message about an unknown word: its nearest choice, or all of them."""
    import difflib

    if near := difflib.get_close_matches(word, choices, n=1, cutoff=0.7):
        return f"Did you mean {near[0]}?"
    return f"Known: {', '.join(choices) or 'none'}."
