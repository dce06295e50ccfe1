"""Sorting a list that depends on chance: each item stands once under every key that it can have."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from math import factorial
from operator import itemgetter

from rulec.odds.solve.circuit import lists
from rulec.odds.solve.circuit.forms import high, low, plus, same, within
from rulec.odds.solve.circuit.lists import Bag, Entries, Entry, Run, Shuffle
from rulec.odds.solve.circuit.nodes import Form, Number, OrderIsRead, Unsupported
from rulec.odds.solve.circuit.paths import DEAD, Paths
from rulec.odds.solve.circuit.values import Parts, Values, are_known
from rulec.pack.types import Type

MOST_UNKNOWN = 120
"""Of items that are still unknown under their keys. They multiply with each sort, and no dice are ever done with."""
MOST_IN_ORDER = 10
Keyed = Iterable[tuple[list[tuple[Entry, object]], Shuffle | None]]
"""Runs of entries, each with its key."""


class Sorts(Paths):
    def turned_up(self, hand: Bag, shuffle: Shuffle) -> list[Bag]:
        """Its items one by one, in a random order."""
        raise NotImplementedError

    def sorted_by(self, type: Type, bag: Bag, keys: Bag, key_of: Callable[[object], object] | None) -> Bag:
        """With `key_of`, the order of the list itself is read only where keys tie."""
        if not key_of:
            # Keys that are rolled go each with its own item, so the machine would list them in every order.
            self.listed *= factorial(min(len(keys.entries), MOST_IN_ORDER))

        read: set[str] = set()

        def note(part: str) -> None:
            read.add(part)
            self.met.several_places |= len(read) > 1

        @cache
        def end(last: bool) -> object:
            note("last" if last else "first")
            return self._best_so_far([run[0] for run, _ in _side_by_side(bag, keys)], last)

        def runs() -> list[Run]:
            note("order")
            keyed = list(_keyed(self, bag, key_of) if key_of else _side_by_side(bag, keys))
            placed = [
                (value, at, entry._replace(gate=self.both(entry.gate, holds)))
                for at, (run, _) in enumerate(keyed)
                for entry, key in run
                if key is not DEAD
                for value, holds in ([(key, 1)] if are_known([key]) else self.cases(key))
            ]
            unknown = sum([not lists.is_plain(entry.item) for _, _, entry in placed])
            if len(placed) > lists.MOST_ENTRIES or unknown > MOST_UNKNOWN:
                raise Unsupported
            try:
                placed.sort(key=itemgetter(0, 1))
            except (TypeError, ValueError):
                raise Unsupported from None  # A key is none in runs that a test has ruled out.
            return [Run([x for _, _, x in run], keyed[at][1]) for (_, at), run in groupby(placed, itemgetter(0, 1))]

        places: list[list[Entries]] = []
        heads: dict[int, Bag] = {}

        def head(length: int) -> Bag:
            if length not in heads:
                places[:] = places or self._places(made.in_runs(), bag.most)
                entries = [entry for run in places for place in run[:length] for entry in place]
                heads[length] = Bag(type, self._in_a_row(entries, bag.most), bag.most)
                heads[length].part_of = made
            return heads[length]

        made = Bag(type, bag.entries, bag.most, lambda: head(bag.most).entries)
        made.runs, made.part_of, made.head = runs, bag, head
        if not (self.way.sorts_all or bag.arrange or keys.arrange) and lists.all_numbers(keys):
            made.end = end if any(isinstance(entry.item, Form) for entry in keys.entries) else None
        return made

    def _best_so_far(self, pairs: list[tuple[Entry, object]], last: bool) -> object:
        """The item with the least key, or the greatest. Only the best so far is held, and not the key of each."""
        keys = [plus(0, self.number(key), 1 if last else -1) for _, key in pairs]
        best: Number = min(map(low, keys)) - 1
        absent, found = low(best), pairs[0][0].item
        # Of equal keys, the one that is met first stays.
        for (entry, _), key in list(zip(pairs, keys, strict=True))[:: -1 if last else 1]:
            there = self.at_least(lists.shown(self, entry), 1)
            key = self.number(self.one_of(there, key, absent))
            found = self.one_of(self.greater(key, best), entry.item, found)
            best = self.extreme(best, key, True)
        return found

    def _in_a_row(self, entries: Entries, most: int) -> Entries:
        row: list[Entry] = []
        for entry in entries:
            if row and lists.is_plain(entry.item) and lists.is_plain(row[-1].item) and entry.item == row[-1].item:
                entry = Entry(entry.item, within(plus(lists.shown(self, row.pop()), lists.shown(self, entry)), 0, most))
            row.append(entry)
        return row

    def _places(self, runs: list[Run], most: int) -> list[list[Entries]]:
        """For each run, what stands first in it, what second, and so on."""
        free, found = {shuffle for _, shuffle in runs if shuffle and not shuffle.drawn}, []
        for entries, shuffle in runs:
            if len(entries) > 1 and not all(lists.is_plain(entry.item) for entry in entries):
                raise OrderIsRead
            tied = lists.gathered(self, Bag("nothing", entries, most, lists.no_order)) if len(entries) > 1 else None
            if tied and len(tied.entries) > 1:
                found.append(self._untied(tied, shuffle if shuffle in free else None))
            else:
                found.append([tied.entries if tied else entries])
        return found

    def _untied(self, tied: Bag, shuffle: Shuffle | None) -> list[Entries]:
        size = lists.size_of(self, tied)
        self.met.ties |= bool(shuffle)
        if shuffle and self.way.draws_ties:
            shuffle.drawn = True
            return [one.entries for one in self.turned_up(Bag(tied.type, tied.entries, high(size)), shuffle)]
        # Each place holds one of these items, and nobody knows which. That is enough to read what they share.
        places = [self.node("tied", ()) for _ in range(high(size))]
        for node in places:
            node.values = [entry.item for entry in tied.entries]
        return [[Entry(node, 1, self.at_least(size, at))] for at, node in enumerate(places, 1)]


def _keyed(circuit: Values, bag: Bag, key_of: Callable[[object], object]) -> Keyed:
    if bag.arrange and not bag.runs:
        keys = [key_of(entry.item) for entry in bag.entries]
        if {int} == set(map(type, keys)) and len(set(keys)) == len(keys):
            yield from [([each], None) for each in zip(bag.entries, keys, strict=True)]
            return
    for run, shuffle in bag.in_runs():
        found = []
        for entry in run:
            key = key_of(entry.item)
            if are_known([key]) or not _has_one_unknown(entry.item):
                found.append((entry, key))
            else:
                found += [(Entry(*each), key_of(each[0])) for each in lists.spelled_out(circuit, [entry])]
        # Of the values of one item only one is there, so any order of them is right.
        yield from [(found, shuffle)] if len(run) > 1 else [([each], None) for each in found]


def _has_one_unknown(item: object) -> bool:
    parts = item.parts if isinstance(item, Parts) else [item]
    unknown = [part for part in parts if not are_known([part])]
    return len(unknown) == 1 and isinstance(unknown[0], Form)


def _side_by_side(bag: Bag, keys: Bag) -> Keyed:
    ours, theirs = bag.arranged(), keys.arranged()
    pairs = list(zip(ours, theirs, strict=False))
    if len(ours) != len(theirs) or not all(same(a.copies, b.copies) and same(a.gate, b.gate) for a, b in pairs):
        raise Unsupported
    return [([(entry, key.item)], None) for entry, key in pairs]
