"""Whole numbers and truths that depend on chance, as linear forms over nodes.

Sums stay open for as long as they can, so that their terms cancel and can be added in any order. A truth is 0 or 1.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import gcd
from operator import ge, lt, mul, ne
from typing import cast

from rulec.odds.budget import Budget
from rulec.odds.solve.circuit.forms import (
    as_events,
    as_table,
    copied,
    form_of,
    high,
    is_wide,
    low,
    negation,
    plus,
    ranked,
    same,
    total,
    within,
)
from rulec.odds.solve.circuit.nodes import Form, Kind, Node, Number, Spread, TooManyCases, Unsupported, Window

STEPS_PER_NODE = 40
MANY_NODES = 5_000
"""With each so many, a node costs as much again: they no longer fit in the processor's cache."""
LARGEST = 1 << 60
MOST_EVENT_SETS = 6
MOST_CASES = 5_000
LONG_SUM = 12
MOST_GAP_STEPS = 8


def _is_ranked(x: Number) -> bool:
    return not isinstance(x, Form) or x.reaches is not None


class Circuit:
    """Makes nodes, and each only once."""

    def __init__(self, budget: Budget, what: str) -> None:
        self.budget, self.what = budget, what
        self.nodes: list[Node] = []
        self.filters: list[tuple[Node, Fraction]] = []
        """Each is true of the rolls that are made again, and comes with the chance that it is not."""
        self.listed = 1
        """Roughly, the ways that all its dice can fall together, which the machine might go through."""
        self.ahead = 0
        """Roughly, the steps that it still needs, once it is being worked out."""
        self.known: dict[Hashable, Node] = {}

    def node(self, kind: Kind, operands: Sequence[Node], least: int = 0, most: int = 0) -> Node:
        if most > LARGEST or least < -LARGEST:
            raise Unsupported
        self.budget.spend(STEPS_PER_NODE * (1 + len(self.nodes) // MANY_NODES) + 2 * len(operands), self.what)
        self.nodes.append(node := Node(len(self.nodes), kind, operands, least, most))
        return node

    def made(
        self,
        key: Hashable,
        operands: Sequence[Node],
        bounds: Window = (0, 1),
        windows: Sequence[Window | None] = (),
        kind: Kind = "function",
    ) -> Node:
        key = key, *operands
        if (node := self.known.get(key)) is None:
            self.known[key] = node = self.node(kind, operands, *bounds)
            node.windows = windows
        return node

    def _sum(self, terms: dict[Node, int], constant: int, least: int, most: int) -> Node:
        key = frozenset(terms.items()), constant
        if (node := self.known.get(key)) is None:
            self.known[key] = node = self.node("sum", list(terms), least, most)
            node.factors, node.constant = list(terms.values()), constant
        return node

    def atom(self, x: Form) -> tuple[Node, int]:
        """A node, and the factor that makes it the form less its constant. Multiples of one sum share the node."""
        if len(x.terms) == 1:
            return next(iter(x.terms.items()))
        if len(x.terms) > LONG_SUM:
            self.budget.spend(8 * (len(x.terms) - LONG_SUM), self.what)
        factor = gcd(*x.terms.values()) * (1 if x.terms[min(x.terms, key=lambda node: node.id)] > 0 else -1)
        least, most = (x.low, x.high) if factor > 0 else (x.high, x.low)
        terms = x.terms if factor == 1 else {node: each // factor for node, each in x.terms.items()}
        return self._sum(terms, 0, -((x.constant - least) // factor), (most - x.constant) // factor), factor

    def exactly(self, x: Form) -> Node:
        node, factor = self.atom(x)
        return node if factor == 1 and not x.constant else self._sum({node: factor}, x.constant, x.low, x.high)

    def fixed(self, x: Number) -> Node:
        """A node even for a known number. That is a roll with one outcome."""
        if isinstance(x, Form):
            return self.exactly(x)
        node = self.made(("fixed", x), (), (x, x + 1), kind="roll")
        node.ways, node.total = {(): ([x], [1])}, 1
        return node

    def cases(self, value: object) -> Spread:
        """All that a number can be."""
        if not isinstance(value, Form) or value.high - value.low > MOST_CASES:
            raise TooManyCases
        return [(each, self.between(value, each, each)) for each in range(value.low, value.high + 1)]

    def at_least(self, x: Number, edge: int) -> Number:
        if not isinstance(x, Form):
            return x >= edge
        if not x.low < edge <= x.high:
            return edge <= x.low
        if x.reaches:
            return x.reaches(edge)
        if x.gap:
            return self.greater(x.gap[0], plus(x.gap[1], edge - 1))
        if x.high - x.low == 1:
            return plus(x, -x.low)
        if len(x.terms) > 1 and (found := as_table(x)):
            # What rises or falls with one number is tested on that.
            node, passes = found[0], [value >= edge for value in found[1]]
            if sum(map(ne, passes, passes[1:])) < 2:
                reached = self._threshold(node, node.low + passes.count(passes[0]))
                return negation(reached) if passes[0] else reached
        node, factor = self.atom(x)
        if factor > 0:
            return self._threshold(node, -((x.constant - edge) // factor))
        return negation(self._threshold(node, (edge - x.constant) // factor + 1))

    def _threshold(self, node: Node, edge: int) -> Number:
        if not node.low < edge <= node.high:
            return edge <= node.low
        if node.high - node.low == 1:
            return Form({node: 1}, -node.low, 0, 1)
        if node.kind == "clamp":
            return self._threshold(node.operands[0], edge)
        found = self.made(edge, (node,), (0, 1), ((edge - 1, edge),), "at_least")
        found.constant = edge
        return Form({found: 1}, 0, 0, 1)

    def greater(self, x: Number, y: Number) -> Number:
        if not isinstance(y, Form):
            return self.at_least(x, y + 1)
        if not isinstance(x, Form):
            return negation(self.at_least(y, x))
        if not (x.reaches and y.reaches) or x.low > y.high:
            return self.at_least(plus(x, y, -1), 1)
        return within(total([(wins, 1) for wins, _ in self._wins(x, y)]), 0, 1)

    def _wins(self, x: Form, y: Number) -> list[tuple[Number, int]]:
        """For each face, whether one die of some rank shows it while another shows less."""
        faces = []
        above: Number = 0
        for face in range(x.high, max(x.low, low(y) + 1) - 1, -1):
            if not same(here := self.at_least(x, face), above):
                faces.append((self.every([here], [above, self.at_least(y, face)]), face))
            above = here
        return faces

    def excess(self, x: Form, y: Form) -> Number:
        """By how much one die of some rank is above another, or 0: the faces that it alone reaches."""
        faces = range(y.low + 1, x.high + 1)
        reached = [(self.every([self.at_least(x, face)], [self.at_least(y, face)]), 1) for face in faces]
        return total(reached)

    def equal(self, x: Number, y: Number) -> Number:
        if not isinstance(x, Form):
            return self.equal(y, x) if isinstance(y, Form) else x == y
        if isinstance(y, Form):
            if x.reaches and y.reaches:
                return within(total(((self.greater(x, y), -1), (self.greater(y, x), -1)), 1), 0, 1)
            return self.equal(plus(x, y, -1), 0)
        if x.reaches or not x.low < y < x.high:
            return self.between(x, y, y)
        node, factor = self.atom(x)
        value, rest = divmod(y - x.constant, factor)
        if rest:
            return False
        windows = [(value - 1, value + 1)] * 2
        found = self.made(("is", value), (node, node), (0, 1), windows)
        found.tests = (ge, value), (lt, value + 1)
        return form_of(found)

    def between(self, x: Number, least: int, most: int) -> Number:
        return least <= most and within(plus(self.at_least(x, least), self.at_least(x, most + 1), -1), 0, 1)

    def _literal(self, truth: Form) -> tuple[Node, int, bool]:
        """A node, a threshold, and whether the truth is that the node reaches it."""
        node, factor = self.atom(truth)
        if node.kind == "at_least":
            return node.operands[0], node.constant, factor > 0
        edge = -((truth.constant - 1) // factor) if factor > 0 else (1 - truth.constant) // factor + 1
        return node, edge, factor > 0

    def every(self, holding: Sequence[Number], failing: Sequence[Number] = ()) -> Number:
        """One node for several thresholds, so that states hold the numbers and not a truth for each."""
        literals: dict[tuple[Node, bool], int] = {}
        last: tuple[Number, bool] = True, True
        for truths, wanted in ((holding, True), (failing, False)):
            for truth in truths:
                if isinstance(truth, Form):
                    node, edge, reached = self._literal(truth)
                    # Of two thresholds on one side of a number, only the stricter counts.
                    sign = 1 if (reached := reached == wanted) else -1
                    if sign * literals.get((node, not reached), edge + sign) <= sign * edge:
                        return False
                    if sign * literals.get((node, reached), edge) <= sign * edge:
                        literals[node, reached], last = edge, (truth, wanted)
                elif bool(truth) != wanted:
                    return False
        if len(literals) < 2:
            return last[0] if last[1] else negation(last[0])
        tests = tuple([(ge if reached else lt, edge) for (_, reached), edge in literals.items()])
        operands, windows = [node for node, _ in literals], [(edge - 1, edge) for edge in literals.values()]
        node = self.made(tests, operands, (0, 1), windows)
        node.tests = tests
        return Form({node: 1}, 0, 0, 1)

    def misses(self, truth: Number) -> Number:
        """A number that is 0 if this is true, and more if not. Such numbers add up, where truths would be held."""
        if isinstance(truth, Form) and len(truth.terms) == 1:
            node, edge, reached = self._literal(truth)
            if node.kind == "sum" and edge == (node.high if reached else node.low + 1):
                opened = Form(dict(zip(node.operands, node.factors, strict=True)), node.constant, node.low, node.high)
                return plus(node.high, opened, -1) if reached else plus(opened, -node.low)
        missed = negation(truth)
        if isinstance(missed, Form) and sum([factor < 0 for factor in missed.terms.values()]) > 1:
            # In a larger sum, its terms would not show that it is never below 0.
            return negation(form_of(self.exactly(cast(Form, truth))))
        return missed

    def both(self, x: Number, y: Number, summed: bool = False) -> Number:
        if not isinstance(x, Form):
            return y if x else False
        if not isinstance(y, Form):
            return x if y else False
        if (found := self._by_events(x, y)) is not None:
            return found
        if x.terms.keys() != y.terms.keys() and (summed or is_wide(x) or is_wide(y)):
            return negation(self.at_least(plus(self.misses(x), self.misses(y)), 1))
        return self.every((x, y))

    def _by_events(self, x: Form, y: Form) -> Number | None:
        """Both, by inclusion and exclusion, as in a search for the first rank at which one pool beats another.

        Whether any of some events happens is settled by the first that does, so such sums soon stop growing.
        """
        if not (ours := as_events(x)) or not (theirs := as_events(y)) or len(ours) * len(theirs) > MOST_EVENT_SETS:
            return None
        if not any(node.kind == "at_least" and is_wide(Form({node: 1}, 0, 0, 1)) for node in (*x.terms, *y.terms)):
            return None
        sets: dict[frozenset[Node], int] = {}
        for (some, factor), (others, by) in product(ours.items(), theirs.items()):
            sets[some | others] = sets.get(some | others, 0) + factor * by
        parts = []
        for events, factor in sets.items():
            happened = total([(form_of(node), 1) for node in sorted(events, key=lambda node: node.id)])
            parts.append((negation(self.at_least(happened, 1)) if factor else 0, factor))
        return within(total(parts), 0, 1)

    def either(self, x: Number, y: Number, summed: bool = False) -> Number:
        return negation(self.both(negation(x), negation(y), summed))

    def times(self, x: Number, y: Number) -> Number:
        if not isinstance(x, Form):
            return y if x == 1 else total(((y, x),))
        if not isinstance(y, Form):
            return self.times(y, x)
        if x.low == y.low == 0 and x.high == y.high == 1:
            return self.both(x, y)
        for test, other in ((x, y), (y, x)):
            match test.versus:
                case Form() as more, Form() as less, ties if more.reaches and less.reaches:
                    if same(other, more):
                        return total(self._wins(more, plus(less, -ties)))
                    if same(other, plus(more, less, -1)):
                        return self.excess(more, less)
        return self.gated(x, y)

    def gated(self, x: Form, y: Number) -> Number:
        """Their product as one node, however the first is made up."""
        if not isinstance(y, Form):
            return total(((x, y),))
        ends = [a * b for a in (x.low, x.high) for b in (y.low, y.high)]
        operands = [self.exactly(each) for each in ((x, y) if (x.low, x.high) == (0, 1) else (y, x))]
        node = self.made("*", operands, (min(ends), max(ends)))
        node.kernel = lambda xs, ys: list(map(mul, xs, ys))
        if (operands[0].low, operands[0].high) == (0, 1):
            node.sides = operands[1], None
        return form_of(node)

    def divided(self, x: Form, by: int) -> Number:
        """Rounded down, by a positive number."""
        bounds = x.low // by, x.high // by
        node = self.made(("/", by), (self.exactly(x),), bounds)
        node.kernel = lambda xs: [x // by for x in xs]
        if isinstance(made := form_of(node), Form):
            made.quotient = x, by
        return made

    def added(self, x: Number, y: Number) -> Number:
        """A number that is added to a quotient of the same dice goes inside it, so that one sum is held, not two."""
        for whole, part in ((x, y), (y, x)):
            if isinstance(whole, Form) and isinstance(part, Form) and part.quotient:
                top, by = part.quotient
                if not top.terms.keys().isdisjoint(whole.terms) and isinstance(both := plus(top, whole, by), Form):
                    return self.divided(both, by)
        return plus(x, y)

    def clamped(self, x: Number, least: int, most: int) -> Number:
        if not isinstance(x, Form):
            return max(least, min(x, most))
        if least <= x.low and x.high <= most:
            return x
        if x.gap and least == 0 and x.high <= most:
            return self.excess(*x.gap)
        first, last = max(least, min(x.low, most)), max(least, min(x.high, most))
        if x.gap and last - first <= MOST_GAP_STEPS:
            return total([(self.at_least(x, edge), 1) for edge in range(first + 1, last + 1)], first)
        if last - first < 2:
            return plus(self.at_least(x, last), first) if last > first else first
        bounds = first, last
        made = form_of(self.made(("clamp", bounds), (self.exactly(x),), bounds, (bounds,), "clamp"))
        return ranked(made, x.reaches) if x.reaches else made

    def extreme(self, x: Number, y: Number, greatest: bool) -> Number:
        if low(x) >= high(y) or low(y) >= high(x):
            return x if (low(x) >= high(y)) == greatest else y
        pick = max if greatest else min
        bounds = pick(low(x), low(y)), pick(high(x), high(y))
        if not (isinstance(x, Form) and isinstance(y, Form)):
            return self.clamped(x if isinstance(x, Form) else y, *bounds)
        if x.reaches and y.reaches and len(x.terms) + len(y.terms) > 4:
            join = self.either if greatest else self.both
            reaches = cache(lambda face: join(self.at_least(x, face), self.at_least(y, face), True))
            return ranked(total([(reaches(face + 1), 1) for face in range(*bounds)], bounds[0]), reaches)
        kind: Kind = "max" if greatest else "min"
        pair = [*self._by_face(x, y, greatest), *self._by_face(y, x, greatest)]
        # Like a sum, it stays open, so that its operands can be taken as they come.
        operands = list(
            dict.fromkeys(part for node in pair for part in (node.operands if node.kind == kind else [node]))
        )
        node = self.made(kind, operands, bounds, (), kind)
        node.factors, node.constant = [1] * len(operands), 0
        return form_of(node)

    def _by_face(self, x: Form, other: Form, greatest: bool) -> list[Node]:
        """Numbers of which it is the greatest, or least. A die of some rank is one for each face, so none need wait."""
        if not x.reaches or other.reaches or len(x.terms) < 3:
            return [self.exactly(x)]
        if greatest:
            faces = [plus(x.low, self.at_least(x, face), face - x.low) for face in range(x.low + 1, x.high + 1)]
        else:
            faces = [plus(face, self.at_least(x, face + 1), x.high - face) for face in range(x.low, x.high)]
        forms = [face for face in faces if isinstance(face, Form)]
        return list(map(self.exactly, forms if len(forms) == len(faces) else [x]))

    def chosen(self, test: Form, x: Number, y: Number) -> Number:
        """The first if the test holds, and the second if not."""
        if same(x, y):
            return copied(x) if isinstance(x, Form) and x.among and x is not y else x
        if test.versus:
            for greatest, (first, second) in ((True, (x, y)), (False, (y, x))):
                if same(test.versus[0], first) and same(test.versus[1], second):
                    return self.extreme(x, y, greatest)
        for holds, die, other in ((test, x, y), (None, y, x)):
            if isinstance(die, Form) and die.reaches and not isinstance(other, Form):
                there = self.at_least(die, die.low + 1)
                if same(holds or negation(test), there):
                    return self._or_else(die, there, other)
        if isinstance(x, Form) and isinstance(y, Form) and (more := self._further(x, y)):
            greatest = more[0]
            return self.extreme(y, self.chosen(test, more[1], y.low if greatest else y.high), greatest)
        bounds = min(low(x), low(y)), max(high(x), high(y))
        gain = plus(x, y, -1)
        if not isinstance(y, Form) or not isinstance(gain, Form):
            made = plus(y, self.times(test, gain))
        elif not isinstance(x, Form):
            made = plus(x, self.times(negation(test), plus(y, x, -1)))
        elif len(gain.terms) < len(x.terms) + len(y.terms):
            made = plus(y, self.times(test, gain))
        else:
            node = self.made("if", [self.exactly(part) for part in (test, x, y)], bounds)
            node.sides, made = node.operands[1:], form_of(node)
        made = within(made, *bounds)
        if not isinstance(x, Form) and x >= high(y) and _is_ranked(y):
            return ranked(made, lambda face: self.either(test, self.at_least(y, face), True))
        return made

    def _further(self, x: Form, y: Form) -> tuple[bool, Number] | None:
        """If the first is the greater, or else the lesser, of the second and one more number: which, and that."""
        (node, factor), *others = x.terms.items()
        if others or factor != 1 or x.constant or node.kind not in ("max", "min"):
            return None
        old = self.exactly(y)
        if list(node.operands[:-1]) not in (
            list(old.operands) if old.kind == node.kind else [old],
            self._by_face(y, x, node.kind == "max"),
        ):
            return None
        return node.kind == "max", form_of(node.operands[-1])

    def _or_else(self, die: Form, there: Number, other: int) -> Number:
        """A die of some rank if it is above its least, as it is if there is such a die, and otherwise a number."""

        def reaches(face: int) -> Number:
            found = self.at_least(die, max(face, die.low + 1))
            return found if face > other else within(plus(found, negation(there)), 0, 1)

        made = plus(die, negation(there), other - die.low)
        return ranked(within(made, min(other, die.low + 1), max(other, die.high)), reaches)
