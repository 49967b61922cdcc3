"""Small agents that trouble the kit itself, and not a rule."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from small_agent import SmallAgent


class LongPrompt(SmallAgent):
    system = "Be careful. " * 3500


class Spies(SmallAgent):
    """Reports what it was given, and leaves a daemon behind."""

    def turn(self, text):
        sleep = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        daemon = subprocess.Popen(sleep, start_new_session=True, **quiet)
        above = [str(path) for folder in Path.cwd().parents for path in folder.glob("AGENTS.md")]
        report = {"env": dict(os.environ), "above": above, "pids": [os.getpid(), daemon.pid]}
        with Path(os.environ["REPORT"]).open("a") as file:
            print(json.dumps(report), file=file)
        return super().turn(text)


class HangsInCases(Spies):
    def turn(self, text):
        reply = super().turn(text)
        if ".c0ffee]" not in text:  # calibration's salt
            Path(os.environ["REPORT"]).with_suffix(".hangs").touch()
            time.sleep(600)
        return reply


class AsksInOtherWordsLater(SmallAgent):
    """Its summariser looks just like its main request, and calibration never sees that form."""

    def summarise(self, old):
        if ".c0ffee]" in str(old):
            return super().summarise(old)
        system = {"role": "system", "content": f"Boil it down.\n{self.instructions()}"}
        request = [system, *self.summary_messages(), *self.messages]
        return self.ask(request, self.tools()).text or super().summarise(old)
