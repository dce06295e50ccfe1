"""Traces draws from decks and lists. A hand is a pool, whose faces are the different cards."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, zip_longest
from math import isqrt

from rulec.odds.budget import Budget
from rulec.odds.solve.circuit import lists
from rulec.odds.solve.circuit.expressions import Expressions
from rulec.odds.solve.circuit.forms import form_of, high, negation, plus, within
from rulec.odds.solve.circuit.lists import Bag, Entry, no_order, pool_counts
from rulec.odds.solve.circuit.nodes import Form, Node, Number, Pool, TooManyCases, Unsupported
from rulec.odds.solve.plan import Planner
from rulec.pack import types as t
from rulec.runtime.values.compound import Row

MOST_FACES = 1_000
MOST_HANDS = 6


class Hands(Expressions):
    def __init__(self, planner: Planner, budget: Budget, what: str, full_decks: set[str], facet: int) -> None:
        super().__init__(planner, budget, what)
        self.dealt: dict[str, list[Pool]] = {deck: [] for deck in full_decks}
        """The hands so far, of each deck that was full at the start."""
        self.facet, self.facets = facet, 1
        """By which of their fields cards stand together, and how many there are to choose from."""

    def hand(self, deck: str, size: object) -> Bag:
        """Only from a deck that was full and does not run out, and only if the order of the cards is not read.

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
        return _bag(t.ListType(t.RowType(deck)), cards, counts, pool)

    def card(self, deck: str) -> object:
        """A hand of one, so that what is read of it is a sum over the faces."""
        listed, entries = self.listed, self.hand(deck, 1).entries
        if isinstance(self.here, Form):
            # The machine draws it only in the states that come here.
            self.listed = listed * isqrt(len(entries))
        return self.among([(entry.item, entry.copies) for entry in entries])

    def picked(self, kind: t.Type, source: Bag, size: Number, put_back: bool) -> Bag | None:
        """So many items of a list, which may itself depend on chance as long as its length does not."""
        try:
            tally = lists.tallied(self, source)
        except TooManyCases:
            return None
        length = lists.size_of(self, Bag(kind, cards := [Entry(*x) for x in tally.items() if high(x[1])], source.most))
        if isinstance(length, Form) or length < (1 if put_back else high(size)):
            return None
        cards, ranks = self._ranked(cards)
        weights = [high(card.copies) for card in cards]
        lacks = [plus(weight, card.copies, -1) for weight, card in zip(weights, cards, strict=True)]
        # A place at which the list is sure of its count still needs a node for it.
        gone = [[self.fixed(each)] for each in list(accumulate(lacks[:0:-1], plus))[::-1]] if any(lacks) else []
        pool, counts = pool_counts(self, size, ranks, weights, length, not put_back, gone)
        made = _bag(kind, cards, counts, pool)
        made.part_of = None if put_back else source
        return made

    def _ranked(self, cards: Sequence[Entry]) -> tuple[list[Entry], list[int]]:
        """Cards of one rank stand together, so that runs and sets are settled as they come."""
        if len(cards) > MOST_FACES:
            raise Unsupported
        found = facets([card.item for card in cards])
        self.facets, ranks = max(self.facets, len(found)), found[min(self.facet, len(found) - 1)]
        places = sorted(range(len(cards)), key=lambda at: (ranks[at], found[0][at]))
        return [cards[at] for at in places], sorted(ranks)

    def _guessed(self, size: Form) -> Number:
        """Every size is tried and the wrong ones are dropped, so that a hand need not wait for those that size it."""
        node = self.node("roll", (), size.low, size.high)
        node.ways, node.total = {(): (range(size.low, size.high + 1), [1] * (size.high - size.low + 1))}, 1
        if not isinstance(wrong := negation(self.equal(form_of(node), size)), Form):
            return size
        self.filters.append((self.made("filter", [self.exactly(wrong)], kind="filter"), Fraction(1)))
        return form_of(node)


def _bag(kind: t.Type, cards: Sequence[Entry], counts: Sequence[Number], pool: Pool) -> Bag:
    held = [within(n, 0, high(card.copies)) if pool.cards else n for card, n in zip(cards, counts, strict=True)]
    return Bag(kind, [Entry(card.item, n) for card, n in zip(cards, held, strict=True)], pool.most, no_order)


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
