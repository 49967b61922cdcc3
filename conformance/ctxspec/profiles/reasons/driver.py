"""Makes the calls of a `reasons` plan."""

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.shared.recorder import Recorder

# Three orders of five weights. No order by id, by age or by the latest write follows all of them.
_WEIGHTS = [(0.5, 0, 1, 0.25, 0.75), (1, 0.75, 0, 0.5, 0.25), (0.25, 1, 0.5, 0.75, 0)]


class ReasonsDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.items: list[str] = []

    def perform(self, step: Step) -> Event | None:
        call = self.recorder.call
        if step.op == "look":
            for item in self.items:
                if "has_item" not in self.recorder.lacks:
                    call("has_item", item=item)
                call("get_reasons", item=item)
            return None
        if step.op == "set_private":
            overlay = dict.fromkeys(self.recorder.settings["overlay"])
            weight = {"weight": step.args["weight"]} if "weight" in step.args else {}
            private = [{"code": code + step.args.get("ending", ""), **weight} for code in overlay]
            reasons = private + step.args["reasons"] + (private if step.args.get("twice") else [])
            return call("set_reasons", item=step.args["item"], reasons=reasons)
        if step.op == "reweigh":
            self._reweigh(step.args["code"])
            return None
        if step.op == "list_items" and not self.recorder.settings["lists_items"]:
            return None
        if step.op == "receive":
            return self._receive(step)
        if step.op == "add_item":
            self.items.append(step.args["item"])
        return call(step.op, **step.args)

    def _reweigh(self, code: str) -> None:
        for weights in _WEIGHTS if self.recorder.settings["lists_items"] else ():
            for item, weight in zip(self.items, weights, strict=False):
                reasons = [{"code": code, "weight": weight}]
                self.recorder.call("set_reasons", item=item, reasons=reasons)
            self.recorder.call("list_items")

    def _receive(self, step: Step) -> Event | None:
        if not self.recorder.settings["receives"]:
            return None
        event = self.recorder.call("receive", **step.args)
        self.recorder.call("get_reasons", item=step.args["item"])
        return event
