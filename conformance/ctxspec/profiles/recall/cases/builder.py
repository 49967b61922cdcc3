"""The made-up words of `recall` cases, and the steps that all kinds of case share."""

from collections.abc import Mapping, Sequence
from typing import Any

from ctxspec.model.plan import Step
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.support.values import Json, Record

Options = Mapping[str, Sequence[Any]]
"""For each argument of a builder's method, the values that it can have."""

SPACED_SCRIPTS = {
    "latin": ["zor", "bul", "quen", "thim", "vor", "nig", "phus", "dak", "glim", "rup", "skel"],
    "accents": ["zø", "bü", "qé", "þî", "vå", "ñý", "łę", "ğő"],
    "cyrillic": ["щур", "бляк", "фем", "изод", "гнуп", "ватр", "зюм", "плох"],
    "greek": ["ζυρ", "βωλ", "ψεμ", "ξιδ", "γνο", "φατ", "θηκ"],
    "armenian": ["զոր", "բուլ", "քեն", "թիմ", "ղակ", "ճապ"],
    "hebrew": ["זג", "בט", "קש", "צח", "דס", "עפ"],
    "arabic": ["زغ", "بظ", "قث", "ضخ", "ذش", "طج", "صك"],
    "thai": ["ฆฌ", "ฎฏ", "ฐฑ", "ฒฬ", "ฮฝ", "ฉฟ", "ญภ"],
    "digits": ["k7", "x42", "v3", "j86", "w5", "q19"],
    "short": [*"zqxjvkw"],
    "long": ["zorbulaxquenthim", "glimrupskelwabor", "phusdakvornigel", "thimquenrupdakul"],
}
UNSPACED_SCRIPTS = {
    "han": [*"卡兹沃恩普洛姆瑟琪珀鲲鹏骐骥螭虬"],
    "han-pairs": [*"麒麟鸾鸢獬豸貔貅饕餮"],
    "rare-han": [*"㐀㑳㒯㓾㔾㕮㖞㗎𠮷𠀋𡈽𡌛𡑮𡢽𠮟𡚴"],
    "astral-han": ["𠂉圃", "𠃌丼", "𠈓峠", "𠌫辻", "榊𠎁", "凪𠑊", "𠔉畠", "笹𠗖"],
    "hiragana": [*"ぬねむめゆぎぐげぞぢづぱぴぷぺぽ"],
    "katakana": [*"ゾルブクヌペギヂヅボミモヤユヨワ"],
    "hangul": [*"갸뇨듀뢰뮈뱌쇼쥬챠큐툐퓨훠꺄뚀쀼"],
}
# Words that a tokeniser may drop, cut, or treat differently in a fact and in a request.
ODD_SPACED_SCRIPTS = {
    "numbers": [*"56789"],
    "mixed-case": ["Zop", "Bux", "Qen", "THim", "Vog", "nIg"],
    "decomposed": [
        f"{letter}{end}" for letter in "zbqv" for end in ("or\u0301", "un\u0303", "ay\u0308")
    ],
    "wide": ["\uff5a\uff4f", "\uff42\uff55", "\uff51\uff45", "\uff56\uff41", "\uff4e\uff49"],
    "georgian": ["ზორ", "ბულ", "ქენ", "თიმ", "ღაკ"],
    "deseret": ["𐐨𐐺", "𐐩𐐻", "𐐪𐐼", "𐐫𐐽", "𐐬𐐾"],
}
# Whole words of two characters.
ODD_UNSPACED_SCRIPTS = {
    "hiragana-pairs": ["ぬぺ", "ぞぴ", "ぐぽ", "ぢぷ", "げぱ", "づむ"],
    "katakana-pairs": ["ゾー", "ヌー", "ヂー", "ヅー", "ペー", "ギー"],
    "hangul-pairs": ["갸뇨", "듀뢰", "뮈뱌", "쇼쥬", "챠큐", "툐퓨"],
    "han-and-kana": ["麒ぬ", "鸾ぞ", "獬ぐ", "貔ぢ", "饕げ", "鲲づ"],
}
_SPACED = SPACED_SCRIPTS | ODD_SPACED_SCRIPTS
_UNSPACED = UNSPACED_SCRIPTS | ODD_UNSPACED_SCRIPTS
_SYLLABLE_COUNTS = {"han-pairs": 2, "astral-han": 1} | dict.fromkeys(ODD_UNSPACED_SCRIPTS, 1)
KINDS: list[Record] = [{}, {"project": None}, {"stale": True}, {"project": None, "stale": True}]
"""The arguments of `note` for each scope and staleness that a recalled fact can have."""


class RecallPlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.used_parts: set[str] = set()

    def new_words(self, script: str = "latin") -> list[str]:
        """Return two unused words. CJK words must not even share a pair of characters."""
        words: list[str] = []
        is_cjk = script in _UNSPACED
        syllables = (_UNSPACED if is_cjk else _SPACED)[script]
        length = _SYLLABLE_COUNTS.get(script, 4 if is_cjk else 3)
        for _ in range(50):
            word = "".join(self.rng.sample(syllables, length))
            parts = {word[at : at + 2] for at in range(len(word) - 1)} if is_cjk else {word}
            if self.used_parts.isdisjoint(parts):
                words.append(word)
                self.used_parts |= parts
            if len(words) == 2:
                break
        return words

    def new_id(self) -> str:
        return f"f{len(self.plan)}"

    def ask(self, words: list[str], **args: Json) -> None:
        if self.rng.chance(10):
            self.add_restart()
        self.add("ask", words=words, **args)

    def ask_all_again(self) -> None:
        """What an instance loads must reach the next instance too, without a write in between."""
        asked = {repr(step.args): step for step in self.plan if step.op == "ask"}
        self.add_restart()
        self.add_restart()
        self.plan += (Step("ask", step.args) for step in asked.values())

    def add_shuffled_notes(self, *notes: Record) -> None:
        """The order varies, because implementations often break a tie by age."""
        for note in self.rng.sample(notes, len(notes)):
            self.add("note", **note)
