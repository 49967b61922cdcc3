"""Writes the script of a turn, and turns a script back into messages."""

import json
import re
from contextlib import suppress
from itertools import count, islice

from ctxspec.profiles.shared.generating.awkward import all_near
from ctxspec.profiles.shared.texts import MARKER, TextWriter
from ctxspec.support.values import Json, Record

SUMMARY_WORDS = 20
LONG_TEXT_WORDS = 100  # A text of this length or more also has a marker in its middle.
SAME_TEXT = "Carry on, as before."  # It has no marker, so that it can be said twice.

# How providers say that a request is too long: the message, and the code.
OVERFLOW_ERRORS = {
    "openai": ("This model's maximum context length is exceeded.", "context_length_exceeded"),
    "code-only": ("Invalid request.", "context_length_exceeded"),
    "anthropic": ("prompt is too long", None),
    "bedrock": ("Input is too long for requested model.", None),
    "gemini": ("The input token count exceeds the maximum number of tokens allowed.", None),
    "anthropic-sdk": ("Error code: 400 - prompt is too long: 210000 tokens > 200000 maximum", None),
    "bedrock-sdk": (
        "An error occurred (ValidationException) when calling the Converse operation: The model "
        "returned the following errors: Input is too long for requested model.",
        None,
    ),
}
# What a terminal may print, and a store may take for the end of a field or of a record. Each stands
# before a space, because languages disagree on which of them separate words.
_CONTROLS = "a\x00 b\x1e c\x1f d\x85 e\x0b f\x1a g\x08"
_ROUNDS_FOR = {"result": 1, "call": 2}  # Only every second reply with calls has a text.
_NEAR_CALL_IDS = [
    name
    for name in all_near("call_", without=["long", "numbers", "reserved"])
    if re.fullmatch(r"[\w-]+", name, re.ASCII)
]


class ScriptWriter:
    def __init__(self, salt: str) -> None:
        self.text_writer = TextWriter(salt)
        self.planted_facts: list[str] = []
        self.length_factor = 1.0
        """Texts grow by this factor, because `reserve` makes the budget larger."""
        self.budget_words = 0
        self.has_handles = False
        self._long_appends: set[str] = set()
        self._salt = salt
        self._word_numbers = count()

    def script(self, args: Record) -> Record:
        """Return the arguments of one `turn` call, given those of a `chat` or `fill` step."""
        if args.get("in_percent"):
            sizes = [key for key in args if key.endswith("words")]
            args = args | {key: min(args[key], 400) * self.budget_words // 100 for key in sizes}
        words: int = args.get("words", 20)
        style = args.get("style", "prose")
        user = self._text(args.get("user_words", words), style)
        replies: list[Record] = []
        results: dict[str, str] = {}
        for number in range(args.get("rounds", 0)):
            keys = [self._key(args.get("key_words", 0)) for _ in range(args.get("calls", 1))]
            results |= {key: self._text(args.get("result_words", words), style) for key in keys}
            content = self._text(6, style) if number % 2 else None
            calls = [_tool_call(key) for key in keys]
            if args.get("same_ids"):
                first = len(results) - len(keys)
                calls = [call | {"id": _call_id(first + at)} for at, call in enumerate(calls)]
            replies.append({"role": "assistant", "content": content, "tool_calls": calls})
        last_reply = self._text(args.get("reply_words", words), style)
        replies.append({"role": "assistant", "content": last_reply})
        summaries = self._summaries(args)
        during = self._text(args.get("during_words", 8), style) if args.get("during") else None
        texts_that_can_fail = {
            "during": during,
            "user": user,
            "call": next(iter(results), None),
            "result": next(reversed(results.values()), None),
            "reply": last_reply,
            "summary": summaries[0].get("text"),
        }
        failing_marker = MARKER.match(texts_that_can_fail.get(args.get("fail", "")) or "")
        if during and "during_words" in args:
            self._long_appends.add(during)
        script = {
            "user": SAME_TEXT if args.get("same_text") else user,
            "replies": replies,
            "results": results,
            "summaries": summaries[:1] if args.get("fail") == "summary" else summaries,
            "during": during,
            "fail_write": failing_marker[0] if failing_marker else None,
        }
        if self.has_handles:
            _add_to_provider(script, handle="resp_" + _plain(last_reply))
        if "cached_percent" in args:
            _add_to_provider(script, cached_percent=args["cached_percent"])
        if times := args.get("rejections"):
            # The last round may end the turn, so the rejection comes before it.
            _reject(script, max(0, len(replies) - 2), times, args.get("error", "openai"))
        if results and "last_call" in args:
            _spoil_last_call(script, args["last_call"])
        return script

    def has_long_append(self, script: Record) -> bool:
        """The usual one is so short that the checks leave it out of their sums."""
        return script["during"] in self._long_appends

    def script_with_overflow(self, args: Record) -> Record:
        """The provider rejects the request for the turn's last reply."""
        script = self.script({"words": 8} | args)
        _reject(script, args.get("rounds", 0), args.get("times", 1), args.get("error", "openai"))
        return script

    def script_with_abort(self, args: Record) -> Record:
        """Abort one call of the last reply that has calls."""
        script = self.script({"rounds": 1} | args)
        calls = script["replies"][-2]["tool_calls"]
        key = json.loads(calls[args.get("call", 0) % len(calls)]["function"]["arguments"])["key"]
        del script["results"][key]
        return script | {"abort": key}

    def script_with_facts(self) -> Record:
        """Plant two facts each in the user's message, a tool result and the last reply."""
        script = self.script({"rounds": 1})
        facts = self.planted_facts = [f"fact{number}x{self._salt}" for number in range(6)]
        [key] = script["results"]
        reply = script["replies"][-1]
        script["user"] = _insert_facts(script["user"], facts[:2])
        script["results"][key] = _insert_facts(script["results"][key], facts[2:4])
        reply["content"] = _insert_facts(reply["content"], facts[4:])
        return script

    def script_with_wording(self, args: Record) -> Record:
        """Put a wording into the middle of one text, where shortening would cut it out."""
        part, words = args.get("in", "user"), args.get("words", 20)
        shape = {"rounds": _ROUNDS_FOR.get(part, 0), f"{part}_words": words}
        script = self.script(shape | {"style": args.get("style", "prose")})
        holder, key = _place_of(script, part)
        middle = holder[key].index(" ", len(holder[key]) // 3)
        holder[key] = f"{holder[key][:middle]} {args['wording']}{holder[key][middle:]}"
        return script

    def script_with_broken_call(self, args: Record) -> Record:
        """Give one call of the first reply arguments that are not JSON."""
        script = self.script({"rounds": 1, "calls": args.get("calls", 1)})
        calls = script["replies"][0]["tool_calls"]
        function = calls[args.get("call", -1) % len(calls)]["function"]
        del script["results"][json.loads(function["arguments"])["key"]]
        function["arguments"] = args["arguments"]
        return script

    def _key(self, words: int) -> str:
        return self.text_writer.invent(1, "prose") + " part" * round(words * self.length_factor)

    def _text(self, words: int, style: str) -> str:
        text = self._invent(max(5, round(words * self.length_factor)), style)
        if words < LONG_TEXT_WORDS:
            return text
        marker = text[1 : text.index("]")]
        middle = text.index(" ", len(text) // 2)
        return f"{text[:middle]} [-{marker}]{text[middle:]}"

    def _invent(self, words: int, style: str) -> str:
        if style == "numbered":
            marker = self.text_writer.invent(1, "prose")
            body = " ".join(map(numbered_word, islice(self._word_numbers, words - 2)))
            return f"{marker} {body} [/{marker[1:]}"
        if style == "terminal":
            marker, rest = self.text_writer.invent(words, "code").split(" ", 1)
            return f"{marker} {_CONTROLS} {rest} \r\n\n"
        return self.text_writer.invent(words, style)

    def _summaries(self, args: Record) -> list[Record]:
        kind = args.get("summary", "good")
        style = "awkward" if args.get("style") == "awkward" else "prose"
        match kind.removeprefix("then-"):
            case "good":
                return [self._summary(style=style) for _ in range(3)]
            case "long":
                return [self._summary(round(3 * self.budget_words * self.length_factor))]
            case "bloated":
                return [self._summary(round(0.7 * self.budget_words * self.length_factor))]
            case "wordy":
                return [self._summary(round(0.2 * self.budget_words * self.length_factor))]
            case "error":
                failure = {"error": self.text_writer.quote("The service is overloaded.")}
            case _:
                failure = {"text": " \n" if kind == "blank" else ""}
        if failing := args.get("failing_calls"):
            calls = range(max(failing) + 5)
            return [failure if number in failing else self._summary() for number in calls]
        return [self._summary(), failure] if kind.startswith("then-") else [failure]

    def _summary(self, words: int = SUMMARY_WORDS, style: str = "prose") -> Record:
        summary: Record = {"text": self.text_writer.invent(words, style)}
        if self.planted_facts:
            summary["echo"] = self.planted_facts
        return summary


def numbered_word(number: int) -> str:
    return f"q{number}z"


def _add_to_provider(script: Record, **fields: Json) -> None:
    script["provider"] = script.get("provider", {}) | fields


def _reject(script: Record, reply: int, times: int, error: str) -> None:
    message, code = OVERFLOW_ERRORS[error]
    overflow = {"reply": reply, "times": times, "message": message, "code": code}
    _add_to_provider(script, overflow=overflow)


def _spoil_last_call(script: Record, how: str) -> None:
    key, _ = script["results"].popitem()
    if how == "aborted":
        script["abort"] = key
    elif how == "broken":
        script["replies"][-2]["tool_calls"][-1]["function"]["arguments"] = '{"key": "'
    else:
        script["results"][key] = ""


def _plain(text: str) -> str:
    """The text's first marker, in the characters that an id may have."""
    return text.split()[0].strip("[]").replace(".", "_")


def _call_id(number: int) -> str:
    return _NEAR_CALL_IDS[number] if number < len(_NEAR_CALL_IDS) else f"call_n{number}"


def _tool_call(key: str) -> Record:
    return {
        "id": f"call_{_plain(key)}",
        "type": "function",
        "function": {"name": "lookup", "arguments": json.dumps({"key": key})},
    }


def _insert_facts(text: str, facts: list[str]) -> str:
    marker, rest = text.split(" ", 1)
    return " ".join([marker, *facts, rest])


def _place_of(script: Record, part: str) -> tuple[Record, str]:
    if part == "reply":
        return script["replies"][-1], "content"
    if part == "result" and any(script["results"].values()):
        return script["results"], next(iter(script["results"]))
    if part == "last-result" and (keys := [key for key, text in script["results"].items() if text]):
        return script["results"], keys[-1]
    if part == "call" and len(script["replies"]) > _ROUNDS_FOR[part]:
        return script["replies"][1], "content"
    return script, "user"


def text_of(script: Record, part: str) -> str:
    """The text that `part` names. The user's message stands in for one that the turn lacks."""
    holder, key = _place_of(script, part)
    return str(holder[key])


def exchanges_of(script: Record) -> list[list[Record]]:
    """Return the user's message, and then each reply together with its tool results.

    A call that is aborted, or has broken arguments, has no scripted result.
    """
    exchanges = [[{"role": "user", "content": script["user"]}]]
    for reply in script["replies"]:
        exchanges.append([reply])
        for call in reply.get("tool_calls", ()):
            with suppress(ValueError, KeyError):
                result = script["results"][json.loads(call["function"]["arguments"])["key"]]
                message = {"role": "tool", "tool_call_id": call["id"], "content": result}
                exchanges[-1].append(message)
    return exchanges


def lacks_a_result(script: Record) -> bool:
    """Whether a call is aborted, or has broken arguments."""
    calls = sum(len(reply.get("tool_calls", ())) for reply in script["replies"])
    return calls > len(script["results"])
