"""What the tests call, once rewritten, so that the code under test cannot decide them itself."""

import builtins
import math
import sys
from collections import Counter, deque
from collections.abc import Callable, Mapping
from collections.abc import Set as AbstractSet
from contextlib import suppress
from fractions import Fraction
from importlib import import_module
from operator import contains, eq, ge, gt, is_, is_not, le, lt, ne, sub
from types import FunctionType, MappingProxyType, ModuleType, WrapperDescriptorType
from typing import Any
from unittest import TestCase
from weakref import ProxyTypes

PRIVATE = __builtins__ = vars(builtins).copy()  # type: ignore[assignment]
MODULES = sys.modules

COMPARE, RETURNED, PAIR, RUN_CLASS = "__compare__", "__returned__", "__pair__", "__run_class__"
TWO_SIDED_ASSERTS = {
    name
    for name in dir(TestCase)
    if name.startswith("assert") and "Not" not in name and name.endswith(("Equal", "Less", "Greater"))
}
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": eq, "NotEq": ne, "Lt": lt, "LtE": le, "Gt": gt, "GtE": ge, "Is": is_, "IsNot": is_not, "Sub": sub,
    "In": lambda a, b: contains(b, a), "NotIn": lambda a, b: not contains(b, a),
}  # fmt: skip

DECIDERS = "__eq__", "__lt__", "__le__", "__gt__", "__ge__", "__sub__", "__rsub__"
TRUSTED = {id(method) for kind in (Fraction, Counter, Mapping, AbstractSet) for method in vars(kind).values()}
SCALARS = {id(kind) for kind in (type(None), bool, int, float, complex, str, bytes)}
OPAQUE = {id(kind) for kind in (MappingProxyType, *ProxyTypes)}  # these hand the comparison to what they hide
CONTAINERS: tuple[Any, ...] = list, tuple, set, frozenset, deque, type({}.keys()), type({}.items())
# A metaclass can lie about a class's attributes, but not to these.
bases_of, members_of = vars(type)["__mro__"].__get__, vars(type)["__dict__"].__get__

last_compared: dict[int, tuple[object, ...]] = {}  # by line, for the note
tests_builtins = {**PRIVATE, "math": math}  # some suites rely on the code to import it


def guarded_builtins(after_call: Callable[[], None]) -> dict[str, Any]:
    """Return the builtins of the tests, with what their rewritten form needs."""

    def returned(result: object) -> object:
        after_call()
        return result

    tests_builtins.update({COMPARE: compare, RETURNED: returned, PAIR: pair, RUN_CLASS: run_class})
    return tests_builtins


def compare(line: int, operators: str, *operands: Any) -> Any:
    last_compared[line] = operands
    result = None
    for name, left, right in zip(operators.split(), operands, operands[1:]):
        result = OPERATORS[name](left, right)
        if name == "Sub":
            pair(left, right)
        elif not result:
            break
        elif name == "In":  # only a list or a tuple asks each of its items
            pair(left, right if type(right) in (list, tuple) else left)
        elif name not in ("Is", "IsNot", "NotEq", "NotIn"):
            pair(left, right)
    return result


def pair(left: object, right: object) -> tuple[object, object]:
    """Refuse to let an object that makes its own comparisons stand in for plain data."""
    sides = [decider_in(left), decider_in(right)]
    for decider in filter(None, sides):
        if not all(sides) or decider[0] == object():
            raise AssertionError(
                f"a {type(decider[0]).__name__} decides its own comparisons, so it cannot pass for a plain value"
            )
    return left, right


def decider_in(value: object) -> tuple[object] | None:
    """Find, at any depth, an object whose comparisons neither Python nor the tests define."""
    pending: list[Any] = [value]
    seen = set()
    for item in pending:
        kind = type(item)
        if id(kind) in SCALARS or id(item) in seen:
            continue
        seen.add(id(item))
        if kind is not list and kind is not tuple and decides(kind):
            return (item,)
        if issubclass(kind, dict):
            pending += *dict.keys(item), *dict.values(item)
        elif issubclass(kind, CONTAINERS):
            pending += next(base for base in CONTAINERS if issubclass(kind, base)).__iter__(item)
        elif any(base is Fraction for base in bases_of(kind)):
            pending += item.numerator, item.denominator
    return None


def decides(kind: type) -> bool:
    methods = {
        name: members_of(base)[name]
        for base in reversed(bases_of(kind))
        for name in DECIDERS
        if name in members_of(base)
    }
    return id(kind) in OPAQUE or not all(
        type(method) is WrapperDescriptorType
        or id(method) in TRUSTED
        or (type(method) is FunctionType and method.__builtins__ is tests_builtins)  # type: ignore[attr-defined]
        for method in methods.values()
    )


def run_class(tests: Any) -> None:
    """Run a class of tests, in the style of unittest or of pytest, up to the first failure."""
    unit = issubclass(tests, TestCase)
    if getattr(tests, "__unittest_skip__", False):
        return
    if unit:
        tests.setUpClass()
    for name in dir(tests):
        method = getattr(tests, name) if name.startswith("test") else None
        if callable(method) and not hasattr(method, "__unittest_skip__"):
            case = tests(name) if unit else tests()
            for step in ("setUp", name, "tearDown") if unit else ("setup_method", name, "teardown_method"):
                if hasattr(case, step):
                    getattr(case, step)()


def keeper(packages: set[str]) -> Callable[[], None]:
    """Return a function that puts back the functions, classes and methods of the packages that the tests use."""
    modules: dict[str, ModuleType] = {}
    for name in sorted(packages - {"sys"}):
        with suppress(ImportError):  # the tests will say so
            modules[name] = import_module(name)
    owners: list[Any] = list(modules.values())
    if "unittest" in modules:
        owners += TestCase, builtins  # its assertions use the shared builtins
    kept = []
    for owner in owners:
        members = {name: value for name, value in vars(owner).items() if callable(value)}
        kept.append((owner, vars(owner).get, members))

    def restore() -> None:
        MODULES.update(modules)
        for owner, get, members in kept:
            if not all(map(is_, map(get, members), members.values())):
                for name, value in members.items():
                    setattr(owner, name, value)

    return restore
