"""The checks of `agent`, one for each rule."""

from ctxspec.profiles.agent.checks import compaction, requests, turns
from ctxspec.profiles.shared.profile import Checks

check = Checks(requests.check | compaction.check | turns.check)
