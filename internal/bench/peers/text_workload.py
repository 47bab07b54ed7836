"""text_workload.py SHARED KIND COUNT FILE: repeat some of the public data as COUNT records."""

import json
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from typing import Any


def unpack(path: Path) -> bytes:
    return subprocess.check_output(["zstd", "-dc", path])


def pairs(data: Path, kind: str) -> list[tuple[str, Any]]:
    if kind == "answers":
        rows = map(json.loads, (data / "nq-open/NQ_FiD.jsonl").read_bytes().splitlines())
        return [(row["prediction"], row["answer"]) for row in rows]
    if kind == "reasoning":
        outputs = json.loads(unpack(data / "bbh/cot/date_understanding.json.zst"))["outputs"]
        return [(row["prediction"], row["target"]) for row in outputs]
    if kind == "solutions":
        rows = map(
            json.loads,
            unpack(data / "gsm8k/example_model_solutions.jsonl.zst").splitlines(),
        )
        return [
            (
                row["175b_verification"]["solution"],
                row["ground_truth"].rsplit("A: ", 1)[1],
            )
            for row in rows
        ]
    output, reference = (
        (data / f"wmt22-de-fr/generaltest2022.de-fr.{part}.fr").read_text("utf-8").rstrip("\n").split("\n")
        for part in ("hyp.Online-A", "ref.A")
    )
    return list(zip(output, reference))


def main(shared: Path, kind: str, count: int, path: Path) -> None:
    with open(path, "w") as records:
        for i, (output, expected) in zip(range(count), cycle(pairs(shared / "data", kind))):
            print(
                json.dumps({"id": f"case-{i}", "output": output, "expected": expected}),
                file=records,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), Path(sys.argv[4]))
