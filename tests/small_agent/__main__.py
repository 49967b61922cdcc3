"""MODULE:CLASS SESSION runs one turn with the message on stdin. MODULE:CLASS alone speaks ACP."""

import json
import os
import sys
import threading
from importlib import import_module

from small_agent.clients import Cancelled, ProviderError


def send(**message):
    os.write(1, json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


def prompt(agent, request):
    def update(**fields):
        params = {"sessionId": request["params"]["sessionId"], "update": fields}
        send(method="session/update", params=params)

    agent.model.is_cancelled = False
    try:
        text = agent.turn(request["params"]["prompt"][0]["text"])
    except Cancelled:
        agent.mcp = type(agent.mcp)(json.loads(os.environ.get("MCP", "null")))
        send(id=request["id"], result={"stopReason": "cancelled"})
    except Exception as error:
        send(id=request["id"], error={"code": -32603, "message": repr(error)})
    else:
        update(sessionUpdate="agent_message_chunk", content={"type": "text", "text": text[:200]})
        update(sessionUpdate="usage_update", used=agent.reported_usage(), size=agent.window)
        send(id=request["id"], result={"stopReason": "end_turn"})


def serve_acp(design):
    agent = None
    for request in map(json.loads, sys.stdin):
        match request["method"]:
            case "initialize":
                offers = {"loadSession": "resume" not in design.recipe.get("lacks", ())}
                send(id=request["id"], result={"protocolVersion": 1, "agentCapabilities": offers})
            case "session/new" | "session/load":
                session = request["params"].get("sessionId") or os.urandom(4).hex()
                agent = design(session)
                send(id=request["id"], result={"sessionId": session})
            case "session/prompt":
                threading.Thread(target=prompt, args=(agent, request), daemon=True).start()
            case "session/cancel":
                agent.model.cancel()
                agent.mcp.cancel()


def main(name, session=None):
    module, _, class_name = name.partition(":")
    design = getattr(import_module(module), class_name)
    if session is None:
        return serve_acp(design)
    try:
        return print(design(session).turn(sys.stdin.read())[:200])
    except ProviderError as error:
        return f"error: {error}"


sys.exit(main(*sys.argv[1:]))
