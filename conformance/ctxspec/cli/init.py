"""`ctxspec init`."""

from pathlib import Path

import click

from ctxspec.cli.shared.options import INPUT
from ctxspec.starters import write_starter


@click.command("init")
@click.argument("profiles", metavar="PROFILE...", nargs=-1, required=True)
@click.option("--lang", type=click.Choice(["python", "js", "go"]), default="python")
@click.option(
    "--dir", "folder", type=INPUT, default=".", metavar="DIR", help="Where to write them."
)
def command(profiles: tuple[str, ...], lang: str, folder: Path) -> None:
    """Write an adapter for each PROFILE, in one file that runs at once, and a CI job for it.

    For the profile agent it writes a recipe to fill in. It overwrites nothing.
    """
    click.echo("\n".join(write_starter(profiles, lang, folder)))
