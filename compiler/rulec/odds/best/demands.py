"""What the rest of a game reads of a value. States that look alike in that are one state."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, TypeAlias

from rulec.backends.python.names import cell_name, identifier
from rulec.odds.best.folds import Fold, Scope
from rulec.runtime.errors import RulesError
from rulec.runtime.rules.modifiers import Active
from rulec.runtime.values.compound import Record, Row, symbols_in

Step: TypeAlias = str | Fold
Paths: TypeAlias = frozenset[tuple[Step, ...]]
"""Each leads, through fields and the steps below, to a part that is read whole. A fold leads to a list's items."""
Demand: TypeAlias = Paths | int
"""A number, never 0, says that the value, or the sum of a list, is only added to the result so many times."""

IN_ORDER, ANY_ORDER, SUM, SIZE = "[]", "{}", "+", "#"
REACHES = ">"
"""Before a number, it stands for whether a whole number is at least that."""
UNREAD: Paths = frozenset()
WHOLE: Paths = frozenset({()})
SHAPE: Paths = frozenset({(SIZE,)})
"""Whether there is a value, and how long a list is."""
TOTAL: Paths = frozenset({(SUM,)})
"""The sum of a list, or a number itself."""
_DEEPEST = 6
_PLAIN = frozenset({int, bool, str, type(None), Active})
"""Types whose equal values are alike in every way."""


def paths_of(demand: Demand) -> Paths:
    return TOTAL if isinstance(demand, int) else demand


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


def within(step: Step, inner: Paths) -> Paths:
    return frozenset((step, *path)[:_DEEPEST] for path in inner)


def listed(step: str, inner: Paths) -> Paths:
    return within(step, inner) | SHAPE


def part(paths: Paths, *steps: Step) -> Paths:
    inner = frozenset(path[1:] for path in paths if not path or path[0] in steps)
    return WHOLE if () in inner else inner


def compared_with(numbers: Iterable[int]) -> Paths:
    return frozenset((f"{REACHES}{number + more}",) for number in numbers for more in (0, 1))


def items(paths: Paths) -> Paths:
    return part(paths, IN_ORDER, ANY_ORDER, SUM, *folds_in(paths))


def folds_in(paths: Paths) -> set[Fold]:
    return {step for path in paths for step in path if isinstance(step, Fold)}


def refolded(demand: Demand, change: Callable[[Fold], Step]) -> Demand:
    if isinstance(demand, int) or not folds_in(demand):
        return demand
    return frozenset(tuple(change(step) if isinstance(step, Fold) else step for step in path) for path in demand)


def apart_from(demand: Demand, name: str | None = None) -> Demand:
    """Where a variable is not known yet, or none is, the items take the place of the folds that read it."""
    return refolded(demand, lambda fold: ANY_ORDER if (name in fold.names if name else fold.names) else fold)


def _whole(value: Any) -> Hashable:
    return value if type(value) in _PLAIN else (value, symbols_in((value,)))


def looker(paths: Paths) -> Callable[[Any, Scope], Hashable]:
    """A function that gives all that is read of a value. It takes the variables that folds read too."""
    # To remember a fold would keep its whole program alive.
    return _looker.__wrapped__(paths) if folds_in(paths) else _looker(paths)


@lru_cache(4096)
def _looker(paths: Paths) -> Callable[[Any, Scope], Hashable]:
    if () in paths or not paths:
        return (lambda value, _: _whole(value)) if paths else lambda *_: None
    words = {path[0] for path in paths if isinstance(path[0], str)}
    folds = list({path[0] for path in paths if isinstance(path[0], Fold)})
    cuts = sorted([int(word[1:]) for word in words if word.startswith(REACHES)])
    steps = {word for word in words if not word.startswith(REACHES)}
    fields = [(name, looker(part(paths, name))) for name in sorted(steps - {IN_ORDER, ANY_ORDER, SUM, SIZE})]
    attributes = [(identifier(name), inner) for name, inner in fields]
    item = looker(part(paths, IN_ORDER, ANY_ORDER, *folds))

    def look(value: Any, scope: Scope) -> Hashable:
        if type(value) is tuple:
            total = sum(value) if SUM in steps else 0
            if IN_ORDER in steps:
                return total, tuple([item(each, scope) for each in value])
            if ANY_ORDER not in steps and None not in (figures := [fold(value, scope) for fold in folds]):
                return total, SIZE in steps and len(value), *figures
            return total, frozenset(Counter([item(each, scope) for each in value]).items())
        if SUM in steps:
            return _whole(value)
        if cuts and type(value) is int:
            return REACHES, bisect_right(cuts, value)
        if isinstance(value, Record):
            return tuple([inner(getattr(value, name), scope) for name, inner in attributes])
        if not isinstance(value, Row):
            return value is None
        try:
            return tuple([inner(getattr(value, cell_name(name)), scope) for name, inner in fields])
        except RulesError:
            # A catalogue's cell is worked out when it is first read, and the game may never read this one.
            return value

    return look
