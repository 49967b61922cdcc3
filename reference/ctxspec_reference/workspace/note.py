"""One piece of knowledge, and the Markdown file that holds it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ctxspec_reference.support.arguments import as_enum, as_tuple, check_id, check_text
from ctxspec_reference.support.errors import BrokenFile, InvalidInput
from ctxspec_reference.support.text_files import read_text

_FIELDS = ("recorded", "applies-to")
_HEADING = re.compile(r"##\s+(rejected|result):?", re.IGNORECASE)
_CONFLICT = re.compile(r"(<{7}|>{7})( |$)")
_BULLET = re.compile(r"(?:[-*+]|\d+[.)]|#{3,6})\s+")
_IN_BRACKETS = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*+)\]")
_LIST_ITEM = re.compile(r"(?:\{[^{}]*+\}|[^,])++")


class Kind(StrEnum):
    CONSTRAINT = "constraint"
    DECISION = "decision"
    LEARNING = "learning"
    VERIFICATION = "verification"


@dataclass(frozen=True)
class Note:
    kind: str
    text: str
    """In a verification, this is the expected outcome."""
    rejected: Sequence[str] = ()
    result: str | None = None
    applies_to: Sequence[str] = ()
    """Patterns of paths, as in `.gitignore`. A note without any applies everywhere."""
    recorded: str = ""
    """The time in ISO 8601. The workspace sets this field and `id`."""
    id: str = ""

    def __post_init__(self) -> None:
        as_enum("kind", self.kind, Kind)
        object.__setattr__(self, "text", _normalised("text", self.text))
        if self.result is not None:
            object.__setattr__(self, "result", _normalised("result", self.result))
        for field in ("rejected", "applies_to"):
            lines = as_tuple(field, getattr(self, field))
            for index, line in enumerate(lines):
                check_text(f"{field}[{index}]", line)
                check_id(f"{field}[{index}]", line.replace("\t", " "))
            object.__setattr__(self, field, tuple(line.strip() for line in lines))


def _normalised(field: str, text: str) -> str:
    """Return the text as it will be when it is read back from its file."""
    check_text(field, text)
    if "\0" in text:
        raise InvalidInput(field, "has a NUL character, so git would treat the file as binary")
    lines = (line.rstrip() for line in re.split(r"\r\n?|\n", text))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def to_markdown(note: Note) -> str:
    fields = [
        f"recorded: {note.recorded}",
        *(f"applies-to: {_quoted(pattern)}" for pattern in note.applies_to),
    ]
    parts = ["\n".join(["---", *fields, "---"]), _escaped(note.text)]
    if note.rejected:
        parts += ["## Rejected", "\n".join(f"- {option}" for option in note.rejected)]
    if note.result is not None:
        parts += ["## Result", _escaped(note.result)]
    return "\n\n".join(parts) + "\n"


def _quoted(pattern: str) -> str:
    return pattern if _values_in(pattern) == [pattern] else f'"{pattern}"'


def _is_syntax(line: str) -> bool:
    unescaped = line.lstrip("\\")
    return bool(_HEADING.fullmatch(unescaped) or _CONFLICT.match(unescaped))


def _escaped(text: str) -> str:
    """Put a backslash before each line that would be read as a heading or a conflict marker."""
    return "\n".join("\\" + line if _is_syntax(line) else line for line in text.split("\n"))


def read_note(path: Path, kind: str, note_id: str) -> Note:
    """Raise `BrokenFile`, with the line number, if the file is not a valid note."""
    lines = [
        (line_number, line.rstrip())
        for line_number, line in enumerate(read_text(path).split("\n"), 1)
    ]
    for line_number, line in lines:
        if _CONFLICT.match(line):
            raise BrokenFile(path, line_number, "the file has an unresolved merge conflict")
    rest = iter(lines)
    first_line = next(((line_number, line) for line_number, line in rest if line), (1, ""))
    has_front_matter = first_line[1] == "---"
    fields = (
        _front_matter(path, first_line[0], rest)
        if has_front_matter
        else {field: [] for field in _FIELDS}
    )
    sections = _sections(path, [*([] if has_front_matter else [first_line]), *rest])
    if not "".join(sections["text"]):
        raise BrokenFile(path, first_line[0], "the note has no text")
    try:
        return Note(
            kind,
            "\n".join(sections["text"]),
            _rejected_options(sections.get("rejected", [])),
            "\n".join(sections.get("result", [])).strip() or None,
            fields["applies-to"],
            "".join(fields["recorded"][-1:]),
            note_id,
        )
    except InvalidInput as error:
        raise BrokenFile(path, first_line[0], str(error)) from None


def _front_matter(path: Path, start: int, rest: Iterator[tuple[int, str]]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {name: [] for name in _FIELDS}
    is_in_list = False
    for line_number, line in rest:
        key, _, value = (part.strip() for part in line.partition(":"))
        if line == "---":
            return fields
        if is_in_list and line.lstrip().startswith("- "):
            fields["applies-to"] += _values_in(line.lstrip()[2:].strip())
        elif key.lower() == "applies-to":
            fields["applies-to"] += _values_in(value)
            is_in_list = not value
        elif key.lower() == "recorded" and value:
            fields["recorded"].append(_unquoted(value))
        elif line:
            raise BrokenFile(
                path, line_number, f"expected {' or '.join(_FIELDS)} with a value, or ---"
            )
    raise BrokenFile(path, start, "the front matter is never closed with a second ---")


def _unquoted(value: str) -> str:
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", value)


def _values_in(text: str) -> list[str]:
    """One value, or a list with commas. This is not YAML, where `*.md` would be an alias."""
    items = _LIST_ITEM.findall(inner[1] if (inner := _IN_BRACKETS.fullmatch(text)) else text)
    return [_unquoted(item.strip()) for item in items if item.strip()]


def _sections(path: Path, lines: list[tuple[int, str]]) -> dict[str, list[str]]:
    section: list[str] = []
    sections = {"text": section}
    for line_number, line in lines:
        if not (heading := _HEADING.fullmatch(line)):
            section.append(line[1:] if _is_syntax(line) else line)
        elif heading[1].lower() in sections:
            raise BrokenFile(path, line_number, f"the note has a second {line!r} heading")
        else:
            section = sections[heading[1].lower()] = []
    # A result may have headings of its own, but a list of options ends at the next one.
    options = sections.get("rejected", [])
    if (end := _next_heading(options)) is not None:
        sections["text"] += ["", *options[end:]]
        del options[end:]
    return sections


def _next_heading(lines: list[str]) -> int | None:
    if all(not line or line.startswith("- ") for line in lines):  # as the library writes them
        return None
    from markdown_it import MarkdownIt  # slow to import

    for token in MarkdownIt().parse("\n".join(lines)):
        if token.tag in ("h1", "h2") and token.map and not token.level:
            return token.map[0]
    return None


def _rejected_options(lines: list[str]) -> list[str]:
    """A line without a bullet continues the option before it."""
    options: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if (bullet := _BULLET.match(line)) or not options:
            options.append(line[bullet.end() :] if bullet else line)
        else:
            options[-1] += f" {line}"
    return options
