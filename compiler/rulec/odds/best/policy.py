"""The best answer in every state: by backward induction, and by policy iteration among states that lead to each other.

Only ways to play that are sure to end count. Policy iteration starts from one, and changes an answer only for a better,
so it comes to one that never ends only where there is no limit to what can be gained.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import lcm

from rulec.odds.best.blocks import WHAT
from rulec.odds.best.game import Game, Move
from rulec.odds.budget import NeverEnds
from rulec.odds.solve.markov import Row, Trapped, eliminated
from rulec.pack.analysis.digraphs import components

GAIN = -(10**18)
"""Stands in a row for an end that is worth 1."""


class Policy:
    def __init__(self, game: Game, worth: Mapping[int, Fraction]) -> None:
        """`worth` has the ends that may be reached."""
        self.states, self.budget = game.states, game.budget
        self.worth = {**worth, GAIN: Fraction(1)}
        """The best mean from each state on. It lacks those from which no way is sure to reach such an end."""
        self.chosen: dict[int, int] = {}
        """The place of the best option, at each decision."""
        self.as_good: dict[int, list[int]] = {}
        """The options that would serve as well, that one among them."""
        for component in reversed(components([game.start[0]], self.states, self._targets)):
            if len(component) == 1 and component[0] not in self._targets(component[0]):
                self._look_ahead(component[0])
            else:
                self._iterate(component)

    def _targets(self, number: int) -> list[int]:
        return [target for target, _ in self.states[number].moves]

    def played(self, number: int) -> Iterable[tuple[Move, int]]:
        """The moves from a state under the policy, with their weights."""
        state = self.states[number]
        if state.weights is None:
            return [(state.moves[self.chosen[number]], 1)]
        return zip(state.moves, state.weights, strict=True)

    def _row(self, number: int) -> Row[int]:
        row, total, gained = dict[int, int](), 0, 0
        for (target, gain), weight in self.played(number):
            row[target] = row.get(target, 0) + weight
            total, gained = total + weight, gained + weight * gain
        return row | {GAIN: gained} if gained else row, total

    def _mean(self, row: dict[int, int], total: int) -> Fraction:
        worths = [self.worth[target] for target in row]
        if total == 1 and [*row.values()] == [1]:
            return worths[0]
        common = lcm(*{worth.denominator for worth in worths})
        bits = common.bit_length()
        self.budget.spend(6 + 2 * len(row), WHAT, bits * (2 + bits // 2_000))
        parts = zip(worths, row.values(), strict=True)
        return Fraction(
            sum([w.numerator * (weight * (common // w.denominator)) for w, weight in parts]), common * total
        )

    def _options(self, number: int, places: Iterable[int] | None = None) -> list[int]:
        """Places of options, the usual one first."""
        state = self.states[number]
        options, usual = state.block.operands(*state.values)[:2]
        return sorted(range(len(options)) if places is None else places, key=lambda place: options[place] != usual)

    def _best(self, number: int) -> list[int]:
        worths: dict[int, Fraction] = {}
        for place, (target, gain) in enumerate(self.states[number].moves):
            if (worth := self.worth.get(target)) is not None:
                worths[place] = worth + gain if gain else worth
        most = max(worths.values(), default=Fraction(0))
        self.budget.spend(10 * len(worths), WHAT, most.denominator.bit_length())
        return [place for place, worth in worths.items() if worth == most]

    def _look_ahead(self, number: int) -> None:
        if self.states[number].weights is None:
            if not (best := self._best(number)):
                return
            self.as_good[number] = best
            self.chosen[number] = best[0] if len(best) == 1 else self._options(number, best)[0]
        elif not all(target in self.worth for target in self._targets(number)):
            return
        self.worth[number] = self._mean(*self._row(number))

    def _iterate(self, component: list[int]) -> None:
        inside = self._sure_to_end(component)
        decisions = [number for number in inside if self.states[number].weights is None]
        while True:
            self._evaluate(inside)
            best = {number: self._best(number) for number in decisions}
            better = {number: places[0] for number, places in best.items() if self.chosen[number] not in places}
            if not better:
                break
            self.chosen |= better
        self._lead_out(inside, {number: self._options(number, places) for number, places in best.items()})
        # Here an option that is as good by its worth may only go round in a circle.
        self.as_good |= {number: [self.chosen[number]] for number in decisions}

    def _evaluate(self, inside: list[int]) -> None:
        rows = {number: self._row(number) for number in inside}
        self.budget.spend(sum([20 + 4 * len(row) for row, _ in rows.values()]), WHAT)
        for part in reversed(components(inside, rows, lambda number: rows[number][0])):
            try:
                steps = list(eliminated(part, rows, self.budget, WHAT))
            except Trapped:
                raise NeverEnds("there is no best play: going on for longer always gains more") from None
            for number, row, divisor in reversed(steps):
                self.worth[number] = self._mean(row, divisor)

    def _sure_to_end(self, component: list[int]) -> list[int]:
        """The states from which some way to play is sure to reach an end that may be reached. It chooses such a way."""
        inside = component
        options = {number: self._options(number) for number in inside if self.states[number].weights is None}
        while True:
            hopeful = set(inside)
            safe = [
                number
                for number in inside
                if number in options or all(each in hopeful or each in self.worth for each in self._targets(number))
            ]
            ending = self._lead_out(safe, options)
            inside = [number for number in safe if number in ending]
            if len(inside) == len(hopeful):
                return inside

    def _lead_out(self, inside: list[int], options: dict[int, list[int]]) -> set[int]:
        """Chooses options, the first where that will do, so that these states lead out. Gives those that do."""
        self.budget.spend(sum([10 + 4 * len(self.states[number].moves) for number in inside]), WHAT)
        sources: dict[int, list[tuple[int, int, bool]]] = {}
        for number in inside:
            targets = self._targets(number)
            for rank, place in enumerate(options.get(number) or range(len(targets))):
                sources.setdefault(targets[place], []).append((number, place, rank == 0 or number not in options))
        pending: deque[tuple[int, int]] = deque()

        def leads_out(target: int) -> None:
            for number, place, first in sources.get(target, ()):
                (pending.appendleft if first else pending.append)((number, place))

        members, found = set(inside), set()
        for target in sources:
            if target in self.worth and target not in members:
                leads_out(target)
        while pending:
            number, place = pending.popleft()
            if number not in found:
                found.add(number)
                if number in options:
                    self.chosen[number] = place
                leads_out(number)
        return found
