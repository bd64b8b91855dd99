"""Loads an agent's module, and calls its function for each message on descriptor 3.

It runs in the user's own environment, so it needs only the standard library of Python 3.9.
"""

from __future__ import annotations

import asyncio
import importlib
import inspect
import json
import os
import socket
import sys
import traceback
from collections.abc import AsyncIterable, Callable, Iterator
from pathlib import Path

Agent = Callable[..., object]


def load(file: Path, name: str) -> Agent:
    # A file inside a package is imported under its full name, so that its relative imports work.
    root = file.parent
    while (root / "__init__.py").exists() and root != root.parent:
        root = root.parent
    sys.path[:0] = [str(root), str(Path.cwd())]
    sys.path.append(str(file.parent))
    dotted = ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    module = importlib.import_module(dotted)
    if Path(module.__file__ or "").resolve() != file.resolve():
        raise ImportError(f'Another module is already called "{dotted}". Rename the file.')

    agent: Agent | None = getattr(module, name, None)
    if callable(agent):
        return agent
    own = [key for key, value in vars(module).items() if inspect.isfunction(value) and value.__module__ == dotted]
    hint = f"Name one after a #: it has {', '.join(own)}." if own else "Define one, and name it after a #."
    raise LookupError(f'It has no function "{name}". {hint}' if name else f"No function is named. {hint}")


def takes_context(agent: Agent) -> bool:
    """A second parameter that has a default is the agent's own business, unless its name says otherwise."""
    parameters = inspect.signature(agent).parameters.values()
    positional = [each for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    return any(each.default is each.empty or each.name in ("context", "ctx") for each in positional[1:2])


async def settled(returned: object) -> object:
    if inspect.isawaitable(returned):
        returned = await returned
    return joined([piece async for piece in returned]) if isinstance(returned, AsyncIterable) else returned


def joined(pieces: list[object]) -> str:
    texts = [piece for piece in pieces if isinstance(piece, str)]
    if len(texts) < len(pieces):
        raise TypeError("It returned a stream of something other than text.")
    return "".join(texts)


def as_data(value: object) -> object:
    """A framework's result holds the prompt and every step too, so only a Pydantic model counts as data."""
    dump: Agent | None = getattr(value, "model_dump", None)
    if dump is None:
        raise TypeError(f"It returned a {type(value).__name__}. Return the answer itself, as text or as JSON data.")
    return dump(mode="json")


def answer_of(returned: object) -> dict[str, object]:
    if isinstance(returned, Iterator):
        returned = joined(list(returned))
    if returned is None or isinstance(returned, str):
        return {"text": returned or ""}
    return {"json": json.dumps(returned, default=as_data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))}


def failure(error: Exception) -> dict[str, object]:
    traceback.print_exc()
    return {"error": f"{type(error).__name__}: {error}"}


def main() -> None:
    file, name = sys.argv[1:]
    sys.argv = [file]
    os.set_inheritable(3, False)
    channel = socket.socket(fileno=3)
    channel.setblocking(True)
    # One loop for every case, because a client that is made on import stays bound to the first loop that uses it.
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)

    def send(reply: dict[str, object]) -> None:
        sys.stdout.flush()
        sys.stderr.flush()
        channel.sendall(json.dumps(reply).encode() + b"\n")

    try:
        agent = load(Path(file), name)
        wants_context = takes_context(agent)
    except Exception as error:
        return send(failure(error))
    send({"ready": True})

    for line in channel.makefile("rb"):
        call = json.loads(line)
        context = {**call["context"], "thread_id": call["context"]["threadId"]}
        try:
            returned = agent(call["input"], context) if wants_context else agent(call["input"])
            send(answer_of(loop.run_until_complete(settled(returned))))
        except Exception as error:
            send(failure(error))


if __name__ == "__main__":
    main()
