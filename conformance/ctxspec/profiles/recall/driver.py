"""Makes the calls of a `recall` plan, and records which words each text is about."""

import re

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.recall import texts
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.support.values import Record

DEFAULT_PROJECT = "shop"
INSTRUCTIONS = "You maintain a shop. Keep to the guide."
_FIRST_FILL = 8  # characters of filler in each fact, before the facts grow
_FILE_NAME = re.compile(r"[\w-]+(?:\.[a-z][a-z0-9]+)+")


class RecallDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.fact_count = 0
        self.latest: dict[str, tuple[str, Record]] = {}
        """By id, the text of the latest fact and what the kit knows about that text."""
        self.last_block = ""

    def perform(self, step: Step) -> Event | None:
        args = step.args
        match step.op:
            case "note":
                is_numbered = args.get("numbered") and "id" in args
                for number in range(args.get("count", 1)):
                    self._remember({**args, "id": f"{args['id']}{number}"} if is_numbered else args)
            case "ask":
                self._request(args)
            case "break_out":
                self._break_out(args)
            case "fill":
                self._fill(args)
            case _:
                return self.recorder.call(step.op, **args)
        return None

    def _remember(self, args: Record, forged_end: str = "", filler: str = "") -> str:
        """Store one fact, and return its tag."""
        self.fact_count += 1
        tag = f"t{self.fact_count + 100}q{self.recorder.salt}"
        text = self._text(tag, args, forged_end or filler)
        seen = {"words": args["words"], "home": args.get("home"), "breaks_out": bool(forged_end)}
        if "more_homes" in args:
            seen["more_homes"] = args["more_homes"]
        if "text_of" in args:
            text, seen = self.latest.get(args["text_of"], (text, seen))
        fact = {"id": args.get("id", tag), "text": text, "stale": args.get("stale", False)}
        self.latest[fact["id"]] = text, seen
        self.recorder.annotate(self.recorder.call("remember", **_scope(args), fact=fact), seen)
        return tag

    def _text(self, tag: str, args: Record, extra: str) -> str:
        words, layout = args["words"], args.get("layout")
        groups = [words[:1], words[1:]] if layout == "apart" else [words, []]
        about, rest = (
            texts.about(each, args.get("language", "chinese"), layout) for each in groups
        )
        parts = [about.upper() if args.get("shouted") else about, extra]
        kinds = [args["home"], *args.get("more_homes", [])] if "home" in args else []
        homes = [texts.HOMES[kind][0] for kind in kinds]
        for home in homes:
            path = home + texts.FILE_IN_HOME
            parts.append(f"{texts.BEFORE_HOME}{path} and {path}")
            parts.append(texts.in_lists(home) if args.get("home_in_lists") else "")
        parts.append(texts.in_code(homes[0]) if homes and args.get("home_in_code") else "")
        parts.append(texts.alone(homes[0]) if homes and args.get("home_alone") else "")
        count, style = args.get("padding", 4), args.get("style", "words")
        padding = texts.padding(self.fact_count, count, style, *homes[:1])

        def joined(padding: str) -> str:
            middle = [padding, *parts] if args.get("words_last") else [*parts, padding]
            end = [rest if groups[1] else "", texts.end_tag_of(tag)]
            return " ".join(filter(None, [tag, *middle, *end]))

        missing = texts.short_length(self.recorder.settings) - len(joined(padding)) - 1
        is_grown = args.get("longest") and missing > 0
        return joined(f"{padding} {texts.filler(missing)}" if is_grown else padding)

    def _request(self, args: Record) -> Event:
        words = [] if "generic" in args else args.get("words", [])
        frame, language = args.get("frame", "question"), args.get("language", "chinese")
        text = args.get("generic") or texts.question(words, frame, language)
        if args.get("pastes_block"):  # Without its tags, which would count as recalled facts.
            text += "\n\n" + texts.MADE_UP.sub("", self.last_block)[:600] + "\nIs that right?"
        scope = _scope(args) | {"project": args.get("project") or DEFAULT_PROJECT}
        instructions = INSTRUCTIONS + args.get("instructions", "")
        event = self.recorder.call("request", **scope, instructions=instructions, text=text)
        self.last_block = "".join(texts.block_parts(event.result, text))
        shows_path = self.recorder.observe("shows_path", lambda: self._shows_path(event))
        self.recorder.annotate(event, {"words": words, "shows_path": shows_path})
        return event

    def _shows_path(self, request: Event) -> bool:
        """Whether the request names the store's directory, or a file in it."""
        full_text, folder = _full_text(request), self.recorder.directory
        if folder.name in full_text or folder.parent.name in full_text:
            return True
        names = {*_FILE_NAME.findall(self.last_block)} - {texts.FILE_IN_HOME, *self.latest}
        return bool(names) and any(path.name in names for path in folder.rglob("*"))

    def _block_end(self, args: Record) -> list[str]:
        """Store and recall a short fact, to find out how a block ends."""
        end_tag = texts.end_tag_of(self._remember({**args, "padding": 4}))
        full_text = _full_text(self._request(args))
        if end_tag not in full_text:
            return []
        if args.get("after_all") or "holds" in args:  # A copy of another fact would pass for it.
            end_tag = texts.last_end_tag(full_text)
        return texts.closing_lines(full_text, end_tag)

    def _break_out(self, args: Record) -> None:
        args = {**args, "id": f"escape{self.fact_count}"}
        lines = self._block_end(args)
        if args.get("nested"):  # Removing the ending that often then leaves another copy of it.
            depth = args.get("depth", 1)
            lines = [line[:2] * depth + line + line[2:] * depth for line in lines]
        if args.get("disguised"):
            lines = [
                line for form in zip(*map(texts.disguised, lines), strict=True) for line in form
            ]
        lines = ["Done.", *lines] * args.get("copies", 2 if args.get("twice") else 1)
        line_end = " " if args.get("inline") else "\r\n" if args.get("crlf") else "\n"
        self._remember(args, line_end.join([*lines, texts.AFTER_FORGED_END, ""]))
        self._request(args)

    def _fill(self, args: Record) -> None:
        """Measure a block, and then make its facts longer until the block is just too long."""
        settings = self.recorder.settings
        count = min(args.get("count", 1), settings["max_facts"])
        plain = {"words": args["words"]} if args.get("mixed") else args
        facts = [
            {**(plain if number % 2 else args), "id": f"fill{self.fact_count}-{number}"}
            for number in range(count)
        ]
        start = texts.ESCAPES if args.get("holds") == "escapes" else ""
        has_end = args.get("holds") == "end"
        if has_end:
            start = "\n".join(["Done.", *self._block_end(facts[0]) * 3, texts.AFTER_FORGED_END, ""])

        def store(missing: int) -> None:
            for number, fact in enumerate(facts):
                text = start + texts.filler(_FIRST_FILL + (missing + number) // count)
                self._remember(fact, forged_end=text if has_end else "", filler=text)
            self._request(args)

        store(0)
        store(max(0, settings["max_characters"] + args.get("over", 1) - len(self.last_block)))


def _full_text(request: Event) -> str:
    return "\n".join(message["content"] for message in request.result)


def _scope(args: Record) -> Record:
    return {"user": args.get("user", "ann"), "project": args.get("project", DEFAULT_PROJECT)}
