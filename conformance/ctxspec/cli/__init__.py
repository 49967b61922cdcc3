"""The command line. Each command is the function `command` in the module named after it."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from ctxspec.support.errors import UsageError
from ctxspec.support.escaping import printable
from ctxspec.transport.posix import is_broken_pipe, treat_termination_as_interrupt

# The exit codes that a shell reports for SIGINT and SIGPIPE.
INTERRUPTED = 130
BROKEN_PIPE = 141

# The summaries are here so that `--help` is quick: it imports no command.
COMMANDS = {
    "init": "Write a first adapter or recipe, and a CI job for it.",
    "run": "Test an agent or an adapter against the rules.",
    "replay": "Run one saved case again.",
    "lint": "Check requests that an agent really sent.",
    "diff": "Show what changed between two reports.",
    "compare": "Make a table of implementations by rules.",
    "certify": "Run the standard cases, and certify a pass.",
    "verify": "Check a certificate.",
    "rules": "List the rules, or explain one.",
}


class _LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"ctxspec.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        treat_termination_as_interrupt()
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        try:
            return super().invoke(ctx)
        except UsageError as error:
            click.echo(f"ctxspec: {printable(str(error))}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("ctxspec: interrupted", err=True)
            ctx.exit(INTERRUPTED)
        except OSError as error:
            if is_broken_pipe(error):  # click would exit with 1, which means that a MUST failed.
                os._exit(BROKEN_PIPE)
            raise


@click.group(cls=_LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ctxspec")
def main() -> None:
    """Test an LLM agent's context management against an executable specification."""
