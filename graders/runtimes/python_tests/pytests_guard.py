"""What the tests call, once rewritten, so that the code under test cannot decide them itself."""

import builtins
import math
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from operator import is_
from types import CoroutineType, ModuleType
from typing import Any
from unittest import TestCase

from pytests_compare import compare, pair, tests_builtins

__builtins__ = vars(builtins).copy()  # type: ignore[assignment]
MODULES = sys.modules

COMPARE, RETURNED, PAIR, RUN_CLASS, LEND = "__compare__", "__returned__", "__pair__", "__run_class__", "__lend__"
CALLED = "__called__"  # the set of the test functions that have started
# The operator behind each of unittest's assertions on two values. For "Sub", both must be of one kind.
ASSERT_OPERATORS = {
    "assertIn": "In", "assertLess": "Lt", "assertLessEqual": "LtE", "assertGreater": "Gt", "assertGreaterEqual": "GtE",
    **{f"assert{kind}Equal": "Eq" for kind in ("", "List", "Tuple", "Dict")},
    **{f"assert{kind}Equal": "Sub" for kind in ("Almost", "Count", "Set", "Sequence", "MultiLine")},
}  # fmt: skip
NOT_TO_PASS = "__unittest_skip__", "__unittest_expecting_failure__"


def guarded_builtins(after_call: Callable[[], None], lend: Callable[..., None]) -> dict[str, Any]:
    """Return the builtins of the tests, with what their rewritten form needs."""

    def returned(result: object) -> object:
        after_call()
        return result

    tests_builtins.update({COMPARE: compare, RETURNED: returned, PAIR: pair, RUN_CLASS: run_class, LEND: lend})
    tests_builtins[CALLED] = set()
    tests_builtins["math"] = math  # some suites rely on the code to import it
    return tests_builtins


def run_class(tests: Any) -> None:
    """Run a class of tests, in the style of unittest or of pytest, up to the first failure."""
    unit = issubclass(tests, TestCase)
    is_mixin = not unit and any(issubclass(heir, TestCase) for heir in tests.__subclasses__())
    if is_mixin or getattr(tests, "__unittest_skip__", False):
        return
    getattr(tests, "setUpClass" if unit else "setup_class", lambda: None)()
    for name in dir(tests):
        method = getattr(tests, name) if name.startswith("test") else None
        if callable(method) and not any(hasattr(method, mark) for mark in NOT_TO_PASS):
            case = tests(name) if unit else tests()
            steps = ("setUp", "asyncSetUp", name, "tearDown") if unit else ("setup_method", name, "teardown_method")
            for step in steps:
                if hasattr(case, step) and type(result := getattr(case, step)()) is CoroutineType:
                    import_module("asyncio").run(result)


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
