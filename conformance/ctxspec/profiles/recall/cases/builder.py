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
KINDS: list[Record] = [{}, {"project": None}, {"stale": True}, {"project": None, "stale": True}]
"""The arguments of `note` for each scope and staleness that a recalled fact can have."""


class RecallPlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.used_parts: set[str] = set()

    def new_words(self, script: str = "latin") -> list[str]:
        """Return two unused words. CJK words must not even share a pair of characters."""
        words: list[str] = []
        is_cjk = script in UNSPACED_SCRIPTS
        syllables = (UNSPACED_SCRIPTS if is_cjk else SPACED_SCRIPTS)[script]
        length = {"han-pairs": 2, "astral-han": 1}.get(script, 4 if is_cjk else 3)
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
