"""metrics_workload.py SHARED KIND COUNT DIR: write the inputs of one benchmark into DIR.

Translations and transcripts repeat the public data; orders and sets are made up.
About three outputs in ten are wrong.
"""

import json
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

Pairs = Iterator[tuple[Any, Any]]
WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heath", "inlet", "juniper"]


def orders() -> Pairs:
    """Yield an object as a model writes it, in a string, and the expected one."""
    while True:
        order: dict[str, Any] = {
            "order": random.randrange(10**6),
            "customer": {"name": " ".join(random.sample(WORDS, 2)), "member": random.random() < 0.5},
            "items": [{"sku": sku, "count": random.randint(1, 9)} for sku in random.sample(WORDS, 3)],
            "total": round(random.uniform(1, 500), 2),
        }
        yield json.dumps(order | {"total": -1} if random.random() < 0.3 else order), order


def sets() -> Pairs:
    while True:
        names = random.sample(WORDS, 6)
        yield json.dumps(random.sample(names, 5 if random.random() < 0.3 else 6)), names


def transcripts(shared: Path, keep: Callable[[dict[str, Any]], bool]) -> Pairs:
    """Yield the kept messages of tau-bench's conversations, and the calls."""
    runs = json.loads(subprocess.check_output(["zstd", "-dc", shared / "data/tau-bench/gpt-4o-airline.json.zst"]))
    for run in cycle(runs):
        messages = list(filter(keep, run["traj"]))
        functions = [call["function"] for message in messages for call in message.get("tool_calls") or ()]
        calls = [{"name": f["name"], "arguments": json.loads(f["arguments"])} for f in functions]
        yield messages, {"golden": 1, "calls": calls[: -1 if random.random() < 0.3 else None]}


def main(shared: Path, kind: str, count: int, folder: Path) -> None:
    random.seed(1)
    folder.mkdir(parents=True, exist_ok=True)
    if kind == "translations":
        for name, part in (("output.txt", "hyp.Online-A"), ("reference.txt", "ref.A")):
            text = (shared / f"data/wmt22-de-fr/generaltest2022.de-fr.{part}.fr").read_text("utf-8")
            # Numbered, so that segments are distinct as in a real test set: sacreBLEU caches them.
            numbered = zip(range(count), cycle(text.rstrip("\n").split("\n")))
            (folder / name).write_text("".join(f"{i} {line}\n" for i, line in numbered), "utf-8")
        return
    pairs = {
        "orders": orders(),
        "sets": sets(),
        "calls": transcripts(shared, lambda message: bool(message.get("tool_calls"))),
        "unprompted": transcripts(shared, lambda message: message["role"] != "system"),
        "conversations": transcripts(shared, lambda _: True),
    }
    with open(folder / "records.jsonl", "w") as records:
        for i, (output, expected) in zip(range(count), pairs[kind]):
            print(json.dumps({"id": f"case-{i}", "output": output, "expected": expected}), file=records)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), Path(sys.argv[4]))
