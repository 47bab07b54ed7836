"""Finds the code in a model's answer."""

import re
from collections.abc import Iterator
from types import CodeType

CODE_FILE = "<code>"
FENCE = re.compile(r"( *)(?:```+|~~~+)[ \t]*([\w+-]*)[^`]*")
CODE_LANGUAGES = {"", "py", "py3", "python", "python3"}
DEFINITION = re.compile(r"^(?:(?:async +)?def +|class +)(\w+)|^(\w+) *= *lambda\b", re.MULTILINE)
ASSIGNMENT = re.compile(r"^(\w+) *(?::[^=\n]+)?=", re.MULTILINE)
WORD = re.compile(r"\w+")
# A fence that shares its line with other text, or the tags that some models write for one.
LOOSE_FENCE = re.compile(r"(?<=[^\s`]) *(```\w*) *$|^ *(?:</?code>|\[/?PYTHON\]) *$", re.MULTILINE)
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
    if answer.startswith(" ") and definitions(answer.lstrip()) & needs:
        yield answer.lstrip()  # some tokenizers put a space before every answer
    before, blocks = split_fences(LOOSE_FENCE.sub(lambda found: "\n" + (found[1] or "```"), answer))
    # Blocks after the last that defines what the tests need are examples of its use.
    defining = [i for i, block in enumerate(blocks) if definitions(block) & needs]
    if defining:
        *earlier, last = blocks[: defining[-1] + 1]
        yield with_helpers(last, earlier, needs)
        yield last
    elif blocks:
        if before[:1].isspace() and before.strip() or definitions(before):
            yield before  # a completion that closes a fence which the prompt opened
        yield blocks[0]


def with_helpers(code: str, earlier: list[str], needs: set[str]) -> str:
    """Put before some code the earlier blocks that it or the tests rely on, and no draft or example."""
    for block in reversed(earlier):
        lacking = {*WORD.findall(code), *needs} - definitions(code) - set(ASSIGNMENT.findall(code))
        variables = ASSIGNMENT.findall(block) if needs.isdisjoint(WORD.findall(block)) else ()
        if IMPORTS_ONLY.fullmatch(block) or lacking & {*definitions(block), *variables}:
            code = f"{block}\n{code}"
    return code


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
