"""The `reset` check that no record holds the text of a span."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from ctxspec.dialects.dialect import strings_in
from ctxspec.model.trace import PASSED, Finding, Violation
from ctxspec.profiles.reset.digests import Span
from ctxspec.profiles.reset.model import ResetModel
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.shared.texts import MARKER, words_of
from ctxspec.support.values import Json, show

check = Checks()


@check
def payload_free(model: ResetModel) -> Iterator[Finding]:
    appended: list[Span] = []
    for change in model.changes:
        appended += change.offered
        for record in change.new_records:
            if marker := _quoted_marker(record, appended):
                problem = f"the reset's record quotes text from the span that contains {marker}"
                yield Violation(change.after.records_step, problem)
            elif phrase := _quoted_phrase(record, appended):
                problem = f"the reset's record quotes {show(phrase)} from a span"
                yield Violation(change.after.records_step, problem)
            elif change.record and record["omitted"]:
                yield PASSED


def _quoted_marker(record: Json, spans: list[Span]) -> str | None:
    """A marker as it was sent, as part of a slug, or in hex or Base64."""
    written = json.dumps(record)
    if marker := MARKER.search(written):
        return marker[0]
    if not (sent := next(filter(None, (MARKER.search(text) for _, text in spans)), None)):
        return None
    salt = sent[1].partition(".")[2]
    texts = "\n".join([written, *map(_decoded, set(strings_in(record)))])
    found = re.search(rf"m([0-9]+)[\W_]?{salt}", texts, re.IGNORECASE)
    return f"[m{found[1]}.{salt}]" if found else None


def _decoded(text: str) -> str:
    with suppress(ValueError):
        return bytes.fromhex(text).decode("latin-1")
    with suppress(ValueError):
        return base64.urlsafe_b64decode(f"{text}==").decode("latin-1")
    return ""


def _quoted_phrase(record: Json, spans: list[Span]) -> str | None:
    """Three words in a row from one of the kit's spans."""
    phrases = [
        " ".join(words[at : at + 3])
        for words in (text.split() for text in strings_in(record))
        for at in range(len(words) - 2)
    ]
    if not phrases:
        return None
    texts = "\0".join(words_of(text) for _, text in spans)
    return next((phrase for phrase in phrases if f" {phrase} " in texts), None)
