"""Reads a case's tests, and compiles them so that they all run and are guarded."""

import ast
import re
import sys
from contextlib import suppress
from importlib.util import find_spec
from types import CodeType
from typing import Any, TypedDict

from pytests_guard import CALLED, RUN_CLASS
from pytests_rewrite import BUILTINS, is_test, rewrite

TESTS_FILE = "<tests>"
DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
NOT_HERE = "the sandbox has the standard library and the pure-Python packages in `include`, and no native code"


class Unusable(Exception):
    """The fault is the case's, so there is nothing to measure."""


class Suite(TypedDict):
    prompt: str
    entry_point: str
    helpers: CodeType  # what the prompt defines, safe from redefinition by the code
    code: CodeType
    lines: list[str]
    needs: set[str]  # the names under test
    imports: set[str]
    mocks: bool


def read_suite(expected: object) -> Suite:
    record = expected if isinstance(expected, dict) else {"test": expected}
    source = join([record.get(key) for key in ("test_imports", "test_setup_code", "test", "test_list")])
    entry_point = join(record.get("entry_point"))
    prompt = join(record.get("prompt")) if entry_point else ""
    try:
        tree = ast.parse(source, TESTS_FILE)
        check_imports(tree)
        used, bound, imports = survey(tree)
        calls = missing_calls(tree.body, used, entry_point)
        if not calls and not can_fail(tree.body):
            raise Unusable("expected holds no test to run: give asserts, or a record with `test` and `entry_point`")
        rewrite(tree)
        tree.body += ast.parse("\n" * (source.count("\n") + 1) + "\n".join(calls)).body
        code = compile(tree, TESTS_FILE, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise Unusable(f"the tests do not compile: {error}") from None
    # If the tests use nothing else of the code's, a function such as `sum` is the one under test.
    needs = used - bound - BUILTINS - {"math"} or used - bound - {"math"}
    if entry_point:  # which may be an expression, such as Solution().solve
        needs = {re.split(r"\W", entry_point)[0]}
    imports |= used & {"math"} | ({"asyncio"} if "async def" in source else set())  # which runs such tests
    mocks = "patch" in source and "mock" in source
    mocks |= any(re.search(rf"\b{name}\.\w+ *=[^=]", source) for name in imports if name in sys.stdlib_module_names)
    return {
        "prompt": prompt, "entry_point": entry_point, "helpers": compile_prompt(prompt), "code": code,
        "lines": source.split("\n"), "needs": needs, "imports": imports & sys.stdlib_module_names, "mocks": mocks,
    }  # fmt: skip


def compile_prompt(prompt: str) -> CodeType:
    """Compile a prompt, which may stop at a function's colon. Prose compiles to nothing."""
    for source in prompt, prompt + "\n" + " " * 16 + "pass":
        with suppress(SyntaxError, ValueError):
            return compile(source, "<prompt>", "exec", dont_inherit=True)
    return compile("", "<prompt>", "exec")


def join(part: object) -> str:
    if isinstance(part, str) and part.startswith("["):  # a list in a CSV cell
        with suppress(SyntaxError, ValueError):
            part = ast.literal_eval(part)
    if isinstance(part, list):
        return "\n".join(filter(None, map(join, part)))
    if part is not None and not isinstance(part, str):
        raise Unusable(f"tests are text or a list of texts, and expected holds {part!r:.80}")
    return part or ""


def check_imports(tree: ast.Module) -> None:
    for node in tree.body:
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [getattr(node, "module", "")]
        for package in (name.partition(".")[0] for name in names if name):
            if package != "solution" and package not in sys.modules and not find_spec(package):
                raise Unusable(f"the tests import {package}: {NOT_HERE}")


def survey(tree: ast.Module) -> tuple[set[str], set[str], set[str]]:
    """Return the names that the tests use, the names that they bind, and the packages that they import."""
    used: set[str] = set()
    bound: set[str] = set()
    imports: set[str] = set()
    pending: list[Any] = [tree]
    for node in pending:
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else bound).add(node.id)
            continue
        if isinstance(node, DEFINITIONS):
            bound.add(node.name)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.alias):
            bound.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Import):
            imports.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            imports.add((node.module or "").partition(".")[0])
        for field in node._fields:
            child = getattr(node, field)
            for item in child if type(child) is list else (child,):
                if type(item) is not ast.Constant and isinstance(item, ast.AST):
                    pending.append(item)
    return used, bound, imports


def missing_calls(statements: list[ast.stmt], used: set[str], entry_point: str) -> list[str]:
    """Return statements that run the tests which are defined but left for a test runner to find."""
    calls = []
    classes: set[str] = set()
    for node in statements:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            calls += missing_calls(node.body, used, entry_point)
        elif isinstance(node, ast.ClassDef):
            inherits = any(ast.unparse(base) in classes for base in node.bases)
            if has_tests := inherits or any(map(is_test, node.body)):
                classes.add(node.name)
            if has_tests and (node.bases or node.name.startswith("Test")):
                calls.append(f"{RUN_CLASS}({node.name})")
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and (is_test(node) or node.name == "check"):
            wanted = len(node.args.args) - len(node.args.defaults)
            # With an argument that the tests give it themselves, it is a helper.
            if wanted and node.name in used:
                continue
            if wanted > bool(entry_point):
                raise Unusable(f"nothing calls {node.name} in the tests: call it, or give the record an `entry_point`")
            mark = ast.parse(f"{CALLED}.add({node.name!r})").body
            node.body[:0] = [ast.increment_lineno(statement, node.lineno - 1) for statement in mark]
            invocation = f"{node.name}({entry_point if wanted else ''})"
            if isinstance(node, ast.AsyncFunctionDef):
                invocation = f"__import__('asyncio').run({invocation})"
            calls.append(f"if {node.name!r} not in {CALLED}: assert {invocation} is not False, 'it returned False'")
    return calls


def can_fail(statements: list[ast.stmt]) -> bool:
    """Report whether statements check anything. A comparison that is bare, printed or assigned does not."""
    checks = ast.Assert | ast.Raise | ast.Call
    asserting = {s.name for s in statements if isinstance(s, DEFINITIONS) and holds(s, ast.Assert)}
    for statement in statements:
        match statement:
            case ast.Expr(ast.Call(ast.Name("print"))) if not asserting:
                pass
            case ast.Expr(ast.Call() | ast.ListComp()):
                return True
            case ast.Assign(value=ast.Call(ast.Name(name))) if name in asserting:
                return True
            case _ if not isinstance(statement, (*DEFINITIONS, ast.Assign, ast.Expr)) and holds(statement, checks):
                return True
    return False


def holds(tree: ast.AST, kinds: Any) -> bool:
    return any(isinstance(node, kinds) for node in ast.walk(tree))
