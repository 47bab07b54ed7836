"""Turns an exception into a note that says where it was raised and what to do."""

import sys

NATIVE = {
    "numpy",
    "scipy",
    "pandas",
    "sklearn",
    "torch",
    "tensorflow",
    "jax",
    "matplotlib",
    "pydantic_core",
    "rapidfuzz",
}
MOST_CALLERS = 4


def describe(error: BaseException) -> str:
    places, packages = [], []
    trace = error.__traceback__
    while trace:
        frame = trace.tb_frame
        if frame.f_code.co_filename.startswith(("/app/", "/include/")):
            places.append(place(frame.f_code.co_filename, trace.tb_lineno))
            packages.append(frame.f_globals.get("__name__", "").partition(".")[0])
        trace = trace.tb_next
    message = str(error)
    if isinstance(error, SyntaxError) and (error.filename or "").startswith("/"):
        places.append(place(error.filename or "", error.lineno))
        message = error.msg
    note = f"{type(error).__name__}: {message}".removesuffix(": ")
    if isinstance(error, ImportError):
        note += advice(error, packages)
    if isinstance(error, FileNotFoundError):
        note += ". A script can read only the files and folders that its grader lists in `include`"
    if not places:
        return note
    innermost, *callers = dict.fromkeys(reversed(places))
    del callers[MOST_CALLERS - 1 : -1]
    return f"{innermost}: {note}" + "".join(f"\n  called from {caller}" for caller in callers)


def place(file: str, line: int | None) -> str:
    return f"{file.removeprefix('/app/')}:{line}"


def advice(error: ImportError, importers: list[str]) -> str:
    package = (error.name or "").partition(".")[0]
    for name in [*importers, package]:
        if name in NATIVE:
            return (
                f". {name} is compiled to native code, which cannot run in the WebAssembly sandbox:"
                " use the standard library (math, statistics, fractions) or a pure-Python package"
            )
    if not isinstance(error, ModuleNotFoundError):
        return ""
    if package in sys.stdlib_module_names:
        return ". This part of the standard library needs native code or an operating system, which the sandbox lacks"
    return (
        ". A pure-Python package can be used: install it with `pip install --target vendor NAME`,"
        ' and give the grader include = ["vendor"]. One with native code cannot run in the sandbox'
    )
