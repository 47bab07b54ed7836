"""metrics_loop.py GRADER RECORDS [SCHEMA]: what a user would write in place of a structured grader."""

import importlib
import json
import sys
from collections.abc import Callable
from typing import Any

from record_loop import grade_all


def parse(output: str) -> Any:
    try:
        return json.loads(output)
    except ValueError:
        return None


def replay(messages: list[dict[str, Any]], golden: dict[str, Any]) -> bool:
    functions = [call["function"] for message in messages for call in message.get("tool_calls") or ()]
    return bool([{"name": f["name"], "arguments": json.loads(f["arguments"])} for f in functions] == golden["calls"])


def choose(grader: str) -> Callable[[Any, Any], bool]:
    if grader == "json_schema":
        validator = importlib.import_module("jsonschema").Draft202012Validator(json.loads(sys.argv[3]))
        return lambda output, _: validator.is_valid(parse(output))
    if grader == "json_match":
        return lambda output, expected: parse(output) == expected
    if grader == "set_match":
        return lambda output, expected: set(parse(output) or ()) == set(expected)
    return replay


if __name__ == "__main__":
    grade_all(choose(sys.argv[1]), sys.argv[2])
