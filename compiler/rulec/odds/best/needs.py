"""The demand on each variable before each statement, worked out backwards from the result.

Whatever can fail counts as read, so that merging states hides no error.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, repeat

from msgspec.structs import replace

from rulec.backends.python.program import Program
from rulec.ir import nodes as ir
from rulec.ir import walk
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.odds.analysis.fallibility import Risks
from rulec.odds.analysis.trees import COMPARISONS
from rulec.odds.best import demands as d
from rulec.odds.best.demands import SHAPE, UNREAD, WHOLE, Demand, Paths
from rulec.odds.best.folds import ITEMS, Fold, Folds
from rulec.odds.best.stretches import Body, Statement, Stretches, as_loop, is_scalar, table_of
from rulec.pack.type_facts import is_whole
from rulec.pack.types import ListType
from rulec.stack import with_stack_room

_FOLDS = {Op.IN: 1} | dict.fromkeys((Op.ANY, Op.ALL, Op.MIN_ITEM, Op.MAX_ITEM, Op.HIGHEST, Op.LOWEST), 0)
"""With the place of the list among the operands."""


class Needs(dict[str, Demand]):
    """Has each variable that may still be evaluated, even if to no effect."""

    returns = True
    """Whether any path from here gives a result."""

    def copied(self) -> Needs:
        copy = Needs(self)
        copy.returns = self.returns
        return copy

    def add(self, name: str, demand: Demand) -> None:
        self[name] = d.both(self.get(name, UNREAD), demand)

    def taken(self, name: str) -> Demand:
        """The demand on a variable where it is set."""
        self.update({other: d.apart_from(demand, name) for other, demand in self.items()})
        return self.pop(name, UNREAD)

    def joined(self, other: Needs) -> Needs:
        join = d.either if self.returns and other.returns else d.both
        found = Needs({name: join(self.get(name, UNREAD), other.get(name, UNREAD)) for name in self | other})
        found.returns = self.returns or other.returns
        return found


def _no_result() -> Needs:
    needs = Needs()
    needs.returns = False
    return needs


class Analysis:
    def __init__(self, program: Program, stretches: Stretches) -> None:
        self.program, self.stretches = program, stretches
        self.cards: dict[str, Paths] = {}
        """What is read of the cards of each deck."""
        self._folds = Folds(program)
        self._parameters: dict[tuple[ir.Ref, Demand], list[Demand]] = {}

    def arguments(self, name: ir.Ref, arguments: Sequence[ir.Expr], result: Demand) -> list[Demand]:
        function, result = self.stretches.prepared(name), d.apart_from(result)
        if (key := (name, result)) not in self._parameters:
            needs = with_stack_room(Backwards(self, result).block, function.body)
            self._parameters[key] = [needs.get(each, UNREAD) for each in function.parameters]
        given = dict(zip(function.parameters, arguments, strict=True))

        def outside(fold: Fold) -> d.Step:
            # A part of an argument that is not read could not be evaluated in every state.
            plain = all(each in given and _is_place(given[each]) for each in fold.names)
            return fold.given(given) if plain else d.ANY_ORDER

        return [d.refolded(demand, outside) for demand in self._parameters[key]]

    def read_cards(self, deck: str, paths: Paths) -> None:
        self.cards[deck] = self.cards.get(deck, UNREAD) | d.paths_of(d.apart_from(paths))

    def read(self, expr: ir.Expr, demand: Demand, needs: Needs) -> None:
        operands: Sequence[Demand] = ()
        match expr:
            case ir.Local():
                needs.add(expr.name, demand)
                return
            case ir.Constant():
                return
            case ir.Comprehension():
                self._comprehension(expr, d.paths_of(demand), needs)
                return
            case ir.Call() if body := self.program.lowered.body_of(expr.function):
                operands = self.arguments(body, expr.arguments, demand)
            case ir.Apply(op=Op.CONVERT_LIST, arguments=[items]) if _lists_scalars(expr) and _lists_scalars(items):
                # It changes no item, so all that it adds to the demand is whether each is within bounds.
                fits = self._folds.of(apply("int", Op.COUNT, replace(expr, arguments=(ITEMS,))), 1)
                operands = [d.both(demand, d.within(fits, WHOLE))]
            case ir.Apply() if demand and (fold := self._fold(expr)):
                operands = [WHOLE] * _FOLDS[expr.op] + [d.within(fold, WHOLE)]
            case ir.Apply():
                operands = _added(expr, demand) if isinstance(demand, int) else _operands(expr, demand)
        self.read_all(expr.arguments, operands, needs)

    def read_all(self, exprs: Sequence[ir.Expr], first: Sequence[Demand], needs: Needs) -> None:
        for expr, demand in zip(exprs, chain(first, repeat(WHOLE)), strict=False):
            self.read(expr, demand, needs)

    def _comprehension(self, expr: ir.Comprehension, paths: Paths, needs: Needs) -> None:
        matters, inner = bool(paths) or _may_fail(expr), Needs()
        if expr.test:
            self.read(expr.test, WHOLE if matters else UNREAD, inner)
        self.read(expr.item or ir.Local(ir.OPAQUE, expr.variable), d.items(paths), inner)
        # The first `require` that fails gives the message, and hides any error in the items after it.
        ordered = d.part(paths, d.IN_ORDER) or Risks(self.program.graph).may_require([expr])
        each = d.paths_of(inner.taken(expr.variable))
        for name, demand in inner.items():
            needs.add(name, demand)
        if not matters:
            demand = UNREAD
        elif not ordered and (folds := self._folds_through(expr, paths or SHAPE)):
            demand = UNREAD.union(*(d.within(fold, each or SHAPE) for fold in folds))
        else:
            demand = d.listed(d.IN_ORDER if ordered else d.ANY_ORDER, each)
        self.read(expr.source, demand, needs)

    def _fold(self, expr: ir.Apply) -> Fold | None:
        if (place := _FOLDS.get(expr.op)) is None or not _lists_scalars(expr.arguments[place]):
            return None
        others = expr.arguments[:place] + expr.arguments[place + 1 :]
        formula = replace(expr, arguments=(*others[:place], ITEMS, *others[place:]))
        return self._folds.of(formula) if all(map(_is_place, others)) else None

    def _folds_through(self, expr: ir.Comprehension, paths: Paths) -> list[Fold]:
        """Those of its source that give all that is read of it, if any do."""
        plain: dict[d.Step, Fold] = {d.SUM: self._folds.sum, d.SIZE: self._folds.count}
        steps = {plain.get(path[0], path[0]) for path in paths}
        stage = replace(expr, source=ITEMS)
        folds = [fold for step in steps if isinstance(step, Fold) and (fold := step.after(stage))]
        return folds if len(folds) == len(steps) else []


def _is_place(expr: ir.Expr) -> bool:
    """Whether it is a constant, a variable or a field of one."""
    if isinstance(expr, ir.Apply):
        return expr.op is Op.FIELD and _is_place(expr.arguments[0])
    return isinstance(expr, (ir.Constant, ir.Local))


def _lists_scalars(expr: ir.Expr) -> bool:
    return isinstance(expr.type, ListType) and is_scalar(expr.type.item)


def _may_fail(expr: ir.Expr) -> bool:
    return any(
        each.op.fails != "never" if isinstance(each, ir.Apply) else isinstance(each, (ir.Call, ir.Odds))
        for each in (expr, *walk.expressions([expr]))
    )


def _added(expr: ir.Apply, times: int) -> Sequence[Demand]:
    match expr.op, expr.arguments:
        case Op.ADD | Op.SUM | Op.LIST | Op.JOIN_LISTS | Op.WEIGHED, _:
            return [times] * len(expr.arguments)
        case Op.SUBTRACT, _:
            return [times, -times]
        case Op.NEGATE, _:
            return [-times]
        case Op.MULTIPLY, (ir.Constant(value=int(factor)), _) | (_, ir.Constant(value=int(factor))):
            return [times * factor or UNREAD] * 2
    return _operands(expr, d.TOTAL)


def _operands(expr: ir.Apply, paths: Paths) -> Sequence[Demand]:
    """The demands on the first operands. The rest are read whole."""
    op, count = expr.op, len(expr.arguments)
    match op:
        case Op.ITEM | Op.AT:
            return [d.listed(d.IN_ORDER, paths)]
        case Op.WITH_ITEM:
            return [d.listed(d.IN_ORDER, d.items(paths)), WHOLE, d.items(paths)]
    if not paths and (not _may_fail(expr) if op.lazy else op.fails == "never"):
        return [UNREAD] * count
    if numbers := _compared_with(expr):
        return [d.compared_with(numbers)] * count
    match op:
        case Op.FIELD | Op.CELL:
            return [d.within(expr.names[0], paths)]
        case Op.RECORD:
            return [d.part(paths, name) for name in expr.names]
        case Op.WITH_FIELD:
            return [frozenset(path for path in paths if path[:1] != expr.names), d.part(paths, *expr.names)]
        case Op.IS_NONE | Op.IS_SOME | Op.COUNT:
            return [SHAPE]
        case Op.IF:
            return [WHOLE, paths, paths]
        case Op.JOIN_LISTS | Op.WEIGHED:
            return [paths] * count
        case Op.LIST:
            return [d.items(paths)] * count
        case Op.REST:
            return [d.listed(d.IN_ORDER, d.items(paths))]
        case Op.SUM:
            return [d.TOTAL]
        case Op.IN:
            return [WHOLE, d.listed(d.ANY_ORDER, WHOLE)]
    if (op in _FOLDS or op is Op.SETS) and _lists_scalars(expr.arguments[0]):
        return [d.listed(d.ANY_ORDER, WHOLE)]
    return ()


def _compared_with(expr: ir.Apply) -> list[int]:
    """The constants, if it only compares a whole number with some."""
    if expr.op in COMPARISONS:
        sides = sorted(expr.arguments, key=lambda each: type(each) is ir.Constant)
    elif expr.op is Op.AMONG and type(listed := expr.arguments[1]) is ir.Apply and listed.op is Op.LIST:
        sides = [expr.arguments[0], *listed.arguments]
    else:
        return []
    numbers = [each.value for each in sides[1:] if type(each) is ir.Constant and type(each.value) is int]
    return numbers if is_whole(sides[0].type) and len(numbers) == len(sides) - 1 else []


class Backwards:
    """One pass over one function, for one demand on its result."""

    def __init__(self, analysis: Analysis, result: Demand) -> None:
        self.analysis, self.result = analysis, result
        self.before: dict[int, Needs] = {}
        """By the `id` of each statement."""

    def block(self, body: Body, after: Needs | None = None, leaving: Needs | None = None) -> Needs:
        needs = _no_result() if after is None else after
        for statement in reversed(body):
            self.before[id(statement)] = needs = self._statement(statement, needs, leaving)
        return needs

    def _statement(self, statement: Statement, after: Needs, leaving: Needs | None) -> Needs:
        analysis, needs = self.analysis, after.copied()
        match statement:
            case ir.Let():
                analysis.read(statement.value, needs.taken(statement.name), needs)
            case ir.Sample():
                first = self._act(statement.source, needs.taken(statement.name))
                analysis.read_all(walk.children(statement), first, needs)
            case ir.If():
                otherwise = with_stack_room(self.block, statement.otherwise, after, leaving)
                needs = self.block(statement.then, after, leaving).joined(otherwise)
                analysis.read(statement.test, WHOLE, needs)
            case ir.Each():
                return self.block(as_loop(statement, "each"), after)
            case ir.Loop():
                needs = _no_result()
                while True:
                    head, needs = needs, self.block(statement.body, needs, after)
                    needs = head.joined(needs)
                    if needs == head and needs.returns == head.returns:
                        break
            case ir.Break():
                assert leaving is not None
                return leaving
            case ir.Return():
                analysis.read(statement.value, self.result, needs := Needs())
            case ir.Fail():
                analysis.read(statement.message, WHOLE, needs := _no_result())
            case ir.Discard():
                analysis.read(statement.card, WHOLE, needs)
                analysis.read_cards(statement.deck, WHOLE)
        return needs

    def _act(self, source: ir.Source, demand: Demand) -> Sequence[Demand]:
        match source:
            case ir.Result():
                return self.analysis.arguments(source.function, source.arguments, demand)
            case ir.Cards():
                paths = d.paths_of(demand)
                self.analysis.read_cards(source.deck, d.items(paths) if source.count else paths)
            case ir.Filled():
                # The functions of rows are only found as the game runs, when the cards have long been sorted.
                for deck in self.analysis.program.graph.effects(table_of(source)).decks:
                    self.analysis.read_cards(deck, WHOLE)
        return ()
