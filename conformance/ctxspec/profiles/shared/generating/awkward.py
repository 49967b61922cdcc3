"""Values that nearly collide, or that some layer treats specially.

All are legal in JSON, in UTF-8 and in the strings of Go and JavaScript: none has a NUL or half a
surrogate pair. A profile leaves out the kinds that its rules allow to be merged.
"""

from collections.abc import Collection
from typing import Literal

from ctxspec.model.rng import Rng
from ctxspec.support.values import Json

Kind = Literal[
    "case",
    "composition",
    "compatibility",
    "outside-ascii",
    "padding",
    "spacing",
    "line-ends",
    "invisible",
    "prefix",
    "separators",
    "wildcards",
    "escapes",
    "long",
    "numbers",
    "reserved",
]

# Each group becomes one value under some careless comparison, key or file name. {} is the stem.
_GROUPS: dict[Kind, list[list[str]]] = {
    "case": [["{}x", "{}X"], ["{}é", "{}É"], ["{}ß", "{}ss"]],
    "composition": [["{}caf\u00e9", "{}cafe\u0301"], ["{}\ud55c", "{}\u1112\u1161\u11ab"]],
    "compatibility": [["{}A1", "{}\uff21\uff11"], ["{}fi", "{}\ufb01"]],
    "outside-ascii": [
        ["{}一", "{}二"],
        ["{}か", "{}が", "{}カ"],
        ["{}가", "{}나"],
        ["{}e", "{}é", "{}è"],
        ["{}🚀", "{}🧪"],
    ],
    "padding": [["{}", "{} ", " {}"]],
    "spacing": [["{} b", "{}  b", "{}\tb", "{}\u00a0b"]],
    "line-ends": [["{}\nb", "{}\r\nb", "{}\u2028b"], ["{}", "{}\n"]],
    "invisible": [["{}", "\ufeff{}", "{}\u200b"]],
    "prefix": [["{}", "{}1", "{}10", "x{}"]],
    "separators": [["{}-b", "{}_b", "{}.b", "{}/b", "{}:b", "{} b"]],
    "wildcards": [["{}1", "{}*", "{}%", "{}_", "{}?", "{}[1]"]],
    "escapes": [["{}&b", "{}&amp;b", "{}%26b"], ["{}\\n", '{}"', "{}'", "{},b"]],
    "long": [["{}" + "é" * 45 + "x" * 85 + end for end in "12"]],
    "numbers": [["0", "1", "01", "1.0", "1e0"]],
    "reserved": [["*", "null", "None", "false", "default", "__proto__", "constructor"]],
}

# JSON values that `==`, truthiness or `str` confuses in some language.
JSON_GROUPS: list[list[Json]] = [[False, 0, None, ""], [True, 1, "1", "true"], [[], {}]]

# Texts that do not survive a careless parser, template, encoding or split into lines. JavaScript
# takes a byte-order mark for a space and Python does not, so it never stands inside a word.
FRAGMENTS = [
    "first\r\nsecond",
    "first\u2028second\u2029third",
    "first\rsecond\x0cthird",
    "a \ufeffmark",
    "cafe\u0301 \u1112\u1161\u11ab \uff21\uff11 \ufb01le",
    "ひらがな カタカナ 한글 𠮷",
    "two  spaces\tand\u00a0more",
    "first\n\n---\n# second\n- key: value",
    "\"a\\b\" 'c' \\n \\1 $1 %s {0} {{x}} *",
    "<b>&amp;</b> ]]> --> ```",
    "\x1b[31mred\x1b[0m \x7f",
]

# What code puts between the parts of a key, or of a digest's input.
GLUES = ["", "_", "-", "--", "__", ":", "::", "/", "|", " ", ".", ",", "#", "\n", "\t", "\x1f"]

_NOT_IN_PATHS: set[Kind] = {"line-ends", "separators", "long"}


def all_near(stem: str, without: Collection[Kind] = ()) -> list[str]:
    """About 70 different values, among which each kind of near-collision occurs."""
    return _distinct(stem, _groups(without))


def some_near(rng: Rng, stem: str, groups: int = 1, without: Collection[Kind] = ()) -> list[str]:
    """At least two different values for each group. The first two nearly collide."""
    chosen = rng.sample(_groups(without), groups)
    return _distinct(stem, [rng.sample(group, len(group)) for group in chosen])


def near_file_names(stem: str, suffix: str, without: Collection[Kind] = ()) -> list[str]:
    """Linux keeps these apart. Other file systems may merge "case" and "composition"."""
    return [name + suffix for name in all_near(stem, {*without, *_NOT_IN_PATHS})]


def same_when_joined(
    first: str, middle: str, last: str, glues: Collection[str] = GLUES
) -> list[tuple[tuple[str, str], tuple[str, str]]]:
    """For each glue, two different pairs of texts that are equal once it joins them."""
    return [((first, f"{middle}{glue}{last}"), (f"{first}{glue}{middle}", last)) for glue in glues]


def awkward_text(rng: Rng, text: str) -> str:
    """The text, followed by some fragments. Its start is unchanged, and it ends in a word."""
    return " ".join([text, *rng.sample(FRAGMENTS, 3), "end"])


def _groups(without: Collection[Kind]) -> list[list[str]]:
    return [group for kind, groups in _GROUPS.items() if kind not in without for group in groups]


def _distinct(stem: str, groups: list[list[str]]) -> list[str]:
    return [*dict.fromkeys(form.replace("{}", stem) for group in groups for form in group)]
