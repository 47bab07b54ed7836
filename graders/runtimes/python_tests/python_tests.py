"""The built-in python_tests: runs a model's code against a case's tests.

Everything is parsed and compiled before the code runs. From then on nothing is used
that the code could have replaced: each of these modules has its own copy of the
builtins, and is out of sys.modules.
"""

import builtins
import sys
from importlib import import_module
from types import ModuleType
from typing import Any

from _lockdown import engage  # type: ignore[import-not-found]
from pytests_answer import CODE_FILE, compile_answer
from pytests_compare import last_compared
from pytests_guard import guarded_builtins, keeper
from pytests_suite import NOT_HERE, TESTS_FILE, Suite, Unusable, read_suite

__builtins__ = vars(builtins).copy()  # type: ignore[assignment]

# What solutions and tests commonly import is loaded once, not for each record.
for common in "bisect", "copy", "dataclasses", "hashlib", "heapq", "random", "string", "unittest":
    import_module(common)

# Solutions take it for infinity, and the sandbox's own is only 2**31 - 1.
sys.maxsize = 2**63 - 1

MODULES = sys.modules
OWN_MODULES = [name for name in MODULES if name == __name__ or name.startswith("pytests_")]
LONGEST_TEXT = 200


def grade(output: object, expected: object) -> bool | dict[str, object]:
    if not isinstance(output, str):
        raise TypeError("python_tests grades text: point the grader's output at the code")
    try:
        suite = read_suite(expected)
    except Unusable as fault:
        return {"score": None, "note": str(fault)}
    try:
        code = compile_answer(output, suite["prompt"], suite["entry_point"], suite["needs"])
    except (SyntaxError, ValueError, RecursionError) as error:
        return {"score": 0, "note": f"the code does not compile: {error}"}

    solution = MODULES["solution"] = ModuleType("solution")
    vars(solution)["__builtins__"] = builtins
    for name in OWN_MODULES:
        del MODULES[name]
    restore = keeper(suite["imports"])
    defined = vars(solution)
    scope: dict[str, Any] = {"__name__": "__main__"}  # the tests' names, in no module that the code could import

    def after_call() -> None:
        if not suite["mocks"]:  # else the patches may be the tests' own
            restore()
        if not suite["entry_point"]:  # the call may have changed a global that the tests read
            scope.update({name: defined[name] for name in suite["needs"] if name in defined})

    def lend(*names: str) -> None:
        for name in names:
            defined.setdefault(name, scope[name])

    scope["__builtins__"] = guarded_builtins(after_call, lend)
    try:
        exec(suite["helpers"], scope)
        engage(vars(builtins))
        exec(suite["helpers"], defined)  # for an answer that stands alone
        exec(code, defined)
        restore()
        share(defined, scope, suite)
        exec(suite["code"], scope)
    except MemoryError:
        raise
    except BaseException as error:
        return {"score": 0, "note": explain(error, suite["lines"])}
    return True


def share(defined: dict[str, Any], scope: dict[str, Any], suite: Suite) -> None:
    """Give the tests what the code defined, but for the prompt's helpers and the builtins."""
    for name, value in list(defined.items()):
        if type(name) is not str:
            continue
        # A class in the prompt must be the same one on both sides, for isinstance, == and except.
        is_prompts_class = isinstance(scope.get(name), type) and scope[name].__module__ == "__main__"
        if name in suite["needs"] or is_prompts_class or name not in scope and name not in scope["__builtins__"]:
            scope[name] = value


def explain(error: BaseException, test_lines: list[str]) -> str:
    """Say what was raised, and the last lines of the code and of the tests that were reached."""
    lines = {}
    trace = error.__traceback__
    while trace:
        lines[trace.tb_frame.f_code.co_filename] = trace.tb_lineno
        trace = trace.tb_next
    note = f"{type(error).__name__}: {shorten(str(error))}".removesuffix(": ")
    if isinstance(error, SystemExit):
        note = "the code exited before the tests ended"
    if isinstance(error, ModuleNotFoundError):
        note += f": {NOT_HERE}"
    if CODE_FILE in lines:
        note += f" (line {lines[CODE_FILE]} of the code)"
    if 0 < (line := lines.get(TESTS_FILE, 0)) <= len(test_lines):
        note += f"\n{shorten(test_lines[line - 1].strip())}"
        if isinstance(error, AssertionError) and CODE_FILE not in lines and line in last_compared:
            note += "\ncompared " + " with ".join(shorten(show(value)) for value in last_compared[line])
    return note


def show(value: object) -> str:
    try:
        return repr(value)
    except Exception:
        return f"a {type(value).__name__}"


def shorten(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"
