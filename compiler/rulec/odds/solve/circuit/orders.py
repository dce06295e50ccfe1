"""Sorting a list that depends on chance: each item stands once under every key that it can have."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from operator import itemgetter

from rulec.odds.solve.circuit import lists
from rulec.odds.solve.circuit.forms import high, same, total, within
from rulec.odds.solve.circuit.lists import Bag, Entries, Entry
from rulec.odds.solve.circuit.nodes import Form, Node, Number, OrderIsRead, Unsupported
from rulec.odds.solve.circuit.paths import DEAD
from rulec.odds.solve.circuit.values import Parts, Values, are_known
from rulec.pack.types import Type

MOST_UNKNOWN = 60
"""Of items that are still unknown under their keys. They multiply with each sort, and no dice are ever done with."""
Keyed = Iterable[list[tuple[Entry, object]]]
"""Runs of entries, each with its key."""


def sorted_by(circuit: Values, type: Type, bag: Bag, keys: Bag, key_of: Callable[[object], object] | None) -> Bag:
    """With `key_of`, the order of the list itself is read only where keys tie."""

    @cache
    def runs() -> list[Entries]:
        keyed = _keyed(circuit, bag, key_of) if key_of else _side_by_side(bag, keys)
        placed = [
            (value, at, entry._replace(gate=circuit.both(entry.gate, holds)))
            for at, run in enumerate(keyed)
            for entry, key in run
            if key is not DEAD
            for value, holds in ([(key, 1)] if are_known([key]) else circuit.cases(key))
        ]
        unknown = sum([not lists.is_plain(entry.item) for _, _, entry in placed])
        if len(placed) > lists.MOST_ENTRIES or unknown > MOST_UNKNOWN or any(value is None for value, _, _ in placed):
            raise Unsupported
        placed.sort(key=itemgetter(0, 1))
        return [[entry for _, _, entry in run] for _, run in groupby(placed, itemgetter(0, 1))]

    made = Bag(type, bag.entries, bag.most, lambda: _in_a_row(circuit, runs(), bag.most))
    made.runs, made.part_of = runs, bag
    return made


def _keyed(circuit: Values, bag: Bag, key_of: Callable[[object], object]) -> Keyed:
    for run in bag.in_runs():
        found = []
        for entry in run:
            key = key_of(entry.item)
            if are_known([key]) or not _has_one_unknown(entry.item):
                found.append((entry, key))
            else:
                found += [(Entry(*each), key_of(each[0])) for each in lists.spelled_out(circuit, [entry])]
        # Of the values of one item only one is there, so any order of them is right.
        yield from [found] if len(run) > 1 else [[each] for each in found]


def _has_one_unknown(item: object) -> bool:
    parts = item.parts if isinstance(item, Parts) else [item]
    unknown = [part for part in parts if not are_known([part])]
    return len(unknown) == 1 and isinstance(unknown[0], Form)


def _side_by_side(bag: Bag, keys: Bag) -> Keyed:
    ours, theirs = bag.arranged(), keys.arranged()
    pairs = list(zip(ours, theirs, strict=False))
    if len(ours) != len(theirs) or not all(same(a.copies, b.copies) and same(a.gate, b.gate) for a, b in pairs):
        raise Unsupported
    return [[(entry, key.item)] for entry, key in pairs]


def _in_a_row(circuit: Values, runs: list[Entries], most: int) -> Entries:
    row: list[Entry] = []
    for run in runs:
        for entry in run if len(run) == 1 else _tied(circuit, run, most):
            if row and lists.is_plain(entry.item) and lists.is_plain(row[-1].item) and entry.item == row[-1].item:
                entry = Entry(entry.item, _together(circuit, [row.pop(), entry], most))
            row.append(entry)
    return row


def _tied(circuit: Values, run: Entries, most: int) -> Entries:
    """Each place holds one of these items, and nobody knows which. That is enough to read what they share."""
    if not all(lists.is_plain(entry.item) for entry in run):
        raise OrderIsRead
    items, copies = list(dict.fromkeys([entry.item for entry in run])), _together(circuit, run, most)
    if len(items) == 1:
        return [Entry(items[0], copies)]
    places: list[Node] = [circuit.node("tied", ()) for _ in range(high(copies))]
    for node in places:
        node.values = items
    return [Entry(node, 1, circuit.at_least(copies, at)) for at, node in enumerate(places, 1)]


def _together(circuit: Values, entries: Entries, most: int) -> Number:
    return within(total([(lists.shown(circuit, entry), 1) for entry in entries]), 0, most)
