"""text_loop.py GRADER RECORDS: what a user would write in place of a text grader."""

import re
import string
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

from record_loop import grade_all

ANSWER = re.compile(r"So the answer is (.*?)\.?$")
ARTICLE = re.compile(r"\b(?:a|an|the)\b")
CHOICE = re.compile(r"[Aa]nswer(?: is|:) \(?([A-Z])\b")
LAST_LINE = re.compile(r"(?m)^A: \d+$")
NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
WORD = re.compile(r"[^\W_]+")
NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def last(pattern: re.Pattern[str], text: str) -> str:
    return str((pattern.findall(text) or [""])[-1])


def number(output: str, expected: str) -> bool:
    answer = last(NUMBER, output).replace(",", "")
    return answer != "" and float(answer) == float(expected.replace(",", ""))


def squad(text: str) -> list[str]:
    return ARTICLE.sub(" ", text.lower().translate(NO_PUNCTUATION)).split()


def exact_squad(output: str, expected: list[str]) -> bool:
    return squad(output) in map(squad, expected)


def f1(a: list[str], b: list[str]) -> float:
    return 2 * (Counter(a) & Counter(b)).total() / max(len(a) + len(b), 1)


def best_f1(output: str, expected: list[str]) -> float:
    words = squad(output)
    return max(f1(words, squad(text)) for text in expected)


def levenshtein(a: str, b: str) -> float:
    """Use Myers's algorithm on Python's integers, which is far faster than the usual table."""
    matches: dict[str, int] = {}
    for i, char in enumerate(b):
        matches[char] = matches.get(char, 0) | 1 << i
    rows = (1 << len(b)) - 1
    rises, falls = rows, 0
    for char in a:
        equal = matches.get(char, 0) | falls
        diagonal = (((equal & rises) + rises) ^ rises) | equal
        across = (falls | ~(diagonal | rises)) << 1 | 1
        rises, falls = (((rises & diagonal) << 1 | ~(diagonal | across)) & rows, across & diagonal & rows)
    return 1 - (len(a) + rises.bit_count() - falls.bit_count()) / max(len(a), len(b), 1)


def rouge_l(a: list[str], b: list[str]) -> float:
    row = [0] * (len(b) + 1)
    for word in a:
        above, row = row, [0]
        for j, other in enumerate(b):
            row.append(above[j] + 1 if word == other else max(above[j + 1], row[j]))
    return 2 * row[-1] / max(len(a) + len(b), 1)


GRADERS: dict[str, Callable[[str, Any], float]] = {
    "exact": lambda output, expected: output.strip() in map(str.strip, expected),
    "exact-squad": exact_squad,
    "f1": best_f1,
    "extract": lambda output, expected: last(ANSWER, output).strip() == expected,
    "choice": lambda output, expected: last(CHOICE, output) == expected.strip("()"),
    "extract-number": lambda output, expected: last(NUMBER, output) == expected,
    "number": number,
    "contains": lambda output, expected: expected in output,
    "regex": lambda output, _: LAST_LINE.search(output) is not None,
    "rubric": lambda output, expected: (3 * number(output, expected) + (expected in output)) / 4,
    "levenshtein": levenshtein,
    "rouge-1": lambda output, expected: f1(WORD.findall(output.lower()), WORD.findall(expected.lower())),
    "rouge-l": lambda output, expected: rouge_l(WORD.findall(output.lower()), WORD.findall(expected.lower())),
}


if __name__ == "__main__":
    grade_all(GRADERS[sys.argv[1]], sys.argv[2])
