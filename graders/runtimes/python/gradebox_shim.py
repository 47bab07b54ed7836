"""Loads the user's script, and calls it for each record."""

from __future__ import annotations

import builtins
import gc
import importlib.machinery
import json
import os
import site
import sys
from _json import encode_basestring_ascii, make_encoder
from types import CoroutineType, ModuleType

import gradebox_warm
from gradebox_call import Misuse, adapt
from gradebox_notes import describe

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gradebox_call import Call

    Field = str | bytes | None  # a text, other JSON, or absent
    Outcome = float | tuple[int, bytes]  # a score, or a status and a note
    Answer = Callable[[Field, Field, Field], Outcome]

# A script that patches builtins or json must not change how its result is read.
__builtins__ = vars(builtins).copy()  # type: ignore[assignment]

OK, ERROR, ABSENT, JSON, MEMORY = range(5)  # the ABI's statuses


def as_number(value: Any) -> float:
    if hasattr(value, "__float__"):
        return float(value)
    raise Misuse(f"the result holds a {type(value).__name__}, which has no JSON form")


encode = make_encoder(None, as_number, encode_basestring_ascii, None, ":", ",", False, False, True)


def load(entry: str, options: bytes) -> tuple[Answer | None, Outcome]:
    """Return the function that answers records, and the reply to configure."""
    settings = json.loads(entry)
    try:
        script = import_script(settings["script"], settings["path"])
        call, fields = adapt(script, settings["function"], json.loads(options))
        gradebox_warm.prepare()
    except BaseException as error:
        return None, failure(error)
    for name in [name for name in sys.modules if name.startswith("gradebox_")]:
        del sys.modules[name]
    gc.freeze()  # so that no record's collection visits, and so dirties, all that is loaded
    required = [name for name, use in fields.items() if use == "required"]
    read = read_score if settings["function"] == "grade" else read_output
    return answerer(call, required, read), (OK, json.dumps(settings["info"] | fields).encode())


def import_script(file: str, path: list[str]) -> ModuleType:
    """Import a file much as `python FILE` would run it, but not as __main__."""
    folder, name = os.path.split(os.path.splitext(file)[0])
    os.chdir(folder)
    sys.argv = [file]
    site.setquit()
    if name in sys.stdlib_module_names:  # a grader called json.py can still import json
        name = "grader"
        sys.path[:] = [*sys.path, folder, *path]
    else:
        sys.path[:] = [folder, *sys.path, *path]
        for sibling in os.listdir():  # it comes before a standard module that we happen to have loaded
            sys.modules.pop(sibling.removesuffix(".py"), None)
    script = sys.modules[name] = ModuleType(name)
    script.__file__ = file
    loader = script.__loader__ = importlib.machinery.SourceFileLoader(name, file)
    vars(script)["__builtins__"] = builtins
    loader.exec_module(script)
    return script


def answerer(call: Call, required: list[str], read: Callable[[Any], Outcome]) -> Answer:
    def answer(output: Field, expected: Field, input: Field) -> Outcome:
        record = {}
        try:
            for name, field in ("output", output), ("expected", expected), ("input", input):
                if field is not None:
                    record[name] = json.loads(field) if type(field) is bytes else field
                elif name in required:
                    return ABSENT, f"the case has no {name}".encode()
            result = call(record)
            return read(finish(result) if type(result) is CoroutineType else result)
        except BaseException as error:
            return failure(error)

    return answer


def finish(coroutine: CoroutineType[Any, Any, Any]) -> Any:
    """Run an async function, on an event loop only if the script could use one."""
    if asyncio := sys.modules.get("asyncio"):
        return asyncio.run(coroutine)
    try:
        while True:
            coroutine.send(None)
    except StopIteration as stop:
        return stop.value


def read_score(result: Any) -> Outcome:
    if result is None:
        return ABSENT, b"grade returned None"
    if isinstance(result, dict):
        return read_output(result)
    if hasattr(result, "__float__"):
        return float(result)
    raise Misuse(f'grade returned a {type(result).__name__}: return a bool, a number or {{"score": ...}}')


def read_output(result: Any) -> Outcome:
    return JSON, "".join(encode(result, 0)).encode()


def failure(error: BaseException) -> Outcome:
    note = str(error) if isinstance(error, Misuse) else describe(error)
    return MEMORY if isinstance(error, MemoryError) else ERROR, note.encode(errors="replace")
