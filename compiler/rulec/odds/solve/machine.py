"""One attempt at a question: runs the plan of each function that is called, once for each set of arguments."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from rulec.ir import nodes as ir
from rulec.odds.budget import Budget, NotExact, bulk
from rulec.odds.dice.tails import Undecided
from rulec.odds.merge_states import AlikeRecords
from rulec.odds.solve.acts import Acts
from rulec.odds.solve.flows import RETURNED, Act, Asked
from rulec.odds.solve.loops import sweep
from rulec.odds.solve.moves import SMALL_MOVE
from rulec.odds.solve.plan import Plan, Planner
from rulec.odds.solve.recursion import Calls
from rulec.odds.solve.runs import Run, lost_to
from rulec.odds.solve.second_opinion import DoubtedRun, Overruled
from rulec.odds.weights import Outcomes, State, Weights, mapped, representation
from rulec.runtime.errors import RequirementFailed
from rulec.runtime.values.compound import symbols_in
from rulec.stack import with_stack_room

if TYPE_CHECKING:
    from rulec.odds.solve.circuit.calls import Circuits

STEPS_PER_CALL = 180
STEPS_PER_LOOKUP = 20
WEIGH_EVERY = 64
"""One call in so many is weighed, and pays for them all."""
DEEPEST = (100, 1_000)
"""How deep calls are followed: at first, and when going deep."""


class Machine:
    """One attempt at a question. What never ends is followed until less than 1 in `odds` of it is left."""

    def __init__(self, planner: Planner, acts: Acts, budget: Budget, deep: bool = False) -> None:
        self.planner, self.acts, self.budget, self.deep = planner, acts, budget, deep
        self.calls: Calls[tuple[Plan, State, tuple[str, ...]]] = Calls(
            lambda call: with_stack_room(self.run, *call[:2]), acts.odds, DEEPEST[deep], budget
        )
        self.records: dict[Plan, AlikeRecords] = {}
        self.made: dict[Plan, int] = {}
        self.cut_a_loop = False
        self.looping = False
        """Whether a function with a loop is under way, which may make one call with many arguments."""

    def run(self, plan: Plan, arguments: State) -> Outcomes:
        self.budget.spend(STEPS_PER_CALL, "the question")
        if plan.multiplies and not self.calls.cyclic:
            return self.circuits.odds(plan, arguments, self.looping, lambda: self._run(plan, arguments))
        return self._run(plan, arguments, plan.may_be_circuit)

    @cached_property
    def circuits(self) -> Circuits:
        from rulec.odds.solve.circuit.calls import Circuits  # Most questions need none, and start sooner without.

        return Circuits(self)

    def _run(self, plan: Plan, arguments: State, doubted: bool = False) -> Outcomes:
        try:
            functions, target, state = plan.flow.begin(*arguments)
        except (RequirementFailed, Undecided) as error:
            return lost_to(error)
        if target == RETURNED:
            return Weights({state: 1})
        looping = self.looping
        self.looping |= bool(plan.flow.loops)
        try:
            given = self, plan, functions, looping
            run = DoubtedRun(*given, partial(self._by_circuit, plan, arguments)) if doubted else Run(*given)
            run.waiting[target].weights[state] = 1
            # The ends that lie in a loop are taken once, after all its turns.
            sweep(run, [number for number, node in run.nodes.items() if not node.ends], plan.flow.loops)
            sweep(run, [number for number, node in run.nodes.items() if node.ends], [])
            return run.result()
        except Overruled as overruled:
            return overruled.found
        finally:
            self.looping = looping

    def _by_circuit(self, plan: Plan, arguments: State, steps: int) -> Outcomes | None:
        return None if self.calls.cyclic else self.circuits.tried(plan, arguments, steps)

    def call(self, name: ir.Ref, asked: Asked, arguments: State) -> Outcomes:
        plan = self.planner.plan(name, asked)
        assert plan
        if plan not in self.records:
            self.records[plan] = AlikeRecords(() if self.planner.symbolic_tails else plan.needs)
        arguments = self.records[plan].among(plan.read(arguments))
        call = plan, arguments, symbols_in(arguments) if plan.spelled else ()
        before, known = self.acts.tails, len(self.calls.known)
        found = self.calls.odds_of(call)
        self.made[plan] = made = self.made.get(plan, 0) + 1
        if made % WEIGH_EVERY == 0:
            if len(self.calls.known) == known:
                steps = STEPS_PER_LOOKUP
            else:
                # Few outcomes were made without a look at their bulk.
                steps = 2 * min(len(found.values), SMALL_MOVE) * bulk(next(reversed(found.values), None))[0]
            self.budget.spend(WEIGH_EVERY * (steps + 3 * bulk(arguments)[0]), plan.what)
        # No tail may stand for two rolls, so a result that may hold one is not used again.
        if self.acts.tails != before and (self.calls.known.pop(call, None) is None or self.calls.cyclic):
            raise NotExact("exploding dice stand in tables that roll on each other")
        return found

    def outcomes(self, act: Act, arguments: tuple[Any, ...], plan: Plan) -> Outcomes:
        if act.function and act.kind == "call":
            found = self.call(act.function, act.demand, arguments)
            # Python unpacks a plain tuple several times as fast.
            return Weights(mapped(found.values, cast(Any, tuple)), found.total, found.lost) if act.unpacks else found
        if act.function:
            count, given, *free = arguments
            turn = self.call(act.function, act.demand, given) if count > 0 else Weights({0: 1})
            return self.acts.turns(act, turn, max(0, count), free, plan.function.name)
        if act.kind != "fill":
            return self.acts.outcomes(act, arguments, plan.function.name)
        name = self.planner.program.filler(arguments[0])
        return self.call(name, act.demand, arguments[1:]) if name else self.unfilled(act, arguments)

    @staticmethod
    def unfilled(act: Act, arguments: State) -> Outcomes:
        """The found row as it is, and the decks as they were."""
        asked = act.demand
        row = representation(arguments[0]) if asked.spelled else arguments[0]
        decks = dict(zip(reversed(asked.decks), reversed(arguments), strict=False))
        return Weights({(row, *[decks[deck] for deck in asked.kept]) if asked.kept else row: 1})
