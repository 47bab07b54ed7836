"""Fits a record to the parameters of the user's function."""

from __future__ import annotations

import json
import os
from types import FunctionType, ModuleType

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Call = Callable[[dict[str, Any]], Any]

OFFERED = {"grade": ("output", "expected", "input", "options"), "run": ("input", "options")}
CO_VARKEYWORDS = 8


class Misuse(Exception):
    """The script breaks the contract."""


def adapt(script: ModuleType, name: str, options: dict[str, Any]) -> tuple[Call, dict[str, str]]:
    """Return a function of a record, and how it uses `expected` and `input`."""
    file = os.path.basename(script.__file__ or "")
    function: Any = getattr(script, name, None)
    if not callable(function):
        usual = "output, expected" if name == "grade" else "input"
        raise Misuse(f"{file} has no function {name}: add `def {name}({usual}):`")
    uses, takes_more = parameters(function)
    openai = name == "grade" and list(uses)[:2] == ["sample", "item"]
    if options and (openai or not (takes_more or "options" in uses)):
        raise Misuse(f"{name} in {file} takes no options: give it a parameter named options, or remove them")
    if openai:
        return (
            lambda record: function(as_sample(record["output"]), as_item(record)),
            {"expected": "optional", "input": "unused"},
        )

    offered = OFFERED[name]
    for parameter, use in uses.items():
        if use == "required" and parameter not in offered:
            raise Misuse(
                f"{name} in {file} has a parameter {parameter}: the names to choose from are {', '.join(offered)}"
            )
    if takes_more:
        uses = {field: "optional" for field in offered if field != "input" or name == "run"} | uses
    fields = {field: uses.get(field, "unused") if field in offered else "unused" for field in ("expected", "input")}
    fixed = {"options": options} if "options" in uses else {}

    def call(record: dict[str, Any]) -> Any:
        if "output" not in uses:  # the host itself holds back the other fields
            record.pop("output", None)
        return function(**record, **fixed)

    return call, fields


def parameters(function: Callable[..., Any]) -> tuple[dict[str, str], bool]:
    """Return each parameter as "required" or "optional", and whether there is a **kwargs."""
    if isinstance(function, FunctionType) and not vars(function):
        code = function.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        first_default = code.co_argcount - len(function.__defaults__ or ())
        optional = {*names[first_default : code.co_argcount], *(function.__kwdefaults__ or ())}
        takes_more = bool(code.co_flags & CO_VARKEYWORDS)
    else:
        import inspect  # slow to load, and needed only for decorated functions and other callables

        every = inspect.signature(function).parameters.values()
        names = tuple(p.name for p in every if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))
        optional = {p.name for p in every if p.default is not p.empty}
        takes_more = any(p.kind is p.VAR_KEYWORD for p in every)
    return {name: "optional" if name in optional else "required" for name in names}, takes_more


def as_sample(output: Any) -> dict[str, Any]:
    """Return an output (a text, a chat message or other JSON) as the `sample` of OpenAI's graders."""
    if isinstance(output, dict) and "output_text" in output:
        return output
    message = output
    if not (isinstance(output, dict) and "role" in output):
        text = output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)
        message = {"role": "assistant", "content": text}
    text = message.get("content") or ""
    try:
        parsed = json.loads(text)
    except (TypeError, ValueError):
        parsed = None
    tools = message.get("tool_calls") or []
    return {"output_text": text, "output_json": parsed, "output_tools": tools, "choices": [{"message": message}]}


def as_item(record: dict[str, Any]) -> dict[str, Any]:
    if "expected" not in record:
        return {}
    expected = record["expected"]
    return expected if isinstance(expected, dict) else {"expected": expected, "reference_answer": expected}
