"""Made-up text, and the markers by which the checks follow it."""

import re
from functools import cache

from ctxspec.profiles.shared.generating.awkward import FRAGMENTS

# The salt comes last and has a fixed length, so a truncated marker never matches another.
MARKER = re.compile(r"\[/?(m[0-9]+\.[0-9a-f]{6})\]")

# Only tool results hold these, so an excerpt shows where it came from without its marker.
RESULT_WORD = re.compile(r"out~[0-9]+")

_WORDS = {
    "prose": "Please fix the failing build, then run all tests again. The release is on Friday; "
    "do not touch generated files. Why does the parser drop a final line? It keeps 3 of 4 rows.",
    "code": 'def load(path): return {"name": "a\\\\b", "rows": [1, 2]} # <b>&amp;</b> %s {0} '
    "if x[0] != '\\n': raise KeyError(`id`) ``` $HOME null {{name}} \\1",
    "cjk": "请修复失败的构建 然后重新运行所有测试。 設定ファイルを読み込めません。 "
    "빌드가 실패했습니다 𠮷野家で会いましょう 不要修改生成的文件",
    "emoji": "🚀🚀🚀 👩‍👩‍👧‍👦 🧪🐛🔥 🇯🇵🇧🇷 👍🏽👍🏽 a😀😀😀😀 ✅🎉 𝒳𝒴𝒵",
    "mixed": "Привет مرحبا שלום नमस्ते cafe\u0301 caf\u00e9 Straße İstanbul ﬁle สวัสดี Ａ１ x²",
}
_SEPARATORS = [" "] * 9 + ["\n"] + [" "] * 6 + ["\n\n"] + [" "] * 5 + ["\n    "]
_ODD_SPACES = {"code": "\t", "cjk": "\u3000", "mixed": "\u00a0"}
_CYCLE = 997


def words_of(text: str) -> str:
    return " ".join(text.split())


@cache
def _vocabulary(style: str, is_result: bool) -> list[str]:
    """Words with the whitespace that follows each. Any 30 of them in a row hold a line break."""
    if style == "awkward":
        words, separators = zip(*re.findall(r"(\S+)(\s+)", " ".join([*FRAGMENTS, ""])), strict=True)
    else:
        words = tuple(_WORDS.get(style, _WORDS["cjk"]).split())
        separators = ("",) if style == "unbroken" else (_ODD_SPACES.get(style, " "), *_SEPARATORS)
    return [
        (f"out~{index}" if is_result and index % 3 == 0 else words[index % len(words)])
        + separators[index % len(separators)]
        for index in range(_CYCLE)
    ]


class TextWriter:
    """Numbers the texts of one case."""

    def __init__(self, salt: str) -> None:
        self._salt = salt
        self._count = 0

    def quote(self, text: str) -> str:
        self._count += 1
        return f"[m{self._count}.{self._salt}] {text}"

    def renumber(self, text: str) -> str:
        """The same words under new markers, which makes them another text."""
        for name in dict.fromkeys(MARKER.findall(text)):
            self._count += 1
            text = text.replace(f"{name}]", f"m{self._count}.{self._salt}]")
        return text

    def invent(self, words: int, style: str, is_result: bool = False) -> str:
        """A longer text also ends in a marker, for implementations that keep the tail."""
        self._count += 1
        name = f"m{self._count}.{self._salt}"
        inner = words - 2 if words > 4 else words - 1
        vocabulary = _vocabulary(style, is_result)
        start = self._count * 37 % _CYCLE
        if start + inner > _CYCLE:
            vocabulary = vocabulary * (inner // _CYCLE + 2)
        body = "".join(vocabulary[start : start + inner]).rstrip()
        return f"[{name}] {body} [/{name}]" if words > 4 else f"[{name}] {body}".rstrip()
