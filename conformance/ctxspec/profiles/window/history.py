"""Expands the steps of a plan into messages, and writes the messages in the adapter's dialect."""

import copy
import json
import re
from collections.abc import Collection
from itertools import pairwise

from ctxspec.dialects import CHAT
from ctxspec.dialects.dialect import WritableDialect
from ctxspec.dialects.provider_fields import LARGE_PNG, PNG, PNG_URL_START, ProviderFields
from ctxspec.model.plan import Plan, Step
from ctxspec.profiles.shared.texts import TextWriter
from ctxspec.support.values import Json, Record

MESSAGE_STEPS = ("system", "user", "assistant", "tools", "turns")
DEFAULT_WORDS = 3

_TOOL_NAMES = (
    "read_file",
    "run_tests",
    "read_file",
    "read_files",
    "mcp__git-host__getIssue",
    "x" * 64,
)


class HistoryBuilder:
    """Builds a history in OpenAI's chat format.

    The features in `never_sees` are left out, so that one plan works with any settings.
    """

    def __init__(
        self, writer: TextWriter, never_sees: Collection[str] = (), has_big_numbers: bool = True
    ) -> None:
        self.messages: list[Record] = []
        self._writer = writer
        self._never_sees = never_sees
        self._has_big_numbers = has_big_numbers
        self._call_count = 0
        self._call_ids: set[str] = set()
        self._closed_ids: set[str] = set()  # those of calls without arguments, never used again
        self._turn_ids: set[str] = set()

    def add(self, step: Step) -> None:
        if step.op == "tools":
            for _ in range(int(step.args.get("times", 1))):
                self._add_exchange(step.args)
        elif step.op == "turns":
            self._add_turns(step.args)
        elif step.op != "system" or self._accepts_system_message():
            if step.args.get("only_image") and "images" not in self._never_sees:
                content: Json = []  # The dialect adds the image.
            else:
                content = step.args.get("bare") or self._content(step.args)
            if "images" in step.args and "images" not in self._never_sees:
                content = _with_images(content, step.args)
            self.messages.append({"role": step.op, "content": content})
            if step.op == "user":
                self._turn_ids.clear()

    def reword(self, text: str) -> None:
        """Replace the text of the last user message."""
        for index in reversed(range(len(self.messages))):
            if self.messages[index]["role"] == "user":
                self.messages[index] = {"role": "user", "content": text}
                return

    def revise(self, position: int) -> None:
        """Give one message new markers, which makes it a different text of the same size."""
        index = position % len(self.messages)
        self.messages[index] = json.loads(self._writer.renumber(json.dumps(self.messages[index])))

    def revise_inside(self, position: int, start: int, end: int, added: int) -> None:
        """Change a message's last text, except for `start` words and `end` words at its ends."""
        index = position % len(self.messages)
        message = copy.deepcopy(self.messages[index])
        if not message["content"]:
            return
        is_string = isinstance(message["content"], str)
        holder, key = (message, "content") if is_string else (message["content"][-1], "text")
        words = re.findall(r"\S+\s*", holder.get(key, ""))
        stop = len(words) - end
        if stop <= start:
            return
        marker = self._writer.invent(1, "prose")
        for place in range(stop - 1, start - 1, -4):  # Any few words of it then show the change.
            words[place] = marker + words[place].removeprefix(words[place].rstrip())
        words.insert(start, "more " * added)
        holder[key] = "".join(words)
        self.messages[index] = message

    def finished(self) -> list[Record]:
        """The messages to fit. If tool calls are left out, assistant text may end the history.

        That is not a valid history, so such text is removed.
        """
        end = len(self.messages)
        while self.messages[end - 1]["role"] == "assistant":
            end -= 1
        return self.messages[:end]

    def _accepts_system_message(self) -> bool:
        if "system" in self._never_sees:
            return False
        return not self.messages or "second-system" not in self._never_sees

    def _content(self, args: Record, is_result: bool = False) -> Json:
        if "parts" not in args or "content-parts" in self._never_sees:
            return self._text(args, is_result)
        part_args = args | {"words": max(1, args.get("words", DEFAULT_WORDS) // args["parts"])}
        texts = [self._text(part_args, is_result) for _ in range(int(args["parts"]))]
        return [{"type": "text", "text": text} for text in texts]

    def _text(self, args: Record, is_result: bool = False) -> str:
        if "text" in args:
            return self._writer.quote(args["text"])
        words = int(args.get("words", DEFAULT_WORDS))
        return self._writer.invent(words, args.get("style", "prose"), is_result)

    def _add_turns(self, args: Record) -> None:
        size = {"words": args.get("words", DEFAULT_WORDS)}
        for _ in range(int(args["count"])):
            self.add(Step("user", size))
            if args.get("tools"):
                self._add_exchange(size | {"calls": args.get("calls", 1)})
            self.add(Step("assistant", size))

    def _add_exchange(self, args: Record) -> None:
        if "tools" in self._never_sees:
            return
        count = 1 if "parallel-calls" in self._never_sees else int(args.get("calls", 1))
        style = args.get("style", "prose")
        text = self._text({"words": args["says"], "style": style}) if "says" in args else None
        words, wanted_ids = int(args.get("argument_words", 1)), iter(args.get("ids", ()))
        calls = [self._call(words, style, next(wanted_ids, None)) for _ in range(count)]
        self.messages.append({"role": "assistant", "content": text, "tool_calls": calls})
        positions = reversed(range(count)) if args.get("reversed") else range(count)
        for position in positions:
            size = args | {"words": max(1, args.get("words", DEFAULT_WORDS) // (position + 1))}
            bare = args.get("bare") if position in args.get("bare_at", [0]) else None
            is_bare = bare or (bare == "" and "empty-results" not in self._never_sees)
            content = bare if is_bare else self._content(size, is_result=True)
            self.messages.append(
                {"role": "tool", "tool_call_id": calls[position]["id"], "content": content}
            )

    def _call_id(self, wanted: str | None, has_arguments: bool) -> str:
        """An id comes again only in a later turn, and only if markers tell its calls apart."""
        may_repeat = has_arguments and "repeated-ids" not in self._never_sees
        is_taken = (
            wanted in self._turn_ids or wanted in self._closed_ids
            if may_repeat
            else wanted in self._call_ids
        )
        call_id = wanted if wanted and not is_taken else self._new_call_id()
        self._call_ids.add(call_id)
        (self._turn_ids if has_arguments else self._closed_ids).add(call_id)
        return call_id

    def _new_call_id(self) -> str:
        # The ids nearly collide: call_a1 is a prefix of call_a10x, and call_A1 differs in case.
        number, variant = self._call_count // 3 + 1, self._call_count % 3
        call_id = (f"call_a{number}", f"call_a{number}0x", f"call_A{number}")[variant]
        while call_id in self._call_ids:
            call_id += "y"
        return call_id

    def _call(self, words: int, style: str, wanted_id: str | None) -> Record:
        call_id = self._call_id(wanted_id, has_arguments=words > 0)
        # Calls without arguments all have one name, so that they differ only in their ids.
        name = _TOOL_NAMES[self._call_count % len(_TOOL_NAMES)] if words else "poll"
        self._call_count += 1
        arguments: Record = {"query": self._writer.invent(words, style)} if words else {}
        if words and style == "awkward":  # A test for truth takes these for missing values.
            arguments |= {"dry_run": False, "offset": 0, "glob": "", "paths": [], "env": {}}
        if words > 5:
            arguments["options"] = {"lines": [1, 2.5], "force": True, "cwd": None}
            arguments["id"] = 2**60 + 1 if self._has_big_numbers else 1  # A float would round it.
        function = {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)}
        return {"id": call_id, "type": "function", "function": function}


def _with_images(content: Json, args: Record) -> list[Record]:
    url = PNG_URL_START + (LARGE_PNG if args.get("large_images") else PNG)
    images = [{"type": "image_url", "image_url": {"url": url}} for _ in range(int(args["images"]))]
    return [
        *images,
        *([{"type": "text", "text": content}] if isinstance(content, str) else content),
    ]


def expand(plan: Plan, salt: str = "000000") -> list[Record]:
    history = HistoryBuilder(TextWriter(salt))
    for step in plan:
        if step.op in MESSAGE_STEPS:
            history.add(step)
    return history.finished()


class WrittenHistory:
    """A history in the adapter's dialect, and the parts of it that budgets are computed from."""

    def __init__(
        self, chat_messages: list[Record], dialect: WritableDialect, provider_fields: ProviderFields
    ) -> None:
        self.chat_messages = chat_messages
        self.messages = dialect.write(chat_messages, provider_fields)
        if dialect is CHAT:
            roles = [(index, message["role"]) for index, message in enumerate(chat_messages)]
        else:
            # A tool result may have the role "user" here, so the parsed roles are needed.
            parsed = dialect.read(self.messages)
            pairs = zip(parsed.raw_indexes, parsed.messages, strict=True)
            roles = [(index, message.role) for index, message in pairs]
        self.turn_starts = [index for index, role in roles if role == "user"]
        self.instructions = self.messages[: self.turn_starts[0]]

    def part(self, name: str, older: int = 0) -> list[Record]:
        """The messages that a `fit` step makes room for, given its `room_for` and `older`."""
        request = self.turn_starts[-1]
        match name:
            case "nothing":
                return []
            case "instructions":
                return self.instructions
            case "request":
                return [*self.instructions, self.messages[request]]
            case "last-two-turns":
                start = self.turn_starts[-2] if len(self.turn_starts) > 1 else request
                return self._instructions_and_rest(start - older)
            case "history":
                return self.messages
        return self._instructions_and_rest(request - older)

    def turns(self) -> list[list[Record]]:
        bounds = pairwise([*self.turn_starts, len(self.messages)])
        return [self.messages[start:end] for start, end in bounds]

    def _instructions_and_rest(self, start: int) -> list[Record]:
        return self.instructions + self.messages[max(start, self.turn_starts[0]) :]
