"""Lists that depend on chance, as items with counts. A pool is each of its faces, as often as the dice show it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import comb
from typing import NamedTuple, NoReturn, cast

from rulec.odds.solve.circuit.forms import (
    as_table,
    form_of,
    high,
    low,
    negation,
    plus,
    ranked,
    total,
    within,
)
from rulec.odds.solve.circuit.nodes import Form, Node, Number, OrderIsRead, Pool, Spread, TooManyCases, Unsupported
from rulec.odds.solve.circuit.numbers import Circuit
from rulec.odds.weights import Value, representation
from rulec.pack.types import Type
from rulec.runtime.values.amounts import Quantity
from rulec.runtime.values.compound import Per, Row, symbols_in
from rulec.runtime.values.dice import Dice

MOST_ENTRIES = 5_000
SIZES_LISTED = 4
"""A pool whose size is rolled is listed about so many times over."""


class Entry(NamedTuple):
    item: object
    copies: Number = 1
    gate: Number = 1
    """Whether it is there at all. It is kept apart, so that sums over one pool still cancel."""


Entries = Sequence[Entry]


class Shuffle:
    """Marks items of which any order is as likely as any other. Only one sort may draw that order."""

    def __init__(self, after: int) -> None:
        self.after = after
        """The last node that was made before the items fell in their order."""
        self.drawn = False


class Run(NamedTuple):
    """Entries that stand together in an unknown order."""

    entries: Entries
    shuffle: Shuffle | None = None


def no_order() -> NoReturn:
    raise OrderIsRead


class Bag:
    """With `arrange`, the entries stand in any order, and that gives them in the list's own."""

    by_place = False
    """Whether each arranged entry is the item at its own place, if the list is so long."""

    edited = False
    """Whether it is a row of numbers, of which some have been replaced."""

    def __init__(self, type: Type, entries: Entries, most: int, arrange: Callable[[], Entries] | None = None) -> None:
        if len(entries) > MOST_ENTRIES:
            raise Unsupported
        self.type, self.entries, self.most, self.arrange = type, entries, most, arrange
        self.size: Number | None = None
        self.tally: dict[Value, Number] | None = None
        self.fork: Callable[[], tuple[Number, Bag, Bag]] | None = None
        """If it is one list or another, which share nothing: the test, and those."""
        self.part_of: Bag | None = None
        """A list that has all its items."""
        self.taken_from: Bag | None = None
        """That list, if it is just what is left of it, in the same order."""
        self.pool: Pool | None = None
        """If it is just the dice of one pool, face by face: that."""
        self.sides = 1
        """How many lists it may be, through forks within forks."""
        self.runs: Callable[[], list[Run]] | None = None
        """What is known of its order: one run after another."""
        self.head: Callable[[int], Bag] | None = None
        """A plainer list, which is the same in so many of its first places."""
        self.end: Callable[[bool], object] | None = None
        """If it is sorted: gives its last item, or else its first, without sorting."""
        self.image: tuple[object, Callable[[object], object]] | None = None
        """If it has one item for each of another list: that list, and what gives the item."""
        self._before: list[Number] | None = None
        self._runs: list[Run] = []
        self._arranged: Entries | None = None

    def arranged(self) -> Entries:
        if self._arranged is None:
            # An unknown order makes no difference among equal items.
            runs = [entries for entries, _ in self.in_runs()] if self.runs and not self.head else [self.entries]
            if not self.arrange or all(map(_are_alike, runs)):
                self._arranged = [entry for entries in runs for entry in entries]
            else:
                self._arranged = self.arrange()
        return self._arranged

    def in_runs(self) -> list[Run]:
        if self.runs:
            self._runs = self._runs or self.runs()
            return self._runs
        try:
            return [Run([entry]) for entry in self.arranged()]
        except OrderIsRead:
            return [Run(self.entries)]

    def changed(self, type: Type, change: Callable[[Entries], Entries], singly: bool = True) -> Bag:
        """`singly` is whether each entry is changed without regard to the others."""
        made = Bag(type, change(self.entries), self.most, self.arrange and (lambda: change(self.arranged())))
        if self.runs and singly:
            made.runs = lambda: [Run(change(entries), shuffle) for entries, shuffle in self.in_runs()]
        if fork := self.fork:

            def side(bag: Bag) -> Bag:
                return bag.changed(type, change, singly)

            made.fork = cache(lambda: (fork()[0], side(fork()[1]), side(fork()[2])))
            made.sides = self.sides
        return made

    def is_part_of(self, other: Bag) -> bool:
        part: Bag | None = self
        while part and part is not other:
            part = part.part_of
        return part is other

    def before(self, circuit: Circuit) -> list[Number]:
        """How many items stand before each entry, and then how many there are."""
        if self._before is None:
            self._before = [0]
            for entry in self.arranged():
                self._before.append(within(plus(self._before[-1], shown(circuit, entry)), 0, self.most))
        return self._before


def _are_alike(entries: Entries) -> bool:
    return len(entries) < 2 or all(is_plain(x.item) and x.item == entries[0].item for x in entries)


def shown(circuit: Circuit, entry: Entry) -> Number:
    return entry.copies if entry.gate == 1 else circuit.times(entry.gate, entry.copies)


def number(value: object) -> Number:
    if not isinstance(value, (int, Form)):
        raise Unsupported
    return value


def all_numbers(bag: Bag) -> bool:
    return all(isinstance(entry.item, (int, Form)) for entry in bag.entries)


def is_plain(item: object) -> bool:
    """Whether it is known, and can stand for all that equal it."""
    if type(item) is int or item is None:
        return True
    if type(item) is Quantity:
        return len(item.symbol.siblings) == 1 and not isinstance(item.amount, Dice)
    return isinstance(item, (int, str, tuple, Fraction, Row, Per, Dice)) and not symbols_in((item,))


def refuse_spellings(values: Collection[object]) -> None:
    """Equal values are about to be merged, so none may print differently from its equals."""
    spelled = not {int, bool, str}.issuperset(map(type, values)) and symbols_in(tuple(values))
    if spelled and len(set(map(representation, values))) > len(set(values)):
        raise Unsupported


def all_plain(bag: Bag) -> bool:
    return all(is_plain(entry.item) for entry in bag.entries)


def is_pool(bag: Bag) -> bool:
    """Whether only the counts of its numbers are unknown."""
    return all(type(item) is int and gate == 1 for item, _, gate in bag.entries)


def pool_counts(
    circuit: Circuit, size: Number, ranks: Sequence[int], weights: Sequence[int], ways: Number, cards: bool = False,
    gone: Sequence[Sequence[Node]] = (),
) -> tuple[Pool, list[Number]]:  # fmt: skip
    """How many dice show each face, as differences of how many show it or more. Faces that are read alike cancel.

    For each place after the first, `gone` has what adds up to the weight that is missing from there on.
    """
    most = max(0, high(size))
    size = within(size, 0, most) if most else 0
    given = [circuit.exactly(each) if isinstance(each, Form) else each for each in (size, ways)]
    pool = Pool(given[0], ranks, weights, given[1], cards)
    if not most:
        return pool, [0] * len(weights)
    reaching: list[Number] = [size]
    for place in range(1, len(weights)):
        operands = [*pool.given, *gone[place - 1]] if gone else pool.given
        pool.counts.append(node := circuit.node("count", operands, 0, most))
        node.pool, node.place = pool, place
        reaching.append(form_of(node))
    listed = comb(most + len(weights) - 1, most)
    # What gives a pool its size has mostly been read by then.
    sized = (isinstance(size, Form) or pool.missing) and not pool.cards
    circuit.listed = max(circuit.listed, SIZES_LISTED * listed) if sized else circuit.listed * listed
    return pool, [within(plus(more, fewer, -1), 0, most) for more, fewer in pairwise([*reaching, 0])]


def joined(type: Type, first: Bag, second: Bag) -> Bag:
    entries = [*first.entries, *second.entries]
    arrange = (first.arrange or second.arrange) and (lambda: [*first.arranged(), *second.arranged()])
    made = Bag(type, entries, first.most + second.most, arrange)

    def runs() -> list[Run]:
        # A list that is joined to itself repeats its order.
        ours = first.in_runs()
        taken = {shuffle for _, shuffle in ours}
        return ours + [Run(entries, None if shuffle in taken else shuffle) for entries, shuffle in second.in_runs()]

    made.runs = runs if arrange else None
    return made


def repeated(circuit: Circuit, type: Type, bag: Bag, copies: Number) -> Bag:
    def scaled(entries: Entries) -> Entries:
        return [Entry(item, circuit.times(copies, each), gate) for item, each, gate in entries]

    if high(copies) < 2:
        return bag.changed(type, scaled)
    return Bag(type, scaled(bag.entries), bag.most * high(copies), no_order if bag.most > 1 else None)


def flattened(circuit: Circuit, type: Type, bag: Bag, as_list: Callable[[object], Bag]) -> Bag:
    def flat(entries: Entries) -> Bag:
        made = Bag(type, [], 0)
        for entry in entries:
            made = joined(type, made, repeated(circuit, type, as_list(entry.item), shown(circuit, entry)))
        return made

    made = flat(bag.entries)
    made.most = min(made.most, bag.most * max([as_list(entry.item).most for entry in bag.entries], default=0))
    return Bag(type, made.entries, made.most, lambda: flat(bag.arranged()).arranged()) if bag.arrange else made


def added_up(circuit: Circuit, bag: Bag, score: Callable[[object], Number]) -> Number:
    gates: dict[Number, list[tuple[Number, int]]] = {}
    least = most = 0
    for item, copies, gate in bag.entries:
        each = score(item)
        least, most = min(least, low(each)), max(most, high(each))
        gates.setdefault(gate, []).append(
            (circuit.times(copies, each), 1) if isinstance(each, Form) else (copies, each)
        )
    least, most = least * bag.most, most * bag.most
    sums = [(circuit.times(gate, within(total(parts), least, most)), 1) for gate, parts in gates.items()]
    return within(total(sums), least, most)


def size_of(circuit: Circuit, bag: Bag) -> Number:
    if bag.size is None:
        bag.size = added_up(circuit, bag, lambda _: 1)
    return bag.size


def spelled_out(circuit: Circuit, entries: Entries) -> Iterable[tuple[Value, Number]]:
    """Each unknown item as every value that it can have."""
    for entry in entries:
        item, copies = entry.item, shown(circuit, entry)
        if is_plain(item):
            yield item, copies
            continue
        table = as_table(copies) if isinstance(copies, Form) else None
        for value, holds in circuit.cases(item):
            if high(there := circuit.times(_given(holds, table, copies), holds)):
                yield value, there


def _given(truth: Number, table: tuple[Node, list[int]] | None, x: Number) -> Number:
    """A number where a truth holds. If both are read off one roll, that is often known."""
    if table and isinstance(truth, Form) and (own := as_table(truth)) and own[0] is table[0]:
        found = {value for value, holds in zip(table[1], own[1], strict=True) if holds}
        return found.pop() if len(found) == 1 else x
    return x


def tallied(circuit: Circuit, bag: Bag) -> dict[Value, Number]:
    """How often each item stands in a list, ascending."""
    if bag.tally is not None:
        return bag.tally
    parts: dict[Value, list[tuple[Number, int]]] = {}
    items = list(spelled_out(circuit, bag.entries))
    refuse_spellings([value for value, _ in items])
    for value, copies in items:
        parts.setdefault(value, []).append((copies, 1))
    bag.tally = {
        value: some[0][0] if len(some := parts[value]) == 1 else within(total(some), 0, bag.most)
        for value in ascending([*parts])
    }
    return bag.tally


def differ(circuit: Circuit, first: Bag, second: Bag) -> Number | None:
    """Lists that are sorted the same way differ if their counts of some face do. None for any others."""
    if not (all_plain(first) and all_plain(second)):
        return None
    rows = [[entry.item for entry in bag.arranged()] for bag in (first, second)]
    faces = [[face for face in row if type(face) is int] for row in rows]
    if faces != rows or not any(all(row == sorted(row, reverse=way) for row in faces) for way in (True, False)):
        return None
    ours, theirs = tallied(circuit, first), tallied(circuit, second)
    alike = [circuit.equal(plus(ours.get(face, 0), theirs.get(face, 0), -1), 0) for face in ours | theirs]
    return circuit.at_least(total([(negation(each), 1) for each in alike]), 1)


def ascending(items: list[Value], must: bool = False) -> list[Value]:
    """As they are if they have no order, unless they `must` have one."""
    try:
        return [*sorted(cast(list[int], items))]
    except (TypeError, ValueError):
        if must:
            raise TooManyCases from None
        return items


def gathered(circuit: Circuit, bag: Bag) -> Bag:
    """With one entry for each item, so that what is done to it does not hold where its copies came from."""
    items = [entry.item for entry in bag.entries]
    if not all(is_plain(x) if bag.arrange else type(x) is int for x in items) or len(set(items)) == len(items):
        return bag
    made = Bag(bag.type, [Entry(*each) for each in tallied(circuit, bag).items()], bag.most, bag.arranged)
    made.part_of, made.runs = bag, bag.in_runs if bag.runs else None
    return made


def run_lengths(entries: Entries) -> Entries:
    """With one entry for equal known items that stand together, as the dice of `[d6, d6, d6, d8]` do."""
    made: list[Entry] = []
    for entry in entries:
        alike = made and _are_alike([made[-1], entry]) and {int} == set(map(type, (*made[-1][1:], *entry[1:])))
        if alike and made[-1].gate == entry.gate:
            entry = entry._replace(copies=plus(made.pop().copies, entry.copies))
        made.append(entry)
    return made


def best(circuit: Circuit, type: Type, bag: Bag, keep: Number, highest: bool) -> Bag:
    """The highest or lowest of some items, the best first."""
    most = max(0, min(bag.most, high(keep)))
    unknown = any(isinstance(entry.item, Form) for entry in bag.entries) and all_numbers(bag)
    if unknown and (most < 2 or all(high(entry.copies) < 2 for entry in bag.entries)):
        places = enumerate(inserted(circuit, bag.entries, most, highest))
        entries = [Entry(item, 1, circuit.both(there, circuit.at_least(keep, at + 1))) for at, (item, there) in places]
        made = Bag(type, bag.entries, most, lambda: entries) if low(keep) >= bag.most else Bag(type, entries, most)
        made.by_place = True
        return made
    tally = tallied(circuit, bag)
    # A none is there only in runs that a test has ruled out.
    faces = ascending([face for face in tally if face is not None], must=True)
    counts = [(face, tally[face]) for face in faces[:: -1 if highest else 1]]
    if low(keep) >= bag.most:
        made = Bag(type, [Entry(*each) for each in counts], most)
        made.part_of = bag
        return made
    entries = []
    seen: Number = 0
    kept: list[Number] = [0]
    for value, copies in counts:
        seen = within(plus(seen, copies), 0, bag.most)
        kept.append(within(circuit.extreme(seen, keep, False), min(0, low(keep)), most))
        entries.append(Entry(value, within(plus(kept[-1], kept[-2], -1), 0, most)))
    made = Bag(type, entries, most)
    made._before, made.part_of = kept, bag
    return made


def inserted(circuit: Circuit, entries: Entries, keep: int, highest: bool) -> list[tuple[Number, Number]]:
    """Insertion sort, for single numbers: each of the best places, and whether it is filled."""
    items = [number(entry.item) for entry in entries]
    absent = min(map(low, items), default=0) - 1 if highest else max(map(high, items), default=0) + 1
    places: list[Number] = []
    for item, entry in zip(items, entries, strict=True):
        there = circuit.both(entry.gate, circuit.at_least(entry.copies, 1))
        item = circuit.chosen(there, item, absent) if isinstance(there, Form) else item if there else absent
        for at, held in enumerate(places):
            places[at] = circuit.extreme(held, item, highest)
            if at + 1 < keep:
                item = circuit.extreme(held, item, not highest)
        if len(places) < keep:
            places.append(item)
    return [(item, negation(circuit.between(item, absent, absent))) for item in places]


def has_faces(entries: Entries) -> bool:
    """Whether they are known numbers. Truths are not, as they have no number to spare for an item that is not there."""
    return all(isinstance(x.item, int) for x in entries) and not {0, 1}.issuperset([x.item for x in entries])


def face_at(circuit: Circuit, bag: Bag, position: Number) -> Number:
    """An item of a list of known numbers. Past its end, that is a number which the list does not hold."""
    faces = [number(entry.item) for entry in bag.arranged()]
    values = [face for face in faces if isinstance(face, int)]
    falling = all(a >= b for a, b in pairwise(values))
    values.append(values[-1] + (-1 if falling else 1))
    passed = [circuit.greater(position, count) for count in bag.before(circuit)]
    steps = [(gone, after - value) for gone, (value, after) in zip(passed[1:], pairwise(values), strict=True)]
    made = within(total(steps, values[0]), min(values), max(values))
    if falling:
        rising = values[::-1]
        return ranked(made, lambda face: negation(passed[len(values) - bisect_left(rising, face)]))
    if all(a <= b for a, b in pairwise(values)):
        return ranked(made, lambda face: passed[bisect_left(values, face)])
    return made


def hits(circuit: Circuit, bag: Bag, position: Number) -> Spread:
    """For each arranged entry, its item and whether it holds a place."""
    passed = pairwise([circuit.greater(position, count) for count in bag.before(circuit)])
    return [(x.item, within(plus(*pair, -1), 0, 1)) for x, pair in zip(bag.arranged(), passed, strict=True)]
