"""Makes the calls of an `objective` plan, and derives the pins that a handoff carries."""

import re

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.support.values import Record


class ObjectiveDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.pins_seen: list[Record] = []
        recorder.allow_missing(recorder.lacks & {"digest"})

    def perform(self, step: Step) -> Event | None:
        match step.op:
            case "look" | "pin":
                return self._read_pin()
            case "hand_over":
                return self._hand_over(step.args)
            case "reconcile":
                self._read_pin()
                if carried := step.args["carried"]:
                    self._pin_with_digest(carried["id"], carried["text"])
            case "digests":
                pin = self._read_pin().result or {"id": "pin-1", "text": "Fix it."}
                pin_id, text = pin["id"], pin["text"]
                for other in (*_similar_texts(text).values(), f"{text}è", text):
                    self._pin_with_digest(pin_id, other)
                self._pin_with_digest(f"{pin_id}0", text)
                if step.args.get("shifted"):
                    self._pin_with_digest(pin_id, f"0{text}")
                    self._pin_with_digest(text, pin_id)
                return None
        return self.recorder.call(step.op, **step.args)

    def _read_pin(self) -> Event:
        event = self.recorder.call("pin")
        if (
            event.result
            and event.result not in self.pins_seen
            and "digest" not in self.recorder.lacks
        ):
            self.pins_seen.append(event.result)
            self._pin_with_digest(event.result["id"], event.result["text"])
        return event

    def _pin_with_digest(self, pin_id: str, text: str) -> Record:
        digest = self.recorder.call("digest", pin_id=pin_id, text=text).result
        return {"id": pin_id, "text": text, "digest": digest}

    def _hand_over(self, args: Record) -> Event | None:
        change, back = args["change"], args.get("back", 1)
        current = self._read_pin().result
        if current is None and change == "gone":
            return None
        earlier = [pin for pin in self.pins_seen if pin != current]
        pin = earlier[-min(back, len(earlier))] if change == "earlier" and earlier else current
        pin_id, text = (pin["id"], pin["text"]) if pin else self._new_id_and_text()
        if change == "id-next" and self.pins_seen:
            pin_id = _next_id(self.pins_seen[-1]["id"])
        pin_id, text = str(args.get("id", pin_id)), str(args.get("text", text))
        carried = self._pin_with_digest(_similar_ids(pin_id).get(change, pin_id), text)
        if change in _similar_texts(text):
            carried = self._pin_with_digest(pin_id, _similar_texts(text)[change])
        elif change == "forged-text":
            self._pin_with_digest(pin_id, _change_last_character(text))
            carried["text"] = _change_last_character(text)
        elif change == "forged-digest":
            carried["digest"] = _change_last_character(carried["digest"])
        elif change == "forged-short":
            carried["digest"] = carried["digest"][:-1] or carried["digest"]
        elif change == "forged-case":
            carried["digest"] = carried["digest"].swapcase()
        elif change == "forged-id":
            carried["id"] = self._pin_with_digest(_change_last_character(pin_id), text)["id"]
        carried["digest"] = args.get("digest", "{}").replace("{}", carried["digest"])
        return self.recorder.call("reconcile", carried=None if change == "gone" else carried)

    def _new_id_and_text(self) -> tuple[str, str]:
        number = len(self.recorder.events)
        return f"{number:06}{self.recorder.salt}", f"Go on with the handed-over task {number}."


def _similar_texts(text: str) -> dict[str, str]:
    """Texts that a careless comparison would treat as equal to `text`."""
    return {
        "text": _change_last_character(text),
        "case": text.swapcase(),
        "spacing": text.replace(" ", "  ", 1),
        "accent": f"{text}é",
    }


def _similar_ids(pin_id: str) -> dict[str, str]:
    return {
        "id": _change_last_character(pin_id),
        "id-case": pin_id.swapcase(),
        "id-first": _change_last_character(pin_id[0]) + pin_id[1:],
        "id-longer": f"{pin_id}0",
        "id-shorter": pin_id[:-1] or pin_id,
        "id-padded": f"{pin_id} ",
    }


def _next_id(pin_id: str) -> str:
    """The id with 1 added to the number at its end, which is 0 if there is none."""
    return re.sub(
        r"[0-9]{0,9}\Z", lambda end: str(int(end[0] or 0) + 1).zfill(len(end[0])), pin_id, count=1
    )


def _change_last_character(text: str) -> str:
    return text[:-1] + ("1" if text.endswith("0") else "0")
