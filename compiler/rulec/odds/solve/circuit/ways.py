"""The choices that are made before a call is traced. One that fails, or promises little, is traced again."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple


class Way(NamedTuple):
    uses_up: bool = True
    """Whether a loop over a pool that nothing else reads rolls a die in each turn."""
    draws_ties: bool = False
    """Whether the order of items that tie in a sort is drawn, where all orders are equally likely."""
    in_order: bool = False
    """Whether hands, and the lists that loops build, keep their order."""
    facet: int = 0
    """By which of their fields cards stand together."""
    guesses: bool = False
    """Whether a pool whose size other pools decide is drawn beside those, in every size."""
    sorts_all: bool = False
    """Whether the first and last items of a sort are read off the whole order, and not found as the best so far."""
    loops_by_face: bool = False
    """Whether a loop over a pool takes all the dice of each face, where it would take the die of each rank."""
    rolls_by_face: bool = False
    """Whether each single roll is a pool of one, so that several can be compared face by face."""


@dataclass
class Met:
    """What a trace has met on which the way has a bearing."""

    ties: bool = False
    facets: int = 1
    sizes: bool = False
    several_places: bool = False
    """Whether more was read of a sort than the one end that was found apart."""
    loops_by_rank: bool = False
    """Whether a loop that reads no other pool has taken one rank by rank."""
    best_of_many: bool = False
    """Whether the highest or lowest of several single rolls is read."""
    chained_sizes: bool = False
    """Whether a pool has its size from one that has its own from a third. The guesses would multiply."""
