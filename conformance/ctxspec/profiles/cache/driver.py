"""Makes the calls of a `cache` plan, with the keys that the adapter gave."""

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.cache.model import KEY_FORMAT
from ctxspec.profiles.cache.workloads import generate_prefixes, in_real_time
from ctxspec.profiles.shared.clock import TimedDriver
from ctxspec.profiles.shared.recorder import Recorder


class CacheDriver(TimedDriver):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder)
        self.keys: list[str] = []
        recorder.allow_missing(["key"] if "cache-key" in recorder.lacks else [])

    def perform(self, step: Step) -> Event | None:
        settings, args = self.recorder.settings, dict(step.args)
        match step.op:
            case "report" | "ask" if not self.keys:
                return None
            case "report":
                return self.call("telemetry", key=self._key(args.pop("back", 0)), **args)
            case "ask":
                return self.call("belief", key=self._key(args.get("back", 0)))
            case "age":
                age = settings["lifetime_ms"] * args.get("percent", 100) // 100
                self.now += max(0, age + args.get("offset", 0))
                return None
            case "workload" | "traffic" | "govern" if not settings["governor"]:
                return None
            case "workload":
                headroom = args.pop("headroom")
                if args.pop("keyed", False):  # A key of another form may be no legal id.
                    keys = dict.fromkeys(self.keys)
                    args["ids"] = [key for key in keys if KEY_FORMAT.fullmatch(key)]
                prefixes = generate_prefixes(settings["lifetime_ms"], **args)
                return self.call("govern", prefixes=prefixes, headroom=headroom)
            case "traffic":
                prefixes = [
                    in_real_time(each, settings["lifetime_ms"]) for each in args["prefixes"]
                ]
                return self.call("govern", prefixes=prefixes, headroom=args["headroom"])
        event = super().perform(step)
        if event and event.op == "request":
            self.keys.append(event.result.get("key", ""))
        return event

    def _key(self, back: int) -> str:
        return self.keys[-1 - back % len(self.keys)]
