"""Adapters that do nothing or refuse everything."""

import ctxspec


def _refuse(self, **arguments):
    raise ctxspec.Refused


def _ignore(self, **arguments):
    pass


class DoesNothing(ctxspec.Freshness):
    connect = report = start_turn = end_turn = touch = stored = _ignore

    def reset(self, client, fault):
        return {"ok": fault != "provider"}

    def view(self, client):
        return {"reading": None, "can_reset": True}

    def transitions(self):
        return []

    def errors(self):
        return []


class RefusesWhatItMay(DoesNothing):
    report = reset = _refuse


class RefusesEverything(RefusesWhatItMay):
    connect = start_turn = end_turn = touch = view = stored = transitions = errors = _refuse
