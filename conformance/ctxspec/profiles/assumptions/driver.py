"""Makes the calls of an `assumptions` plan, and records whether each effect created its file."""

import math

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.assumptions.model import threshold_name
from ctxspec.profiles.shared.recorder import Recorder


class AssumptionsDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder

    def perform(self, step: Step) -> Event | None:
        recorder, args = self.recorder, step.args
        if step.op == "borderline":
            threshold = recorder.settings[threshold_name(args["source"])]
            return recorder.call(
                "assume",
                key=args["key"],
                text="It is close.",
                source=args["source"],
                confidence=math.nextafter(threshold, 0) if args.get("below") else threshold,
            )
        if step.op == "effect":
            file = args.get("file", f"effect-{len(recorder.events)}")
            event = recorder.call("effect", file=file, thresholds=args.get("thresholds"))
            happened = recorder.observe("happened", (recorder.directory / file).exists)
            recorder.annotate(event, {"happened": happened})
            return event
        return recorder.call(step.op, **args)
