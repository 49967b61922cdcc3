"""`ctxspec rules`."""

import click

from ctxspec.reporting.spec import describe


@click.command("rules")
@click.argument("name", metavar="[ID]", required=False)
def command(name: str | None) -> None:
    """List the rules, or explain the rule, profile or registry named ID."""
    click.echo("\n".join(describe(name)))
