"""Finds a profile's code by its name."""

from functools import cache
from importlib import import_module
from typing import Any

from ctxspec.profiles.shared.profile import Profile


@cache
def load_profile(name: str) -> Profile[Any]:
    profile: Profile[Any] = import_module(f"ctxspec.profiles.{name}.profile").PROFILE
    return profile
