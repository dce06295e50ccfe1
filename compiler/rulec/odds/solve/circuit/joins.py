"""The sets of states in a run. They are held apart while they are independent, and thinned before they multiply."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import chain, compress
from math import inf
from operator import not_, or_

from rulec.odds.solve.circuit.nodes import Codes, Column, Node, Pool, dealt_before
from rulec.odds.solve.circuit.numbers import Circuit
from rulec.odds.solve.circuit.outlook import Fold, Outlook
from rulec.odds.solve.circuit.running_sums import BITS_PER_LANE_STEP, RunningSums, folded
from rulec.odds.solve.circuit.schedule import FOLDS, Schedule
from rulec.odds.solve.circuit.states import States

GUESSES_DOUBTED = 4
"""A run that guesses has as many rows at each draw as at its worst, where others soon have fewer."""
WORTH_A_LOOK = 50
"""The steps for each task that a run must look to need before it seeks the rows that have the same future."""


class Dear(Exception):
    """A run looks to need more steps than it may take for now. It has not begun its next task."""


class Joins(RunningSums):
    def __init__(self, schedule: Schedule, circuit: Circuit) -> None:
        super().__init__(schedule, circuit)
        self.codes = defaultdict[Node, Codes](Codes)
        self.sets: list[States] = []
        self.ahead, self.most = 0, inf
        """Roughly, the steps that it still needs, and those with which it may go on."""
        self.doubt = GUESSES_DOUBTED if self.guesses > 1 and schedule.circuit is not circuit else 1
        self.to_come = dict.fromkeys(schedule.nodes)
        self.draws = sum([node.kind in ("count", "roll") for node in schedule.nodes])
        """How many are still to come."""
        self.counts = {pool: counts[:: 1 if schedule.falling else -1] for pool, counts in schedule.pools.items()}
        """Those still to be drawn, the next one last."""
        for counts in self.counts.values():
            self.readers.update(chain(counts[1:], *map(dealt_before, counts[1:])))
        self.drawn: dict[Pool, Node] = {}
        self.mixed = False
        """Whether the packed sums of one row may have gone on with the columns of another."""

    def _reckoned(self, states: States) -> int:
        self._thin(states)
        self.circuit.ahead = 1 + max(map(self._cost_ahead, self.sets))
        pools = [pool for pool, counts in self.counts.items() if counts]
        apart = [pool.most for pool in pools if pool not in self.drawn or self.home[self.drawn[pool]] is not states]
        self.ahead = self.circuit.ahead * (1 + max(apart, default=0)) * self.doubt
        return self.ahead

    def _cost_ahead(self, states: States) -> int:
        """If there were as many rows before each draw that is to come."""
        each = self.draws * (2 + states.packed * self.bits // 1500) + len(self.tasks) * self.width // BITS_PER_LANE_STEP
        return 4 * len(states.weights) * each

    def _thin(self, states: States) -> None:
        """Merges, before the rows are multiplied. One of them stands for all that have the same future."""
        self._merge(states)
        rows, work = len(states.weights), 2 * len(self.to_come) + len(self.tasks)
        steps = work * rows * self.width // 500 + rows * 4
        if rows < states.next_look or self._cost_ahead(states) < WORTH_A_LOOK * work + steps:
            return
        self.budget.spend(7 * work + steps, self.what)
        folds = {}
        for node in self.to_come:
            if node.kind in FOLDS:
                sets = self.under_way.get(node, ())
                others = [x.shares[node] for x in sets if x is not states or node in self.packed]
                elsewhere = (sum([low for low, _ in others]), sum([high for _, high in others])) if others else None
                folds[node] = Fold(self.terms_to_come[node], elsewhere)
        drawn = {pool: node for pool, node in self.drawn.items() if self.counts[pool] and self.home[node] is states}
        outlook = Outlook(states.lanes, states.columns, self.schedule.windows, self.codes)
        # With another row's future, a packed sum could outgrow its digit, and carry into the next.
        narrow = [node for node in list(self.packed)[:-1] if node not in self.schedule.windows]
        outlook.work_out(list(self.to_come), folds, drawn, self.schedule.falling, [*self.schedule.roots, *narrow])
        self.budget.spend(outlook.evaluated // 2, self.what)
        for pool, unread in outlook.unread.items():
            if unread and pool.plain:
                self._place_the_rest(states, pool, states.lanes.numbers(unread))
        exact = [node for pool in drawn for node in (self.drawn[pool], *dealt_before(self.drawn[pool]))]
        keys = outlook.futures([states.columns[node] for node in exact])
        filters = [outlook.bounds[node][0] for node in self.to_come if node.kind == "filter" and node in outlook.bounds]
        if dropped := reduce(or_, filters, 0):
            states.keep(kept := list(map(not_, states.lanes.numbers(dropped))))
            keys = list(compress(keys, kept))
        states.merge_by(keys)
        left = len(states.weights)
        self.mixed |= bool(states.packed)
        states.next_look = left * (5 if left < rows * 0.8 else 12) // 4

    def _place_the_rest(self, states: States, pool: Pool, unread: Column) -> None:
        """Where its other dice are not read, one way for them to fall takes the weight of all.

        Not for cards: a deck may have too few of one face, and the bounds of numbers hold only for hands that can be.
        """
        last, falling = self.drawn[pool], self.schedule.falling
        sizes = each_row(pool.size, states)
        rest = sum(pool.weights[: last.place] if falling else pool.weights[last.place :])
        ways = [rest**left for left in range(pool.most + 1)]
        counts, weights = list(states.numbers(last)), list(states.weights)
        for row in compress(range(len(unread)), unread):
            weights[row] *= ways[sizes[row] - counts[row] if falling else counts[row]]
            counts[row] = sizes[row] if falling else 0
        # The count itself may still be read, so the next draw goes on from a copy.
        self.drawn[pool] = copy = Node(-1, "count", (), 0, pool.most)
        copy.pool, copy.place, self.readers[copy], self.home[copy] = pool, last.place, 1, states
        states.columns[copy], states.weights = states.lanes.of(counts), weights
        self._done_with([last], states)

    def _joined(self, parts: Sequence[States]) -> States:
        if not parts:
            self.sets.append(states := States(self.width))
            return states
        return parts[0] if parts.count(parts[0]) == len(parts) else reduce(self._join, dict.fromkeys(parts))

    def _join(self, ours: States, theirs: States) -> States:
        for states, other in ((ours, theirs), (theirs, ours)):
            self._thin(states) if len(other.weights) > 1 else self._merge(states)
        rows, others = len(ours.weights), len(theirs.weights)
        if min(rows, others) > 1 and (ahead := self._cost_ahead(ours) * others // 4) > self.most:
            self.ahead = ahead
            raise Dear
        if ours.packed and theirs.packed:
            bits = self.bits * ours.packed * (1 + self.bits * theirs.packed // 200)
            self.budget.spend(rows * others, self.what, bits)
        ours.packed += theirs.packed
        self._spend(ours, rows * others)
        self._spend(theirs, rows * others // 2)
        ours.cross(theirs)
        for node, (least, most) in theirs.shares.items():
            sets = self.under_way[node]
            sets.remove(theirs)
            if node not in ours.shares:
                sets.append(ours)
            before = ours.shares.get(node, (0, 0))
            ours.shares[node] = before[0] + least, before[1] + most
            if node in self.packed:
                ours.shifted[node] = ours.shares[node]
        for node, column in theirs.columns.items():
            if node not in theirs.shares:
                self.home[node] = ours
            elif node in ours.columns:
                column, ours.stale = folded(node, ours.lanes, ours.columns[node], column), True
            ours.columns[node] = column
        self.sets.remove(theirs)
        return ours


def each_row(number: Node | int, states: States) -> Column:
    return states.numbers(number) if isinstance(number, Node) else [number] * len(states.weights)
