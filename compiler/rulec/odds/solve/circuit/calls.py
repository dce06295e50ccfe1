"""Which calls are worked out as circuits, and their odds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import cast

from rulec.ir import nodes as ir
from rulec.odds.analysis.liveness import ALL
from rulec.odds.analysis.trees import loops_that_roll
from rulec.odds.budget import BITS_PER_STEP, MAX_STEPS, Budget, TooLarge
from rulec.odds.merge_states import Alike
from rulec.odds.solve.circuit.chance import Host
from rulec.odds.solve.circuit.contest import first_solved
from rulec.odds.solve.circuit.lists import Bag, gathered
from rulec.odds.solve.circuit.nodes import FacesAreRead, Node, OrderIsRead, Stop, Unsupported
from rulec.odds.solve.circuit.numbers import Circuit
from rulec.odds.solve.circuit.paths import DeadEnd
from rulec.odds.solve.circuit.schedule import Schedule
from rulec.odds.solve.circuit.statements import Tracer
from rulec.odds.solve.circuit.values import Function, Parts, attempted
from rulec.odds.solve.circuit.ways import Way
from rulec.odds.solve.plan import Plan
from rulec.odds.weights import UNRESOLVED, Outcomes, State, Value, Weights, mapped, scaled
from rulec.pack import types as t
from rulec.pack.type_facts import present

SMALL_CALL = 8_000
"""The steps that the machine gets first for a call in a loop, where compiling it once may pay."""
HEAD_START = 8_000
"""The steps that a circuit takes before the machine may be tried."""
MACHINE_SHARE = 2
"""The machine is tried once it looks to need no more than so many steps for each of the circuit's."""
MOST_LOSSES = 4
COMPILE_STEPS = 30_000
STEPS_PER_LISTED = 20
LONG_RUN = 1_000_000
"""From here on the machine is tried however it looks, for a small share."""
LONG_TRACE = 150_000
"""One that is not even traced by then will take several times as long, and the machine is given as much."""
SPARE_STEPS = 2_000_000
"""The most that it is given on such a chance."""
TRACE_SHARE = 6
"""Of a try, one part in so many may go to tracing."""
OTHER_TRACE = 1_000_000
"""The most steps for tracing a call in another way."""
MOST_FACETS = 3
FEW_LISTED = 10_000
"""A call whose dice fall in more ways may be traced again, with the sizes of its pools guessed."""


class _Overtaken(Exception):
    """The machine has the odds."""


class _Share(Budget):
    """What a circuit has spent of the question's budget."""

    __slots__ = ("budget", "circuit", "tracing")

    def __init__(self, budget: Budget, limit: int) -> None:
        super().__init__(limit)
        self.budget, self.tracing = budget, True
        self.circuit: Tracer | None = None


class _Try(_Share):
    """It gives up as soon as the circuit looks to need more than its limit, or takes long even to be traced."""

    __slots__ = ()

    def spend(self, steps: int, what: str, bits: int = 0) -> None:
        self.done += steps + steps * bits // BITS_PER_STEP
        if self.done * (TRACE_SHARE if self.tracing else 1) + (self.circuit.ahead if self.circuit else 0) > self.limit:
            raise self.refusal(what)
        self.budget.spend(steps, what, bits)


class _Race(_Share):
    """Each time that the circuit has grown dear, the machine is tried for about as much."""

    __slots__ = ("by_machine", "found", "listed", "misjudged", "needed")

    def __init__(self, budget: Budget, by_machine: Callable[[], Outcomes]) -> None:
        super().__init__(budget, budget.limit)
        self.by_machine, self.next_check = by_machine, HEAD_START
        self.misjudged, self.listed = False, 1
        self.needed = 0
        """The steps with which it is worth trying the machine again."""
        self.found: Outcomes | None = None

    def spend(self, steps: int, what: str, bits: int = 0) -> None:
        self.done += steps + steps * bits // BITS_PER_STEP
        if self.done > self.next_check and self.circuit:
            cost = self.done + self.circuit.ahead
            # A circuit that is nearly done is not interrupted on a mere chance.
            chance = min(cost // 3, (self.circuit.ahead or self.done) // 2 + steps)
            chance *= self.misjudged or self.done > LONG_RUN
            if self.done > LONG_TRACE and not self.circuit.ahead:
                chance = 3 * cost
            self.listed = max(self.listed, self.circuit.listed)
            stake = min(cost, 4 * self.circuit.ahead or cost)
            likely = not self.misjudged and COMPILE_STEPS + self.listed * STEPS_PER_LISTED < MACHINE_SHARE * stake
            allowed = 3 * MACHINE_SHARE * cost if likely else chance
            # One that is still being traced is unrolling a long loop, whose states the machine merges on every turn.
            unrolls = self.tracing and self.done > LONG_RUN
            self.tracing &= not unrolls
            if unrolls or allowed > self.needed:
                if self.machine_wins(MAX_STEPS if unrolls else allowed if likely else min(allowed, SPARE_STEPS)):
                    raise _Overtaken
                self.misjudged |= likely
        self.budget.spend(steps, what, bits)

    def machine_wins(self, steps: int) -> bool:
        budget = self.budget
        before, wanted = budget.done, 0
        with budget.trying(min(steps, budget.left * 2 // 3)):
            try:
                self.found = self.by_machine()
                return True
            except TooLarge:
                wanted = budget.done - before
                budget.done -= budget.unpaid * (budget.done > budget.limit)
                raise
        more = min(max(3 * steps, 2 * wanted), max(SPARE_STEPS - 1, wanted))
        self.needed = more if steps < wanted and steps < SPARE_STEPS else 10 * MAX_STEPS
        return False


class Circuits:
    """A circuit is made for one set of arguments. The machine's code serves all, but lists what it cannot sum up."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.used = False
        self.costs: dict[Plan, int] = {}
        """The steps that each plan's last circuit took."""
        self.losses = Counter[Plan]()
        """How often in a row the machine has been tried first in vain."""
        self.needed: dict[Plan, int] = {}
        """The steps with which it is worth trying the machine first again."""
        self.ways: dict[Plan, Way] = {}
        """How each plan was last traced. Other arguments mostly fail in the same ways."""
        self.too_dear: set[Plan] = set()
        """Those for which one try has not been enough. They get one more."""
        self.unsupported: set[Plan] = set()

    def odds(self, plan: Plan, arguments: State, looping: bool, by_machine: Callable[[], Outcomes]) -> Outcomes:
        if plan in self.unsupported:
            return by_machine()
        budget = self.host.budget
        race = _Race(budget, by_machine)
        steps = self.costs.get(plan, SMALL_CALL)
        if looping and self.losses[plan] < MOST_LOSSES and (self.losses[plan] < 2 or steps > self.needed[plan]):
            if race.machine_wins(steps):
                self.losses[plan] = 0
                return cast(Outcomes, race.found)
            self.losses[plan], self.needed[plan] = self.losses[plan] + 1, race.needed
        spare, ended = min(SPARE_STEPS, budget.left // 8), False
        with budget.trying(budget.left - spare):
            try:
                race.found, ended = self._traced(plan, arguments, race), True
                self.used |= bool(race.found)
            except _Overtaken:
                pass
        if race.found:
            self.costs[plan] = 3 * race.done
            return race.found
        if not ended:
            # What is too large for a circuit is seldom small for the machine, and a refusal should come soon.
            budget.spend(budget.left - spare, plan.what)
        self.unsupported.add(plan)
        return by_machine()

    def tried(self, plan: Plan, arguments: State, steps: int) -> Outcomes | None:
        """For a call that the machine has begun. A `while` that rolls would only be handed back to it."""
        budget = self.host.budget
        if plan in self.unsupported or ir.Loop in map(type, loops_that_roll(plan.body)):
            return None
        race = _Try(budget, steps)
        with budget.trying(min(steps, budget.left // 2)):
            if found := self._traced(plan, arguments, race):
                self.used = True
                return found
            self.unsupported.add(plan)
        if plan in self.too_dear:
            self.unsupported.add(plan)
        self.too_dear.add(plan)
        return None

    def _traced(self, plan: Plan, arguments: State, race: _Share) -> Outcomes | None:
        decks = dict(zip(plan.asked.decks, arguments[len(plan.function.parameters) :], strict=True))
        full = {deck for deck, left in decks.items() if left is None}
        way, outcomes = self.ways.get(plan, Way()), dict[Circuit, Function]()

        def scheduled(tracer: Tracer) -> Schedule:
            outcomes[tracer], roots = _result(tracer, plan, arguments)
            made = Schedule([*roots, *tracer.endings.checks], tracer, 0, True)
            made.merges_unseen = tracer.way.loops_by_face
            return made

        def others(first: Tracer, schedule: Schedule) -> Iterator[Schedule]:
            for other in _other_ways(first, schedule):
                found = []
                with suppress(Unsupported, FacesAreRead, RecursionError), race.budget.trying(OTHER_TRACE):
                    found.append(scheduled(Tracer(self.host, race, plan.what, other, full)))
                yield from found

        while True:
            race.circuit = tracer = Tracer(self.host, race, plan.what, way, full)
            try:
                schedule = scheduled(tracer)
                if tracer.met.several_places:
                    way = way._replace(sorts_all=True)
                    continue
                race.tracing = False
                winner, found = first_solved(schedule, others(tracer, schedule))
                race.circuit, self.ways[plan] = None, way
                return _odds(cast(Tracer, winner), outcomes[winner], found, plan)
            except FacesAreRead:
                way = way._replace(uses_up=False)
            except OrderIsRead:
                if way.in_order:
                    return None
                draws_ties = tracer.met.ties and not way.draws_ties
                way = way._replace(draws_ties=draws_ties, in_order=not draws_ties)
            except (Unsupported, RecursionError):
                return None


def _other_ways(tracer: Tracer, schedule: Schedule) -> Iterator[Way]:
    counts = [count for pool, counts in schedule.pools.items() if pool.cards for count in counts]
    if any(count.pool.ranks[count.place] == count.pool.ranks[count.place - 1] for count in counts):
        # Cards of one rank are told apart.
        yield from [tracer.way._replace(facet=facet) for facet in range(1, min(MOST_FACETS, tracer.met.facets))]
    if tracer.met.loops_by_rank:
        yield tracer.way._replace(loops_by_face=True)
    if tracer.met.best_of_many:
        yield tracer.way._replace(rolls_by_face=True)
    if tracer.met.sizes and not tracer.met.chained_sizes and tracer.listed > FEW_LISTED:
        yield tracer.way._replace(guesses=True)


def _result(tracer: Tracer, plan: Plan, arguments: State) -> tuple[Function, list[Node]]:
    """Why a run has ended and what it gives, as a function of some nodes."""
    kind, demand = plan.result_type, plan.asked.demand
    tracer.read_of_calls = plan.read_of_calls
    try:
        value = tracer.result(plan.function.name, arguments)
    except DeadEnd:
        value = None
    if demand is False:
        value = None
    elif demand is not ALL and isinstance(value, Parts) and isinstance(record := present(kind), t.RecordType):
        read = [
            part if field.name in dict(demand) else None for field, part in zip(record.fields, value.parts, strict=True)
        ]
        value = Parts(read, value.types, value.make)
    elif isinstance(value, Bag) and not plan.asked.ordered:
        value = Bag(value.type, gathered(tracer, value).entries, value.most)
    tracer.keep_spelling([value], [kind])
    # A record is put together only for the rows that come up.
    whole = value if isinstance(value, Parts) else Parts([value], [kind], lambda only: only)

    def ending(why: int, *parts: object) -> tuple[int, object]:
        return why, Stop(None) if Stop in map(type, parts) else attempted(whole.make, parts)

    return tracer.bound(ending, [tracer.endings.why, *whole.parts], ["int", *whole.types])


def _odds(tracer: Tracer, outcome: Function, found: Weights[State], plan: Plan) -> Outcomes:
    demand = plan.asked.demand
    tracer.budget.spend(10 * len(found.values), plan.what)
    values: dict[Value, int] = {}
    lost: dict[Value, int] = {}
    for row, weight in found.values.items():
        why, result = cast(tuple[int, Value], outcome(*row))
        if why:
            lost[tracer.messages[why - 1]] = lost.get(tracer.messages[why - 1], 0) + weight
        elif isinstance(result, Stop):
            raise Unsupported
        else:
            values[result] = values.get(result, 0) + weight
    if demand:
        values = mapped(values, Alike(demand, False, False).__getitem__)
    if missing := found.total - sum(found.values.values()):
        lost[UNRESOLVED] = missing
    elif left := sum([part for steps, line, part in tracer.endless if plan.planner.is_read(steps, line)], Fraction()):
        # What was followed of a roll has settled all that reads it, so it was never drawn. Its tail may not have.
        kept = max(0, left.denominator - left.numerator)
        lost = scaled(lost, kept) | {UNRESOLVED: found.total * (left.denominator - kept)}
        return Weights(scaled(values, kept), found.total * left.denominator, lost).reduced()
    return Weights(values, found.total, lost).reduced()
