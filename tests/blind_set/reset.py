"""Two valid designs of the `reset` profile, and eight faulty ones."""

import copy
import hashlib
import json
import re
import uuid

import ctxspec

_CONTEXT = "context_tokens"
_FULL = "BUDGET_CONTEXT_EXHAUSTED"
_AXES = ("turns", "output_tokens", _CONTEXT, "queries", "time_ms")
_REASONS = {
    "turns": "BUDGET_TURNS_EXHAUSTED",
    "output_tokens": "BUDGET_TOKENS_EXHAUSTED",
    "queries": "BUDGET_QUERIES_EXHAUSTED",
    "time_ms": "TIME_BUDGET_EXHAUSTED",
}


def _plain(spans):
    return [{"role": span["role"], "text": span["text"]} for span in spans]


def _left(limits, used):
    return {
        axis: None if limits.get(axis) is None else limits[axis] - used.get(axis, 0)
        for axis in _AXES
    }


def _stop_reason(budget, axes):
    for axis in axes:
        if budget[axis] is not None and budget[axis] <= 0:
            return _REASONS[axis]
    return None


class EagerSnapshot(ctxspec.Reset):
    """One JSON snapshot. Resets in `append` at 80%, counts characters, has its own digests."""

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "session.json"
        self._state = json.loads(self._path.read_text()) if self._path.exists() else None

    def measure(self, text):
        return (len(text) + 3) // 4

    def digest_of_span(self, role, text):
        data = f"{role}\0{text}".encode(errors="surrogatepass")
        return "b2:" + hashlib.blake2b(data, digest_size=20).hexdigest()

    def digest_of_seed(self, spans):
        digests = [self.digest_of_span(span["role"], span["text"]) for span in spans]
        return self.digest_of_span("seed", ",".join(digests))

    def _serialise(self, state):
        return json.dumps(state)

    def _store(self, state, fault=None):
        draft = self._path.with_suffix(".new")
        try:
            draft.write_text(self._serialise(state))
            if fault:
                raise OSError(f"cannot write the {fault}")
            draft.replace(self._path)
        except OSError as error:
            raise ctxspec.Refused(str(error)) from error
        self._state = state

    def _draft(self):
        return {key: copy.copy(value) for key, value in self._state.items()}

    def _spans(self, state):
        return [state["archive"][key] for key in state["live"]]

    def _cost(self, spans):
        return sum(self.measure(span["text"]) for span in spans)

    def _budget(self, state, now):
        used = {_CONTEXT: self._cost(self._spans(state)), "time_ms": now - state["began"]}
        left = _left(state["limits"], {**state["spent"], **used})
        return {
            axis: value if value is None or axis == _CONTEXT else max(value, 0)
            for axis, value in left.items()
        }

    def start(self, limits, now):
        self._store(
            {
                "limits": dict(limits),
                "began": now,
                "spent": {},
                "trace": "trace-1",
                "archive": {},
                "live": [],
                "kept": [],
                "records": {},
            }
        )

    def append(self, span, fault, now):
        state = self._draft()
        state["archive"][span["id"]] = {"role": span["role"], "text": span["text"]}
        state["live"].append(span["id"])
        if span.get("objective"):
            state["kept"].insert(0, span["id"])
        did_reset = self._reset(state, now)
        self._store(state, fault if did_reset else None)

    def _seed_key(self, span):
        return span["role"], span["text"]

    def _omission_key(self, span):
        return span["role"], span["text"]

    def _seed(self, state, limit):
        archive, chosen = state["archive"], {}
        for key in state["kept"]:
            chosen.setdefault(self._seed_key(archive[key]), key)
        cost = self._cost(archive[key] for key in chosen.values())
        newest = state["live"][::-1]
        systems = [key for key in newest if archive[key]["role"] == "system"]
        for key in systems + newest[:3]:
            identity, price = self._seed_key(archive[key]), self.measure(archive[key]["text"])
            if identity not in chosen and 2 * (cost + price) < limit:
                chosen[identity] = key
                cost += price
        wanted = set(chosen.values())
        return [key for key in archive if key in wanted]

    def _reset(self, state, now):
        limit, old = state["limits"].get(_CONTEXT), self._spans(state)
        if limit is None or 5 * self._cost(old) < 4 * limit:
            return False
        live = self._seed(state, limit)
        seed = [state["archive"][key] for key in live]
        if self._cost(seed) >= self._cost(old):
            return False
        carried = {self._omission_key(span) for span in seed}
        reasons = {"system": "system_preamble_not_carried", "tool": "tool_result_turn_scoped"}
        omitted = [
            {
                "role": span["role"],
                "digest": self.digest_of_span(span["role"], span["text"]),
                "reason": reasons.get(span["role"], "ephemeral_or_turn_scoped"),
            }
            for span in old
            if self._omission_key(span) not in carried
        ]
        before = state["trace"]
        state.update(live=live, trace=f"trace-{len(state['records']) + 2}")
        state["records"][before] = {
            "old_trace": before,
            "new_trace": state["trace"],
            "budget": self._budget(state, now),
            "seed_digest": self.digest_of_seed(seed),
            "contributors": ["kept-spans", "newest-spans"],
            "omitted": omitted,
        }
        return True

    def pin(self, span):
        if span in self._state["archive"] and span not in self._state["kept"]:
            state = self._draft()
            state["kept"].append(span)
            self._store(state)

    def spend(self, axis, amount, now):
        state = self._draft()
        state["spent"][axis] = state["spent"].get(axis, 0) + amount
        self._store(state)

    def turn(self, fault, now):
        budget = self._budget(self._state, now)
        if reason := _stop_reason(budget, _REASONS):
            return reason
        if budget[_CONTEXT] is not None and budget[_CONTEXT] <= 0:
            return _FULL
        self.spend("turns", 1, now)
        return None

    def context(self, now):
        state = self._state
        spans = _plain(self._spans(state))
        return {"trace": state["trace"], "spans": spans, "budget": self._budget(state, now)}

    def transactions(self):
        return copy.deepcopy(list(self._state["records"].values()))


class LazyJournal(ctxspec.Reset):
    """A journal of events. Resets in `turn`, and summarises, withholds and remembers.

    Spans are numbered. A span's `sources` are the numbers of the spans, and the digests of the
    remembered facts, from which it was made.
    """

    reports_requests = True
    takes_summariser = True
    withholds_spans = True
    recalls_facts = True

    _MARK = " [the rest of this result was cut]"

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "journal.jsonl"
        self._script, self._inputs = None, []
        self._replay()

    def _replay(self):
        self._limits, self._spent, self._began, self._trace = {}, {}, 0, "none"
        self._all, self._numbers, self._records = [], {}, []
        self._live, self._unseen, self._waiting = [], [], []
        self._kept, self._banned, self._facts = set(), set(), {}
        if self._path.exists():
            for line in self._path.read_text().splitlines():
                self._apply(*json.loads(line))

    def _apply(self, kind, *arguments):
        getattr(self, f"_on_{kind}")(*arguments)

    def _commit(self, *event, fault=None):
        line = json.dumps(event)
        try:
            with self._path.open("a") as journal:
                if fault:
                    raise OSError(f"cannot write the {fault}")
                journal.write(line + "\n")
        except OSError as error:
            raise ctxspec.Refused(str(error)) from error
        self._apply(*json.loads(line))

    def _on_memory(self, facts, banned):
        self._facts, self._banned = facts, set(banned)

    def _on_start(self, limits, now, trace):
        self._limits, self._began, self._trace = limits, now, trace

    def _on_append(self, span):
        number, role, text = len(self._all), span["role"], span["text"]
        self._all.append({"role": role, "text": text, "sources": [number]})
        self._numbers[span["id"]] = number
        self._live.append(number)
        if role == "system" or span.get("objective"):
            self._kept.add(number)
        if role == "tool":
            self._unseen.append(number)
        elif role == "assistant":
            self._unseen = []
        if span.get("memory") == "remember":
            if (digest := self.digest_of_span(role, text)) not in self._banned:
                self._facts[digest] = text
        elif span.get("memory") == "recall" and self._facts:
            self._live.append(self._add(self._recalled()))

    def _on_pin(self, number):
        self._kept.add(number)

    def _on_spend(self, axis, amount):
        self._spent[axis] = self._spent.get(axis, 0) + amount

    def _on_turn(self):
        self._on_spend("turns", 1)
        self._unseen = []

    def _on_reset(self, seed, waiting, record):
        self._live = [item if isinstance(item, int) else self._add(item) for item in seed]
        self._waiting, self._trace = waiting, record["new_trace"]
        self._records.append(record)

    def _on_withhold(self, number):
        digest = self.digest_of_span("user", self._all[number]["text"])
        self._banned |= {number, digest}
        self._facts.pop(digest, None)

    def _add(self, made):
        self._all.append({**made, "made": True})
        return len(self._all) - 1

    def _recalled(self):
        text = "\n".join(["From memory:", *self._facts.values()])
        return {"role": "user", "text": text, "sources": list(self._facts)}

    def _span(self, item):
        return self._all[item] if isinstance(item, int) else item

    def _cost(self, items):
        return sum(self.measure(self._span(item)["text"]) for item in items)

    def _allowed(self, number):
        return self._banned.isdisjoint(self._all[number]["sources"])

    def _budget(self, items, now):
        used = {**self._spent, _CONTEXT: self._cost(items), "time_ms": now - self._began}
        return _left(self._limits, used)

    def _words_to_keep(self, share):
        return share - self.measure(self._MARK)

    def _shorten(self, number, words):
        text = self._all[number]["text"]
        end = list(re.finditer(r"\S+", text))[words - 1].end()
        return {"role": "tool", "text": text[:end] + self._MARK, "sources": [number]}

    def _fit_results(self, numbers, room):
        fitted = {}
        for done, number in enumerate(sorted(numbers, key=lambda each: self._cost([each]))):
            share, cost = max(room, 0) // (len(numbers) - done), self._cost([number])
            if cost <= share:
                fitted[number] = number
                room -= cost
            elif (words := self._words_to_keep(share)) > 0:
                fitted[number] = self._shorten(number, words)
                room -= share
        return fitted

    def _summarise(self, numbers):
        given = "\n\n".join(self._all[number]["text"] for number in numbers)
        self._inputs.append(given)
        text, echo = self._script
        if text is None:
            raise RuntimeError("the summariser failed")
        return " ".join([text, *(word for word in echo if word in given)])

    def _summary(self, numbers):
        try:
            text = self._summarise(numbers)
        except RuntimeError:
            return None
        if not text.strip():
            return None
        sources = dict.fromkeys(each for n in numbers for each in self._all[n]["sources"])
        return {"role": "user", "text": f"Earlier: {text}", "sources": list(sources)}

    def _usable(self, numbers):
        """A withheld summary gives way to those of its sources that are not withheld."""
        found = []
        for number in numbers:
            parts = [number] if self._allowed(number) else self._all[number]["sources"]
            found += [part for part in parts if isinstance(part, int) and self._allowed(part)]
        return list(dict.fromkeys(found))

    def _backlog(self, dropped):
        return self._usable(self._waiting + dropped)

    def _reset(self, limit, fault, now):
        chosen = {number: number for number in self._kept}
        target = limit * 3 // 4
        results = [n for n in self._unseen if n not in chosen and self._allowed(n)]
        chosen.update(self._fit_results(results, target - self._cost(chosen.values())))
        room = (target - self._cost(chosen.values())) // 3
        for number in reversed(self._live):
            if number in chosen or self._all[number].get("made") or not self._allowed(number):
                continue
            room -= self._cost([number])
            if room < 0:
                break
            chosen[number] = number
        seed = [chosen[number] for number in sorted(chosen)]
        dropped = [number for number in self._live if chosen.get(number) != number]
        waiting = []
        if self._script is not None and (given := self._usable(self._waiting + dropped)):
            summary = self._summary(given)
            if summary and 10 * self._cost([*seed, summary]) < 9 * limit:
                head = next((i for i, n in enumerate(sorted(chosen)) if n not in self._kept), None)
                seed.insert(len(seed) if head is None else head, summary)
            else:
                waiting = self._backlog(dropped)
        self._commit("reset", seed, waiting, self._record(seed, now), fault=fault)

    def _record(self, seed, now):
        spans = _plain(map(self._span, seed))
        carried, omitted = {(span["role"], span["text"]) for span in spans}, {}
        for number in self._live:
            role, text = self._all[number]["role"], self._all[number]["text"]
            if (role, text) not in carried:
                reason = "ephemeral_or_turn_scoped" if self._allowed(number) else "withheld"
                digest = self.digest_of_span(role, text)
                omitted[role, text] = {"role": role, "digest": digest, "reason": reason}
        budget = self._budget(seed, now)
        return {
            "format": 1,
            "old_trace": self._trace,
            "new_trace": uuid.uuid4().hex,
            "reason": _FULL,
            "budget": {axis: budget[axis] for axis in _AXES[:3]},
            "seed_digest": self.digest_of_seed(spans),
            "contributors": ["journal-seeder"],
            "omitted": list(omitted.values()),
        }

    def start(self, limits, now):
        self._commit("start", limits, now, uuid.uuid4().hex)

    def append(self, span, fault, now):
        self._commit("append", span)

    def pin(self, span):
        if span in self._numbers:
            self._commit("pin", self._numbers[span])

    def spend(self, axis, amount, now):
        self._commit("spend", axis, amount)

    def turn(self, fault, now):
        budget = self._budget(self._live, now)
        if reason := _stop_reason(budget, ("time_ms", "output_tokens", "turns")):
            return reason
        if budget[_CONTEXT] is not None and budget[_CONTEXT] <= 0:
            if self._cost(self._kept) >= self._limits[_CONTEXT]:
                return _FULL
            self._reset(self._limits[_CONTEXT], fault, now)
        self._commit("turn")
        return None

    def context(self, now):
        spans = _plain(map(self._span, self._live))
        return {"trace": self._trace, "spans": spans, "budget": self._budget(self._live, now)}

    def transactions(self):
        return copy.deepcopy(self._records)

    def last_request(self):
        return _plain(self._all[number] for number in self._live if self._allowed(number))

    def script_summariser(self, text, echo):
        self._script = text, list(echo)

    def summariser_inputs(self):
        inputs, self._inputs = self._inputs, []
        return inputs

    def withhold_span(self, span, how):
        if span in self._numbers:
            self._commit("withhold", self._numbers[span])

    def end_session(self):
        banned = sorted(each for each in self._banned if isinstance(each, str))
        draft = self._path.with_suffix(".new")
        draft.write_text(json.dumps(["memory", self._facts, banned]) + "\n")
        draft.replace(self._path)
        self._replay()


class OmissionsIgnoreRole(EagerSnapshot):
    """A dropped span goes unlisted if a span of another role with the same text was carried."""

    breaks = "omissions-listed"

    def _omission_key(self, span):
        return span["text"]


class SortedSnapshot(EagerSnapshot):
    """The records are saved sorted by key, so a restart puts trace-10 before trace-2."""

    breaks = "records-chain"

    def _serialise(self, state):
        return json.dumps({**state, "records": dict(sorted(state["records"].items()))})


class SeedFoldsWhitespace(EagerSnapshot):
    """The seed's duplicate test folds whitespace: of two pins that differ in it, one is lost."""

    breaks = "keeps-pins"

    def _seed_key(self, span):
        return span["role"], " ".join(span["text"].split())


class ShortenedResultHasNoSource(LazyJournal):
    """A shortened result does not name its original, so sealing the result leaves it in."""

    breaks = "withheld-stays-out"

    def _shorten(self, number, words):
        return {**super()._shorten(number, words), "sources": []}


class SecondFailureDropsBacklog(LazyJournal):
    """A failed summary replaces the backlog, so two failures in a row lose the first batch."""

    breaks = "failed-summary-loses-nothing"

    def _backlog(self, dropped):
        return self._usable(dropped)


class FailedTurnMarksResultsSeen(LazyJournal):
    """The unseen results are cleared in a `finally`, so a retry after a failed write has none."""

    breaks = "shows-results"

    def turn(self, fault, now):
        try:
            return super().turn(fault, now)
        finally:
            self._unseen = []


class CutMarksAreFree(LazyJournal):
    """Cut marks are not counted, so with many parallel results a turn begins over the limit."""

    breaks = "automatic"

    def _words_to_keep(self, share):
        return share


class RecallNamesFirstFactOnly(LazyJournal):
    """A recalled block is filed under its first fact, so forgetting another leaves it in."""

    breaks = "forgotten-stays-out"

    def _recalled(self):
        block = super()._recalled()
        return {**block, "sources": block["sources"][:1]}
