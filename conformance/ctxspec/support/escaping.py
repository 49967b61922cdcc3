"""Escapes text that comes from an adapter or a user's file, so that it is safe to print."""


def printable(text: str) -> str:
    """Escape every character that could move the cursor or fail to encode. Keep line breaks."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text
    )


def one_line(text: str) -> str:
    """Also escape line breaks, so that no part of the text can pass for a line of the kit's."""
    return printable(text).replace("\n", "\\n")
