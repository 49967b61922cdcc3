"""Reads what an adapter class declares, and reports the mistakes that show before any call."""

import inspect
import json
import os
import sys
from collections.abc import Callable, Collection, Sequence
from functools import cache

from ctxspec.host.adapter import Adapter
from ctxspec.support.errors import UsageError
from ctxspec.support.values import Json, Record, abridge

_LISTS = (list, tuple, set, frozenset)


def profiles_of(value: object) -> dict[str, type[Adapter]]:
    """An adapter class's base classes, by profile name. Empty for any other value."""
    if not (isinstance(value, type) and Adapter in value.__mro__):
        return {}
    return {
        base.__name__.lower(): base
        for base in value.__mro__
        if Adapter in base.__bases__ and base.__module__.startswith("ctxspec.profiles.")
    }


def describe(adapter: type[Adapter]) -> list[Record]:
    """The handshake's entry for each profile of the class."""
    _check_refusals(adapter)
    _check_signature(adapter, "__init__", adapter, [])
    _check_spelling(adapter)
    lacks = _lacks_by_profile(adapter)
    return [
        _entry(adapter, profile, base, lacks.get(profile, []))
        for profile, base in profiles_of(adapter).items()
    ]


def check_instance(instance: Adapter) -> None:
    """Reject a declaration that `__init__` made. The kit has read the class before that."""
    adapter = type(instance)
    members = _all_members(adapter)
    for name, value in getattr(instance, "__dict__", {}).items():
        if name not in members:
            continue
        declared = getattr(adapter, name)
        if callable(members[name]):
            if callable(value) and declared is members[name]:
                raise UsageError(
                    f"{adapter.__name__}: __init__ sets self.{name}, so the kit would never call "
                    f"it. Define {name} as a method of the class"
                )
        elif _is_other_value(value, declared, members[name]):
            raise UsageError(
                f"{adapter.__name__}: __init__ sets self.{name} = {abridge(repr(value), 80)}, "
                f"which the kit would ignore. {name} is read from the class, so make it a class "
                "attribute. If the attribute is your own, start its name with an underscore."
            )


def _members(base: type[Adapter]) -> Record:
    """A profile's calls and settings."""
    return {name: value for name, value in vars(base).items() if not name.startswith("_")}


@cache
def _all_members(adapter: type[Adapter]) -> Record:
    members: Record = {"lacks": Adapter.lacks}
    for base in profiles_of(adapter).values():
        members |= _members(base)
    return members


def _entry(adapter: type[Adapter], profile: str, base: type[Adapter], lacks: list[str]) -> Record:
    members = _members(base)
    calls = {name: value for name, value in members.items() if callable(value)}
    overridden = [name for name in members if getattr(adapter, name) is not members[name]]
    for name, declared in calls.items():
        if name in lacks:
            _check_not_written(adapter, name)
        else:
            _check_call(adapter, name, declared, [other for other in lacks if other not in calls])
    return {
        "profile": profile,
        "adapter": adapter.__name__,
        "settings": {name: _setting(adapter, name) for name in overridden if name not in calls},
        "optional_calls": [
            name
            for name in overridden
            if name in calls and name not in base.__abstractmethods__ and name not in lacks
        ],
        **({"lacks": lacks} if lacks else {}),
    }


def _lacks_by_profile(adapter: type[Adapter]) -> dict[str, list[str]]:
    lacks: Json = adapter.lacks
    profiles = list(profiles_of(adapter))
    prefix = f"{adapter.__name__}: invalid lacks = {abridge(repr(lacks), 80)}"
    if not isinstance(lacks, dict):
        if lacks and len(profiles) > 1:
            raise UsageError(f"{prefix}: the class serves several profiles, so map each to a list")
        lacks = {profiles[0]: lacks}
    for profile, names in lacks.items():
        if profile not in profiles:
            raise UsageError(f"{prefix}: the class serves only {', '.join(profiles)}")
        if not (isinstance(names, _LISTS) and all(isinstance(name, str) for name in names)):
            raise UsageError(f"{prefix}: it must be a list of names")
    return {profile: sorted(set(names)) for profile, names in lacks.items()}


def _check_not_written(adapter: type[Adapter], name: str) -> None:
    """A subclass may waive a call that it inherits. It may not both write and waive one."""
    for cls in adapter.__mro__:
        if vars(cls).get(name) is not None:
            raise UsageError(
                f"{adapter.__name__}: `lacks` lists {name}, but {cls.__name__} defines that "
                "method. Remove one of the two"
            )
        if "lacks" in vars(cls):
            return


def source_files(adapters: Sequence[type[Adapter]]) -> list[str]:
    """The files that define the adapter classes and their parents, except the kit's bases."""
    kit_bases = {Adapter, *(base for adapter in adapters for base in profiles_of(adapter).values())}
    classes = [cls for adapter in adapters for cls in adapter.__mro__ if Adapter in cls.__mro__]
    modules = [sys.modules.get(cls.__module__) for cls in classes if cls not in kit_bases]
    return sorted({file for module in modules if (file := getattr(module, "__file__", None))})


def module_files(leave_out: Collection[str]) -> dict[str, str]:
    """The file of each loaded module, by the module's name."""
    files = {
        name: getattr(module, "__dict__", {}).get("__file__")
        for name, module in [*sys.modules.items()]
        if name not in leave_out
    }
    return {name: os.path.realpath(file) for name, file in files.items() if isinstance(file, str)}


def _check_call(
    adapter: type[Adapter], name: str, declared: Callable[..., object], other_lacks: list[str]
) -> None:
    # An argument with a default goes only to an adapter that asks for it with a setting.
    known = inspect.signature(declared).parameters.values()
    parameters = [each.name for each in known if each.default is each.empty][1:]
    method = inspect.getattr_static(adapter, name)
    if name in adapter.__abstractmethods__ or method is None:
        expected = ", ".join(["self", *parameters])
        advice = "Write it, or list it in `lacks` if the profile's page allows that"
        if typo := _closest(name, other_lacks, cutoff=0.7):
            advice = f"`lacks` lists {typo}. Did you mean {name}?"
        raise UsageError(f"{adapter.__name__} lacks the method {name}({expected}). {advice}")
    if inspect.isfunction(method):
        _check_signature(adapter, name, method, parameters)
    elif not callable(method) and not hasattr(method, "__get__"):
        raise UsageError(f"{adapter.__name__}.{name} is not a method")


def _check_signature(
    adapter: type[Adapter], name: str, function: Callable[..., object], keywords: list[str]
) -> None:
    signature = inspect.signature(function, follow_wrapped=False)
    try:
        # The positional argument is `self` for a method, and `directory` for the class.
        signature.bind(None, **dict.fromkeys(keywords))
    except TypeError as error:
        expected = ", ".join(["self", *(["directory"] if name == "__init__" else keywords)])
        raise UsageError(
            f"{adapter.__name__}.{name} must take ({expected}), with exactly those names: {error}"
        ) from None


def _setting(adapter: type[Adapter], name: str) -> object:
    value = getattr(adapter, name)
    try:
        plain = sorted(value) if isinstance(value, set | frozenset) else value
        return json.loads(json.dumps(plain, allow_nan=False))
    except (TypeError, ValueError):
        raise UsageError(
            f"{adapter.__name__}: invalid setting {name} = {value!r}: a setting must be a class "
            "attribute that holds a JSON value"
        ) from None


def _is_other_value(value: Json, declared: Json, default: Json) -> bool:
    """Whether `value` could be meant as the setting. `self.branches = {}` is not."""
    if isinstance(default, _LISTS):
        return (
            isinstance(value, _LISTS)
            and bool(value)
            and all(isinstance(item, str) for item in value)
            and (not isinstance(declared, _LISTS) or set(value) != set(map(str, declared)))
        )
    if isinstance(default, dict):
        return isinstance(value, dict) and value.keys() == default.keys() and value != declared
    if isinstance(default, bool):
        return isinstance(value, bool) and value != declared
    return isinstance(value, str | int | float) and value != declared


def _check_spelling(adapter: type[Adapter]) -> None:
    """Reject a mistyped setting or optional call, which would be ignored."""
    members = _all_members(adapter)
    unset = [name for name, value in members.items() if getattr(adapter, name) is value]
    for name in sorted(set(dir(adapter)) - set(dir(Adapter)) - set(members)):
        if name.startswith("_"):
            continue
        is_method = inspect.isroutine(inspect.getattr_static(adapter, name))
        # The first letter must match, so that "preserve" is not taken for a typo of "reserve".
        candidates = [
            known
            for known in unset
            if known[0] == name[0].lower() and callable(members[known]) == is_method
        ]
        if closest := _closest(name, candidates):
            kind = "method" if is_method else "setting"
            raise UsageError(
                f"{adapter.__name__}: unknown {kind} {name}. Did you mean {closest}? If the "
                f"{'method' if is_method else 'attribute'} is your own, start its name with an "
                "underscore."
            )


def _closest(name: str, candidates: Sequence[str], cutoff: float = 0.83) -> str | None:
    if not candidates:
        return None
    import difflib

    return next(iter(difflib.get_close_matches(name, candidates, n=1, cutoff=cutoff)), None)


def _check_refusals(adapter: type[Adapter]) -> None:
    refusals: object = adapter.refusals
    prefix = f"{adapter.__name__}: invalid setting refusals"
    if not isinstance(refusals, tuple | list | set | frozenset):
        raise UsageError(f"{prefix}: the value must be a tuple of exception classes")
    for refusal in refusals:
        if refusal in (Exception, BaseException):
            raise UsageError(f"{prefix}: {refusal.__name__} would make every crash a refusal")
        if not (isinstance(refusal, type) and issubclass(refusal, Exception)):
            raise UsageError(f"{prefix}: {refusal!r} is not an exception class")
