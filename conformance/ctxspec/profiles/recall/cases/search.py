"""The steps of `recall` cases that test what a request finds."""

from ctxspec.profiles.recall.cases.builder import KINDS, Options, RecallPlanBuilder
from ctxspec.profiles.recall.texts import FRAMES, GENERIC_MESSAGES, LONG_FRAMES, TERSE_FRAMES
from ctxspec.support.values import Record

_LANGUAGES = {"hiragana": "japanese", "katakana": "japanese", "hangul": "korean"}
_LANGUAGES |= {f"{script}-pairs": language for script, language in _LANGUAGES.items()}
# The consonants of each script, its spacing vowel signs, and its non-spacing marks.
ABUGIDAS = {
    "devanagari": ("कगचजटतदनपबमलवस", "\u093e\u093f\u0940\u094b", "\u0941\u0942\u0947\u0948"),
    "bengali": ("কগচজটতদনপবমলরস", "\u09be\u09bf\u09c0\u09c7", "\u09c1\u09c2\u09c3"),
    "tamil": ("கஙசஞடணதநபமயரலவ", "\u0bbe\u0bbf\u0bc1\u0bc6", "\u0bc0\u0bcd"),
}

FINDS: Options = {
    "script": ["latin", "cyrillic", "han", "katakana", "hangul"],
    "kind": KINDS,
    "place": [
        {},
        {"words_last": True, "shouted": True},
        {"layout": "apart"},
        {"layout": "punctuated"},
        {"layout": "lines", "words_last": True},
    ],
    "size": [{}, {"longest": True}, {"longest": True, "style": "markup", "padding": 12}],
    "frame": ["question", "shouted", *LONG_FRAMES],
}


def _language(script: str) -> Record:
    return {"language": _LANGUAGES[script]} if script in _LANGUAGES else {}


class SearchBuilder(RecallPlanBuilder):
    def find(self, script: str, kind: Record, place: Record, size: Record, frame: str) -> None:
        """Another scope has the words too, since each way of searching needs its own filter."""
        rng, words, language = self.rng, self.new_words(script), _language(script)
        if rng.chance(15):  # An empty result may be cached.
            self.add("ask", words=words, frame=frame, **language)
        others: list[Record] = [{"user": "bob"}, {"project": "blog"}]
        foreign = kind | rng.pick(others)
        self.add("note", words=words, **foreign, **language)
        self.add("note", words=words, **kind, **place, **size, **language)
        self.ask(words[::-1] if rng.chance(50) else words, frame=frame, **language)

    def scripts(self, scripts: list[str]) -> None:
        """The words are at either end of a fact, and in either case."""
        for script in scripts:
            for place, frame in zip(FINDS["place"], ("shouted", "question"), strict=False):
                self.find(script, self.rng.pick(KINDS[:2]), place, {}, frame)

    def frames(self) -> None:
        self.add("ask", words=[], frame="shouted")  # It has no word to search for.
        self.add("note", words=(words := self.new_words()))
        self.add("ask", words=words)
        self.add("ask", words=words, pastes_block=True)
        for frame in [*FRAMES, *LONG_FRAMES]:
            self.add("ask", words=words, frame=frame)
        for frame in ("shouted", "huge", "padded", "awkward"):
            self.add("ask", words=[], frame=frame)
        self.add("ask", words=words, instructions='\n  Write "{name}", $1 or %s as <b>\\1</b>. \n')

    def terse_requests(self) -> None:
        """A request is not generic for being short, or for having a generic word."""
        for script in ("short", "han-pairs"):
            self.add("note", words=(words := self.new_words(script)))
            for frame in TERSE_FRAMES:
                self.add("ask", words=words, frame=frame)

    def many_words(self) -> None:
        """The fact has as many different words as a short fact can have."""
        for words_last in (False, True):
            words = self.new_words()
            self.add("note", words=words, style="brief", padding=180, words_last=words_last)
            self.add("ask", words=words)

    def two_topics(self) -> None:
        """One request has the words of two facts. A match in one scope must not end the search."""
        for kinds in ((0, 1), (1, 0), (0, 0), (1, 1), (2, 1), (3, 0)):
            first, second = self.new_words(), self.new_words()
            self.add("note", words=first, **KINDS[kinds[0]])
            self.add("note", words=second, **KINDS[kinds[1]], padding=9)
            self.add("ask", words=[*first, *second])
            self.add("ask", words=[first[0], *second])

    def mixed_scripts(self) -> None:
        """Latin words stand in CJK text with no space around them."""
        for language in ("chinese", "japanese", "korean"):
            first, second = self.new_words(), self.new_words()
            self.add("note", words=first, layout="unspaced", language=language)
            self.add("ask", words=first)
            self.add("note", words=second)
            self.add("ask", words=second, frame="unspaced", language=language)

    def awkward_facts(self) -> None:
        """They have their own user, since they share words with the frame `awkward`."""
        for kind in KINDS:
            words = self.new_words()
            self.add("note", words=words, user="eve", style="awkward", words_last=True, **kind)
            self.add("ask", words=words, user="eve")
        self.ask_all_again()

    def generic(self, count: int = 2) -> None:
        """A specific request comes first, so that a block which is used again shows."""
        words = self.new_words()
        for kind in KINDS:
            self.add("note", words=["continue", "OK.", "继续"], **kind)
        self.add("note", words=words)
        self.add("ask", words=words)
        for text in self.rng.sample(GENERIC_MESSAGES, count):
            self.add("ask", generic=text)
        self.add_restart()
        self.add("ask", generic="continue", instructions=f" Mind {' '.join(words)}.")

    def only_generic(self) -> None:
        """In a store with one fact, even a generic word is rare."""
        self.add("note", words=["continue", "OK.", "继续"], user="gus")
        for text in ("Continue.", "OK", "继续"):
            self.add("ask", generic=text, user="gus")

    def same_consonants(self) -> None:
        for script, (consonants, *kinds_of_sign) in ABUGIDAS.items():
            for number, signs in enumerate(kinds_of_sign):
                self.add("note", words=[], count=4, user=(user := f"{script}{number}"))
                self._other_vowels(user, consonants, signs)

    def _other_vowels(self, user: str, consonants: str, signs: str) -> None:
        """One fact differs from a request in every vowel. Another has other consonants."""
        rng = self.rng
        syllables = [(letter, rng.below(len(signs))) for letter in rng.sample(consonants, 12)]

        def about(first: int, shift: int) -> Record:
            spelt = [letter + signs[(sign + shift) % len(signs)] for letter, sign in syllables]
            words = ["".join(spelt[start : start + 3]) for start in (first, first + 3)]
            return {"words": words, "user": user}

        self.add_shuffled_notes(about(0, 1), about(6, 0))
        self.ask(**about(0, 0))
        self.add("ask", **about(6, 0))
