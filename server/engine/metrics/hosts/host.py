"""Loads a plugin's file, and scores a sample for each message on descriptor 3. messages.ts lists the messages.

It runs in the user's own environment, so it needs only the standard library of Python 3.9.
"""

from __future__ import annotations

import asyncio
import importlib.util
import inspect
import itertools
import json
import os
import re
import resource
import socket
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

import proofrun
from proofrun import JsonObject


class Fault(Exception):
    """A fault that the server named, and that goes back to it as it came."""


class Channel:
    def __init__(self) -> None:
        os.set_inheritable(3, False)
        self.socket = socket.socket(fileno=3)
        self.socket.setblocking(True)
        self.lines = self.socket.makefile("rb")
        self.ids = itertools.count()
        self.asking = threading.Lock()

    def send(self, message: JsonObject) -> None:
        self.socket.sendall(json.dumps(message, allow_nan=False).encode() + b"\n")

    def receive(self) -> JsonObject:
        message: JsonObject = json.loads(self.lines.readline() or '{"type": "abort"}')
        if message["type"] == "abort":
            sys.exit()
        return message

    def ask(self, method: str, question: object) -> object:
        with self.asking:
            self.send({"type": "ask", "id": next(self.ids), "method": method, "question": question})
            reply = self.receive()
        if reply["type"] == "unanswered":
            raise Fault(reply["fault"])
        return reply["answer"]


def load(file: Path) -> None:
    sys.path.insert(0, str(file.parent))
    # Under a name of its own, since the file may be called json.py or host.py.
    spec = importlib.util.spec_from_file_location("proofrun_plugin", file)
    assert spec and spec.loader
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    if not proofrun._metrics:
        raise LookupError("It must decorate a function with proofrun.define_metric.")


def score(message: JsonObject, loop: asyncio.AbstractEventLoop) -> object:
    function = next(function for described, function in proofrun._metrics if described["name"] == message["metric"])
    fields: dict[str, Any] = {snake_case(name): value for name, value in message["sample"].items()}
    result = function(proofrun.Sample(**fields, options=message["options"], judge=proofrun.Judge()))
    return loop.run_until_complete(result) if inspect.isawaitable(result) else result


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", name)


def fault_of(metric: str, error: Exception) -> object:
    if isinstance(error, Fault):
        return error.args[0]
    if isinstance(error, proofrun.MissingInput):
        return {"code": "MISSING_INPUT", "message": f"{metric} cannot score this case. {error}"}
    traceback.print_exc()
    return {"code": "METRIC_FAILED", "message": f"{metric} raised {error!r:.2000}"}


def peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main() -> None:
    file = sys.argv.pop()
    channel = Channel()
    # One loop for every score, because a client that is made on import stays bound to the first loop that uses it.
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    try:
        load(Path(file))
        channel.send({"type": "loaded", "metrics": [described for described, _ in proofrun._metrics]})
    except Exception as error:
        traceback.print_exc()
        return channel.send({"type": "crashed", "why": f"{type(error).__name__}: {error}"})

    proofrun._ask = channel.ask
    while message := channel.receive():
        try:
            channel.send({"type": "scored", "result": score(message, loop), "memory": peak_memory()})
        except Exception as error:
            channel.send({"type": "failed", "fault": fault_of(message["metric"], error), "memory": peak_memory()})


if __name__ == "__main__":
    main()
