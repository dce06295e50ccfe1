"""Best play's entry points: the highest mean of a question, and its odds and strategy when it is played for that."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from rulec.backends.python.program import Program
from rulec.ir import nodes as ir
from rulec.ir.effort import PER_QUESTION
from rulec.ir.lower.functions import Query
from rulec.odds.best.blocks import WHAT, Values
from rulec.odds.best.demands import WHOLE
from rulec.odds.best.game import Game
from rulec.odds.best.policy import Policy
from rulec.odds.best.refusals import TooLargeToPlay, while_exploring, while_following, while_solving
from rulec.odds.best.strategy import Advice, strategy_of
from rulec.odds.best.stretches import Stretches
from rulec.odds.budget import MAX_STEPS, Budget, NeverEnds, NotExact, Progress, TooLarge
from rulec.odds.distribution import Distribution
from rulec.odds.engine import BILLION, exact_measure, solver
from rulec.odds.solve.markov import Row, absorbed
from rulec.odds.weights import UNRESOLVED, Outcomes, Weights
from rulec.pack.analysis.digraphs import components
from rulec.pack.type_facts import is_amount, is_whole
from rulec.pack.type_text import type_source
from rulec.pack.types import Type
from rulec.runtime.errors import BadValue, LimitExceeded, RequirementFailed
from rulec.runtime.limits import uncounted
from rulec.runtime.rules.modifiers import Active
from rulec.runtime.values.amounts import Quantity

Figure = int | Fraction | Quantity


class BestPlay(Distribution):
    """The odds of a question when each decision is answered to make its mean highest."""

    def __init__(self, weights: Outcomes, best: Figure | None, strategy: Callable[[], list[Advice]]) -> None:
        super().__init__(weights)
        self.best = best
        """That mean, exactly, even if the outcomes have no end. None if dice leave some of it unresolved."""
        self._strategy = strategy

    @cached_property
    def strategy(self) -> list[Advice]:
        """For each decision that comes up."""
        return self._strategy()


def best_measure(program: Program, function: ir.Function[ir.Source], arguments: Values) -> Figure:
    """`best`, or NotExact."""
    last = function.body[-1]
    assert isinstance(last, ir.Return)
    type = last.value.type
    if not Stretches(program).decides(function):
        return exact_measure(program, function, arguments, "chance" if type == "bool" else "mean")
    solved = _Solved(program, function, arguments, type, None)
    if not solved.exact:
        about = f"; it is about {float(solved.mean):.6g}" * (solved.symbol is None)
        raise NotExact(f"this `best` cannot be worked out exactly, because what can come up has no end{about}")
    return solved.figure()


def best_solver(
    program: Program, expr: Query, variables: Sequence[str] = ()
) -> Callable[[Sequence[Any], Progress | None], BestPlay]:
    """The odds under best play, for one set of the variables' values after another."""
    if expr.type != "bool" and not is_amount(expr.type):
        raise BadValue(
            f"best play needs a number or a test to make the most of, but this is `{type_source(expr.type)}`: "
            "ask for one field, or compare it with `==`"
        )
    function = program.lower(expr, variables)

    def solve(values: Sequence[Any], progress: Progress | None) -> BestPlay:
        best: Figure | None
        if not Stretches(program).decides(function):
            found = solver(program, expr, variables)(values, progress)
            known = found.exact and (expr.type == "bool" or not found.failures)
            best = None if not known else found.chance(True) if expr.type == "bool" else found.mean()
            return BestPlay(found._weights, best, list)
        solved = _Solved(program, function, (Active(), *values), expr.type, progress)
        best = solved.figure() if solved.exact else None
        return BestPlay(solved.outcomes(), best, lambda: strategy_of(solved.game, solved.policy))

    return solve


class _Solved:
    def __init__(
        self, program: Program, function: ir.Function[ir.Source], arguments: Values, type: Type, told: Progress | None
    ) -> None:
        self.budget = budget = Budget(MAX_STEPS, told)
        self.game = game = Game(program, Stretches(program), budget)
        self.is_test, refusal = type == "bool", while_exploring
        try:
            uncounted(game.explore, function.name, arguments, 1 if is_whole(type) else WHOLE)
            refusal = while_solving
            results = {n: end.value for n, end in game.ends.items() if end.failure is None and not end.endless}
            self.symbol = next((value.symbol for value in results.values() if isinstance(value, Quantity)), None)
            worth = {n: Fraction(value.measured(self.symbol) if self.symbol else value) for n, value in results.items()}
            failures = {n: end.failure for n, end in game.ends.items() if end.failure is not None}
            self.policy = Policy(game, worth | dict.fromkeys(failures if type == "bool" else (), Fraction(0)))
        except LimitExceeded as error:
            raise refusal(error, game) from None
        finally:
            program.effort.spend(PER_QUESTION + max(0, min(budget.done, budget.limit) - game.engine_steps))
        start, gain = game.start
        if start not in self.policy.worth:
            if failures and type != "bool":
                why = next(iter(failures.values()))
                raise RequirementFailed(f"{why} (no way to play is sure to give a number, so there is no best mean)")
            raise NeverEnds("no way to play is sure to end")
        self.mean = self.policy.worth[start] + gain
        self.exact = not any(state.unresolved for state in game.states.values())

    def figure(self) -> Figure:
        mean = self.mean.numerator if self.mean.denominator == 1 else self.mean
        return Quantity(mean, self.symbol) if self.symbol else mean

    def outcomes(self) -> Outcomes:
        """Where a loop adds to the result, ever more of it is followed, until less than one in a billion is left."""
        if self.is_test and self.exact and all(end.failure is None for end in self.game.ends.values()):
            # The mean tells both chances.
            true, total = self.mean.as_integer_ratio()
            return Weights({value: weight for value, weight in ((False, total - true), (True, true)) if weight}, total)
        states, played = self.game.states, self.policy.played
        parts = components([self.game.start[0]], states, lambda n: [target for (target, _), _ in played(n)])
        part_of = {number: place for place, part in enumerate(parts) for number in part}
        gains = [
            abs(gain)
            for number, place in part_of.items()
            for (target, gain), _ in played(number)
            if gain and part_of.get(target) == place
        ]
        furthest = 16 * max(gains) if gains else None
        while True:
            rows: dict[Hashable, Row[Hashable]] = {}
            try:
                found, cut = self._followed(furthest, rows)
            except TooLarge as error:
                places = [place[0] for place in rows if isinstance(place, tuple)]
                refusal = while_following(TooLarge(f"{error} of each outcome"), self.game, places)
                mean = f"; the best mean is about {float(self.mean):.6g}, which `best(...)` gives" * (not self.symbol)
                raise TooLargeToPlay(f"{refusal}{mean}") from None
            if furthest is None or cut * BILLION < found.total:
                return found
            furthest *= 2

    def _followed(self, furthest: int | None, rows: dict[Hashable, Row[Hashable]]) -> tuple[Outcomes, int]:
        """The outcomes, and the weight of the games that were left off once they had added more than `furthest`."""
        states = self.game.states
        pending = [self.game.start]
        # The rows share one key for each place, where their own would fill far more memory.
        met = {self.game.start: self.game.start}
        while pending:
            number, held = here = pending.pop()
            if number not in states or (furthest is not None and abs(held) > furthest):
                continue
            row: dict[Hashable, int] = {UNRESOLVED: states[number].unresolved} if states[number].unresolved else {}
            for (target, gain), weight in self.policy.played(number):
                new = target, held + gain
                if (there := met.setdefault(new, new)) is new:
                    pending.append(new)
                row[there] = row.get(there, 0) + weight
            rows[here] = row, sum(row.values())
            self.budget.spend(3 * len(row), WHAT)
            self.budget.hold(len(rows), WHAT)
        start: dict[Hashable, int] = {self.game.start: 1}
        reached, total = absorbed(start, 1, rows, self.budget, WHAT)
        found: Outcomes = Weights({}, total)
        cut = 0
        for place, weight in reached.items():
            end = self.game.ends.get(place[0]) if isinstance(place, tuple) else None
            if end is None or end.failure is not None:
                why = end.failure if end else UNRESOLVED
                found.lost[why] = found.lost.get(why, 0) + weight
                cut += weight * (end is None and place is not UNRESOLVED)
            else:
                value = end.value + place[1] if isinstance(place, tuple) and place[1] else end.value
                found.values[value] = found.values.get(value, 0) + weight
        return found.reduced(), cut
