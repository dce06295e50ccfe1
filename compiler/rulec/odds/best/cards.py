"""A deck as part of a game's state."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from operator import add
from typing import Any, TypeAlias

from rulec.odds.best.demands import IN_ORDER, Paths, looker, part
from rulec.odds.budget import Budget
from rulec.runtime.chance.roller import check_cards

Counts: TypeAlias = tuple[int, ...]
Pile: TypeAlias = tuple[Counts, Counts]
"""How many of each kind of card are left, and how many were discarded."""


class Deck:
    """One card stands for all that look like it in what is read."""

    def __init__(self, id: str, cards: Sequence[tuple[Any, int]], read: Paths) -> None:
        self.id, self._look = id, looker(read)
        kinds: dict[Hashable, list[tuple[Any, int]]] = {}
        for card, count in cards:
            kinds.setdefault(self._look(card, {}), []).append((card, count))
        self._cards = [alike[0][0] for alike in kinds.values()]
        self._places = {kind: place for place, kind in enumerate(kinds)}
        self.full: Pile = tuple(sum(count for _, count in alike) for alike in kinds.values()), (0,) * len(kinds)

    def discarded(self, pile: Pile, card: Any) -> Pile:
        (left, out), place = pile, self._places[self._look(card, {})]
        return (_changed(left, place, -1), _changed(out, place, 1)) if left[place] else pile

    def drawn(self, pile: Pile, count: int, read: Paths, budget: Budget) -> list[tuple[tuple[Any, ...], Pile, int]]:
        """Each hand that differs in what is read of it, with what is left and its weight."""
        check_cards(self.id, count, sum(self.full[0]))
        left, out = pile
        if sum(left) < count:
            # A question is one call, so the cards that were drawn stay out unless too few would be left.
            left = tuple(map(add, left, out))
            left, out = left if sum(left) >= count else self.full[0], self.full[1]
        hands: list[tuple[tuple[Any, ...], Counts, int]] = [((), left, 1)]
        # What is left tells which cards are held, so only their order needs a look.
        look = looker(read) if part(read, IN_ORDER) else None
        for size in range(count):
            each = 10 + len(left) // 2 + (10 + 8 * size if look else size // 4)
            budget.spend(len(hands) * len(left) * each, f"drawing from `{self.id}`")
            longer: dict[Hashable, tuple[tuple[Any, ...], Counts, int]] = {}
            for hand, rest, weight in hands:
                for place, there in enumerate(rest):
                    if there:
                        held, after = (*hand, self._cards[place]), _changed(rest, place, -1)
                        key = look and look(held, {}), after
                        longer[key] = held, after, weight * there + (longer[key][2] if key in longer else 0)
            hands = list(longer.values())
        return [(hand, (rest, out), weight) for hand, rest, weight in hands]


def _changed(counts: Counts, place: int, by: int) -> Counts:
    return (*counts[:place], counts[place] + by, *counts[place + 1 :])
