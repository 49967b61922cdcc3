"""Guesses how long a user's text holds when the host gives no label.

A wrong promotion leaks the text into other conversations, so anything doubtful is `UNCLEAR`.
"""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from ctxspec_reference.promotion.remember_requests import (
    asks_to_remember,
    asks_to_remember_the_rest,
    goes_on_to_ask,
    may_ask_to_remember,
)
from ctxspec_reference.support.phrases import is_small_talk

_MAX_LENGTH = 500  # characters. Of a longer text, only the start and the end are read.
_MAX_PREFERENCE_WORDS = 16

_SENTENCE_END = re.compile(r"(?<=[.!?]) +|(?<=[。।]) *|\s*\n\s*")
# After one of these, the words may be somebody else's.
_DECORATION = re.compile(r"^[^\w#/]+")  # "#" and "/" stay, as they start a comment in code.
_QUOTATION = re.compile(r"""["“„«「`]|:\s|(?:^|\s)['‘>]""")
_LEAD_IN = r"(?:(?:also|and|oh|hi|hey|btw|by the way|fyi|personally|please|note|note that),? )*"

_PREFERENCE = re.compile(
    rf"{_LEAD_IN}(?:i (?:(?:really|much|strongly|generally|always|do) )?"
    r"(?:prefer|like|dislike|don't like|do not like)"
    r"|my (?:favou?rite|preferred) [\w ]+? (?:is|are)) (?=\S)"
)
# What follows "I prefer" if the user chooses among things in this conversation, or praises one.
_ABOUT_THIS_CONVERSATION = re.compile(
    r"(?:it|that(?! you| we)|this|these|those|them|you\W*$|yours?|how|what|where"
    r"|both|neither|option|version|not to say"
    r"|the (?:first|second|third|last|other|former|latter|old|new|previous|original))\b"
    r"(?! (?:to|when)\b)|(?:#?\d|[ab])\W*$|.*\b(?:ones?|here|this|these)\W*$"
)
_ANOTHER_CLAUSE = re.compile(
    r"[;(&—]| [-–] |,(?! not | rather | please\W*$)"
    r"|\b(?:but|because|since|so|though|although|if|unless|until|while|which)\b"
    r"|\band (?:i|my|we|our|the|it|you|please|can|could|then|now|also)\b"
    r"|\band \w+ (?:the|an?|it|my|this|that)\b"
)
# "I like the fix" and "I prefer to merge it first" may be about the present task only.
_MAY_BE_A_TASK = re.compile(
    r"like (?:the|to) |prefer (?:not to|to|you|that|we) .*\b(?:the|this|that|it|first|now)\b"
    r"|\b(?:in|on|for|of|with) (?:this|that|these|those|\S+\.[a-z]+)\b"
)
_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|probably|might|i think|i guess|not sure|kind of|sort of|sometimes"
    r"|lately|currently|these days|for the time being|at the moment)\b"
)
_TEMPORARY = re.compile(
    r"\b(?:today|tonight|tomorrow|(?:for|right) now|this (?:time|once|week|morning|evening))\b"
)
_ONLY_FOR_THIS_WORK = re.compile(
    r"\b(?:for now|this once|(?:for|in|during) this (?:session|chat|conversation|task))\b"
)
_SECRET = re.compile(
    r"\b(?:pass(?:word|phrase|code|wd)|pwd?|token|secret|credentials?|login|key is"
    r"|(?:api|access|private)[ _-]?key|pin|ssn|iban|card number)\b|\d(?:[ -]?\d){5}|\w@\w|\w=\S|://"
    r"|\b(?=\w*\d)(?=\w*[a-z])\w{10}"
)
_PAST_OR_MISHAP = (
    r"(?:\w+(?<!e)ed|got|gets?|said|saw|see|knew|thought|had|meant|told|heard|did|made|sent|gave"
    r"|found|wrote|ran|went|took|was|would|understood)\b"
)
_MAY_LAST = re.compile(
    rf"{_LEAD_IN}(?:(?:i think|i guess|maybe) )?(?:"
    rf"(?:i|we) (?:always|never|usually|normally|typically|generally|often) (?!{_PAST_OR_MISHAP})"
    r"|(?:i|we) (?:\w+ly |might )?(?:prefer|hate|love|tend to) (?!(?:it|this|that|you|how)\b)"
    r"|i (?:live in|work (?:at|for|as|from)|speak|don't (?:eat|drink)|can't eat) "
    r"|(?:we|our team) uses? (?!(?:it|this|that)\b)"
    r"|i(?:'m| am) (?:an? (?!bit|little|lot)|based in |from |allergic|vegan|vegetarian|diabetic)"
    r"|my (?:name|time ?zone|birthday|pronouns|native language) (?:is|are) "
    r"|call me (?!(?:when|if|back|at|on|later)\b)"
    r"|(?:always|never) (?!(?:mind|the|again|been|seen|heard)\b)\w+ "
    r")|.*\bfrom now on\b"
)


class Guess(Enum):
    REQUEST = auto()
    """The user asks to have the text remembered."""
    PREFERENCE = auto()
    UNCLEAR = auto()
    """The text may hold a lasting fact, and only the user knows."""
    PASSING = auto()


@lru_cache(maxsize=1)  # A request is classified, and then observed.
def guess(text: str) -> Guess:
    text = text.strip()
    head = _plain(text[:_MAX_LENGTH])
    sentences = _sentences(head)
    if not sentences:
        return Guess.PASSING
    if len(text) > _MAX_LENGTH:
        return _guess_for_a_long_text(text, head.lower(), sentences[0])
    if asked := _sentences_to_remember(head.lower(), sentences):
        return _guess_for_a_request(asked, [each for each in sentences if each not in asked])
    if len(sentences) == 1 and _is_plain_preference(sentences[0]) and not _QUOTATION.search(head):
        return Guess.PREFERENCE
    unquoted = _sentences(_QUOTATION.split(head, maxsplit=1)[0])
    is_unclear = any(map(_may_last, unquoted)) or asks_to_remember_the_rest(sentences[-1])
    return Guess.UNCLEAR if is_unclear and not _is_only_a_request(sentences) else Guess.PASSING


def _plain(text: str) -> str:
    """The text with plain apostrophes and single spaces. A line goes on after a colon."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("**", "")
    return re.sub(r"(?<=:)\s+|[^\S\n]+", " ", text)


def _sentences(text: str) -> list[str]:
    """The sentences that are more than small talk, in lower case."""
    sentences = (each for each in _SENTENCE_END.split(text) if not is_small_talk(each))
    return [_DECORATION.sub("", each.lower()) for each in sentences]


def _guess_for_a_long_text(text: str, head: str, first: str) -> Guess:
    """Most of a long text is pasted, so only a request at its very start is the user's for sure."""
    before, _, after = head.partition(first)
    if asks_to_remember(first) and not _QUOTATION.search(before):
        return _guess_for_a_request([first], [after + text[_MAX_LENGTH:].lower()])
    ends = [first, *_sentences(_plain(text[-_MAX_LENGTH:]))[-1:]]
    return Guess.UNCLEAR if any(map(asks_to_remember_the_rest, ends)) else Guess.PASSING


def _sentences_to_remember(text: str, sentences: list[str]) -> list[str]:
    """Only the first line counts, and nothing after the start of a quotation."""
    own = _QUOTATION.split(text.partition("\n")[0], maxsplit=1)[0]
    if own == text and asks_to_remember_the_rest(sentences[-1]):
        return [] if _is_only_a_request(sentences) else sentences[-2:]
    if len(sentences) > 1 and asks_to_remember_the_rest(sentences[0]) and sentences[0] in own:
        return sentences[:2]
    return [
        each
        for each in sentences
        if (asks_to_remember(each) and text.find(each) < len(own))
        or (goes_on_to_ask(each) and each in own)
    ]


def _is_only_a_request(sentences: list[str]) -> bool:
    """A bare "Remember that." is about an earlier message, and holds no fact itself."""
    is_one_clause = len(sentences) == 1 and not re.search("[,;、]| - ", sentences[0])
    return is_one_clause and asks_to_remember_the_rest(sentences[0])


def _guess_for_a_request(asked: list[str], others: list[str]) -> Guess:
    """The whole text would be kept, and the user may not have meant a secret elsewhere in it."""
    is_unclear = any(map(_SECRET.search, others)) or any(map(_ONLY_FOR_THIS_WORK.search, asked))
    return Guess.UNCLEAR if is_unclear else Guess.REQUEST


def _is_plain_preference(sentence: str) -> bool:
    liked = _object_of_preference(sentence)
    doubts = (_ANOTHER_CLAUSE, _HEDGE, _TEMPORARY, _ONLY_FOR_THIS_WORK)
    return (
        0 < len(liked.split()) <= _MAX_PREFERENCE_WORDS
        and not sentence.endswith("?")
        and not _ABOUT_THIS_CONVERSATION.match(liked)
        and not any(doubt.search(liked) for doubt in doubts)
        and not _SECRET.search(sentence)
        and not _MAY_BE_A_TASK.search(sentence)
    )


def _may_last(sentence: str) -> bool:
    if asks_to_remember(sentence) or may_ask_to_remember(sentence):
        return True
    if _TEMPORARY.search(sentence):
        return False
    if liked := _object_of_preference(sentence):
        return not _ABOUT_THIS_CONVERSATION.match(liked)
    return bool(_MAY_LAST.match(sentence))


def _object_of_preference(sentence: str) -> str:
    found = _PREFERENCE.match(sentence)
    return sentence[found.end() :] if found else ""
