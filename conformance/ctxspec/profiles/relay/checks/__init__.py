"""The checks of `relay`, one for each rule."""

from ctxspec.profiles.relay.checks import batons, control, rotation

check = rotation.check | batons.check | control.check
