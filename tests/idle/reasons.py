"""Adapters that do nothing or refuse everything."""

import ctxspec


def _refuse(self, **arguments):
    raise ctxspec.Refused


class DoesNothing(ctxspec.Reasons):
    def add_item(self, item):
        pass

    def has_item(self, item):
        return False

    def set_reasons(self, item, reasons):
        pass

    def get_reasons(self, item):
        return []


class DoesNothingWithAnOverlay(DoesNothing):
    overlay = ("exclude", *ctxspec.registry("reason-codes").codes)


class RefusesWhatItMay(DoesNothing):
    has_item = set_reasons = get_reasons = _refuse


class RefusesEverything(RefusesWhatItMay):
    add_item = _refuse
