"""Lists that depend on chance, as items with counts. A pool is each of its faces, as often as the dice show it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate, pairwise
from math import comb
from typing import NamedTuple, NoReturn, cast

from rulec.odds.solve.circuit.forms import (
    MOST_STAIRS,
    as_table,
    form_of,
    high,
    low,
    negation,
    plus,
    ranked,
    same,
    total,
    within,
)
from rulec.odds.solve.circuit.nodes import Form, Node, Number, OrderIsRead, Pool, Spread, Unsupported
from rulec.odds.solve.circuit.numbers import Circuit
from rulec.odds.weights import Value
from rulec.pack.types import Type
from rulec.runtime.values.compound import Per, Row, symbols_in
from rulec.runtime.values.dice import Dice

MOST_ENTRIES = 5_000
SIZES_LISTED = 4
"""A pool whose size is rolled is listed about so many times over."""
MOST_SIDES = 8
"""Of forks within forks, which may double the work with each."""
LONG_COUNT = 5
"""A count with more terms becomes one node, so that a loop that changes it does not add them all up in each turn."""


class Entry(NamedTuple):
    item: object
    copies: Number = 1
    gate: Number = 1
    """Whether it is there at all. It is kept apart, so that sums over one pool still cancel."""


Entries = Sequence[Entry]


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
        self.pool: Pool | None = None
        """If it is just the dice of one pool, face by face: that."""
        self.sides = 1
        """How many lists it may be, through forks within forks."""
        self.runs: Callable[[], list[Entries]] | None = None
        """What is known of its order: the entries of each run come before those of the next."""
        self.image: tuple[object, Callable[[object], object]] | None = None
        """If it has one item for each of another list: that list, and what gives the item."""
        self._before: list[Number] | None = None
        self._arranged: Entries | None = None

    def arranged(self) -> Entries:
        if self._arranged is None:
            self._arranged = self.arrange() if self.arrange else self.entries
        return self._arranged

    def in_runs(self) -> list[Entries]:
        if self.runs:
            return self.runs()
        try:
            return [[entry] for entry in self.arranged()]
        except OrderIsRead:
            return [self.entries]

    def changed(self, type: Type, change: Callable[[Entries], Entries], singly: bool = True) -> Bag:
        """`singly` is whether each entry is changed without regard to the others."""
        made = Bag(type, change(self.entries), self.most, self.arrange and (lambda: change(self.arranged())))
        if self.runs and singly:
            made.runs = lambda: list(map(change, self.in_runs()))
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
    return isinstance(item, (int, str, tuple, Row, Per, Dice)) and not symbols_in((item,))


def all_plain(bag: Bag) -> bool:
    return all(is_plain(entry.item) for entry in bag.entries)


def is_pool(bag: Bag) -> bool:
    """Whether only the counts of its numbers are unknown."""
    return all(type(item) is int and gate == 1 for item, _, gate in bag.entries)


def pool_counts(
    circuit: Circuit, size: Number, ranks: Sequence[int], weights: Sequence[int], ways: int, cards: bool = False,
    gone: Sequence[Sequence[Node]] = (),
) -> tuple[Pool, list[Number]]:  # fmt: skip
    """How many dice show each face, as differences of how many show it or more. Faces that are read alike cancel.

    For each place after the first, `gone` has what adds up to the weight that is missing from there on.
    """
    most = max(0, high(size))
    size = within(size, 0, most) if most else 0
    pool = Pool(circuit.exactly(size) if isinstance(size, Form) else size, ranks, weights, ways, cards)
    if not most:
        return pool, [0] * len(weights)
    listed = comb(most + len(weights) - 1, most)
    # What gives a pool its size has mostly been read by then.
    sized = (isinstance(size, Form) or pool.missing) and not pool.cards
    circuit.listed = max(circuit.listed, SIZES_LISTED * listed) if sized else circuit.listed * listed
    reaching: list[Number] = [size]
    for place in range(1, len(weights)):
        given = [pool.size] if isinstance(pool.size, Node) else []
        pool.counts.append(node := circuit.node("count", [*given, *gone[place - 1]] if gone else given, 0, most))
        node.pool, node.place = pool, place
        reaching.append(form_of(node))
    return pool, [within(plus(more, fewer, -1), 0, most) for more, fewer in pairwise([*reaching, 0])]


def joined(type: Type, first: Bag, second: Bag) -> Bag:
    entries = [*first.entries, *second.entries]
    arrange = (first.arrange or second.arrange) and (lambda: [*first.arranged(), *second.arranged()])
    made = Bag(type, entries, first.most + second.most, arrange)
    made.runs = arrange and (lambda: [*first.in_runs(), *second.in_runs()])
    return made


def edited(type: Type, items: Sequence[object]) -> Bag:
    made = Bag(type, [Entry(item) for item in items], len(items))
    made.edited = True
    return made


def either_list(circuit: Circuit, test: Number, first: Bag, second: Bag) -> Bag:
    def merged(ours: Entries, theirs: Entries) -> Entries:
        if _differ_in_places(ours, theirs):
            assert isinstance(test, Form)
            return [
                Entry(circuit.chosen(test, number(a.item), number(b.item)), circuit.chosen(test, a.copies, b.copies))
                for a, b in zip(ours, theirs, strict=True)
            ]
        pairs = enumerate(zip(ours, theirs, strict=False))
        shared = next((at for at, (a, b) in pairs if a is not b), min(len(ours), len(theirs)))
        entries = list(ours[:shared])
        for holds, rest in ((test, ours[shared:]), (negation(test), theirs[shared:])):
            gated = cache(lambda gate, holds=holds: circuit.both(holds, gate))
            entries += [Entry(item, copies, gated(gate)) for item, copies, gate in rest]
        return entries

    for holds, less, more in ((test, first, second), (negation(test), second, first)):
        # Where an item is taken out only if there is one, the test adds nothing.
        if less.part_of is more and same(holds, plus(size_of(circuit, more), size_of(circuit, less), -1)):
            return less
    arrange = (first.arrange or second.arrange) and (lambda: merged(first.arranged(), second.arranged()))
    type = first.type if second.type == "nothing" or (first.entries and first.type != "nothing") else second.type
    if isinstance(test, Form) and (first.edited or second.edited) and not arrange:
        ours, theirs = [[x.item for x in bag.entries if x[1:] == (1, 1)] for bag in (first, second)]
        if (
            len(ours) == len(first.entries) == len(theirs) == len(second.entries)
            and all_numbers(first)
            and all_numbers(second)
        ):
            items = [circuit.chosen(test, number(x), number(y)) for x, y in zip(ours, theirs, strict=True)]
            return edited(type, items)
    if (changed := _slightly_changed(circuit, test, first, second)) is not None:
        made = Bag(type, changed, max(first.most, second.most), lambda: merged(first.arranged(), second.arranged()))
        return _in_the_order_of([first, second], made)
    made = Bag(type, merged(first.entries, second.entries), max(first.most, second.most), arrange)
    apart = first.entries and second.entries and first.entries[0] is not second.entries[0]
    apart = apart and not _differ_in_places(first.entries, second.entries)
    if apart and first.sides + second.sides <= MOST_SIDES:
        made.fork, made.sides = lambda: (test, first, second), first.sides + second.sides
    return made


def _in_the_order_of(sources: Sequence[Bag], made: Bag) -> Bag:
    """If they have just one entry for each item, all in the same order, then so has the list that comes of them."""
    entries = {entry.item: entry for entry in made.entries}
    items = [entry.item for entry in sources[0].entries]
    if not all(not bag.arrange and all_plain(bag) and [x.item for x in bag.entries] == items for bag in sources):
        return made
    return Bag(made.type, [entries[item] for item in items], made.most) if len(entries) == len(items) else made


def _slightly_changed(circuit: Circuit, test: Number, first: Bag, second: Bag) -> Entries | None:
    """One entry for each face, if they are one pool before and after some of its dice were taken out or put in."""
    items = [entry.item for entry in (*first.entries, *second.entries)]
    if not isinstance(test, Form) or not _nodes(first) & _nodes(second):
        return None
    if not all(item.high - item.low <= MOST_STAIRS if isinstance(item, Form) else is_plain(item) for item in items):
        return None
    ours, theirs, most = tallied(circuit, first), tallied(circuit, second), max(first.most, second.most)
    rising = _ascending([*(ours | theirs)])
    # From the end at which the change was sought, each count is settled by the faces so far.
    faces, gains = min(
        [
            (faces, list(accumulate([plus(ours.get(face, 0), theirs.get(face, 0), -1) for face in faces], plus)))
            for faces in (rising[::-1], rising)
        ],
        key=lambda each: sum([len(gain.terms) for gain in each[1] if isinstance(gain, Form)]),
    )
    if any(isinstance(gain, Form) and any(node.kind == "count" for node in gain.terms) for gain in gains):
        return None
    reaching: list[Number] = [0]
    for old, gain in zip(accumulate([theirs.get(face, 0) for face in faces], plus), gains, strict=True):
        new = within(plus(old, circuit.gated(test, gain)), 0, most)
        reaching.append(form_of(circuit.exactly(new)) if isinstance(new, Form) and len(new.terms) > LONG_COUNT else new)
    pairs = zip(faces, pairwise(reaching), strict=True)
    return [Entry(face, within(plus(more, fewer, -1), 0, most)) for face, (fewer, more) in pairs]


def _nodes(bag: Bag) -> set[Node]:
    return {node for entry in bag.entries if isinstance(entry.copies, Form) for node in entry.copies.terms}


def _differ_in_places(ours: Entries, theirs: Entries) -> bool:
    """Whether they are one list of numbers, before and after a change to some of its counts or some of its items."""
    pairs = list(zip(ours, theirs, strict=False))
    if len(ours) != len(theirs) or not all(type(x.item) in (int, Form) and x.gate == 1 for x in (*ours, *theirs)):
        return False
    if all(a.copies == b.copies == 1 for a, b in pairs):
        return len(pairs) > 2 and sum([not same(a.item, b.item) for a, b in pairs]) == 1
    faces = all(type(a.item) is int and a.item == b.item for a, b in pairs)
    return faces and any(isinstance(a.copies, Form) and same(a.copies, b.copies) for a, b in pairs)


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
    for value, copies in spelled_out(circuit, bag.entries):
        parts.setdefault(value, []).append((copies, 1))
    bag.tally = {
        value: some[0][0] if len(some := parts[value]) == 1 else within(total(some), 0, bag.most)
        for value in _ascending([*parts])
    }
    return bag.tally


def _ascending(items: list[Value]) -> list[Value]:
    """As they are if they have no order, which the rules then cannot ask for."""
    try:
        return sorted(cast(list[int], items))
    except TypeError:
        return items


def gathered(circuit: Circuit, bag: Bag) -> Bag:
    """With one entry for each item, so that what is done to it does not hold where its copies came from."""
    items = [entry.item for entry in bag.entries]
    if not all(is_plain(x) if bag.arrange else type(x) is int for x in items) or len(set(items)) == len(items):
        return bag
    made = Bag(bag.type, [Entry(*each) for each in tallied(circuit, bag).items()], bag.most, bag.arranged)
    made.part_of, made.runs = bag, bag.runs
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
    counts = list(tallied(circuit, bag).items())[:: -1 if highest else 1]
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


def replaced(circuit: Circuit, bag: Bag, position: Number, item: object) -> Bag:
    """With another item at a place. A run that lacks that place keeps its list, so that all bounds still hold."""
    entries, before, held = bag.arranged(), bag.before(circuit), [hit for _, hit in hits(circuit, bag, position)]
    left = [within(plus(shown(circuit, x), hit, -1), 0, bag.most) for x, hit in zip(entries, held, strict=True)]

    def arranged() -> Entries:
        made = []
        for entry, start, copies, hit in zip(entries, before, left, held, strict=False):
            ahead = circuit.extreme(circuit.clamped(plus(plus(position, -1), start, -1), 0, bag.most), copies, False)
            behind = within(plus(copies, ahead, -1), 0, bag.most)
            made += [Entry(entry.item, ahead), Entry(item, hit), Entry(entry.item, behind)]
        return made

    kept = [Entry(entry.item, copies) for entry, copies in zip(entries, left, strict=True)]
    there = within(total([(hit, 1) for hit in held]), 0, 1)
    return Bag(bag.type, [*kept, Entry(item, there)], bag.most, arranged)


def without(circuit: Circuit, type: Type, bag: Bag, taken: Bag) -> Bag:
    """`xs - ys`."""
    taken = _as_picked(circuit, bag, taken)
    counts, held = tallied(circuit, taken), taken.is_part_of(bag)

    def less(entries: Entries) -> Entries:
        owed = dict(counts)
        kept = []
        for value, copies in spelled_out(circuit, entries):
            spare = plus(copies, owed.get(value, 0), -1)
            kept.append(Entry(value, left := circuit.clamped(spare, 0, bag.most)))
            owed[value] = within(plus(left, spare, -1), 0, taken.most)
        return kept

    if not held and (taken.most > 1 or not all_plain(bag)):
        made = bag.changed(type, less, singly=False)
    else:
        # What is taken is subtracted from the counts, so that sums over the faces still cancel.
        left = []
        for face, copies in tallied(circuit, bag).items():
            gone = counts.get(face, 0) if held else circuit.every([counts.get(face, 0), circuit.at_least(copies, 1)])
            left.append(Entry(face, within(plus(copies, gone, -1), 0, high(copies))))
        made = _in_the_order_of([bag], Bag(type, left, bag.most, lambda: less(bag.arranged())))
    made.part_of = bag
    return made


def _as_picked(circuit: Circuit, bag: Bag, taken: Bag) -> Bag:
    """One item that was picked from this list, as a part of it."""
    among = getattr(taken.entries[0].item, "among", None) if len(taken.entries) == taken.most == 1 else None
    if not among or not among.source.is_part_of(bag):
        return taken
    if among.otherwise is not None and among.otherwise in tallied(circuit, bag):
        return taken
    there = shown(circuit, taken.entries[0])
    made = Bag(taken.type, [Entry(item, hit, there) for item, hit in among.hits()], 1)
    made.part_of = bag
    return made
