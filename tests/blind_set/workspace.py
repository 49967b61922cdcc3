"""Two valid workspaces, and eight with one fault each."""

import hashlib
import json
import os
import re
import shutil
import uuid

import ctxspec
from ctxspec import Refused

_KINDS = ("constraint", "decision", "learning", "verification")
_MONTH = 30 * 24 * 3600 * 1000


def _replace(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    draft.write_bytes(data)
    os.replace(draft, path)  # noqa: PTH105


def _json(value):
    text = json.dumps(value, indent=2, ensure_ascii=False) + "\n"
    return text.encode("utf-8", "backslashreplace")


def _covers(pattern, path):
    if pattern.endswith("/"):
        pattern += "**"
    wild = {"**/": "(?:[^/]+/)*", "**": ".+", "*": "[^/]*"}
    parts = re.split(r"(\*\*/|\*\*|\*)", pattern)
    return bool(re.fullmatch("".join(wild.get(p) or re.escape(p) for p in parts), path, re.S))


class CardFiles(ctxspec.Workspace):
    """One JSON file for each record, and working state in a folder that ignores itself."""

    working = [".context/local/*"]  # noqa: RUF012
    keeps_reasoning = True
    finds_rejected = True
    scopes_constraints = True

    def __init__(self, directory):
        super().__init__(directory)
        self._project = directory / "project"
        self._root = self._project / ".context"

    def _local(self):
        folder = self._root / "local"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
        return folder

    def _scan(self):
        """Yield each authoritative file's name and its card, which is None if it is damaged."""
        for path in sorted(self._root.rglob("*")):
            folder = path.relative_to(self._root).parts[0]
            if folder == "local" or not path.is_file():
                continue
            name = path.relative_to(self._project).as_posix()
            try:
                card = json.loads(path.read_bytes().decode("utf-8-sig"))
                texts = [card["text"], *card["rejected"]]
                texts += [card.get(key) or "" for key in ("result", "reasoning", "pattern")]
                sound = (
                    card["kind"] in _KINDS
                    and folder == card["kind"] + "s"
                    and isinstance(card["at"], int)
                    and isinstance(card["rejected"], list)
                    and all(isinstance(text, str) for text in texts)
                )
            except (OSError, ValueError, KeyError, TypeError):
                sound = False
            yield name, {**card, "id": name} if sound else None

    def _cards(self, kind=None):
        return [card for _, card in self._scan() if card and kind in (None, card["kind"])]

    def _file(self, record, now, **more):
        card = {key: record[key] for key in ("kind", "text", "reasoning") if key in record}
        data = _json({**card, "rejected": record.get("rejected", []), "at": int(now), **more})
        stem, number = hashlib.sha256(data).hexdigest()[:12], 0
        while (path := self._root / f"{card['kind']}s" / f"{stem}-{number}.json").exists():
            number += 1
        _replace(path, data)

    def record(self, record, now):
        self._file(record, now)

    def record_scoped(self, record, pattern, now):
        if "/" not in pattern or re.search(r"[\[\]{}?!\\]|^[./]", pattern):
            raise Refused("this pattern is not supported")
        self._file(record, now, pattern=pattern)

    def settle(self, record_id, result, now):
        for card in self._cards("verification"):
            if card.pop("id") == record_id:
                _replace(self._project / record_id, _json({**card, "result": result}))

    def _new_id(self, inbox):
        return uuid.uuid4().hex

    def suggest(self, record, now):
        inbox = self._local() / "inbox"
        name = self._new_id(inbox)
        _replace(inbox / f"{name}.json", _json(record))
        return name

    def approve(self, suggestion, now):
        path = self._root / "local" / "inbox" / f"{suggestion}.json"
        if path.exists():
            self._file(json.loads(path.read_bytes()), now)
            path.unlink()

    def observe(self, text, now):
        with open(self._local() / "memories.jsonl", "a") as file:  # noqa: PTH123
            file.write(json.dumps([now, text]) + "\n")

    def tidy(self, now):
        shutil.rmtree(self._root / "local" / "inbox", ignore_errors=True)

    def records(self):
        keys = ("id", "kind", "text", "rejected", "result", "reasoning")
        return [{key: card[key] for key in keys if key in card} for card in self._cards()]

    def problems(self):
        return [name for name, card in self._scan() if card is None]

    def _order(self, card):
        return _KINDS.index(card["kind"]), -card["at"], card["text"], card["id"]

    def assemble(self, budget, now):
        blocks, items, used = [], [], 0
        for card in sorted(self._cards(), key=self._order):
            if card.get("pattern"):
                continue
            lines = [f"[{card['kind']}] {card['text']}"]
            lines += [f"[rejected] {option}" for option in card["rejected"]]
            lines += [f"[result] {card['result']}"] if card.get("result") else []
            block = "\n".join(lines)
            if used + self.measure(block) <= budget:
                used += self.measure(block)
                blocks.append(block)
                items.append({"text": card["text"], "file": card["id"]})
            elif card["kind"] == "constraint":
                raise Refused("the constraints do not fit")
        return {"text": "\n\n".join(blocks), "items": items}

    def _options(self, card):
        return " ".join(card["rejected"])

    def find_rejected(self, words):
        patterns = [rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])" for word in words.split()]
        return [
            card["text"]
            for card in self._cards("decision")
            if all(re.search(each, self._options(card), re.I | re.A) for each in patterns)
        ]

    def _scopes(self):
        return [(card["text"], card.get("pattern")) for card in self._cards("constraint")]

    def constraints_at(self, path, absolute):
        project = os.path.abspath(self._project)  # noqa: PTH100
        written = f"{project}/{path}" if absolute else path
        inside = os.path.relpath(os.path.join(project, written), project)  # noqa: PTH118
        return [text for text, scope in self._scopes() if not scope or _covers(scope, inside)]


class Notebooks(ctxspec.Workspace):
    """One Markdown file and one archive for each kind. Costs are characters."""

    authoritative = ["handbook/*.md"]  # noqa: RUF012
    places = {kind: f"handbook/{kind}s*.md" for kind in _KINDS}  # noqa: RUF012
    lacks = ["observe"]  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._folder = directory / "project" / "handbook"
        self._waiting = {}

    def measure(self, text):
        return len(text)

    def _path(self, kind, archived=False):
        return self._folder / f"{kind}s{'.archive' * archived}.md"

    def _lines(self, text):
        return text.replace("\r\n", "\n").split("\n")

    def _parse(self, path):
        """Return the entries that can be read, and whether the whole file is in order."""
        if not path.exists():
            return [], True
        try:
            text = path.read_bytes().decode("utf-8", "surrogatepass").removeprefix("\ufeff")
        except (OSError, UnicodeError):
            return [], False
        title, *lines = self._lines(text) or [""]
        entries, field, sound = [], None, title == f"# {path.stem}"
        for line in lines:
            if line.startswith("    ") and field is not None:
                field.append(line[4:])
            elif match := re.fullmatch(r"## No\. ([0-9]+), at ([0-9]+)", line):
                entries.append({"number": int(match[1]), "at": int(match[2]), "fields": []})
                field = None
            elif line in ("Text:", "Rejected:", "Result:") and entries:
                field = []
                entries[-1]["fields"].append((line[:-1], field))
            elif line.strip():
                sound = False
        for entry in entries:
            entry["fields"] = [(name, "\n".join(body)) for name, body in entry["fields"]]
        return entries, sound and all("Text" in dict(each["fields"]) for each in entries)

    def _render(self, entries):
        lines = []
        for entry in entries:
            lines += ["", f"## No. {entry['number']}, at {entry['at']}"]
            for name, text in entry["fields"]:
                lines += [f"{name}:", *("    " + line for line in text.split("\n"))]
        return "".join(line + "\n" for line in lines).encode("utf-8", "surrogatepass")

    def _write(self, path, entries):
        _replace(path, f"# {path.stem}\n".encode() + self._render(entries))

    def _append(self, path, entries):
        if path.exists():
            _replace(path, path.read_bytes() + self._render(entries))
        else:
            self._write(path, entries)

    def _entries(self, kind):
        return self._parse(self._path(kind, True))[0] + self._parse(self._path(kind))[0]

    def record(self, record, now):
        kind = record["kind"]
        number = 1 + max((entry["number"] for entry in self._entries(kind)), default=0)
        fields = [("Text", record["text"])]
        fields += [("Rejected", option) for option in record.get("rejected", [])]
        self._append(self._path(kind), [{"number": number, "at": int(now), "fields": fields}])

    def settle(self, record_id, result, now):
        path = self._path("verification")
        entries, _ = self._parse(path)
        for entry in entries:
            if record_id == f"verification-{entry['number']}":
                entry["fields"].append(("Result", result))
                self._write(path, entries)

    def suggest(self, record, now):
        name = str(uuid.uuid4())
        self._waiting[name] = json.dumps(record)
        return name

    def approve(self, suggestion, now):
        if suggestion in self._waiting:
            self.record(json.loads(self._waiting.pop(suggestion)), now)

    def _archive(self, kind, entries):
        self._append(self._path(kind, True), entries)

    def tidy(self, now):
        for kind in ("decision", "learning"):
            entries, sound = self._parse(self._path(kind))
            old = [entry for entry in entries if now - entry["at"] > _MONTH]
            if old and sound:
                self._archive(kind, old)
                self._write(self._path(kind), [each for each in entries if each not in old])

    def records(self):
        return [
            {
                "id": f"{kind}-{entry['number']}",
                "kind": kind,
                "text": dict(entry["fields"]).get("Text", ""),
                "rejected": [text for name, text in entry["fields"] if name == "Rejected"],
                "result": dict(entry["fields"]).get("Result"),
            }
            for kind in _KINDS
            for entry in self._entries(kind)
        ]

    def problems(self):
        known = {self._path(kind, archived) for kind in _KINDS for archived in (False, True)}
        return [
            path.relative_to(self._folder.parent).as_posix()
            for path in sorted(self._folder.rglob("*.md"))
            if path not in known or not self._parse(path)[1]
        ]

    def _footer(self, count):
        return f"(+{count} in handbook/)\n"

    def _footer_cost(self, count):
        return self.measure(self._footer(count))

    def assemble(self, budget, now):
        records = self.records()
        text = "".join(f"Rule: {r['text']}\n" for r in records if r["kind"] == "constraint")
        if self.measure(text) > budget:
            raise Refused("the budget is too small for the rules")
        left_out = 0
        for record in records:
            if record["kind"] in ("decision", "learning"):
                line = f"{record['kind'].title()}: {record['text']}\n"
                if self.measure(text + line) <= budget:
                    text += line
                else:
                    left_out += 1
        if left_out and self.measure(text) + self._footer_cost(left_out) <= budget:
            text += self._footer(left_out)
        return {"text": text}


class ExcludesOnlyAtFirstSetup(CardFiles):
    """Hides the working state through `.git/info/exclude`, when it first creates `.context`.

    A clone has `.context` already but not that entry, so there git picks up private memories.
    """

    breaks = "versioned"

    def __init__(self, directory):
        super().__init__(directory)
        if not self._root.exists():
            self._root.mkdir(parents=True)
            if (self._project / ".git").is_dir():
                (self._project / ".git/info").mkdir(exist_ok=True)
                with open(self._project / ".git/info/exclude", "a") as file:  # noqa: PTH123
                    file.write("\n/.context/local/\n")

    def _local(self):
        (self._root / "local").mkdir(parents=True, exist_ok=True)
        return self._root / "local"


class SuggestionsAreNumberedByCount(CardFiles):
    """Numbers a suggestion by how many wait. After an approval it reuses a waiting one's id."""

    breaks = "user-authority"

    def _new_id(self, inbox):
        return f"s{len(list(inbox.glob('*.json'))) + 1}"


class TiesGoByFileTime(CardFiles):
    """Orders records of the same millisecond by their files' times, which a copy changes."""

    breaks = "reproducible"

    def _order(self, card):
        return *super()._order(card)[:2], -(self._project / card["id"]).stat().st_mtime_ns


class OnePatternForEachText(CardFiles):
    """Indexes the patterns by the constraint's text, so one text keeps only one of two patterns."""

    breaks = "pattern-applies"

    def _scopes(self):
        return dict(super()._scopes()).items()


class SearchesEscapedOptions(CardFiles):
    """Searches the options as JSON, where the `n` or `t` of an escape joins the word after it."""

    breaks = "rejected-is-found"

    def _options(self, card):
        return json.dumps(card["rejected"], ensure_ascii=False)


class SecondTidyReplacesArchive(Notebooks):
    """Writes the archive instead of adding to it, so archiving again loses the earlier entries."""

    breaks = "capture-once"

    def _archive(self, kind, entries):
        self._write(self._path(kind, True), entries)


class ReadsWithSplitlines(Notebooks):
    """Indents after LF only, but reads with `splitlines`.

    What follows a form feed, a lone CR or U+2028 in a line of a text cannot be read back.
    """

    breaks = "outlives"

    def _lines(self, text):
        return text.splitlines()


class FooterHasOneDigit(Notebooks):
    """Takes the footer's cost as fixed. With ten records left out it is one character longer."""

    breaks = "within-budget"

    def _footer_cost(self, count):
        return super()._footer_cost(0)
