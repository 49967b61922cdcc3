"""Imports and runs the named adapters with the network denied, and prints what they tried.

It needs a new process, since a library may call home only when it is first imported.
"""

import json
import sys
from unittest.mock import Mock

from ctxspec.cases.generated import generated_cases
from ctxspec.catalog.handshake import read_handshake
from ctxspec.engine.case import run_case
from ctxspec.host.loading import load_adapters
from ctxspec.host.offline import network_denied
from ctxspec.transport.in_process import InProcess


def answers_without_crashing(name):
    with InProcess(lambda: load_adapters(name)) as connection:
        [declared] = read_handshake(connection.hello())
        traces = [
            run_case(connection, declared, case)
            for case in generated_cases(declared.spec, 2, seed=0)
        ]
    events = [event for trace in traces for event in trace.events]
    return events and not any(event.crashed for event in events)


hosts = []
with network_denied(hosts):
    from agents import set_trace_processors
    from langchain_core.tracers.langchain import wait_for_all_tracers

    # Both libraries send traces later, from a thread, when the denial may be over.
    set_trace_processors([exporter := Mock()])
    ran = [name for name in sys.argv[1:] if answers_without_crashing(name)]
    wait_for_all_tracers()
traces = [call[0] for call in exporter.method_calls]
print(json.dumps({"ran": ran, "hosts": hosts, "traces": traces}))
