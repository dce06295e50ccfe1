"""What the rest of a game reads of a value. States that look alike in that are one state."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, TypeAlias

from rulec.backends.python.names import cell_name, identifier
from rulec.runtime.errors import RulesError
from rulec.runtime.rules.modifiers import Active
from rulec.runtime.values.compound import Record, Row, symbols_in

Paths: TypeAlias = frozenset[tuple[str, ...]]
"""Each leads, through fields and the steps below, to a part that is read whole."""
Demand: TypeAlias = Paths | int
"""A number, never 0, says that the value, or the sum of a list, is only added to the result so many times."""

IN_ORDER, ANY_ORDER, SUM, SIZE = "[]", "{}", "+", "#"
REACHES = ">"
"""Before a number, it stands for whether a whole number is at least that."""
UNREAD: Paths = frozenset()
WHOLE: Paths = frozenset({()})
SHAPE: Paths = frozenset({(SIZE,)})
"""Whether there is a value, and how long a list is."""
_DEEPEST = 6
_PLAIN = frozenset({int, bool, str, type(None), Active})
"""Types whose equal values are alike in every way."""


def paths_of(demand: Demand) -> Paths:
    return WHOLE if isinstance(demand, int) else demand


def both(first: Demand, second: Demand) -> Demand:
    """Of a value that is read in both ways."""
    if isinstance(first, int) and isinstance(second, int):
        return first + second or UNREAD
    if not first or not second:
        return first or second
    joined = paths_of(first) | paths_of(second)
    return WHOLE if () in joined else joined


def either(first: Demand, second: Demand) -> Demand:
    """Of a value that is read in one way or the other."""
    return first if first == second else both(paths_of(first), paths_of(second))


def within(step: str, inner: Paths) -> Paths:
    return frozenset((step, *path)[:_DEEPEST] for path in inner)


def listed(step: str, inner: Paths) -> Paths:
    return within(step, inner) | SHAPE


def part(paths: Paths, *steps: str) -> Paths:
    inner = frozenset(path[1:] for path in paths if not path or path[0] in steps)
    return WHOLE if () in inner else inner


def compared_with(numbers: Iterable[int]) -> Paths:
    return frozenset((f"{REACHES}{number + more}",) for number in numbers for more in (0, 1))


def items(paths: Paths) -> Paths:
    return part(paths, IN_ORDER, ANY_ORDER, SUM)


def _whole(value: Any) -> Hashable:
    return value if type(value) in _PLAIN else (value, symbols_in((value,)))


@lru_cache(4096)
def looker(paths: Paths) -> Callable[[Any], Hashable]:
    """A function that gives all that is read of a value."""
    if () in paths or not paths:
        return _whole if paths else lambda _: None
    cuts = sorted([int(path[0][1:]) for path in paths if path[0].startswith(REACHES)])
    steps = {path[0] for path in paths if not path[0].startswith(REACHES)}
    fields = [(name, looker(part(paths, name))) for name in sorted(steps - {IN_ORDER, ANY_ORDER, SUM, SIZE})]
    attributes = [(identifier(name), inner) for name, inner in fields]
    item = looker(part(paths, IN_ORDER, ANY_ORDER))

    def look(value: Any) -> Hashable:
        if cuts and type(value) is int:
            return REACHES, bisect_right(cuts, value)
        if isinstance(value, Record):
            return tuple([inner(getattr(value, name)) for name, inner in attributes])
        if type(value) is tuple:
            total = sum(value) if SUM in steps else 0
            if IN_ORDER in steps:
                return total, tuple(map(item, value))
            if ANY_ORDER in steps:
                return total, frozenset(Counter(map(item, value)).items())
            return total, SIZE in steps and len(value)
        if not isinstance(value, Row):
            return value is None
        try:
            return tuple([inner(getattr(value, cell_name(name))) for name, inner in fields])
        except RulesError:
            # A catalogue's cell is worked out when it is first read, and the game may never read this one.
            return value

    return look
