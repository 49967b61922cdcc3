"""Reads the instructions in a project's files, such as AGENTS.md."""

from os import PathLike
from pathlib import Path

from ctxspec_reference.support.text_files import read_text

FILES = ("AGENTS.md", "CLAUDE.md", "REASONIX.md")


def read_instructions(folder: str | PathLike[str]) -> str:
    """The result does not depend on the folder's path. Files with the same text count once."""
    paths = (Path(folder, name) for name in FILES)
    texts = (read_text(path).strip() for path in paths if path.exists())
    return "\n\n".join(dict.fromkeys(filter(None, texts)))
