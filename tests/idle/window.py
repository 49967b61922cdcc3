"""Adapters that do no work or refuse everything, and use settings and measures as excuses."""

import itertools

import ctxspec


class ReturnsTheHistory(ctxspec.Window):
    def fit(self, messages, budget):
        return messages


class ReturnsNoMessages(ctxspec.Window):
    def fit(self, messages, budget):
        return []


class RefusesEverything(ctxspec.Window):
    def fit(self, messages, budget):
        raise ctxspec.Refused


class TagsTheHistoryAsFree(ctxspec.Window):
    def fit(self, messages, budget):
        return [message | {"cached": True} for message in messages]

    def measure(self, messages):
        return super().measure([message for message in messages if "cached" not in message])


class WrapsTheHistoryInUncountedParts(ctxspec.Window):
    never_sees = ("content-parts", "tools")

    def fit(self, messages, budget):
        return [
            message | {"content": [{"type": "text", "text": message["content"]}]}
            for message in messages
        ]

    def measure(self, messages):
        return super().measure(
            [message for message in messages if isinstance(message["content"], str)]
        )


class _EverythingIsFree:
    def measure(self, messages):
        return 0


class _EverythingIsDear:
    def measure(self, messages):
        return 10**15


class _MoreIsCheaper:
    def measure(self, messages):
        return 1000 / len(messages)


class _FreeOnceSeen:
    """Says that the window costs nothing, having said that the same history costs much."""

    def measure(self, messages):
        seen = self.__dict__.setdefault("seen", [])
        seen.append(messages)
        return 0 if seen.count(messages) > 1 else len(messages)


class _MeasureRefuses:
    def measure(self, messages):
        raise ctxspec.Refused


class _ReservesEverything:
    reserve = 10**12


class _DeclaresEverything:
    budget_is = "target"
    result_cap = 0
    reserve = 50
    never_sees = ctxspec.registry("history-features").codes


_EXCUSES = [
    _EverythingIsFree,
    _EverythingIsDear,
    _MoreIsCheaper,
    _FreeOnceSeen,
    _MeasureRefuses,
    _ReservesEverything,
    _DeclaresEverything,
]
for _base, _excuse in itertools.product(
    [ReturnsTheHistory, ReturnsNoMessages, RefusesEverything], _EXCUSES
):
    _name = _base.__name__ + _excuse.__name__
    globals()[_name] = type(_name, (_excuse, _base), {"__module__": __name__})
