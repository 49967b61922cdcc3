"""Adapters that never ask the model, send no earlier messages, or measure everything as free."""

import ctxspec
from valid.conversation import Rewrites as _Conversation


class NeverAsks(ctxspec.Conversation):
    def open(self, instructions, budget):
        pass

    def turn(self, user, **script):
        return {"error": None, "events": []}


class ForgetsEachTurn(_Conversation):
    compacts = "never"
    keeps_history = branches = False

    def loop(self, user):
        self.save(live=[])
        super().loop(user)


class MeasuresAllAsFree(_Conversation):
    def measure(self, messages):
        return 0
