"""Traces acts of chance. Nothing is rolled: a total becomes a node, and a pool a count of each face."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import lcm, prod
from typing import Protocol, cast

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.odds.analysis.liveness import ALL, Demand
from rulec.odds.analysis.trees import Body
from rulec.odds.budget import Budget, TooLarge
from rulec.odds.dice.totals import compounded, explosions, parted
from rulec.odds.solve.acts import Acts
from rulec.odds.solve.circuit import lists
from rulec.odds.solve.circuit.expressions import Scope
from rulec.odds.solve.circuit.forms import high
from rulec.odds.solve.circuit.hands import MOST_FACES, Hands
from rulec.odds.solve.circuit.lists import Bag, Entry, pool_counts
from rulec.odds.solve.circuit.nodes import Column, Node, Number, Stop, Unsupported
from rulec.odds.solve.circuit.paths import DeadEnd
from rulec.odds.solve.circuit.values import Function, are_known, attempted, support
from rulec.odds.solve.circuit.ways import Way
from rulec.odds.solve.flows import Act, Asked
from rulec.odds.solve.plan import Planner
from rulec.odds.weights import UNRESOLVED, Outcomes, State, Value, Weights
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole, present
from rulec.runtime.chance.roller import check_pickable, check_pool
from rulec.runtime.errors import RulesError
from rulec.runtime.values.compound import Row
from rulec.runtime.values.dice import Dice, Term
from rulec.runtime.values.die import Die

MOST_CASES = 400
"""Of the arguments of one act of chance."""
FACES = t.ListType("int")
_NONE_TAKEN = ir.Apply(FACES, Op.LIST, ())
_TOTAL, _PLACE = Act("total", [], []), Act("place", [], [])


class Host(Protocol):
    """The machine that a circuit works for."""

    planner: Planner
    acts: Acts
    budget: Budget

    def call(self, name: ir.Ref, asked: Asked, arguments: State) -> Outcomes: ...


class Chance(Hands):
    def __init__(self, host: Host, budget: Budget, what: str, way: Way, full_decks: set[str]) -> None:
        super().__init__(host.planner, budget, what, way, full_decks)
        self.host = host
        self.alike = Counter[int]()
        """How many rolls have had each number of outcomes."""
        self.rolls = 0
        """How many acts of chance have been traced."""
        self.unresolved = Fraction()
        """The most that those of the present statement leave unresolved."""

    def sample(self, source: object, scope: Scope, read: Demand) -> object:
        self.rolls += 1
        match source:
            case ir.Total():
                return self.rolled(partial(self._act, _TOTAL), [self.value(source.dice, scope)], ["dice"])
            case ir.Faces():
                return self._pool(self.value(source.dice, scope))
            case ir.Pick():
                return self.rolled(_picked, [self.value(source.rows, scope)], [source.rows.type])
            case ir.Place(items=items):
                if source.taken == _NONE_TAKEN and (place := self.place(self.value(items, scope), items.type)):
                    return place
                size = self.value(ir.Apply("int", Op.COUNT, (items,)), scope)
                odds = partial(self._act, _PLACE)
                return self.rolled(odds, [size, self.value(source.taken, scope)], ["int", source.taken.type])
            case ir.Cards(count=count):
                return self.hand(source.deck, self.value(count, scope)) if count else self.card(source.deck)
            case ir.Result(function=ir.Ref(kind="steps" | "decision", part=0)):
                return self._result(source, [self.value(part, scope) for part in source.arguments], read)
        raise Unsupported

    def _act(self, act: Act, *arguments: object) -> Outcomes:
        return self.host.acts.outcomes(act, arguments, ir.Ref("question", ""))

    def _result(self, call: ir.Result, arguments: list[object], read: Demand) -> object:
        name = call.function
        kind = self.program.lowered.steps[name.id].result if name.kind == "steps" else None
        alone: Body = [ir.Sample(0, "", call)]
        decks = self.planner.decks(alone)

        def apart() -> object:
            if decks or kind is None or self.program.lowered.representations.vary(kind):
                raise Unsupported
            types, numbers = [part.type for part in call.arguments], is_whole(kind) or kind == "bool"
            return self.called(name, arguments, types, numbers, read if isinstance(kind, t.RecordType) else ALL)

        if decks or kind is None or isinstance(present(kind), (t.ListType, t.RecordType, t.PerType)):
            return self.inlined(name, arguments, apart)
        return apart() if are_known(arguments) else self.inlined(name, arguments, apart)

    def called(
        self, name: ir.Ref, arguments: Sequence[object], types: Sequence[t.Type], numbers: bool, read: Demand = ALL
    ) -> object:
        self.keep_spelling(arguments, types)
        return self.rolled(lambda *given: self.host.call(name, Asked(read), given), arguments, types, numbers)

    def rolled(
        self, odds: Callable[..., Outcomes], arguments: Sequence[object], types: Sequence[t.Type], numbers: bool = True
    ) -> object:
        """An act of chance, whose odds are worked out now for all that its arguments can be."""
        self.rolls += 1
        call, operands = self.bound(odds, arguments, types)
        supports = [support(node) or () for node in operands]
        if not 0 < prod(map(len, supports)) <= MOST_CASES:
            raise Unsupported
        found = {key: _with_stops(call, key) for key in product(*supports)}
        node = self.node("roll", operands)
        node.total = lcm(*[each.total for each in found.values()])
        node.ways = {
            key: (cast(Column, list(each.values)), [way * (node.total // each.total) for way in each.values.values()])
            for key, each in found.items()
        }
        self.budget.spend(sum([len(each.values) for each in found.values()]), self.what)
        if left := [Fraction(each.lost[UNRESOLVED], each.total) for each in found.values() if UNRESOLVED in each.lost]:
            self.unresolved += max(left)
        values = list(dict.fromkeys(value for each in found.values() for value in each.values))
        # Equal rolls are mostly read in any order.
        alike = self.alike[len(values)] = 1 if self.way.in_order else self.alike[len(values)] + 1
        self.listed = self.listed * (len(values) + alike - 1) // alike
        stops = [value for value in values if isinstance(value, Stop)]
        if self.way.rolls_by_face and numbers and not operands and {int} == set(map(type, values)) and len(values) > 2:
            return lists.face_at(self, self._equal_dice(sorted(zip(*node.ways[()], strict=True)), 1, node.total), 1)
        if not stops:
            return self.holding(node, values, numbers)
        for stop in stops:
            hit = self.tabled({(value,): type(value) is Stop and value == stop for value in values}, [node], True)
            self.stopped(stop.why, self.test(hit))
        if len(stops) == len(values):
            raise DeadEnd
        usual = next(value for value in values if not isinstance(value, Stop))
        return self.tabled({(x,): usual if isinstance(x, Stop) else x for x in values}, [node], numbers)

    def _pool(self, dice: object) -> Bag:
        """Dice that depend on chance are each kind that they can hold, as often as they hold it."""
        options = dice.values if isinstance(dice, Node) else [dice]
        if not options:
            raise Unsupported

        def figure(of: Callable[[Dice], int]) -> Number:
            return self.number(self.applied(of, [dice], ["dice"], True)) if isinstance(dice, (Node, Dice)) else 0

        self.unless(figure(lambda each: not isinstance(attempted(check_pool, [each]), Stop)))
        kinds = dict.fromkeys(kind for each in options if isinstance(each, Dice) for kind in _kinds(each))
        pools = []
        for kind in kinds:
            _, die, keeps = kind
            size = figure(lambda each: term.count if (term := _kinds(each).get(kind)) else 0)  # noqa: B023
            pools.append(faces := self._faces(die, self.sized(size)))
            if keeps is not None:
                kept = figure(lambda each: term.kept if (term := _kinds(each).get(kind)) else 0)  # noqa: B023
                pools[-1] = lists.best(self, FACES, faces, kept, keeps)
        entries = [entry for pool in pools for entry in pool.entries]
        most = sum([pool.most for pool in pools])
        made = lists.best(self, FACES, Bag(FACES, entries, most), most, False)
        made.pool = pools[0].pool if len(pools) == 1 else None
        return made

    def _faces(self, die: Die, size: Number) -> Bag:
        acts, term = self.host.acts, Term(max(1, high(size)), die)
        if die.sides > MOST_FACES:
            raise Unsupported
        if not die.is_endless:
            return self._equal_dice(die.weights(), size, die.ways)
        acts.exploded = True
        if die.compounds:
            faces = compounded(term, acts.odds, self.budget)
            ways = sum([weight for _, weight in faces])
            self.unresolved += Fraction(term.count * faces[-1][1], ways)
            return self._equal_dice(faces[:-1], size, ways)
        more, stop = parted(term, self.budget)
        onward, ends = sum(more.values()), sum(stop.values())

        def tops(count: int) -> Outcomes:
            found = explosions(Term(count, die), onward, ends, acts.odds, self.budget)
            return Weights({times: way * onward**times for times, way in found.values.items()}, found.total)

        exploded = self._equal_dice(sorted(more.items()), self.number(self.rolled(tops, [size], ["int"])), onward)
        return lists.joined(FACES, self._equal_dice(sorted(stop.items()), size, ends), exploded)

    def _equal_dice(self, faces: Sequence[tuple[int, int]], size: Number, ways: int) -> Bag:
        values = [face for face, _ in faces]
        if len(faces) > MOST_FACES:
            raise Unsupported
        pool, counts = pool_counts(self, size, values, [weight for _, weight in faces], ways)
        made = Bag(FACES, list(map(Entry, values, counts)), high(size))
        made.pool = pool if len(faces) > 1 and made.most else None
        return made


def _kinds(dice: Dice) -> dict[tuple[int, Die, bool | None], Term]:
    """Each term, by its place among the like, its die, and whether it keeps the highest if it keeps only some."""
    kinds: dict[tuple[int, Die, bool | None], Term] = {}
    for term in dice.terms:
        like = term.die, None if term.keep is None else term.highest
        kinds[sum([kind[1:] == like for kind in kinds]), *like] = term
    return kinds


def _picked(rows: Sequence[Row]) -> Outcomes:
    check_pickable(rows)
    return Weights(dict(Counter(rows)), len(rows))


def _with_stops(odds: Function, arguments: State) -> Outcomes:
    """With what is lost among the values, but for the unresolved."""
    try:
        found = cast(Outcomes, odds(*arguments))
    except TooLarge:
        raise
    except (RulesError, TypeError, AttributeError):
        return Weights({Stop(None): 1})
    lost: dict[Value, int] = {Stop(str(why)): way for why, way in found.lost.items() if why is not UNRESOLVED}
    if not (found.values or lost):
        raise Unsupported
    return Weights({**found.values, **lost}, found.total) if lost else found
