"""Errors that a user can fix. The command line shows them without a traceback."""


class UsageError(Exception):
    """A wrong option, an unreadable file, or an adapter that cannot be loaded."""


class PlanError(Exception):
    """A step that the kit cannot run. The code that read the plan adds the file and line."""

    def __init__(self, index: int, problem: str, path: tuple[str | int, ...] = ()) -> None:
        super().__init__(problem)
        self.index = index
        self.path = path


def suggest(word: str, choices: list[str]) -> str:
    """A sentence to follow an unknown word. It names the closest choice, or lists all choices."""
    import difflib

    if closest := difflib.get_close_matches(word, choices, n=1, cutoff=0.7):
        return f"Did you mean {closest[0]}?"
    return f"Known: {', '.join(choices) or 'none'}."
