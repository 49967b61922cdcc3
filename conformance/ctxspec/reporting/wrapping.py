"""The spec's texts on a terminal."""

import re
import textwrap

WIDTH = 98

_LINK = re.compile(r"\[([^]]+)]\([./\w#-]+\)")  # the spec's texts also make the manual


def without_links(text: str) -> str:
    return _LINK.sub(r"\1", text)


def wrap(text: str, indent: str = "  ", hang: str = "") -> list[str]:
    return textwrap.wrap(
        without_links(text),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=hang or indent,
        break_on_hyphens=False,
    )
