"""Each step of `agent` is one call."""

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.shared.recorder import Recorder


class AgentDriver:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    def perform(self, step: Step) -> Event:
        salt = {"salt": self._recorder.salt} if step.op == "launch" else {}
        return self._recorder.call(step.op, **(step.args | salt))
