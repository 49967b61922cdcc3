"""The library's errors."""


class ContextError(Exception):
    """Base of every error that this library raises."""


class InvalidInput(ContextError, ValueError):
    """An argument is wrong, and nothing was changed. `field` names it."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(field, problem)
        self.field = field
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}"


class Overflow(ContextError):
    """What has to be sent costs more than the budget."""

    def __init__(self, needed: float, budget: float) -> None:
        super().__init__(needed, budget)
        self.needed = needed
        self.budget = budget

    def __str__(self) -> str:
        return f"what has to be kept costs {self.needed}, and the budget is {self.budget}"


class Busy(ContextError):
    """This is allowed only while the conversation is idle."""


class ResetFailed(ContextError):
    """The provider did not reset, so nothing changed. Its error is the `__cause__`."""


class StorageError(ContextError):
    """The database cannot be opened, read or written."""
