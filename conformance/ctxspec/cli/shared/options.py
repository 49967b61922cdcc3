"""Options that several commands share."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from ctxspec.agents.target import TURN_TIMEOUT, AgentTarget
from ctxspec.cli.shared.outputs import Outputs
from ctxspec.host.protocol import CALL_TIMEOUT
from ctxspec.support.errors import UsageError
from ctxspec.transport.target import AdapterTarget, CommandTarget, Target

Command = TypeVar("Command", bound=Callable[..., Any])

MAX_WORKERS = 256
INPUT = click.Path(path_type=Path, readable=False)
OUTPUT = click.Path(dir_okay=False, readable=False, path_type=Path)
_REPORTS = {
    "json": "the report as JSON",
    "junit": "JUnit XML",
    "markdown": "a Markdown summary for CI",
    "html": "an HTML page that shows each counterexample",
}

profiles = click.option(
    "--profile", "profiles", multiple=True, metavar="NAME", help="Run only this profile."
)
quiet = click.option(
    "-q", "--quiet", "is_quiet", is_flag=True, help="Print one line a failure, and the verdict."
)
requests = click.option(
    "--requests",
    type=OUTPUT,
    help="With --agent, write each request as it was sent, as JSON lines.",
)
artifacts = click.option(
    "--artifact",
    "artifacts",
    type=INPUT,
    multiple=True,
    metavar="FILE",
    help="A file of the product, such as a wheel, whose digest the certificate holds.",
)


def workers(ctx: click.Context, option: click.Parameter, value: str | None) -> int | None:
    if value is None:
        return None
    if value == "auto":
        return os.cpu_count() or 1
    if value not in map(str, range(MAX_WORKERS + 1)):
        raise click.BadParameter(f"it must be auto, or a number up to {MAX_WORKERS}")
    return int(value)


def seconds(ctx: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter("it must be a number of seconds above 0")
    return value


def target(command: Command) -> Command:
    timeout = click.option(
        "--timeout",
        type=float,
        callback=seconds,
        metavar="SECONDS",
        help=f"How long one call to a child process may take (default {CALL_TIMEOUT}), or one "
        f"turn of an agent (default {TURN_TIMEOUT}).",
    )
    program = click.option(
        "--command",
        metavar="COMMAND",
        help="Instead of an adapter, a program that speaks the protocol.",
    )
    recipe = click.option(
        "--agent",
        "recipe",
        metavar="RECIPE",
        help="Instead of an adapter, an unmodified agent: the name of a ready recipe, such as "
        "codex, or a recipe file.",
    )
    return recipe(program(timeout(command)))


def has_target(arguments: dict[str, Any]) -> bool:
    return any(arguments[key] is not None for key in ("adapter", "command", "recipe"))


def take_target(arguments: dict[str, Any], default: str | None = "reference") -> Target:
    keys = ("adapter", "command", "recipe", "timeout")
    adapter, command, recipe, timeout = map(arguments.pop, keys)
    if (log := arguments.pop("requests", None)) and recipe is None:
        raise UsageError("--requests needs --agent")
    if adapter is not None and command is not None:
        raise UsageError(f"give an adapter or --command, not both. Quote a command: {adapter!r}")
    if recipe is not None:
        if adapter is not None or command is not None:
            raise UsageError("--agent takes the place of an adapter or --command. Give only one")
        return AgentTarget(recipe, timeout or TURN_TIMEOUT, arguments.get("workers"), log)
    if command is not None:
        return CommandTarget(command, timeout or CALL_TIMEOUT)
    if (name := default if adapter is None else adapter) is None:
        raise UsageError("name an ADAPTER, or give --command or --agent")
    return AdapterTarget(name, timeout or CALL_TIMEOUT)


def outputs(command: Command) -> Command:
    for name, what in reversed(_REPORTS.items()):
        command = click.option(f"--{name}", type=OUTPUT, help=f"Write {what}.")(command)
    return command


def take_outputs(arguments: dict[str, Any]) -> Outputs:
    return Outputs(**{name: arguments.pop(name) for name in _REPORTS})
