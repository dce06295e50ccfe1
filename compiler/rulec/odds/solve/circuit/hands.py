"""Traces draws from decks and lists. A hand is a pool, whose faces are the different cards."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, zip_longest
from math import isqrt

from rulec.odds.budget import Budget
from rulec.odds.solve.circuit import changes, lists
from rulec.odds.solve.circuit.expressions import Expressions
from rulec.odds.solve.circuit.forms import form_of, high, low, negation, plus, within
from rulec.odds.solve.circuit.lists import Bag, Entries, Entry, Run, Shuffle, pool_counts
from rulec.odds.solve.circuit.nodes import (
    Form,
    Node,
    Number,
    OrderIsRead,
    Pool,
    TooManyCases,
    Unsupported,
    pools_read,
)
from rulec.odds.solve.circuit.values import as_bag
from rulec.odds.solve.circuit.ways import Way
from rulec.odds.solve.plan import Planner
from rulec.pack import types as t
from rulec.runtime.values.compound import Row

MOST_FACES = 1_000
MOST_HANDS = 6
MOST_IN_ORDER = 12
MOST_LENGTHS = 60


class Hands(Expressions):
    def __init__(self, planner: Planner, budget: Budget, what: str, way: Way, full_decks: set[str]) -> None:
        super().__init__(planner, budget, what, way)
        self.dealt: dict[str, list[Pool]] = {deck: [] for deck in full_decks}
        """The hands so far, of each deck that was full at the start."""
        self.belated: dict[int, int] = {}
        """Where the nodes of an order belong. They are made when it is first read, but all turns of a loop share it."""

    def hand(self, deck: str, size: object) -> Bag:
        """Only from a deck that was full and does not run out.

        It is dealt even in the runs that do not come here. Cards that nobody looks at change no odds.
        """
        cards, ranks = self._ranked([Entry(*card) for card in self.program.cards(deck) if card[1]])
        dealt, size, weights = self.dealt.get(deck), self.number(size), [high(card.copies) for card in cards]
        if dealt is None or len(dealt) >= MOST_HANDS or any(isinstance(hand.size, Node) for hand in dealt):
            raise Unsupported
        left = sum(weights) - sum([hand.most for hand in dealt])
        if high(size) > left:
            raise Unsupported
        self.unless(self.at_least(size, 0))
        size = self.extreme(size, 0, True)
        if dealt and isinstance(size, Form):
            size = self._guessed(size)
        gone = [[hand.counts[place] for hand in dealt] for place in range(len(cards) - 1)]
        pool, counts = pool_counts(self, size, ranks, weights, left, True, gone if dealt else ())
        dealt += [pool] * bool(pool.most)
        return self._bag(t.ListType(t.RowType(deck)), cards, counts, pool)

    def card(self, deck: str) -> object:
        """A hand of one, so that what is read of it is a sum over the faces."""
        listed, entries = self.listed, self.hand(deck, 1).entries
        if isinstance(self.here, Form):
            # The machine draws it only in the states that come here.
            self.listed = listed * isqrt(len(entries))
        return self.among([(entry.item, entry.copies) for entry in entries])

    def takes_out(self) -> bool:
        """Whether the function that is being traced takes items out of lists."""
        raise NotImplementedError

    def place(self, items: object, kind: t.Type) -> Node | None:
        """Stands for the place of an item that is a hand of one, if the list is one that draws are to change."""
        source = as_bag(items, kind)
        if not source or not all(lists.is_plain(x.item) for x in source.entries) or not self.takes_out():
            return None
        if not (hand := self.picked(kind, source, 1, False)):
            return None
        node = self.node("tied", ())
        node.picked = self._only_item(hand)
        return node

    def _only_item(self, hand: Bag) -> object:
        return self.item_of(hand, [(entry.item, entry.copies) for entry in hand.entries])

    def picked(self, kind: t.Type, source: Bag, size: Number, put_back: bool) -> Bag | None:
        """So many items of a list, which may itself depend on chance."""
        try:
            cards = [Entry(*each) for each in lists.tallied(self, source).items() if high(each[1])]
        except TooManyCases:
            return None
        length = lists.size_of(self, Bag(kind, cards, source.most))
        if not cards or high(length) - low(length) > MOST_LENGTHS:
            return None
        if put_back and sum([not (x.plain or x.cards) for x in pools_read([card.copies for card in cards])]) > 1:
            raise Unsupported  # A list that is rolled from itself time after time has few states, as the machine finds.
        self.unless(negation(self.greater(size, self.times(self.at_least(length, 1), size) if put_back else length)))
        # No run draws more than the list has, but both sides of a branch are worked out.
        size = self.sized(size)
        most = self.times(self.at_least(length, 1), size) if put_back else self.extreme(size, length, False)
        cards, ranks = self._ranked(cards)
        weights = [high(card.copies) for card in cards]
        lacks = [plus(weight, card.copies, -1) for weight, card in zip(weights, cards, strict=True)]
        # A place at which the list is sure of its count still needs a node for it.
        gone = (
            [[self.fixed(each)] for each in list(accumulate(lacks[:0:-1], plus))[::-1]]
            if sum(weights) > low(length)
            else []
        )
        pool, counts = pool_counts(self, most, ranks, weights, length, not put_back, gone)
        made = self._bag(kind, cards, counts, pool)
        made.part_of = None if put_back else source
        return made

    def _bag(self, kind: t.Type, cards: Sequence[Entry], counts: Sequence[Number], pool: Pool) -> Bag:
        held = [within(n, 0, high(card.copies)) if pool.cards else n for card, n in zip(cards, counts, strict=True)]
        entries = [Entry(card.item, n) for card, n in zip(cards, held, strict=True)]
        shuffle = Shuffle(len(self.nodes) - 1)

        def arranged() -> Entries:
            if not self.way.in_order:
                raise OrderIsRead
            return [Entry(self._only_item(one), 1, lists.size_of(self, one)) for one in self.turned_up(made, shuffle)]

        made = Bag(kind, entries, pool.most, arranged if pool.most > 1 else None)
        if not self.way.in_order and pool.most > 1:
            runs = [Run(entries, shuffle)]
            made.runs = lambda: runs
        return made

    def turned_up(self, hand: Bag, shuffle: Shuffle) -> list[Bag]:
        """Each is a hand of one from what the others have left. Those that nobody looks at are never worked out."""
        if hand.most > MOST_IN_ORDER:
            raise OrderIsRead
        left, listed, found = Bag(hand.type, hand.entries, hand.most), self.listed, []
        first = len(self.nodes)
        for _ in range(hand.most):
            if not isinstance(one := self.under([False], self.picked, hand.type, left, 1, False), Bag):
                raise OrderIsRead
            self.listed = listed  # The machine may well see that the order makes no difference.
            left, one.part_of = changes.without(self, hand.type, left, one), hand
            found.append(one)
        self.belated.update(dict.fromkeys(range(first, len(self.nodes)), shuffle.after))
        return found

    def _ranked(self, cards: Sequence[Entry]) -> tuple[list[Entry], list[int]]:
        """Cards of one rank stand together, so that runs and sets are settled as they come."""
        if len(cards) > MOST_FACES:
            raise Unsupported
        found = facets([card.item for card in cards])
        self.met.facets, ranks = max(self.met.facets, len(found)), found[min(self.way.facet, len(found) - 1)]
        places = sorted(range(len(cards)), key=lambda at: (ranks[at], found[0][at]))
        return [cards[at] for at in places], sorted(ranks)

    def sized(self, size: Number) -> Number:
        """The size to roll a pool in."""
        if not isinstance(size, Form) or not (pools := pools_read([size])):
            return size
        self.met.sizes = True
        self.met.chained_sizes |= any(isinstance(pool.size, Node) and pool.size.kind != "roll" for pool in pools)
        return self._guessed(size) if self.way.guesses else size

    def _guessed(self, size: Form) -> Number:
        """Every size is tried and the wrong ones are dropped, so that a pool need not wait for those that size it."""
        node = self.node("roll", (), size.low, size.high)
        node.ways, node.total = {(): (range(size.low, size.high + 1), [1] * (size.high - size.low + 1))}, 1
        if not isinstance(wrong := negation(self.equal(form_of(node), size)), Form):
            return size
        self.filters.append((self.made("filter", [self.exactly(wrong)], kind="filter"), Fraction(1)))
        return form_of(node)


def facets(items: Sequence[object]) -> list[Sequence[int]]:
    """Ways to rank some items. The first is by the number in them that differs most, the others by what many share."""
    numbers: list[Sequence[int]] = []
    shared: list[Sequence[int]] = []
    for fields in zip_longest(*map(_fields, items), fillvalue=0):
        codes = {text: code for code, text in enumerate(dict.fromkeys(map(repr, fields)))}
        whole = all(type(field) is int for field in fields)
        column = [field if whole and type(field) is int else codes[repr(field)] for field in fields]
        numbers += [column] * (whole and len(codes) > 1)
        shared += [column] * (1 < len(codes) <= len(items) // 3)
    first = max(numbers, key=lambda column: len(set(column)), default=range(len(items)))
    return [first, *[column for column in shared if len({*zip(column, first, strict=True)}) > len({*first})]]


def _fields(item: object) -> list[object]:
    if isinstance(item, Row):
        return [None if callable(cell) else cell for cell in item._stored]
    return [field for part in item for field in _fields(part)] if isinstance(item, tuple) else [item]
