"""The checks of `reset`, one for each rule."""

from ctxspec.profiles.reset.checks import facts, payloads, records, requests
from ctxspec.profiles.shared.profile import Checks

check = Checks(records.check | payloads.check | requests.check | facts.check)
