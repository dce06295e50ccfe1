"""The odds engine's entry points: the exact distribution, chance or mean of an expression."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

from rulec.backends.python.program import Program
from rulec.ir import nodes as ir
from rulec.ir.effort import PER_QUESTION
from rulec.ir.lower.functions import Query
from rulec.odds.analysis.fallibility import Risk
from rulec.odds.analysis.liveness import ALL, Demand
from rulec.odds.budget import MAX_STEPS, Budget, NeverEnds, NotExact, Progress, TooLarge
from rulec.odds.dice.tails import Tail, Undecided
from rulec.odds.distribution import Distribution, weighted_mean
from rulec.odds.solve.acts import Acts, StartAgain
from rulec.odds.solve.flows import Asked, Wanted
from rulec.odds.solve.machine import Machine
from rulec.odds.solve.plan import Plan, Planner
from rulec.odds.weights import UNRESOLVED, Outcomes, State, Value
from rulec.pack.expressions import Expr
from rulec.pack.types import ChoiceType
from rulec.runtime import limits
from rulec.runtime.errors import LimitExceeded, RequirementFailed, RulesError
from rulec.runtime.rules.modifiers import Active
from rulec.runtime.values.amounts import Quantity

__all__ = ["Distribution", "NeverEnds", "NotExact", "TooLarge", "distribution", "exact_measure", "solver"]

BILLION = 10**9
FIRST_ODDS = 20 * BILLION
"""Each endless part is followed until 1 in this many is left, so that several together are still under a billionth."""
TAIL_ODDS = (10**12, 10**60, 10**300)
PRESSED_STEPS = 1_000_000
"""The least work that is allowed for turning a near answer into an exact one."""
TAIL_STEPS = 10_000
"""The same, where a near answer will do."""
TOGETHER_STEPS = 100_000
"""The work after which checks of what is not read are made apart."""
FEW_RISKS = 12

Answer = TypeVar("Answer")
Runner = TypeVar("Runner", bound=Machine)


def distribution(
    program: Program, expr: Expr, variables: Mapping[str, Value] | None = None, progress: Progress | None = None
) -> Distribution:
    """The odds of a checked expression, from full decks.

    Raises TooLarge past the budget, NeverEnds for a loop that may not end, and any RulesError that a run could raise,
    other than a failed `require`. `progress` is told the steps done and the limit, now and then during long work.
    """
    variables = variables or {}
    return solver(program, expr, list(variables))(list(variables.values()), progress)


def solver(
    program: Program, expr: Query, variables: Sequence[str]
) -> Callable[[Sequence[Value], Progress | None], Distribution]:
    """`distribution` for one set of the variables' values after another. It lowers and plans only once."""
    few_outcomes = expr.type == "bool" or type(expr.type) is ChoiceType
    solve = function_solver(program, program.lower(expr, variables), few_outcomes)
    # A new `Active` remembers no stats, so they cost the same each time.
    return lambda values, progress: solve((Active(), *values), Budget(MAX_STEPS, progress))


def function_solver(
    program: Program, function: ir.Function[ir.Source], few_outcomes: bool
) -> Callable[[State, Budget], Distribution]:
    """The same for a lowered function and all its arguments. `few_outcomes` can be exact even where dice explode."""
    spare: list[Planner] = []

    def solve(arguments: State, budget: Budget) -> Distribution:
        question = Question(program, function, budget, planner=spare.pop() if spare else None)
        question.plan()
        planner, risky = question.planner, bool(question.planner.risks.costly)
        found, machine = question.followed(arguments)
        if UNRESOLVED in found.lost and (machine.acts.exploded or machine.cut_a_loop) and few_outcomes:
            # Neither circuits nor pools of turns hold tails, and without them the question may be far larger.
            with question.budget.trying(question.budget.done * (0 if machine.circuits.used else 3) + TAIL_STEPS):
                found = question.with_tails(arguments, TAIL_ODDS[:1]) or found
        # What a planner learned from these values would change what the next ones cost.
        if not planner.enumerated and bool(planner.risks.costly) == risky:
            planner.forget_results()
            spare.append(planner)
        return Distribution(found)

    return solve


def exact_measure(
    program: Program, function: ir.Function[ir.Source], arguments: State, measure: str
) -> int | Fraction | Quantity:
    """`chance` or `mean`, or NotExact. A failed `require` counts against a chance, and leaves no mean."""
    question = Question(program, function, Budget())
    found, machine = question.attempt(arguments, FIRST_ODDS)
    if UNRESOLVED in found.lost:
        near = found
        exact = question.retry_exact(arguments, machine)
        if exact is None or (measure == "mean" and any(_known_mean(value) is None for value in exact.values)):
            raise NotExact(_not_exact(near, measure))
        found = exact
    if measure == "chance":
        return _whole(Fraction(found.values.get(True, 0), found.total))
    if found.lost:
        why, weight = max(found.lost.items(), key=lambda item: item[1])
        raise RequirementFailed(f"{why} (the chance of that is {Fraction(weight, found.total)}, so there is no mean)")
    return _whole(weighted_mean((_known_mean(value), weight) for value, weight in found.values.items()))


def _whole(number: Fraction | Quantity) -> int | Fraction | Quantity:
    return number.numerator if isinstance(number, Fraction) and number.denominator == 1 else number


def _known_mean(value: Value) -> Value:
    if type(value) is Quantity:
        amount = _known_mean(value.amount)
        return Quantity(amount, value.symbol) if isinstance(amount, (int, Fraction)) else None
    return value.mean if type(value) is Tail else value


def _not_exact(near: Outcomes, measure: str) -> str:
    message = f"this `{measure}` cannot be worked out exactly, because what can come up has no end"
    if near.lost[UNRESOLVED] * 1_000_000 > near.total or not near.values:
        return message
    about = Distribution(near).chance(True) if measure == "chance" else Distribution(near).mean()
    return f"{message}; it is about {float(about):.6g}" if isinstance(about, Fraction) else message


class Question:
    """A lowered function, and all that attempts at its odds have learned."""

    def __init__(
        self,
        program: Program,
        function: ir.Function[ir.Source],
        budget: Budget,
        wanted: Wanted = ALL,
        planner: Planner | None = None,
    ) -> None:
        self.program, self.function, self.budget = program, function, budget
        self.planner = planner or Planner(program)
        self.asked = Asked(wanted, self.planner.decks(function.body))
        self.demands: dict[str, Demand] = {}
        self.ruled_out: set[Risk] = set()

    def followed(self, arguments: State) -> tuple[Outcomes, Machine]:
        """The odds, with less than one in a billion unresolved."""
        odds = FIRST_ODDS
        for deep in (False, False, True, True):
            found, machine = self.attempt(arguments, odds, deep)
            if found.lost.get(UNRESOLVED, 0) * BILLION < found.total:
                return found, machine
            left = Fraction(found.lost[UNRESOLVED], found.total)
            odds *= min(10**6, 10 * round(left * BILLION))
        raise NeverEnds(f"tables roll on each other without end: a chance of {float(left):.2g} is still unresolved")

    def retry_exact(self, arguments: State, first: Machine) -> Outcomes | None:
        """The odds with nothing unresolved, if more work can give them."""
        planner, steps = self.planner, 2 * self.budget.done + PRESSED_STEPS
        if first.acts.exploded or first.cut_a_loop:
            with self.budget.trying(self.budget.left // 2 if first.cut_a_loop else steps):
                if found := self.with_tails(arguments, TAIL_ODDS):
                    return found
        if first.acts.exploded:
            return None
        self.planner = planner
        with self.budget.trying(self.budget.limit if first.cut_a_loop else steps):
            found, _ = self.attempt(arguments, TAIL_ODDS[1] if first.calls.cyclic else FIRST_ODDS, deep=True)
            return None if UNRESOLVED in found.lost else found
        return None

    def with_tails(self, arguments: State, all_odds: tuple[int, ...]) -> Outcomes | None:
        self.planner = Planner(self.program, True, self.planner.risks.only)
        for odds in all_odds:
            try:
                found, machine = self.attempt(arguments, odds)
            except (RulesError, Undecided):
                return None
            if UNRESOLVED not in found.lost:
                return found
            if machine.cut_a_loop:
                break
        return None

    def attempt(
        self, arguments: State, odds: int, deep: bool = False, kind: type[Machine] = Machine
    ) -> tuple[Outcomes, Machine]:
        self.plan()
        if self.planner.risks.costly and self.planner.risks.only is None and kind is Machine:
            with self.budget.trying(TOGETHER_STEPS):
                return self._run(arguments, odds, deep, kind)
            self.planner = Planner(self.program, self.planner.symbolic_tails, frozenset())
        before = self.budget.done
        found = self._run(arguments, odds, deep, kind)
        if self.planner.risks.only is not None:
            risks = [risk for risk in self.planner.risks.costly if risk not in self.ruled_out]
            self._rule_out(risks, arguments, TOGETHER_STEPS + 2 * (self.budget.done - before))
        return found

    def _rule_out(self, risks: list[Risk], arguments: State, steps: int) -> None:
        """Raises what a run could raise in the checks that were left out: in as few runs as stay small."""
        if not risks:
            return
        self.ruled_out.update(risks)
        apart = Question(self.program, self.function, self.budget, False, Planner(self.program, only=frozenset(risks)))
        if len(risks) == 1:
            apart._run(arguments, FIRST_ODDS)
            return
        with self.budget.trying(steps):
            apart._run(arguments, FIRST_ODDS)
            return
        # Each halving may waste as many steps again, which is more than a few small runs take.
        size = 1 if len(risks) <= FEW_RISKS else (len(risks) + 1) // 2
        for start in range(0, len(risks), size):
            self._rule_out(risks[start : start + size], arguments, steps)

    def plan(self) -> Plan:
        plan = self.planner.plan(self.function.name, self.asked)
        assert plan
        return plan

    def _run(
        self, arguments: State, odds: int, deep: bool = False, kind: type[Machine] = Machine
    ) -> tuple[Outcomes, Machine]:
        def ask(machine: Machine) -> tuple[Outcomes, Machine]:
            plan = self.plan()
            return machine.run(plan, (*arguments, *[None] * len(plan.asked.decks))), machine

        return self.on_a_machine(kind, ask, odds, deep)

    def on_a_machine(
        self,
        kind: Callable[[Planner, Acts, Budget, bool], Runner],
        ask: Callable[[Runner], Answer],
        odds: int,
        deep: bool = False,
    ) -> Answer:
        planner = self.planner
        with self.budget.pushing():
            while True:
                listed, done, left = len(planner.enumerated), self.budget.done, limits.budget.left
                acts = Acts(self.program, odds, planner.symbolic_tails, self.demands, planner.enumerated, self.budget)
                try:
                    return ask(kind(planner, acts, self.budget, deep))
                except StartAgain:
                    if len(planner.enumerated) > listed:
                        planner.plans.clear()
                except RecursionError:
                    raise NeverEnds("tables look each other up without end") from None
                except LimitExceeded as error:
                    if limits.budget.left < 0 and not (isinstance(error, TooLarge) and error.placed):
                        self.budget.spend(self.budget.limit + 1, "the work between the rolls")
                    raise
                finally:
                    steps = min(self.budget.done, self.budget.limit) - done
                    self.program.effort.spend(PER_QUESTION + max(0, steps, left - max(0, limits.budget.left)))
