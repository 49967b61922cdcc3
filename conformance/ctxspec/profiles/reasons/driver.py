"""Makes the calls of a `reasons` plan."""

from ctxspec.plan import Step
from ctxspec.recorder import Recorder
from ctxspec.trace import Event


class ReasonsDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.items: list[str] = []

    def perform(self, step: Step) -> Event | None:
        call = self.recorder.call
        if step.op == "look":
            for item in self.items:
                call("has_item", item=item)
                call("get_reasons", item=item)
            return None
        if step.op == "set_private":
            overlay = dict.fromkeys(self.recorder.settings["overlay"])
            private = [{"code": code, "weight": 0.5} for code in overlay]
            return call("set_reasons", **step.args | {"reasons": private + step.args["reasons"]})
        if step.op == "add_item":
            self.items.append(step.args["item"])
        return call(step.op, **step.args)
