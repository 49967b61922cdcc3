"""Guesses what a user's text means when the host gives no label. Cautious, and mostly English."""

import re

_PLEASANTRY = (
    r"hi|hello|hey|hiya|yo|howdy|greetings|there|again|all|everyone|thanks|thank you|thx|ok|okay"
    r"|yes|no|sure|please|continue|go on|cool|great|nice|good (?:morning|afternoon|evening|day)"
    r"|how are you(?: doing)?(?: today)?|are you there|what['’]?s up"
)
_SMALL_TALK = re.compile(rf"\W*+(?:(?:{_PLEASANTRY})\b\W*+)*+", re.IGNORECASE)
_ASKS_TO_REMEMBER = re.compile(
    r"\W*+(?:please,? )?(?:(?:always )?remember(?: that|:| this:)|(?:don['’]t|do not|never) forget"
    r"(?: that|:)|keep in mind(?: that|:)|from now on)",
    re.IGNORECASE,
)
_PREFERENCE = re.compile(r"\W*+i (?:prefer|always|never|usually) ", re.IGNORECASE)
_TEMPORARY = re.compile(
    r"\b(?:today|tonight|for now|right now|this time|this once)\b", re.IGNORECASE
)

FILLER_TERMS = frozenset(
    re.findall(
        r"\S+",
        """a an the and or but if of to in on at for with from by about as is are was were be it its
        this that these those i me my we our you your do does did can could should would will what
        which who how when where why please continue proceed go ahead next ok okay yes no thanks
        继续 请继 续吧 好 好的 是 是的 可以 谢谢 続け けて はい 계속""",
    )
)
"""Stop words: they say nothing about the topic of a request."""


def is_small_talk(text: str) -> bool:
    return bool(_SMALL_TALK.fullmatch(text))


def asks_to_remember(text: str) -> bool:
    return bool(_ASKS_TO_REMEMBER.match(text))


def states_preference(text: str) -> bool:
    return bool(_PREFERENCE.match(text)) and not _TEMPORARY.search(text)
