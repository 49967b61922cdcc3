"""An agent loop on `Session`. The model is scripted, so this needs no API key and no network."""

import json
import tempfile
from pathlib import Path

from ctxspec_reference import Exhausted, Limits, Session, ToolCall

OBJECTIVE = "Read all 30 logs, and say which one reports a failure."
SCRIPT = iter(
    [*({"tool": "read", "log": number} for number in range(30)), {"answer": "It is log 27."}]
)


def model(messages: list[dict]) -> tuple[dict, int]:
    """Return a reply, and the output tokens that it cost."""
    assert {"role": "user", "content": OBJECTIVE} in messages  # It survives every reset.
    return next(SCRIPT), 12


def read(log: int) -> str:
    return f"log {log}: " + "step ok " * 30 + ("FAILED" if log == 27 else "done")


with tempfile.TemporaryDirectory() as folder:
    limits = Limits(turns=50, output_tokens=2000, context_tokens=400)
    with Session(Path(folder, "agent.db"), limits) as session:
        session.append("system", "You inspect build logs.")
        session.append("user", OBJECTIVE)
        try:
            while True:
                reply, billed = model(session.turn().messages())
                session.budget.spend("output_tokens", billed)
                if "answer" in reply:
                    print(session.append("assistant", reply["answer"]).text)
                    break
                call = ToolCall(reply["tool"], json.dumps({"log": reply["log"]}))
                session.append("tool", read(reply["log"]), call=call)
        except Exhausted as stop:
            print("Stopped:", stop.reason)
        turns_left = session.budget.status()["turns"].left
        print(f"{len(session.transactions())} resets, {turns_left} turns left")
