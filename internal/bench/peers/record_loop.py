"""The loop that the Python peers share."""

import json
from collections.abc import Callable
from typing import Any


def grade_all(grade: Callable[[Any, Any], float], path: str) -> None:
    scores = {}
    with open(path) as records, open("results.jsonl", "w") as results:
        for line in records:
            record = json.loads(line)
            score = scores[record["id"]] = +grade(record["output"], record["expected"])
            results.write(json.dumps({"id": record["id"], "score": score}) + "\n")
    print(sum(scores.values()) / len(scores))
