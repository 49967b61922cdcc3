"""Makes the calls of a `promotion` plan."""

from ctxspec.profiles.shared.clock import TimedDriver
from ctxspec.profiles.shared.recorder import Recorder


class PromotionDriver(TimedDriver):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder)
        recorder.allow_missing(recorder.lacks & {"consent"})
