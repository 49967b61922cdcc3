"""Makes the calls of a `freshness` plan, counting conversations and clients for it."""

from ctxspec.plan import Step
from ctxspec.profiles.freshness.truth import Truth
from ctxspec.recorder import Recorder
from ctxspec.trace import Event


class FreshnessDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.truth = Truth()
        self.applied = 0

    def perform(self, step: Step) -> Event | None:
        events = self.recorder.trace.events
        for event in events[self.applied :]:  # from the trace, which has the restarts too
            self.truth.apply(event.op, event.args)
        self.applied = len(events)
        if step.op == "look":
            for client in self.truth.clients:
                self.recorder.call("view", client=client)
            return self.recorder.call("stored")
        if step.op == "report":
            used, size = step.args["used"], step.args["size"]
            conversation = self.truth.conversation_of(step.args)
            return self.recorder.call("report", used=used, size=size, conversation=conversation)
        return self.recorder.call(step.op, **step.args)
