"""Makes the calls of a `reasons` plan."""

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.shared.recorder import Recorder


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
            reasons = [{"code": code, **weight} for code in overlay] + step.args["reasons"]
            return call("set_reasons", item=step.args["item"], reasons=reasons)
        if step.op == "add_item":
            self.items.append(step.args["item"])
        return call(step.op, **step.args)
