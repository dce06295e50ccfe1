"""State merging: one value stands for all that differ from it only in parts that are no longer read."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Literal

from rulec.backends.python.names import cell_name, identifier
from rulec.odds.analysis.liveness import ALL, ANY_MEMBER, IS_ROW, Demand, is_compared
from rulec.odds.weights import State, Value, representation
from rulec.runtime.errors import RulesError
from rulec.runtime.values.compound import FilledRow, Per, Record, Row

MOST_REMEMBERED = 50_000


def looker(demand: Demand) -> Callable[[Value], Value]:
    """A function that gives all that is read of a value."""
    if demand is ALL:
        return _whole
    if is_compared(demand):
        return partial(_between, sorted([int(name[1:]) for name, _ in demand]))
    parts = [(name, looker(inner)) for name, inner in demand]
    fields = [(identifier(name), inner) for name, inner in parts]
    rows: dict[Row, Value] = {}

    def look(value: Value) -> Value:
        if isinstance(value, Record):
            return tuple([inner(getattr(value, field)) for field, inner in fields])
        if type(value) is tuple:
            return tuple(map(look, value))
        if type(value) is Per:
            return tuple([inner(value.amounts if name == ANY_MEMBER else value[name]) for name, inner in parts])
        if not isinstance(value, Row):
            return value is None
        if (known := rows.get(value)) is not None:
            return known
        try:
            seen = tuple([inner(_cell(value, name)) for name, inner in parts])
        except RulesError:
            # A catalogue's cell is worked out when it is first read, and the rule may never read this one.
            return value
        if not isinstance(value, FilledRow):
            rows[value] = seen
        return seen

    return look


def _whole(value: Value) -> Value:
    return value if value is None or isinstance(value, (int, str)) else representation(value)


def _between(cuts: list[int], value: Value) -> Value:
    if type(value) is tuple:
        return tuple([_between(cuts, item) for item in value])
    return bisect_right(cuts, value) if type(value) is int else (value,)


def _in_any_order(look: Callable[[Value], Value]) -> Callable[[Value], Value]:
    kinds: dict[Value, int] = {}
    kind = cache(lambda item: kinds.setdefault(look(item), len(kinds)))
    return lambda items: tuple(sorted(map(kind, items))) if type(items) is tuple else items


def _cell(row: Row, name: str) -> Value:
    return row.id == name[1:] if name.startswith(IS_ROW) else getattr(row, cell_name(name))


class AlikeRecords:
    """Makes more calls alike. Each record among the arguments becomes the first of which the same is read."""

    def __init__(self, needs: Sequence[Demand | Literal[False]]) -> None:
        self.looks = [(at, looker(need)) for at, need in enumerate(needs) if need]
        self.firsts: dict[Value, Value] = {}

    def among(self, arguments: State) -> State:
        for at, look in self.looks:
            if isinstance(given := arguments[at], Record):
                arguments = (*arguments[:at], self.firsts.setdefault((at, look(given)), given), *arguments[at + 1 :])
        return arguments


class Alike(dict[Value, Value]):
    """Gives for each value the first that was seen with the same look. If `paired`, each comes with its symbols."""

    def __init__(self, demand: Demand, paired: bool, unordered: bool) -> None:
        self.look, self.paired = _in_any_order(looker(demand)) if unordered else looker(demand), paired
        self.firsts: dict[Value, Value] = {}

    def __missing__(self, key: Value) -> Value:
        if len(self.firsts) >= MOST_REMEMBERED:
            # So little merges that looking costs more than it saves.
            return key
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        value = key[0] if self.paired and isinstance(key, tuple) else key
        self[key] = first = self.firsts.setdefault(self.look(value), key)
        return first
