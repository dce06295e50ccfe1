"""Values of any type that depend on chance. What has no algebra of its own is run on real values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from itertools import product
from math import prod
from operator import add, eq, mul
from typing import TypeAlias, cast

from rulec.odds.analysis.trees import item_type
from rulec.odds.solve.circuit.changes import either_list
from rulec.odds.solve.circuit.forms import by_face, form_of, high, negation, total, within
from rulec.odds.solve.circuit.lists import Bag, Entry, is_plain, refuse_spellings, shown
from rulec.odds.solve.circuit.nodes import Among, Column, Form, Node, Number, Spread, Stop, TooManyCases, Unsupported
from rulec.odds.solve.circuit.numbers import Circuit
from rulec.odds.weights import Value
from rulec.pack import types as t
from rulec.pack.type_facts import present
from rulec.runtime.errors import LimitExceeded, RequirementFailed, RulesError
from rulec.runtime.values.compound import Per, Record, new_tuple
from rulec.runtime.values.dice import Dice

MOST_TABULATED = 2_000
_PLAIN_TYPES: dict[type, t.Type] = {int: "int", bool: "bool", str: "text"}
Function: TypeAlias = Callable[..., object]


class Parts:
    """A record or a `per` value, of which some part is unknown."""

    def __init__(self, parts: Sequence[object], types: Sequence[t.Type], make: Function) -> None:
        self.parts, self.types, self.make = parts, types, make
        self.spread: Spread = ()
        """As of a node."""
        self.among: Among | None = None


UNKNOWN = frozenset((Form, Node, Bag, Parts))


def are_known(values: Iterable[object]) -> bool:
    return UNKNOWN.isdisjoint(map(type, values))


def as_bag(value: object, kind: t.Type) -> Bag | None:
    if type(value) is tuple:
        return Bag(kind, [Entry(item) for item in value], len(value))
    if isinstance(value, Bag) and value.type == "nothing":
        # It was made of known lists, which have no type. Without one, truths that join it would come out as numbers.
        value.type = kind
    return value if isinstance(value, Bag) else None


def parts_of(value: object) -> Sequence[object] | None:
    if isinstance(value, Parts):
        return value.parts
    return value.amounts if isinstance(value, Per) else value if isinstance(value, Record) else None


def per_like(like: object, parts: Sequence[object], kind: t.Type) -> Parts:
    """With the members of another `per` value."""
    if isinstance(like, Per):
        return Parts(parts, [kind] * len(parts), lambda *amounts: Per(like.domain, amounts))
    assert isinstance(like, Parts)
    return Parts(parts, [kind] * len(parts), like.make)


def support(node: Node) -> Sequence[Value] | None:
    if node.values or node.low == node.high or node.high - node.low > MOST_TABULATED:
        return node.values
    return range(node.low, node.high + 1)


def attempted(function: Function, arguments: Sequence[object]) -> object:
    """Both sides of a branch are worked out, so a function also meets values that no run would hand it."""
    try:
        return function(*arguments)
    except RequirementFailed as error:
        return Stop(str(error))
    except LimitExceeded:
        raise Unsupported from None
    except (RulesError, TypeError, ValueError, AttributeError, LookupError):
        return Stop(None)


class Values(Circuit):
    def stopped(self, why: str | None, test: Number) -> None:
        """A run that comes here ends if the test holds."""
        raise NotImplementedError

    def whole(self, value: object, kind: t.Type) -> object:
        """The value as the runtime has it, or a node that gives it so."""
        if isinstance(value, Bag):
            return self._listed(value)
        if isinstance(value, Parts) and value.spread:
            return self.among(value.spread)
        if isinstance(value, Parts):
            return self.applied(value.make, value.parts, value.types, False)
        if isinstance(value, (Form, Node)):
            node, convert = self.operand(value, kind)
            return self.lookup(convert, node, False) if convert else node
        return bool(value) if isinstance(value, int) and present(kind) == "bool" else _plain(value, kind)

    def operand(self, value: Form | Node, kind: t.Type) -> tuple[Node, Function | None]:
        """A node, and what turns its values into the runtime's."""
        truth = present(kind) == "bool"
        if isinstance(value, Node):
            return value, (lambda held: held if held is None else bool(held)) if truth else None
        (node, factor), constant = self.atom(value), value.constant
        return node, (lambda x: bool(x * factor + constant)) if truth else lambda x: x * factor + constant

    def _listed(self, bag: Bag) -> object:
        made: object = ()
        kind = item_type(bag.type)
        for entry in bag.arranged():
            if high(copies := shown(self, entry)):
                one = self.applied(lambda item: (item,), [entry.item], [kind], False, 0)
                run = self.applied(mul, [one, copies], ["nothing", "int"], False, 0)
                made = self.applied(add, [made, run], ["nothing", "nothing"], False, 0)
        return made

    def lookup(self, function: Function, node: Node, numbers: bool) -> object:
        return self.applied(function, [node], ["nothing"], numbers)

    def bound(
        self, function: Function, arguments: Sequence[object], types: Sequence[t.Type]
    ) -> tuple[Function, list[Node]]:
        """A function of some values as one of the different nodes in them."""
        given: list[object] = []
        nodes: dict[Node, int] = {}
        holes: list[tuple[int, int, Function | None]] = []
        for value, kind in zip(arguments, types, strict=True):
            value = value if isinstance(value, (Form, Node)) else self.whole(value, kind)
            if isinstance(value, (Form, Node)):
                node, convert = self.operand(value, kind)
                holes.append((len(given), nodes.setdefault(node, len(nodes)), convert))
            given.append(value)

        def call(*held: object) -> object:
            for place, source, convert in holes:
                given[place] = convert(held[source]) if convert else held[source]
            return function(*given)

        return call, list(nodes)

    def applied(
        self,
        function: Function,
        arguments: Sequence[object],
        types: Sequence[t.Type],
        numbers: bool,
        most: int = MOST_TABULATED,
        fails: bool = False,
    ) -> object:
        """With at `most` so many cases, all are worked out now, so that its bounds and its failures are known."""
        call, nodes = self.bound(function, arguments, types)
        if not nodes:
            return call()
        supports = [support(node) or () for node in nodes]
        if not 0 < (cases := prod(map(len, supports))) <= most:
            node = self.node("function", nodes)
            node.kernel = _Remembered(call, self).column
            if fails:
                self.stopped(None, self.truth(lambda value: isinstance(value, Stop), node))
            return node
        self.budget.spend(8 * cases, self.what)
        table = {key: attempted(call, key) for key in product(*supports)}
        stops = dict.fromkeys(value for value in table.values() if isinstance(value, Stop))
        usual = next((value for value in table.values() if not isinstance(value, Stop)), None)
        for stop in stops if fails else ():
            hit = self.tabled({key: type(value) is Stop and value == stop for key, value in table.items()}, nodes, True)
            self.stopped(stop.why, cast(Number, hit))
        if stops:
            table = {key: usual if isinstance(value, Stop) else value for key, value in table.items()}
        return self.tabled(table, nodes, numbers)

    def tabled(self, table: dict[tuple[Value, ...], object], nodes: Sequence[Node], numbers: bool) -> object:
        refuse_spellings(table.values())
        values = list(dict.fromkeys(table.values()))
        if len(values) == 1:
            return values[0]
        spread = [(self._read(table, x), there) for x, there in nodes[0].spread] if len(nodes) == 1 else []
        if spread and numbers and all(isinstance(value, int) for value, _ in spread):
            return by_face(cast(list[tuple[int, Number]], spread))
        if spread and not are_known([x for x, _ in nodes[0].spread]) and are_known([x for x, _ in spread]):
            return self.among(spread)
        node = self.node("function", nodes)
        node.spread = spread
        found = cast(Callable[[tuple[int, ...]], int], table.__getitem__)
        node.kernel = lambda *columns: list(map(found, zip(*columns, strict=True)))
        return self.holding(node, values, numbers)

    def _read(self, table: dict[tuple[Value, ...], object], item: object) -> object:
        if isinstance(item, Node):
            return self.tabled({(value,): table[(value,)] for value in item.values or ()}, [item], False)
        return table[(item,)]

    def among(self, spread: Spread) -> object:
        """One of some items, which are known or tied. If it is none of them, it is the last."""
        items = [item for item, _ in spread]
        place = by_face([(at, there) for at, (_, there) in enumerate(spread)])
        if not isinstance(place, Form):
            return items[place]
        values = list(
            dict.fromkeys([x for item in items for x in (item.values or () if type(item) is Node else [item])])
        )
        if len(values) == 1:
            return values[0]
        node = self.node("function", [self.exactly(place), *[item for item in items if type(item) is Node]])
        node.kernel = lambda places: cast(Column, list(map(items.__getitem__, places)))
        node.spread, node.values = spread, values
        return node

    def cases(self, value: object) -> Spread:
        """All that a value can be, if equal ones cannot be told apart."""
        if is_plain(value):
            return [(value, 1)]
        if isinstance(value, (Node, Parts)) and value.spread:
            return [(x, self.both(there, holds)) for item, there in value.spread for x, holds in self.cases(item)]
        if isinstance(value, Node) and value.values and (value.kind == "tied" or all(map(_is_one, value.values))):
            truths = [self.number(self.lookup(partial(eq, each), value, True)) for each in value.values[1:]]
            # With the first as what is left, a sum over them all does not read the value.
            first = within(total([(truth, -1) for truth in truths], 1), 0, 1)
            return list(zip(value.values, [first, *truths], strict=True))
        if not isinstance(value, Parts):
            return super().cases(value)
        # A none in a field that has no such value is there only in runs that a test has ruled out.
        parts = [
            [case for case in self.cases(part) if case[0] is not None or part is None or not lacks_none(kind)]
            for part, kind in zip(value.parts, value.types, strict=True)
        ]
        if prod(map(len, parts)) > MOST_TABULATED:
            raise TooManyCases
        self.budget.spend(30 * prod(map(len, parts)), self.what)
        return [
            (value.make(*map(self.whole, [x for x, _ in case], value.types)), reduce(self.both, [x for _, x in case]))
            for case in product(*parts)
        ]

    @staticmethod
    def holding(node: Node, values: Sequence[Value], numbers: bool) -> Number | Node:
        node.values = values
        if not (numbers and {int, bool}.issuperset(map(type, values))):
            return node
        node.low, node.high = int(min(cast(Column, values))), int(max(cast(Column, values)))
        return form_of(node)

    def truth(self, test: Function, node: Node) -> Number:
        made = self.node("function", (node,), 0, 1)
        made.kernel = lambda column: cast(Column, list(map(test, column)))
        return form_of(made)

    def number(self, value: object) -> Number:
        """For a value that is known to be a whole number wherever it is used."""
        if isinstance(value, Node) and value.values:
            value = self.lookup(int, value, True)
        if not isinstance(value, (int, Form)):
            raise Unsupported
        return value

    def test(self, value: object) -> Number:
        if isinstance(value, Node):
            return self.truth(bool, value)
        return value if isinstance(value, Form) else bool(value)

    def one_of(self, test: Number, first: object, second: object) -> object:
        """The first if the test holds, and the second if not."""
        if not isinstance(test, Form) or first is second:
            return first if test else second
        if isinstance(first, (int, Form)) and isinstance(second, (int, Form)):
            return self.chosen(test, first, second)
        if (ours := as_bag(first, "nothing")) and (theirs := as_bag(second, "nothing")):
            return either_list(self, test, ours, theirs)
        like = first if isinstance(first, Parts) else second
        if (
            isinstance(like, Per)
            and isinstance(first, Per)
            and {int} == set(map(type, (*first.amounts, *like.amounts)))
        ):
            like = per_like(like, like.amounts, "int")
        if isinstance(like, Record) and type(first) is type(like) and _have_plain_fields(first, like):
            like = Parts(
                like, [t.OptionalType(_PLAIN_TYPES[type(part)]) for part in like], partial(_record, type(like))
            )
        if isinstance(like, Parts) and (these := parts_of(first)) and (those := parts_of(second)):
            parts = [self.one_of(test, *pair) for pair in zip(these, those, strict=True)]
            return Parts(parts, like.types, like.make)
        options = [self.whole(each, "nothing") if type(each) in UNKNOWN else each for each in (first, second)]
        values = [(support(each) if isinstance(each, Node) else [each]) for each in options]
        nodes = [self.exactly(test), *[each for each in options if isinstance(each, Node)]]

        def kernel(tests: Column, *columns: Column) -> Column:
            given = iter(columns)
            xs, ys = [next(given) if type(x) is Node else [cast(int, x)] * len(tests) for x in options]
            return [x if test else y for test, x, y in zip(tests, xs, ys, strict=True)]

        node = self.node("function", nodes)
        node.kernel, node.sides = kernel, [each if isinstance(each, Node) else None for each in options]
        node.values = list(dict.fromkeys([*values[0], *values[1]])) if values[0] and values[1] else None
        if _may_be_none(first) or _may_be_none(second):
            node.maybe = self._if_there(test, first, second)
        return node

    def _if_there(self, test: Form, first: object, second: object) -> tuple[Number, object] | None:
        sides = [_as_maybe(first), _as_maybe(second)]
        if not (sides[0] and sides[1]):
            return None
        (there, ours), (also, theirs) = sides[0], sides[1]
        value = theirs if ours is None else ours if theirs is None else self.one_of(test, ours, theirs)
        return self.chosen(test, there, also), value

    def item_at(self, bag: Bag, position: Number) -> object:
        """Any item will do for a position that the list does not have."""
        entries = bag.arranged()
        found = entries[0].item
        for entry, before in zip(entries[1:], bag.before(self)[1:], strict=False):
            if not high(passed := self.greater(position, before)):
                break
            found = self.one_of(passed, entry.item, found)
        return found

    def unless(self, test: Number, why: str | None = None) -> None:
        self.stopped(why, negation(test))


def _have_plain_fields(first: Record, second: Record) -> bool:
    """Whether their values tell the types of their fields, but for whether those may be none."""
    return all(type(x) is type(y) and type(x) in _PLAIN_TYPES for x, y in zip(first, second, strict=True))


def _record(kind: type[Record], *parts: object) -> Record:
    return new_tuple(kind, parts)


def lacks_none(kind: t.Type) -> bool:
    return present(kind) == kind and kind not in ("none", "nothing")


def _may_be_none(value: object) -> bool:
    return value is None or (isinstance(value, Node) and value.maybe is not None)


def _as_maybe(value: object) -> tuple[Number, object] | None:
    if isinstance(value, Node) and None in (value.values or [None]):
        return value.maybe
    return value is not None, value


def _is_one(value: Value) -> bool:
    """Whether it is the only way to write itself. Among the values of a node, equal dice have been taken for one."""
    parts = value.amounts if isinstance(value, Per) else value if isinstance(value, tuple) else ()
    return is_plain(value) and not isinstance(value, Dice) and all(map(_is_one, parts))


def _plain(value: object, kind: t.Type) -> object:
    return int(value) if isinstance(value, bool) and kind != "nothing" else value


class _Remembered(dict[tuple[int, ...], int]):
    def __init__(self, function: Function, circuit: Circuit) -> None:
        self.function, self.circuit = function, circuit

    def __missing__(self, key: tuple[int, ...]) -> int:
        self.circuit.budget.spend(12, self.circuit.what)
        stopped = Stop in map(type, key)
        self[key] = found = cast(int, Stop(None) if stopped else attempted(self.function, key))
        return found

    def column(self, *columns: Column) -> Column:
        return list(map(self.__getitem__, zip(*columns, strict=True)))
