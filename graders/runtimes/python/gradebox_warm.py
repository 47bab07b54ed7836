"""Does before the snapshot what a script would otherwise do again for every record.

Python imports a module and compiles a pattern once and then remembers it, but here
nothing is remembered from one record to the next. The user's function is never called.
"""

import ast
import re
import sys
from contextlib import suppress
from types import FunctionType, ModuleType

TAKE_A_PATTERN = {"compile", "search", "match", "fullmatch", "findall", "finditer", "split", "sub", "subn"}


def prepare() -> None:
    """Prepare the script and the modules beside it."""
    done: set[ModuleType] = set()
    while pending := [m for m in list(sys.modules.values()) if is_sibling(m) and m not in done]:
        for module in pending:
            done.add(module)
            with open(module.__file__ or "", "rb") as file:
                tree = ast.parse(file.read())
            for statement in tree.body:
                if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                    for node in ast.walk(statement):
                        with suppress(Exception, SystemExit):  # it will be raised again, where it can be reported
                            anticipate(node, module)


def is_sibling(module: object) -> bool:
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    return isinstance(file, str) and file.rpartition("/")[0] == "/app"


def anticipate(node: ast.AST, module: ModuleType) -> None:
    match node:
        case ast.Import(names):
            for alias in names:
                __import__(alias.name)
        case ast.ImportFrom(str(name), names, 0):
            __import__(name, fromlist=[alias.name for alias in names])
        case ast.Call(ast.Attribute(ast.Name("re"), method), [pattern, *_]) if method in TAKE_A_PATTERN:
            flags = 0
            for part in ast.walk(node):
                if isinstance(part, ast.Attribute) and part.attr in re.RegexFlag.__members__:
                    flags |= re.RegexFlag[part.attr]
            re.compile(vars(module)[pattern.id] if isinstance(pattern, ast.Name) else ast.literal_eval(pattern), flags)
        case ast.Call(callee):
            function = resolve(callee, module)
            # Of the names in a function's code, only those of the modules that it imports have a dot.
            for name in function.__code__.co_names if isinstance(function, FunctionType) else ():
                if "." in name:
                    __import__(name)


def resolve(node: ast.expr, module: ModuleType) -> object:
    """Return what a name such as sympy.simplify stands for, without running anything."""
    if isinstance(node, ast.Name):
        return vars(module).get(node.id)
    if isinstance(node, ast.Attribute) and isinstance(owner := resolve(node.value, module), ModuleType):
        return vars(owner).get(node.attr)
    return None
