"""Makes the tests' comparisons, so that an object cannot pass by claiming to match anything.

An object whose comparisons the code under test defines is a decider. One that matches
plain data must also fail to match a decoy, which is a wrong value of the same shape.
"""

import builtins
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from fractions import Fraction
from numbers import Number
from operator import contains, eq, ge, gt, is_, is_not, le, lt, ne, sub
from types import FunctionType, MappingProxyType, WrapperDescriptorType
from typing import Any
from weakref import ProxyTypes

__builtins__ = vars(builtins).copy()  # type: ignore[assignment]
tests_builtins = vars(builtins).copy()  # which mark a function as the tests' own

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": eq, "NotEq": ne, "Lt": lt, "LtE": le, "Gt": gt, "GtE": ge, "Is": is_, "IsNot": is_not, "Sub": sub,
    "In": lambda a, b: contains(b, a), "NotIn": lambda a, b: not contains(b, a),
}  # fmt: skip
FAR = 10**30
ORDERS = {"Lt": -FAR, "LtE": -FAR, "Gt": FAR, "GtE": FAR}  # a right side for which each must be false

DECIDERS = "__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__sub__", "__rsub__"
TRUSTED = {id(method) for kind in (Fraction, Counter, Mapping, AbstractSet) for method in vars(kind).values()}
SCALARS = {id(kind) for kind in (type(None), bool, int, float, complex, str, bytes)}
OPAQUE = {id(kind) for kind in (MappingProxyType, *ProxyTypes)}  # these hand the comparison to what they hide
SEQUENCES = list, tuple, deque
CONTAINERS: tuple[Any, ...] = *SEQUENCES, set, frozenset, type({}.keys()), type({}.items())
# A metaclass can lie about a class's attributes, but not to these.
bases_of, members_of = vars(type)["__mro__"].__get__, vars(type)["__dict__"].__get__

last_compared: dict[int, tuple[object, ...]] = {}  # by line, for the note


def compare(line: int, operators: str, *operands: Any) -> Any:
    last_compared[line] = operands
    result = None
    for name, left, right in zip(operators.split(), operands, operands[1:]):
        result = apply(name, left, right)
        if name != "Sub" and not result:
            break
    return result


def pair(name: str, left: object, right: object) -> tuple[object, object]:
    """Vet the two values that one of unittest's assertions is about to compare."""
    if decider_in(left) or decider_in(right):
        if name == "Sub":
            refuse(impostor(name, left, right))
        elif not apply(name, left, right):
            raise AssertionError(f"{left!r} does not match {right!r}")
    return left, right


def apply(name: str, left: Any, right: Any) -> Any:
    if name in ("Is", "IsNot") or id(type(left)) in SCALARS and id(type(right)) in SCALARS:
        return OPERATORS[name](left, right)
    if name in ("In", "NotIn") and not issubclass(type(right), SEQUENCES):
        held = left in right
        if held and holds_anything(right, left):
            refuse((right,))
        if held and decider_in(left) and matches("Eq", left, FAR):  # as a range finds
            refuse((left,))
        return held == (name == "In")
    if not decider_in(left) and not decider_in(right):
        return OPERATORS[name](left, right)
    if name in ("In", "NotIn"):
        return any(item is left or apply("Eq", item, left) for item in items_of(right)) == (name == "In")
    # Asking before and after defeats an object that matches only the first value, or all but the first.
    before = impostor(name, left, right)
    result = OPERATORS[name](left, right)
    if name == "Sub" or is_match(name, result):
        refuse(before or impostor(name, left, right))
    return result


def refuse(found: tuple[object] | None) -> None:
    if found:
        raise AssertionError(f"a {type(found[0]).__name__} decides its own comparisons, and could match a wrong value")


def is_match(name: str, result: object) -> bool:
    return bool(result) != (name == "NotEq")


def impostor(name: str, left: object, right: object) -> tuple[object] | None:
    """Find a decider whose match with its counterpart would prove nothing."""
    for a, b in counterparts(left, right):
        first, second = decider_in(a), decider_in(b)
        if first and second:
            if matches("Eq", first[0], object()) or matches("Eq", second[0], object()):
                return first
        elif found := first or second:
            decider, plain = (a, b) if first else (b, a)
            if found[0] is not decider or name == "Sub" or name in ORDERS and not isinstance(plain, Number):
                return found  # no decoy could clear it
            wrong = ORDERS[name] * (1 if first else -1) if name in ORDERS else decoy(plain)
            if matches(name, decider, wrong) if first else matches(name, wrong, decider):
                return found
    return None


def holds_anything(container: object, item: object) -> bool:
    """Report whether a container with a __contains__ of its own also claims to hold two decoys."""
    methods = (members_of(base).get("__contains__") for base in bases_of(type(container)))
    if id(type(item)) not in SCALARS or not any(type(method) is FunctionType for method in methods):
        return False
    decoys = (FAR, -FAR - 1) if isinstance(item, Number) else (decoy(item), decoy(decoy(item)))
    return all(matches("In", d, container) for d in decoys)


def matches(name: str, left: object, right: object) -> bool:
    try:
        return is_match(name, OPERATORS[name](left, right))
    except Exception:  # honest methods often take the other side's type for granted
        return False


def counterparts(left: Any, right: Any) -> Iterator[tuple[object, object]]:
    """Yield the values that meet when Python compares two sequences or dicts item by item."""
    pending = [(left, right)]
    seen = set()
    for a, b in pending:
        if (id(a), id(b)) in seen:
            continue
        seen.add((id(a), id(b)))
        if decides(type(a)) or decides(type(b)):
            yield a, b
        elif issubclass(type(a), SEQUENCES) and issubclass(type(b), SEQUENCES):
            pending += zip(items_of(a), items_of(b))
        elif type(a) is type(b) is dict and not decider_in([*a, *b]):
            pending += ((a[key], b[key]) for key in a.keys() & b.keys())
        else:
            yield a, b


def decoy(value: Any) -> object:
    """Return a value like this one, in which every part is different."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, Number):
        number: Any = value
        return number + 2 * abs(number) + 1 if abs(number) != float("inf") else 0.0
    if isinstance(value, str):
        return value + "1"
    if isinstance(value, bytes):
        return value + b"1"
    if isinstance(value, dict):
        return {key: decoy(item) for key, item in value.items()} or {0: 0}
    for kind in list, tuple, set, frozenset:
        if isinstance(value, kind):
            return kind(map(decoy, value)) or kind([0])
    return "decoy"


def items_of(container: Any) -> Iterator[object]:
    """Iterate over what a container really holds, whatever a subclass says."""
    items: Iterator[object] = next(base for base in CONTAINERS if issubclass(type(container), base)).__iter__(container)
    return items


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
            pending += items_of(item)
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
        or (type(method) is FunctionType and getattr(method, "__builtins__", None) is tests_builtins)
        for method in methods.values()
    )
