"""Valid `evidence` designs that differ from the reference."""

import uuid

import ctxspec


class KeepsCopies(ctxspec.Evidence):
    """Keeps reads in memory, never says "unchanged", and wants a new read after a summary."""

    def __init__(self, directory):
        super().__init__(directory)
        self.root = directory / "work"
        self.seen, self.passed, self.issued = {}, [], []

    def version(self, path):
        return (self.root / path).read_bytes() if (self.root / path).is_file() else None

    def key(self, agent, path):
        return agent, path

    def receipt(self):
        self.issued.append(uuid.uuid4().hex)
        return self.issued[-1]

    def read(self, agent, path):
        self.seen[self.key(agent, path)] = self.version(path)
        return {"receipt": self.receipt(), "text": (self.root / path).read_bytes().decode()}

    def is_fresh(self, agent, path):
        return self.seen.get(self.key(agent, path), False) == self.version(path)

    def put(self, agent, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())
        self.seen[self.key(agent, path)] = self.version(path)
        return self.receipt()

    def write(self, agent, path, text):
        if not self.is_fresh(agent, path):
            raise ctxspec.Refused
        return self.put(agent, path, text)

    def create(self, agent, path, text):
        if (self.root / path).exists():
            raise ctxspec.Refused
        return self.put(agent, path, text)

    def verify(self, agent, paths, passes, during):
        versions = {path: self.version(path) for path in paths}
        if during:
            (self.root / during["path"]).write_bytes(during["text"].encode())
        self.passed += [versions] if passes else []
        return self.receipt()

    def is_verified(self, path):
        runs = (run for run in self.passed if path in run)
        return any(all(self.version(name) == run[name] for name in run) for run in runs)

    def say(self, agent, text):
        pass

    def compact(self, agent, summary):
        self.seen = {key: version for key, version in self.seen.items() if key[0] != agent}

    def receipts(self):
        return self.issued


class CountsATouchToo(KeepsCopies):
    """Also compares times, saves tokens on a repeated read, and gives refusals a receipt."""

    def version(self, path):
        data = super().version(path)
        return data if data is None else (data, (self.root / path).stat().st_mtime_ns)

    def read(self, agent, path):
        is_repeat = self.is_fresh(agent, path)
        return super().read(agent, path) | ({"text": None} if is_repeat else {})

    def write(self, agent, path, text):
        if not self.is_fresh(agent, path):
            self.receipt()
        return super().write(agent, path, text)


class NumbersTheLines(CountsATouchToo):
    """Sends the latest 50 texts, cut to 1,000 numbered lines, and knows which were whole."""

    reports_requests = True

    def __init__(self, directory):
        super().__init__(directory)
        self.contexts = {}

    def add(self, agent, text, path=None):
        lines = [f"{number}| {line}" for number, line in enumerate(text.splitlines())]
        is_whole = len(lines) <= 1000
        shown = "\n".join(lines if is_whole else [*lines[:500], "...", *lines[-500:]])
        entry = {"text": shown, "path": path, "original": text, "is_whole": is_whole}
        self.contexts.setdefault(agent, []).append(entry)

    def window(self, agent):
        return self.contexts.get(agent, [])[-50:]

    def whole_texts(self, agent):
        return [entry for entry in self.window(agent) if entry["is_whole"]]

    def read(self, agent, path):
        answer, text = super().read(agent, path), (self.root / path).read_bytes().decode()
        held = [(entry["path"], entry["original"]) for entry in self.whole_texts(agent)]
        if answer["text"] is None and (path, text) in held:
            return answer
        self.add(agent, text, path)
        return answer | {"text": text}

    def say(self, agent, text):
        self.add(agent, text)

    def compact(self, agent, summary):
        super().compact(agent, summary)
        self.contexts[agent] = []

    def next_request(self, agent):
        return [entry["text"] for entry in self.window(agent)]


class WritesMissingFiles(KeepsCopies):
    """A write creates a missing file of which it has no record, as after a restart."""

    def is_fresh(self, agent, path):
        return self.seen.get(self.key(agent, path)) == self.version(path)
