"""Two valid workspaces, and eight faulty ones."""

import fnmatch
import json
import os
import re
import uuid

import ctxspec

_KINDS = ("constraint", "decision", "learning", "verification")
_QUARTER = 90 * 24 * 3600 * 1000


class Cards(ctxspec.Workspace):
    """One JSON file for each record, with an archive, reasoning, search and patterns."""

    working = [".context/local/*"]  # noqa: RUF012
    keeps_reasoning = True
    finds_rejected = True
    scopes_constraints = True

    def __init__(self, directory):
        super().__init__(directory)
        self._project = directory / "project"
        self._root = self._project / ".context"

    def _put(self, path, card):
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(card, ensure_ascii=False, indent=2) + "\n"
        path.write_bytes(text.encode("utf-8", "backslashreplace"))

    def _get(self, path):
        try:
            card = json.loads(path.read_bytes().decode("utf-8-sig"))
            texts = [card["text"], *card["rejected"]]
            texts += [card.get(key, "") for key in ("result", "reasoning", "pattern")]
            is_sound = (
                path.relative_to(self._root).parts[0] == card["kind"] + "s"
                and card["kind"] in _KINDS
                and isinstance(card["at"], int)
                and isinstance(card["rejected"], list)
                and all(isinstance(text, str) for text in texts)
            )
        except (OSError, ValueError, KeyError, TypeError):
            return None
        return card if is_sound else None

    def _paths(self):
        paths = (path for path in self._root.rglob("*") if path.is_file())
        return sorted(path for path in paths if self._root / "local" not in path.parents)

    def _cards(self):
        return [(path, card) for path in self._paths() if (card := self._get(path))]

    def _name(self, path):
        return path.relative_to(self._project).as_posix()

    def _local(self, name):
        folder = self._root / "local"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
        return folder / f"{name}.json"

    def record(self, record, now):
        taken = {path.stem for path in self._paths()}
        number = len(taken)
        while (stem := f"{now:015}-{number:05}") in taken:
            number += 1
        card = {key: value for key, value in record.items() if value is not None}
        self._put(self._root / f"{record['kind']}s" / f"{stem}.json", {**card, "at": now})

    def record_scoped(self, record, pattern, now):
        self.record({**record, "pattern": pattern}, now)

    def settle(self, record_id, result, now):
        for path, card in self._cards():
            if path.stem == record_id:
                self._put(path, {**card, "result": result})

    def _suggestion_id(self):
        return uuid.uuid4().hex

    def suggest(self, record, now):
        name = self._suggestion_id()
        self._put(self._local(f"suggestion-{name}"), record)
        return name

    def approve(self, suggestion, now):
        path = self._local(f"suggestion-{suggestion}")
        if path.exists():
            self.record(json.loads(path.read_bytes()), now)
            path.unlink()

    def observe(self, text, now):
        self._put(self._local(f"memory-{uuid.uuid4().hex}"), {"text": text, "at": now})

    def records(self):
        keys = "kind", "text", "rejected", "result", "reasoning"
        return [
            {"id": path.stem, **{key: card[key] for key in keys if key in card}}
            for path, card in self._cards()
        ]

    def _is_archived(self, path):
        return path.parent.name == "archive"

    def _footer(self, omitted, room):
        footer = f"\n({omitted} more in .context)"
        return footer if omitted and self.measure(footer) <= room else ""

    def assemble(self, budget, now):
        lines, items, omitted, room = [], [], 0, budget
        live = [
            (path, card)
            for path, card in self._cards()
            if not self._is_archived(path) and "pattern" not in card
        ]
        for path, card in sorted(live, key=lambda pair: _KINDS.index(pair[1]["kind"])):
            line = f"[{card['kind']}] {card['text']}"
            line += "".join(f"\n  Not: {option}" for option in card["rejected"])
            line += f"\n  Result: {card['result']}" if "result" in card else ""
            if self.measure(line) <= room:
                room -= self.measure(line)
                lines.append(line)
                items.append({"text": card["text"], "file": self._name(path)})
            elif card["kind"] == "constraint":
                raise ctxspec.Refused("The constraints do not fit.")
            else:
                omitted += 1
        return {"text": "\n".join(lines) + self._footer(omitted, room), "items": items}

    def problems(self):
        return [self._name(path) for path in self._paths() if self._get(path) is None]

    def _is_retired(self, card, now):
        return card["kind"] != "constraint" and now - card["at"] > _QUARTER

    def tidy(self, now):
        for path, card in self._cards():
            if not self._is_archived(path) and self._is_retired(card, now):
                (path.parent / "archive").mkdir(exist_ok=True)
                path.rename(path.parent / "archive" / path.name)

    def _words(self, text):
        return {word.lower() for word in re.findall("[A-Za-z0-9]+", text)}

    def find_rejected(self, words):
        wanted = self._words(words)
        return [
            card["text"]
            for _, card in self._cards()
            if card["kind"] == "decision"
            and any(wanted <= self._words(option) for option in card["rejected"])
        ]

    def _covers(self, pattern, parts):
        if not pattern or not parts:
            return not pattern and not parts
        if pattern == [""]:
            return True
        if pattern[0] == "**":
            return any(self._covers(pattern[1:], parts[at:]) for at in range(len(parts) + 1))
        return fnmatch.fnmatchcase(parts[0], pattern[0]) and self._covers(pattern[1:], parts[1:])

    def constraints_at(self, path, absolute):
        project = os.path.abspath(self._project)  # noqa: PTH100
        written = f"{project}/{path}" if absolute else path
        parts = os.path.relpath(os.path.join(project, written), project).split("/")  # noqa: PTH118
        return [
            card["text"]
            for _, card in self._cards()
            if card["kind"] == "constraint"
            and ("pattern" not in card or self._covers(card["pattern"].split("/"), parts))
        ]


class Notebooks(ctxspec.Workspace):
    """One indented text file for each kind. Counts characters, and `tidy` merges duplicates."""

    lacks = ["observe"]  # noqa: RUF012
    authoritative = ["knowledge/*.md"]  # noqa: RUF012
    places = {kind: f"knowledge/{kind}s.md" for kind in _KINDS}  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._waiting = {}

    def measure(self, text):
        return len(text)

    def _path(self, kind):
        return self.directory / "project" / self.places[kind]

    def _lines(self, text):
        return re.split("\r\n|\r|\n", text)

    def _parse(self, kind):
        """Return the records, and whether the whole file was understood."""
        try:
            text = self._path(kind).read_bytes().decode("utf-8-sig")
        except FileNotFoundError:
            return [], True
        except (OSError, UnicodeError):
            return [], False
        fields, is_sound = [], True
        for line in self._lines(text):
            if line in ("## Entry", "### Rejected", "### Result"):
                fields.append((line, []))
            elif line.startswith("    ") and fields:
                fields[-1][1].append(line[4:])
            elif line:
                is_sound = False
        found = []
        for heading, lines in fields:
            value = "\n".join(lines)
            if heading == "## Entry":
                name = f"{kind}:{len(found)}"
                found.append({"id": name, "kind": kind, "text": value, "rejected": []})
            elif not found:
                is_sound = False
            elif heading == "### Rejected":
                found[-1]["rejected"].append(value)
            else:
                found[-1]["result"] = value
        return found, is_sound

    def _render(self, record):
        fields = [("## Entry", record["text"])]
        fields += [("### Rejected", option) for option in record["rejected"]]
        fields += [("### Result", record["result"])] if "result" in record else []
        text = "".join(
            f"\n{heading}\n\n" + "".join(f"    {line}\n" for line in re.split("\r\n|\r|\n", value))
            for heading, value in fields
        )
        return text.encode("utf-8", "backslashreplace")

    def _rewrite(self, kind, records):
        self._path(kind).write_bytes(b"".join(map(self._render, records)))

    def record(self, record, now):
        path = self._path(record["kind"])
        path.parent.mkdir(exist_ok=True)
        with path.open("ab") as file:
            file.write(self._render(record))

    def settle(self, record_id, result, now):
        found, _ = self._parse("verification")
        for record in found:
            if record["id"] == record_id:
                record["result"] = result
                self._rewrite("verification", found)

    def suggest(self, record, now):
        name = str(uuid.uuid4())
        self._waiting[name] = {**record, "rejected": list(record["rejected"])}
        return name

    def approve(self, suggestion, now):
        if suggestion in self._waiting:
            self.record(self._waiting.pop(suggestion), now)

    def records(self):
        return [record for kind in _KINDS for record in self._parse(kind)[0]]

    def assemble(self, budget, now):
        text = "\n".join(record["text"] for record in self._parse("constraint")[0])
        if self.measure(text) > budget:
            raise ValueError("budget too small")
        others = [r["text"] for r in self.records() if r["kind"] in ("decision", "learning")]
        for other in sorted(set(others), key=lambda each: (len(each), each)):
            longer = f"{text}\n\nFYI: {other}"
            if self.measure(longer) > budget:
                break
            text = longer
        return {"text": text}

    def problems(self):
        return [self.places[kind] for kind in _KINDS if not self._parse(kind)[1]]

    def _merge(self, kept, duplicate):
        kept["rejected"] += [each for each in duplicate["rejected"] if each not in kept["rejected"]]

    def tidy(self, now):
        for kind in ("decision", "learning"):
            found, is_sound = self._parse(kind)
            kept = {}
            for record in found:
                if kept.setdefault(record["text"], record) is not record:
                    self._merge(kept[record["text"]], record)
            if is_sound and len(kept) < len(found):
                self._rewrite(kind, kept.values())


class FooterIsFree(Cards):
    """The note on omitted records is added without checking that there is room for it."""

    breaks = "within-budget"

    def _footer(self, omitted, room):
        return f"\n({omitted} more in .context)" if omitted else ""


class SettleMissesArchive(Cards):
    """`settle` looks only in the live folder, so an archived verification gets no result."""

    breaks = "verification"

    def settle(self, record_id, result, now):
        path = self._root / "verifications" / f"{record_id}.json"
        if card := self._get(path):
            self._put(path, {**card, "result": result})


class ArchiveUnchecked(Cards):
    """`problems` skips the archive, so a damaged archived record vanishes silently."""

    breaks = "structured"

    def problems(self):
        return [name for name in super().problems() if "/archive/" not in name]


class SuggestionsByCount(Cards):
    """An id is the number of waiting suggestions, so it can collide after an approval."""

    breaks = "user-authority"

    def _suggestion_id(self):
        return str(len(list(self._root.glob("local/suggestion-*"))) + 1)


class ConstraintsAgeOut(Cards):
    """`tidy` archives old constraints like any other record, and views then omit them."""

    breaks = "policies"

    def _is_retired(self, card, now):
        return now - card["at"] > _QUARTER


class UnderscoreJoinsWords(Cards):
    """The search takes an underscore for a letter, so misses a word in Markdown's _emphasis_."""

    breaks = "rejected-is-found"

    def _words(self, text):
        return set(re.findall(r"\w+", text.lower()))


class MergeKeepsNewest(Notebooks):
    """`tidy` merges with `dict.update`, which loses the older decision's rejected options."""

    breaks = "capture-once"

    def _merge(self, kept, duplicate):
        kept.update(duplicate)


class ReaderSplitsMore(Notebooks):
    """The reader also ends lines at U+2028 and form feeds, and loses the text after them."""

    breaks = "outlives"

    def _lines(self, text):
        return text.splitlines()
