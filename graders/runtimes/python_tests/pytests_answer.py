"""Finds the code in a model's answer."""

import re
from collections.abc import Iterator
from types import CodeType

CODE_FILE = "<code>"
FENCE = re.compile(r"( *)(?:```+|~~~+)[ \t]*([\w+-]*)[^`]*")
CODE_LANGUAGES = {"", "py", "py3", "python", "python3"}
DEFINITION = re.compile(r"^(?:(?:async +)?def +|class +)(\w+)|^(\w+) *= *lambda\b", re.MULTILINE)
IMPORTS_ONLY = re.compile(r"(?:(?:import|from) .*\n|\n)+")


def compile_answer(answer: str, prompt: str, entry_point: str, needs: set[str]) -> CodeType:
    """Compile the first reading of an answer that is Python, or raise the fault of the likeliest."""
    answer = answer.replace("\r\n", "\n")
    faults: list[tuple[bool, int, SyntaxError]] = []  # those of a fenced block sort first
    for code in readings(answer, needs):
        # A completion continues the prompt. A whole function may also stand alone.
        alone = [code] if prompt and entry_point in definitions(code) else []
        for program in prompt + code, *alone:
            try:
                return compile(program + "\n", CODE_FILE, "exec", dont_inherit=True)
            except SyntaxError as fault:
                faults.append((code is answer, len(faults), fault))
    raise min(faults)[2]


def readings(answer: str, needs: set[str]) -> Iterator[str]:
    yield answer  # first, since a fence may be inside one of its strings
    before, blocks = split_fences(answer)
    if not blocks:
        return
    # Blocks after the last that defines what the tests need are examples of its use.
    defining = [i for i, block in enumerate(blocks) if definitions(block) & needs]
    if defining:
        *earlier, last = blocks[: defining[-1] + 1]
        helpers = [
            b
            for b in earlier
            if IMPORTS_ONLY.fullmatch(b) or definitions(b) and not definitions(b) <= definitions(last)
        ]
        yield "\n".join([*helpers, last])
        yield last
    else:
        if before[:1].isspace() and before.strip() or definitions(before):
            yield before  # a completion that closes a fence which the prompt opened
        yield blocks[0]


def split_fences(answer: str) -> tuple[str, list[str]]:
    """Return the text before the first fence, and the Python blocks. The last may be unclosed."""
    before: list[str] = []
    blocks: list[list[str]] = []
    lines, inside, indent = before, False, ""
    for line in answer.split("\n"):
        fence = FENCE.fullmatch(line)
        if not fence or inside and len(fence[1]) > len(indent) + 3:
            lines.append(line.removeprefix(indent) + "\n")
            continue
        lines, inside, indent = [], not inside, fence[1]
        if inside and fence[2].lower() in CODE_LANGUAGES:
            blocks.append(lines)
    return "".join(before), ["".join(block) for block in blocks]


def definitions(code: str) -> set[str]:
    return {function or variable for function, variable in DEFINITION.findall(code)}
