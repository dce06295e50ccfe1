"""Card decks, drawn without replacement. A state counts the cards of each kind, or is None for a full deck."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from math import comb, perm
from operator import add

from rulec.odds.analysis.liveness import Demand
from rulec.odds.budget import Budget, TooLarge
from rulec.odds.dice.folds import (
    Reading,
    alike_merged,
    finished,
    fold_of,
    folded,
    multisets,
    sets_stay_apart,
    together,
)
from rulec.odds.dice.polynomials import hand_sums
from rulec.odds.dice.pools import read_whole
from rulec.odds.dice.scores import plain_sums
from rulec.odds.merge_states import looker
from rulec.odds.weights import Outcomes, State, Value, Weights, mapped
from rulec.runtime.chance.roller import check_cards

Counts = Sequence[int]
Left = bytes | None
"""The counts of what is left, and then of the discards if there are any. Bytes are quick to make, and hashed once."""


class Kinds:
    """A deck's cards, sorted into the kinds that a question tells apart. One card stands for each kind."""

    def __init__(self, deck: str, cards: Sequence[tuple[Value, int]], demand: Demand) -> None:
        self.deck, self.demand = deck, demand
        places: dict[Value, int] = {}
        self.cards: list[Value] = []
        self.kind: dict[Value, int] = {}
        counts: list[int] = []
        look = looker(demand)
        for card, count in cards:
            place = self.kind[card] = places.setdefault(look(card), len(places))
            if place == len(counts):
                self.cards.append(card)
                counts.append(0)
            counts[place] += count
        self.full, self.size = counts, sum(counts)
        self.code = next((code for code in "BHIQ" if max(counts, default=0) < 256 ** array(code).itemsize), "")
        if not self.code:
            raise TooLarge(f"`{deck}` has too many cards of one kind for exact odds")
        self.drawing = f"drawing from `{deck}`"

    def _piles(self, left: Left) -> tuple[Counts, Counts]:
        if left is None:
            return self.full, ()
        both, kinds = array(self.code, left), len(self.full)
        return (both, ()) if len(both) == kinds else (both[:kinds], both[kinds:])

    def _left(self, counts: Counts, discards: Counts) -> bytes:
        return array(self.code, [*counts, *discards]).tobytes()

    def ready(self, left: Left, count: int) -> tuple[Counts, Counts]:
        """What is drawn from, and the discards. A question is one call, so all other cards were drawn in it."""
        check_cards(self.deck, count, self.size)
        counts, discards = self._piles(left)
        if sum(counts) >= count:
            return counts, discards
        return tuple(map(add, counts, discards)) if sum(counts) + sum(discards) >= count else self.full, ()

    def discard(self, left: Left, card: Value) -> Outcomes:
        (counts, discards), place = self._piles(left), self.kind[card]
        if not counts[place]:
            return Weights({left: 1})
        return Weights({self._left(_less(counts, place), _less(discards or (0,) * len(counts), place, -1)): 1})

    def card(self, left: Left, tracked: bool, budget: Budget) -> Outcomes:
        """One card; if the deck is `tracked`, with what is left."""
        counts, discards = self.ready(left, 1)
        budget.spend(len(counts) * (4 + 4 * tracked + len(counts) // 3), self.drawing)
        if not tracked:
            return Weights({card: count for card, count in zip(self.cards, counts, strict=True) if count}, sum(counts))
        drawn: dict[Value, int] = {}
        rest, cards = array(self.code, [*counts, *discards] if discards else counts), self.cards
        for place, count in enumerate(counts):
            if count:
                rest[place] = count - 1
                drawn[cards[place], rest.tobytes()] = rest[place] = count
        return Weights(drawn, sum(counts))

    def in_order(self, left: Left, count: int, tracked: bool, budget: Budget) -> Outcomes:
        counts, discards = self.ready(left, count)
        what = f"drawing {count} cards from `{self.deck}`, whose order is read,"
        hands: dict[tuple[State, Counts], int] = {((), tuple(counts)): 1}
        for _ in range(count):
            size = sum(len(rest) - rest.count(0) for _, rest in hands)
            budget.hold(size, what, 64 * (count + len(counts)))
            budget.spend(size * (8 + len(counts) // 4), what)
            hands = {
                ((*hand, self.cards[place]), _less(rest, place)): way * there
                for (hand, rest), way in hands.items()
                for place, there in enumerate(rest)
                if there
            }
        budget.spend(len(hands) * (2 + tracked * (8 + len(counts) // 4)), what)
        drawn = {(hand, self._left(rest, discards)) if tracked else hand: way for (hand, rest), way in hands.items()}
        return Weights(drawn, perm(sum(counts), count))

    def in_any_order(self, left: Left, count: int, tracked: bool, budget: Budget) -> Outcomes:
        counts, discards = self.ready(left, count)
        groups = [(card, there) for card, there in zip(self.cards, counts, strict=True) if there]
        hands = multisets(groups, count, True, budget, what := f"drawing {count} cards from `{self.deck}`")
        if not tracked:
            return Weights(hands, comb(sum(counts), count))
        budget.spend(len(hands) * (4 + len(counts) // 4), what)
        whole = array(self.code, [*counts, *discards])
        drawn = {(hand, self._without(whole, hand)): way for hand, way in hands.items()}
        return Weights(drawn, comb(sum(counts), count))

    def _without(self, whole: array[int], hand: State) -> bytes:
        rest = whole[:]
        for card in hand:
            rest[self.kind[card]] -= 1
        return rest.tobytes()

    def hand(self, left: Left, count: int, readings: Sequence[Reading], tracked: bool, budget: Budget) -> Outcomes:
        """The results of the readings and, if the deck is `tracked`, what is left. Several make a tuple."""
        (counts, discards), what = self.ready(left, count), f"drawing {count} cards from `{self.deck}`"
        total = comb(sum(counts), count)
        groups = [(card, there) for card, there in zip(self.cards, counts, strict=True) if there]
        if not tracked:
            groups = alike_merged(groups, readings)
        if not tracked and (
            sums := plain_sums(groups, count, readings, lambda ways: hand_sums(ways, count, budget, what))
        ):
            return Weights(sums, total)
        if not tracked and sets_stay_apart(groups, readings):
            fold = together(readings)
            return Weights(finished(fold, folded(fold, groups, count, True, None, budget, what)), total)
        hands = multisets(groups, count, True, budget, what)
        budget.spend(len(hands) * (7 + 2 * count * len(readings) + len(counts) // 2), what)
        if not tracked:
            return Weights(read_whole(hands, readings), total)
        folds, whole = [fold_of(reading) for reading in readings], array(self.code, [*counts, *discards])

        def outcome(hand: State) -> Value:
            read = [fold.finish(fold.of(hand)) if fold.finish else fold.of(hand) for fold in folds]
            after = self._without(whole, hand)
            return (*read, after) if read else after

        return Weights(mapped(hands, outcome), total)


def _less(counts: Counts, place: int, by: int = 1) -> Counts:
    rest = list(counts)
    rest[place] -= by
    return tuple(rest)
