"""Resets that are unlike the reference, and valid."""

import copy
import hashlib
import json

import ctxspec

AXES = ctxspec.registry("budget-axes").codes
REASONS = dict(zip(AXES, ctxspec.registry("budget-reasons").codes, strict=True))


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


class AtTheNextTurn(ctxspec.Reset):
    """Resets only when a turn begins, drops the instructions, and writes a recap."""

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "state.json"
        self.state = json.loads(self.path.read_text()) if self.path.exists() else {}

    def close(self):
        self.path.write_text(json.dumps(self.state))

    def start(self, limits, now):
        self.state = {"limits": limits, "spent": dict.fromkeys(AXES, 0), "started": now}
        self.state |= {"trace": 0, "spans": [], "pins": [], "records": []}

    def left(self, now):
        cost = sum(self.measure(span["text"]) for span in self.state["spans"])
        spent = self.state["spent"] | {
            "context_tokens": cost,
            "time_ms": now - self.state["started"],
        }
        limits = self.state["limits"]
        return {
            axis: None if limits.get(axis) is None else limits[axis] - spent[axis] for axis in AXES
        }

    def is_out(self, axis, now):
        return self.left(now)[axis] is not None and self.left(now)[axis] <= 0

    def append(self, span, fault, now):
        self.state["spans"].append(span)

    def pin(self, span):
        self.state["pins"].append(span)

    def spend(self, axis, amount, now):
        self.state["spent"][axis] += amount

    def turn(self, fault, now):
        for axis in AXES:
            if axis != "context_tokens" and self.is_out(axis, now):
                return REASONS[axis]
        if self.is_out("context_tokens", now):
            self.reset(fault, now)
        self.state["spent"]["turns"] += 1
        return None

    def seed(self, spans):
        kept = [
            span for span in spans if span.get("objective") or span.get("id") in self.state["pins"]
        ]
        return [*kept, {"role": "user", "text": f"Recap {self.state['trace']}: the work goes on."}]

    def omitted(self, old, seed):
        return [span for span in old if span not in seed]

    def entry(self, span):
        return {
            "role": span["role"],
            "digest": sha(span["text"]),
            "reason": "summarized_or_clipped",
        }

    def record(self, old, seed, now):
        return {
            "format": 1,
            "old_trace": f"t{self.state['trace'] - 1}",
            "new_trace": f"t{self.state['trace']}",
            "reason": None,
            "budget": self.left(now),
            "seed_digest": sha("".join(f"{span['role']} {sha(span['text'])}\n" for span in seed)),
            "contributors": ["recap"],
            "omitted": [self.entry(span) for span in self.omitted(old, seed)],
            "at": now,
        }

    def reset(self, fault, now):
        saved, old = copy.deepcopy(self.state), self.state["spans"]
        self.state["trace"] += 1
        self.state["spans"] = seed = self.seed(old)
        self.state["records"].append(self.record(old, seed, now))
        if fault:
            self.undo(saved, fault)
            raise ctxspec.Refused

    def undo(self, saved, fault):
        self.state = saved

    def context(self, now):
        state = self.state
        return {"trace": f"t{state['trace']}", "spans": state["spans"], "budget": self.left(now)}

    def transactions(self):
        return self.state["records"]


class MakesRoomFirst(AtTheNextTurn):
    """Resets at 90%, before it adds the span, and counts characters."""

    def measure(self, text):
        return len(text)

    def append(self, span, fault, now):
        cap, left = self.state["limits"]["context_tokens"], self.left(now)["context_tokens"]
        if cap is not None and left - self.measure(span["text"]) <= cap / 10:
            self.reset(fault, now)
        super().append(span, fault, now)


class QuotesWhatItKeeps(AtTheNextTurn):
    """Carries the objective and the pins inside one message, and lists their spans as omitted."""

    def pin(self, span):
        texts = [kept["text"] for kept in self.state["spans"] if kept.get("id") == span]
        self.state["pins"] = [*dict.fromkeys(self.state["pins"] + texts)]

    def append(self, span, fault, now):
        self.state["pins"] += [span["text"]] if span["objective"] else []
        super().append(span, fault, now)

    def seed(self, spans):
        lines = [f"Reset {self.state['trace']}. Keep in mind:", *self.state["pins"]]
        return [{"role": "system", "text": "\n".join(lines)}]


class HasItsOwnRecords(AtTheNextTurn):
    """Has other digests, and records only the fields that the source names."""

    def digest_of_span(self, role, text):
        return hashlib.md5(f"{role}:{text}".encode()).hexdigest()

    def digest_of_seed(self, spans):
        return self.digest_of_span("seed", json.dumps([span["text"] for span in spans]))

    def entry(self, span):
        return super().entry(span) | {"digest": self.digest_of_span(span["role"], span["text"])}

    def record(self, old, seed, now):
        record = super().record(old, seed, now) | {"seed_digest": self.digest_of_seed(seed)}
        del record["format"], record["reason"]
        del record["budget"]["queries"], record["budget"]["time_ms"]
        return record


class QuotesAShortMessage(AtTheNextTurn):
    """Its recap quotes the shortest message whole, and its record does not list that message."""

    def seed(self, spans):
        *kept, recap = super().seed(spans)
        others = [span for span in spans if "id" in span and span not in kept]
        short = [span for span in others if span["text"][:2] == "[m" and len(span["text"]) < 90]
        self.quoted = min(short, key=lambda span: len(span["text"]), default=None)
        quotation = f" Earlier: {self.quoted['text']}" if self.quoted else ""
        return [*kept, recap | {"text": recap["text"] + quotation}]

    def omitted(self, old, seed):
        return [span for span in super().omitted(old, seed) if span is not self.quoted]


class ClipsNewResults(AtTheNextTurn):
    """Its seed has the starts of the unseen results, one summary, and the facts that it recalls.

    A failed summary waits for the next reset. Each span names the spans that it was made from.
    """

    reports_requests = takes_summariser = withholds_spans = recalls_facts = True
    script = None

    def __init__(self, directory):
        super().__init__(directory)
        self.inputs = []

    def start(self, limits, now):
        memory = self.state.get("memory", [])
        super().start(limits, now)
        self.state |= {"memory": memory, "unseen": [], "backlog": []}

    def end_session(self):
        pass

    def append(self, span, fault, now):
        super().append(span | {"sources": [span["id"]]}, fault, now)
        if span["role"] == "tool":
            self.state["unseen"].append(span["id"])
        elif span.get("memory") == "remember":
            self.state["memory"].append(self.state["spans"][-1])
        elif span.get("memory") == "recall":
            topic = span["text"].split()[-2]
            found = (fact for fact in self.state["memory"] if topic in fact["text"])
            self.state["spans"] += map(self.recalled, found)

    def recalled(self, fact):
        return {"role": "user", "text": f"From memory: {fact['text']}", "sources": fact["sources"]}

    def turn(self, fault, now):
        if (reason := super().turn(fault, now)) is None:
            self.state["unseen"] = []
        return reason

    def last_request(self):
        return self.state["spans"]

    def seed(self, spans):
        seed = super().seed(spans)
        dropped = [span for span in spans if span not in seed]
        cap = self.state["limits"]["context_tokens"]
        seed += (span for span in self.summary(dropped) if self.has_room_for(span, cap))
        results = [span for span in dropped if span.get("id") in self.state["unseen"]]
        room = cap - 1
        room -= sum(self.measure(span["text"]) for span in seed)
        return seed + self.clipped(results[-max(1, room // 4) :], room)

    def has_room_for(self, summary, cap):
        return self.measure(summary["text"]) < cap / 5

    def clipped(self, results, room):
        words = max(1, room // max(1, len(results)) - 1)
        return [
            self.clip(span, words) if self.measure(span["text"]) > words else span
            for span in results
        ]

    def clip(self, span, words):
        start = " ".join(span["text"].split()[:words])
        return {"role": "tool", "text": f"{start} (cut)", "sources": span["sources"]}

    def summary(self, dropped):
        if not self.script:
            return []
        batch, (text, echo) = [*self.state["backlog"], *dropped], self.script
        text = (text or "").strip()
        self.inputs.append(given := "\n".join(span["text"] for span in batch))
        self.state["backlog"] = [] if text else self.postponed(batch)
        if not text:
            return []
        text = " ".join([text, *(word for word in echo if word in given)])
        return [{"role": "user", "text": text, "sources": self.sources_of(batch)}]

    def postponed(self, batch):
        return batch

    def sources_of(self, batch):
        return [source for span in batch for source in span.get("sources", ())]

    def script_summariser(self, text, echo):
        self.script = text, echo

    def summariser_inputs(self):
        inputs, self.inputs = self.inputs, []
        return inputs

    def withhold_span(self, span, how, places=("spans", "backlog", "memory")):
        texts = [fact["text"] for fact in self.state["memory"] if fact["id"] == span]
        ids = {span, *(fact["id"] for fact in self.state["memory"] if fact["text"] in texts)}
        if "memory" in places:
            self.state["memory"] = [f for f in self.state["memory"] if f["text"] not in texts]
        for place in places:
            kept = (
                other for other in self.state[place] if ids.isdisjoint(other.get("sources", ()))
            )
            self.state[place] = [*kept]


class StopsRatherThanLoseText(ClipsNewResults):
    """Gives an error if the unseen results do not fit whole, or if the summariser fails."""

    def clipped(self, results, room):
        unseen = [span for span in self.old if span.get("id") in self.state["unseen"]]
        if sum(self.measure(span["text"]) for span in unseen) > room:
            raise ctxspec.Refused
        return [span for span in unseen if span["id"] not in self.state["pins"]]

    def postponed(self, batch):
        raise ctxspec.Refused

    def reset(self, fault, now):
        saved, self.old = copy.deepcopy(self.state), self.state["spans"]
        try:
            super().reset(fault, now)
        except ctxspec.Refused:
            self.state = saved
            raise


class EndsRequestsWithAGauge(ClipsNewResults):
    """Has no summariser or memory, and tells the model how full the context is."""

    takes_summariser = recalls_facts = False
    warns = ("requests-extend",)

    def last_request(self):
        spans = super().last_request()
        return [*spans, {"role": "user", "text": f"({len(spans)}-spans)"}]


class KeepsTheSpanOfARefusedAppend(ClipsNewResults):
    """A reply that stays in the context shows that the model saw the results before it."""

    def append(self, span, fault, now):
        if span["role"] == "assistant":
            self.state["unseen"] = []
        super().append(span, fault, now)
        if fault and self.is_out("context_tokens", now):
            raise ctxspec.Refused
