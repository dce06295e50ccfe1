"""Lists of which items are replaced or taken out, and lists that differ between the sides of a branch."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise, zip_longest

from rulec.odds.solve.circuit.forms import MOST_STAIRS, high, negation, plus, same, total, within
from rulec.odds.solve.circuit.lists import (
    Bag,
    Entries,
    Entry,
    Run,
    all_numbers,
    all_plain,
    ascending,
    hits,
    is_plain,
    number,
    shown,
    size_of,
    spelled_out,
    tallied,
)
from rulec.odds.solve.circuit.nodes import Form, Node, Number, TooManyCases
from rulec.odds.solve.circuit.numbers import Circuit
from rulec.odds.weights import Value
from rulec.pack.types import Type

MOST_SIDES = 8
"""Of forks within forks, which may double the work with each."""


def edited(type: Type, items: Sequence[object]) -> Bag:
    made = Bag(type, [Entry(item) for item in items], len(items))
    made.edited = True
    return made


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

    def less(entries: Entries, owed: dict[Value, Number] | None = None) -> Entries:
        """One entry for each of theirs, so that a branch that takes nothing has the like."""
        owed, kept = dict(counts) if owed is None else owed, []
        for entry in entries:
            left = shown(circuit, entry)
            for value, copies in spelled_out(circuit, [entry]):
                spare = circuit.clamped(plus(copies, owed.get(value, 0), -1), 0, bag.most)
                left = plus(left, gone := plus(copies, spare, -1), -1)
                owed[value] = within(plus(owed.get(value, 0), gone, -1), 0, taken.most)
            kept.append(Entry(entry.item, within(left, 0, high(entry.copies))))
        return kept

    if not held and taken.most > 1 and bag.fork:
        made = bag.changed(type, less, singly=False)
    else:
        # What is taken is subtracted from the counts, so that sums over the faces still cancel.
        left = []
        for face, copies in tallied(circuit, bag).items():
            gone = counts.get(face, 0)
            if not held and taken.most == 1:
                gone = circuit.every([gone, circuit.at_least(copies, 1)])
            cut = within if held or taken.most == 1 else circuit.clamped
            left.append(Entry(face, cut(plus(copies, gone, -1), 0, high(copies))))
        made = _in_the_order_of([bag], Bag(type, left, bag.most, lambda: less(bag.arranged())))

    def runs() -> list[Run]:
        owed = dict(counts)
        return [Run(less(entries, owed)) for entries, _ in bag.in_runs()]

    made.runs = runs if bag.runs and made.arrange else None
    made.part_of = made.taken_from = bag
    return made


def _as_picked(circuit: Circuit, bag: Bag, taken: Bag) -> Bag:
    """One item that was picked from a list, as a part of that."""
    among = getattr(taken.entries[0].item, "among", None) if len(taken.entries) == taken.most == 1 else None
    if not among or (among.otherwise is not None and among.otherwise in tallied(circuit, bag)):
        return taken
    there = shown(circuit, taken.entries[0])
    made = Bag(taken.type, [Entry(item, hit, there) for item, hit in among.hits()], 1)
    made.part_of = among.source
    return made


def either_list(circuit: Circuit, test: Form, first: Bag, second: Bag) -> Bag:
    for holds, less, more in ((test, first, second), (negation(test), second, first)):
        # Where an item is taken out only if there is one, the test adds nothing.
        if less.taken_from is more and same(holds, plus(size_of(circuit, more), size_of(circuit, less), -1)):
            return less
    made = _either(circuit, test, first, second)
    made.part_of = first
    while made.part_of and not second.is_part_of(made.part_of):
        made.part_of = made.part_of.part_of
    return made


def _either(circuit: Circuit, test: Form, first: Bag, second: Bag) -> Bag:
    related, most = first.is_part_of(second) or second.is_part_of(first), max(first.most, second.most)

    def merged(ours: Entries, theirs: Entries, related: bool = related) -> Entries:
        pairs = list(zip(ours, theirs, strict=False))
        if _differ_in_places(ours, theirs):
            return [
                Entry(circuit.chosen(test, number(a.item), number(b.item)), circuit.chosen(test, a.copies, b.copies))
                for a, b in pairs
            ]
        if related and len(ours) == len(theirs) and all(_alike(a.item, b.item) for a, b in pairs):
            return [Entry(a.item, circuit.chosen(test, shown(circuit, a), shown(circuit, b))) for a, b in pairs]
        shared = next((at for at, (a, b) in enumerate(pairs) if a is not b), len(pairs))
        entries = list(ours[:shared])
        for holds, rest in ((test, ours[shared:]), (negation(test), theirs[shared:])):
            gated = cache(lambda gate, holds=holds: circuit.both(holds, gate))
            entries += [Entry(item, copies, gated(gate)) for item, copies, gate in rest]
        return entries

    def arranged() -> Entries:
        return merged(first.arranged(), second.arranged())

    def runs() -> list[Run]:
        pairs = zip_longest(first.in_runs(), second.in_runs(), fillvalue=Run(()))
        return [Run(merged(ours.entries, theirs.entries, True)) for ours, theirs in pairs]

    type = first.type if second.type == "nothing" or (first.entries and first.type != "nothing") else second.type
    ordered = not (first.arrange or second.arrange)
    if (
        (first.edited or second.edited or _are_known_rows(first, second))
        and ordered
        and all_numbers(first)
        and all_numbers(second)
    ):
        ours, theirs = [[number(x.item) for x in bag.entries if x[1:] == (1, 1)] for bag in (first, second)]
        if len(ours) == len(first.entries) == len(theirs) == len(second.entries):
            return edited(type, [circuit.chosen(test, x, y) for x, y in zip(ours, theirs, strict=True)])
    if (changed := _slightly_changed(circuit, test, first, second)) is not None:
        made = _in_the_order_of([first, second], Bag(type, changed, most, arranged))
    else:
        made = Bag(type, merged(first.entries, second.entries), most, None if ordered else arranged)
    made.runs = runs if made.arrange and first.runs and second.runs else None
    apart = changed is None and first.entries and second.entries and first.entries[0] is not second.entries[0]
    if apart and len(made.entries) > len(first.entries) and first.sides + second.sides <= MOST_SIDES:
        made.fork, made.sides = lambda: (test, first, second), first.sides + second.sides
    return made


def _are_known_rows(*bags: Bag) -> bool:
    """Such as `[1, 0]` and `[0, 1]`, where either of two scores has gone up."""
    return all(len(bag.entries) > 1 and all(type(x.item) is int for x in bag.entries) for bag in bags)


def _alike(x: object, y: object) -> bool:
    return x is y or (is_plain(x) and is_plain(y) and x == y)


def _in_the_order_of(sources: Sequence[Bag], made: Bag) -> Bag:
    """If they have just one entry for each item, all in the same order, then so has the list that comes of them."""
    entries = {entry.item: entry for entry in made.entries}
    items = [entry.item for entry in sources[0].entries]
    if not all(not bag.arrange and all_plain(bag) and [x.item for x in bag.entries] == items for bag in sources):
        return made
    return Bag(made.type, [entries[item] for item in items], made.most) if len(entries) == len(items) else made


def _slightly_changed(circuit: Circuit, test: Form, first: Bag, second: Bag) -> Entries | None:
    """One entry for each face, if they are one pool before and after some of its dice were taken out or put in."""
    items = [entry.item for entry in (*first.entries, *second.entries)]
    related = any(less.taken_from and less.is_part_of(more) for less, more in ((first, second), (second, first)))
    few = all(x.high - x.low <= MOST_STAIRS if isinstance(x, Form) else related or is_plain(x) for x in items)
    if not few or not (related or _nodes(first) & _nodes(second)):
        return None
    try:
        ours, theirs, most = tallied(circuit, first), tallied(circuit, second), max(first.most, second.most)
    except TooManyCases:
        return None
    rising = ascending([*(ours | theirs)])
    # From the end at which the change was sought, each count is settled by the faces so far.
    faces, gains = min(
        [
            (faces, list(accumulate([plus(ours.get(face, 0), theirs.get(face, 0), -1) for face in faces], plus)))
            for faces in (rising[::-1], rising)
        ],
        key=lambda each: sum([len(gain.terms) for gain in each[1] if isinstance(gain, Form)]),
    )
    if any(isinstance(gain, Form) and any(node.kind == "count" for node in gain.terms) for gain in gains):
        return [Entry(x, circuit.chosen(test, ours.get(x, 0), theirs.get(x, 0))) for x in rising] if related else None
    gained = [0, *[circuit.gated(test, gain) for gain in gains]]
    return [
        Entry(face, within(total([(theirs.get(face, 0), 1), (more, 1), (fewer, -1)]), 0, most))
        for face, (fewer, more) in zip(faces, pairwise(gained), strict=True)
    ]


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
