"""Rewrites the tests' syntax tree to go through pytests_guard."""

import ast
import builtins
from typing import Any

from pytests_guard import ASSERT_OPERATORS, COMPARE, LEND, PAIR, RETURNED

BUILTINS = set(dir(builtins))


def rewrite(tree: ast.Module) -> None:
    guard(tree)
    tree.body = [each for statement in tree.body for each in (statement, *lending(statement))]


def lending(statement: ast.stmt) -> list[ast.stmt]:
    """Return what lets the code use a module or class that this binds, as it could if both were one file."""
    names = []
    if isinstance(statement, ast.ClassDef) and not any(map(is_test, statement.body)):
        names = [statement.name]
    elif isinstance(statement, ast.Import | ast.ImportFrom) and getattr(statement, "module", "") != "__future__":
        names = [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
    arguments = [ast.copy_location(ast.Constant(name), statement) for name in names if name != "*"]
    return [ast.copy_location(ast.Expr(call(statement, LEND, *arguments)), statement)] if arguments else []


def is_test(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test")


def guard(node: Any) -> Any:
    """Route the comparisons and calls in a tree through pytests_guard, in place."""
    for field in node._fields:
        child = getattr(node, field)
        if type(child) is list:
            child[:] = [
                guard(item) if type(item) is not ast.Constant and isinstance(item, ast.AST) else item for item in child
            ]
        elif isinstance(child, ast.AST):
            setattr(node, field, guard(child))
    if type(node) is ast.Compare:
        return comparison(node, [type(operator).__name__ for operator in node.ops], node.left, *node.comparators)
    if type(node) is not ast.Call:
        return node
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    if name == "main" and ast.unparse(node.func) in ("unittest.main", "pytest.main"):
        return ast.copy_location(ast.Constant(None), node)  # missing_calls does its work, and does not exit
    if name in ASSERT_OPERATORS and len(node.args) > 1 and ast.Starred not in map(type, node.args[:2]):
        vetted = call(node, PAIR, ast.copy_location(ast.Constant(ASSERT_OPERATORS[name]), node), *node.args[:2])
        node.args[:2] = [ast.copy_location(ast.Starred(vetted, ast.Load()), node)]
    elif name in ("abs", "fabs") and node.args and isinstance(getattr(node.args[0], "op", None), ast.Sub):
        node.args[0] = comparison(node, ["Sub"], node.args[0].left, node.args[0].right)  # type: ignore[attr-defined]
    return node if name in BUILTINS else call(node, RETURNED, node)


def comparison(at: ast.expr, operators: list[str], *operands: ast.expr) -> ast.expr:
    constants = [ast.copy_location(ast.Constant(value), at) for value in (at.lineno, " ".join(operators))]
    return call(at, COMPARE, *constants, *operands)


def call(at: ast.expr | ast.stmt, name: str, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.copy_location(ast.Name(name, ast.Load()), at), list(arguments), []), at)
