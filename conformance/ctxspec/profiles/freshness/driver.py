"""Makes the calls of a `freshness` plan, and tracks the conversation number and the clients."""

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.freshness.expected import ExpectedMeter
from ctxspec.profiles.shared.recorder import Recorder


class FreshnessDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.expected = ExpectedMeter()
        self.events_applied = 0

    def perform(self, step: Step) -> Event | None:
        events = self.recorder.events
        # Read the events from the trace, because restarts do not pass through `perform`.
        for event in events[self.events_applied :]:
            self.expected.apply(event.op, event.args)
        self.events_applied = len(events)
        if step.op == "look":
            for client in self.expected.clients:
                self.recorder.call("view", client=client)
            return None if "stored" in self.recorder.lacks else self.recorder.call("stored")
        if step.op == "report":
            used, size = step.args["used"], step.args["size"]
            conversation = self.expected.conversation_of(step.args)
            return self.recorder.call("report", used=used, size=size, conversation=conversation)
        return self.recorder.call(step.op, **step.args)
