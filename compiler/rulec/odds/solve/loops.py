"""Takes the states in a loop to its end: turn by turn while that is the least work, and the rest as a chain."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import gcd, lcm, prod
from typing import Any

from rulec.odds.analysis.cfg import Span
from rulec.odds.budget import WORD_BITS, NeverEnds, TooLarge, bulk
from rulec.odds.dice.tails import gathered
from rulec.odds.solve.chains import PATIENCE, ByNode, Chain, Exits
from rulec.odds.solve.factors import Factor, Waiting, picker
from rulec.odds.solve.flows import LOST
from rulec.odds.solve.refusals import placed
from rulec.odds.solve.runs import Run
from rulec.odds.solve.sums import counters
from rulec.odds.weights import UNRESOLVED, State, Value, scaled
from rulec.runtime.errors import RulesError

LONGEST_TURN = 256
"""The bits that each node may add to all the weights in a turn. A chain adds only those that it must."""
LONG_TURN = 20_000
"""The steps of a turn from which those still to come are reckoned."""
LONG_LOOP = 1_000_000
"""The same for many short turns together."""
MOST_STAGGERED = 10_000
"""The widest range of turns for which states are let into a loop one after another."""
MOST_HELD = 300_000
"""The ways out that are kept apart, turn by turn."""
FEW_TO_TALLY = 24
"""Fewer states than this are not looked at for tallies."""
SHARED_SHAPE = 4
"""How many states must differ only in their tallies, on average, for those to be taken out."""
FEW_TURNS = 4
"""With fewer to come, a turn is not made a matrix. Without a tally it takes twice as many to pay."""
WORTH_A_MATRIX = 3_000
"""The same, in steps."""
TURNS_TO_RECUR = 3
"""The turns for which tallies wait to see whether a matrix will do."""
BULKY = 40 * WORD_BITS
"""States of so many bits are left to a chain, which keeps count of the memory that they fill."""
STEPS_PER_LOOP, STEPS_PER_TURN = 130, 70
"""To begin a `while`, and to see at each of its nodes whether it goes on."""
MANY_TURNS = 100
"""A refusal says so if none of so many turns has left the loop."""
Batch = tuple[int, dict[Any, int], int, list[Factor]]
"""States on their way to a node: its number, and their weights, denominator and factors."""
Support = dict[tuple[int, tuple[str, ...]], set[State]]
"""For each node, and each group of variables that are independent there, their values."""


def sweep(run: Run, numbers: list[int], loops: list[Span]) -> None:
    """Takes the nodes in order. `loops` has inner loops before outer ones."""
    end, waiting = 0, run.waiting
    for number in numbers:
        if number < end or not waiting[number].weights:
            continue
        loop = next((loop for loop in reversed(loops) if loop.first <= number < loop.end), None) if loops else None
        if loop is None:
            run.step(run.nodes[number])
            continue
        end = loop.end
        inside = [other for other in numbers if loop.first <= other < end]
        inner = [other for other in loops[: loops.index(loop)] if other.first >= loop.first]
        Looping(run, loop, inside, inner).finish()


class Looping:
    def __init__(self, run: Run, loop: Span, inside: list[int], inner: list[Span]) -> None:
        self.run, self.loop, self.inside, self.inner, self.budget = run, loop, inside, inner, run.budget
        self.machine, self.waiting, self.nodes = run.machine, run.waiting, run.nodes
        self.outside = {LOST, *[target for number in inside for target in run.nodes[number].targets]} - set(inside)
        self.gone: list[Batch] = []
        """What has left. To add each turn's at once would bring all the earlier over a new denominator each time."""
        self.held = 0
        self.has_left = False
        self.tallies = run.plan.flow.tallies.get(loop.first, [])
        self.seen: dict[int, set[State]] = {}
        """The shapes that a counted loop has had."""
        self.may_recur = not self.machine.planner.symbolic_tails and all(each.counted for each in inner)
        self.may_recur &= len(set(self.tallies) - {loop.turn}) < 2
        self.what = loop.named(run.plan.function.file)

    def finish(self) -> None:
        try:
            if self.loop.counted:
                self._counted()
            else:
                self._uncounted()
        except TooLarge as error:
            number = max(self.inside, key=lambda number: len(self.waiting[number].weights))
            raise self.run.refusal(error, self.nodes[number], self.waiting[number].weights, 0) from None
        self._hand_on()

    def _heaps(self) -> dict[int, Waiting]:
        return {number: heap for number in self.inside if (heap := self.waiting[number]).weights}

    def _turn(self) -> None:
        sweep(self.run, self.inside, self.inner)
        for number in self.outside:
            if (heap := self.waiting[number]).weights:
                self.gone.append((number, heap.weights, heap.total, heap.factors))
                self.held, self.has_left = self.held + len(heap.weights), True
                heap.weights, heap.factors = {}, []

    def _hand_on(self) -> None:
        for number, states, total, factors in reversed(self.gone):
            try:
                self.budget.spend(len(states), self.run.what, total.bit_length())
                self.waiting[number].receive(states, total, factors)
            except TooLarge as error:
                if number < 0:
                    raise
                raise placed(error, self.run.plan, self.nodes[number], self.waiting[number].weights, 0) from None
        self.gone, self.held = [], 0

    def _counted(self) -> None:
        last, late, few = 0, self._staggered(), FEW_TO_TALLY
        looked, turns = self.budget.done + LONG_LOOP, 0
        while late or self._heaps():
            for number, states, total, factors in late.pop() if late else ():
                self.waiting[number].receive(states, total, factors)
            turns += 1
            if self.may_recur and self._recurs(last):
                self.may_recur = False
                if self._ended(self._equal_turns, late):
                    continue
            waits = self.may_recur and turns <= TURNS_TO_RECUR
            if (
                self._is_tallied()
                and not waits
                and (size := sum([len(x.weights) for x in self._heaps().values()])) >= few
            ):
                few = 2 * size
                if self._shares_shapes({n: heap.weights for n, heap in self._heaps().items()}) and self._tallied(late):
                    return
            before = self.budget.done
            self._turn()
            if self.held > MOST_HELD // 10:
                self._hand_on()
            cost = self.budget.done - before
            if cost >= last and (last > LONG_TURN or self.budget.done > looked):
                self._foresee(cost)
                looked = self.budget.done + LONG_LOOP
            last = cost

    def _is_tallied(self) -> bool:
        return bool(self.tallies) and self.tallies != [self.loop.turn]

    def _recurs(self, cost: int) -> bool:
        """Whether most shapes have been there before, and enough turns of that `cost` are still to come."""
        shapes = known = turns = 0
        fewest = FEW_TURNS if self._is_tallied() else 2 * FEW_TURNS
        for number, heap in self._heaps().items():
            names = self.nodes[number].state
            if self.loop.left not in names:
                return False
            left = next(iter(heap.weights))[names.index(self.loop.left)]
            if type(left) is not int or (turns := left) < fewest or any(len(x.weights) > 1 for x in heap.factors):
                self.may_recur = False
                return False
            rest = picker([at for at, name in enumerate(names) if name != self.loop.left and name not in self.tallies])
            now, seen = set(map(rest, heap.weights)), self.seen.setdefault(number, set())
            self.budget.spend(len(heap.weights), self.what)
            shapes, known = shapes + len(now), known + len(now & seen)
            self.seen[number] = now | seen if len(seen) < 4 * len(now) else now
        return 2 * known >= shapes > 0 and turns * cost >= WORTH_A_MATRIX

    def _equal_turns(self, chain: Chain, start: ByNode, total: int) -> Exits | None:
        from rulec.odds.solve.equal_turns import EqualTurns, Names

        turn = self.loop.turn if self.loop.turn in self.tallies else ""
        names = Names(self.loop.left, turn, next((name for name in self.tallies if name != turn), ""))
        return EqualTurns(chain, names).ended(start, total)

    def _staggered(self) -> list[list[Batch]]:
        """Holds states back until the others have as few turns left, so that they merge. The last are let in first."""
        loop, entered = self.loop, [(self.nodes[number], heap) for number, heap in self._heaps().items()]
        turns: dict[int, list[Batch]] = {}
        for node, heap in entered:
            if loop.left not in node.state:
                return []
            at, groups = node.state.index(loop.left), dict[Value, dict[State, int]]()
            for state, weight in heap.weights.items():
                groups.setdefault(state[at], {})[state] = weight
            for left, states in groups.items():
                if type(left) is not int:
                    return []
                turns.setdefault(left, []).append((node.number, states, heap.total, heap.factors))
        if len(turns) < 2 or max(turns) - min(turns) > MOST_STAGGERED:
            return []
        for _, heap in entered:
            heap.weights, heap.factors = {}, []
        return [turns.get(left, []) for left in range(min(turns), max(turns) + 1)]

    def _foresee(self, cost: int) -> None:
        """Refuses now if the turns that are sure to come would be far past the limit, even if they grew no more."""
        loop, plan = self.loop, self.run.plan
        blocks = plan.graph.blocks[loop.first + 2 : loop.end]
        if any(block.result or (block.then and block.then.number >= loop.end) for block in blocks):
            return
        for number in self.inside:
            node, states = self.nodes[number], self.waiting[number].weights
            if states and loop.left in node.state:
                turns = next(iter(states))[node.state.index(loop.left)]
                if isinstance(turns, int) and turns * cost > 2 * self.budget.left:
                    try:
                        self.budget.spend(turns * cost, self.run.what)
                    except TooLarge as error:
                        raise placed(error, plan, node, states, 0, (loop, turns + 1)) from None

    def _uncounted(self) -> None:
        symbolic, odds = self.machine.planner.symbolic_tails, self.machine.acts.odds
        self.budget.spend(STEPS_PER_LOOP, self.what)
        entering = self._chance()
        try:
            if not symbolic and all(inner.counted for inner in self.inner) and self._turn_by_turn(entering / odds):
                return
            if self.tallies and self._tallied([]):
                return
            start, total = self._taken([])
            ends, total = self._chained(start, total, max(1, int(odds * _chance_of(start, total) / entering) + 1))
        except NeverEnds as error:
            error.function = error.function or self.run.plan.function.name
            raise
        self.gone += [(number, states, total, []) for number, states in ends.items()]

    def _chance(self) -> Fraction:
        """That of being in the loop."""
        heaps = self._heaps().values()
        return sum([Fraction(_mass(heap), heap.total) for heap in heaps], Fraction())

    def _turn_by_turn(self, least: Fraction) -> bool:
        """Goes on while no work is done twice. Gives whether the loop has ended, or was cut with the `least` left."""
        most_states, most_turns = PATIENCE[self.machine.deep]
        most_states += 4 * sum([len(heap.weights) for heap in self._heaps().values()])
        seen: dict[int, set[State]] = {number: set() for number in self.inside}
        near: tuple[int, Fraction] | None = None
        earlier: list[Support] = []
        """As it was on the last two turns whose numbers are powers of two."""
        size, bits, few = 0, 0, FEW_TO_TALLY
        for turns in count():
            if not (heaps := self._heaps()):
                return True
            apart = any(heap.factors for heap in heaps.values())
            for number, heap in heaps.items():
                if not apart:
                    if not seen[number].isdisjoint(heap.weights):
                        return False
                    seen[number].update(heap.weights)
                    _reduce(heap)
                size += len(heap.weights)
                self.budget.spend(3 * len(heap.weights) + STEPS_PER_TURN, self.what, heap.total.bit_length())
            bits, before = heap.total.bit_length(), bits
            if apart and not near and self.held > MOST_HELD // 10:
                # A chain would multiply the factors together.
                self._hand_on()
            if turns and (bits - before > LONGEST_TURN * len(self.inside) or (self.held > MOST_HELD and not apart)):
                return False
            if turns % 4 == 3 and bulk(next(reversed(heap.weights)))[1] >= BULKY:
                return False
            if not near and _mass(heap) * least.denominator < least.numerator * heap.total and self._chance() < least:
                near = len(self.gone), self._chance()
            if apart or near or turns.bit_count() == 1:
                # Once all that was there is there again, it will be for ever.
                now = _support(heaps)
                if any(_holds(now, then, ()) for then in earlier):
                    return False
                if near and any(_holds(now, then, self._counters) for then in earlier):
                    break
                earlier = [*earlier[-1:], now] if turns.bit_count() == 1 else earlier
            if self.tallies and not apart and size >= few:
                few = 2 * size
                if self._shares_shapes(seen) and self._tallied([]):
                    return True
            if size >= most_states or turns >= most_turns:
                if near:
                    break
                if size >= PATIENCE[True][0] or turns >= PATIENCE[True][1]:
                    return False
                most_states, most_turns = 2 * most_states, 2 * most_turns
            self._turn()
        assert near
        self.gone[near[0] :] = [(LOST, {UNRESOLVED: near[1].numerator}, near[1].denominator, [])]
        for heap in heaps.values():
            heap.weights, heap.factors = {}, []
        self.machine.cut_a_loop = True
        return True

    @cached_property
    def _counters(self) -> Container[str]:
        return counters(self.loop, self.run.plan.steps)

    def _shares_shapes(self, states: Mapping[int, Collection[State]]) -> bool:
        """Whether many of these differ only in their tallies, and no others are kept apart from them."""
        if any(len(factor.weights) > 1 for heap in self._heaps().values() for factor in heap.factors):
            return False
        shapes = 0
        for number, some in states.items():
            rest = picker([at for at, name in enumerate(self.nodes[number].state) if name not in self.tallies])
            shapes += len(set(map(rest, some)))
        return sum(map(len, states.values())) >= SHARED_SHAPE * shapes

    def _taken(self, late: list[list[Batch]]) -> tuple[ByNode, int]:
        """All the states in the loop, over one denominator."""
        while late:
            for number, states, total, factors in late.pop():
                self.waiting[number].receive(states, total, factors)
        heaps, taken = self._heaps(), ByNode()
        total = lcm(*[heap.total for heap in heaps.values()])
        for number, heap in heaps.items():
            states = scaled(heap.take(set())[0], total // heap.total)
            taken[number] = gathered(states) if self.machine.planner.symbolic_tails else states
        return taken, total

    def _tallied(self, late: list[list[Batch]]) -> bool:
        """Whether the loop could be ended with its tallies apart. It is tried once."""
        from rulec.odds.solve.tallies import tallied

        names, turns, self.tallies = self.tallies, PATIENCE[self.loop.counted][1], []
        return self._ended(lambda chain, start, total: tallied(chain, names, start, total, turns), late)

    def _ended(self, way: Callable[[Chain, ByNode, int], Exits | None], late: list[list[Batch]]) -> bool:
        """Whether a way that may give up has taken the states on. If not, they wait as before."""
        start, total = self._taken(late)
        chain = Chain(self.run, self.inside, self.run.what, {})
        # A tally that stands at 0 may fail a check that the true one passes.
        with suppress(RulesError), self.budget.trying(self.budget.left // 2):
            if exits := way(chain, start, total):
                for number, states, out_of in exits:
                    if number in self.inside:
                        self.waiting[number].add(states, out_of)
                    else:
                        self.gone.append((number, states, out_of, []))
                return True
        for number, states in start.items():
            self.waiting[number].add(states, total)
        late += self._staggered() if self.loop.counted else []
        return False

    def _chained(self, start: ByNode, total: int, odds: int) -> tuple[ByNode, int]:
        names = self._counters
        places = {n: {at: x for at, x in enumerate(self.nodes[n].state) if x in names} for n in self.inside if names}
        chain = Chain(self.run, self.inside, self.what, places)
        self.machine.acts.tails += bool(places and self.machine.planner.symbolic_tails)
        try:
            return chain.solved(start, total, odds)
        except TooLarge as error:
            refusal, shut = error, not (self.has_left or any(chain.numbers[number] for number in self.outside))
            if shut and len(chain.sizes) >= MANY_TURNS and not (error.placed or self.loop.draws):
                refusal = TooLarge(f"{error}; no way out of it was reached in {len(chain.sizes):,} turns")
            raise placed(refusal, self.run.plan, self.nodes[chain.last], chain.numbers[chain.last], 0) from None


def _mass(heap: Waiting) -> int:
    return sum(heap.weights.values()) * prod([factor.mass for factor in heap.factors])


def _chance_of(states: ByNode, total: int) -> Fraction:
    return Fraction(sum([sum(some.values()) for some in states.values()]), total)


def _reduce(heap: Waiting) -> None:
    if (common := gcd(heap.total, *heap.weights.values())) > 1:
        heap.weights = {state: weight // common for state, weight in heap.weights.items()}
        heap.total //= common


def _support(heaps: dict[int, Waiting]) -> Support:
    found: Support = {(number, tuple(heap.names)): set(heap.weights) for number, heap in heaps.items()}
    return found | {(-number, tuple(x.names)): set(x.weights) for number, heap in heaps.items() for x in heap.factors}


def _holds(now: Support, then: Support, ignored: Container[str]) -> bool:
    """Whether all the earlier states are among the later, but for some variables."""
    if now.keys() != then.keys():
        return False
    for key, states in then.items():
        rest = picker([at for at, name in enumerate(key[1]) if name not in ignored])
        if not (set(map(rest, states)) <= set(map(rest, now[key])) if ignored else states <= now[key]):
            return False
    return True
