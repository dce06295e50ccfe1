"""A list that only grows, such as a log of blows, becomes one variable for each fold that is read of it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply, binary
from rulec.ir.walk import assigned, expressions, inside_changed, rebuilt, statements
from rulec.odds.analysis.live_names import NO_NAMES, live_after_turn
from rulec.odds.analysis.logs import Fold, Folds, fold_in, folds_read, grows, opened, over, pieces, root
from rulec.odds.analysis.trees import (
    Body,
    Source,
    Statement,
    appended_to,
    bare,
    is_among,
    leaves,
    loops_that_roll,
    variant,
)
from rulec.odds.analysis.walks import is_walk
from rulec.pack import types as t
from rulec.pack.analysis.graph import Graph
from rulec.pack.type_facts import is_whole, optional

_ADDING = Op.ADD, ir.Constant("int", 0)
_TOTALS = {
    Op.COUNT: _ADDING,
    Op.SUM: _ADDING,
    Op.ANY: (Op.OR, ir.Constant("bool", False)),
    Op.ALL: (Op.AND, ir.Constant("bool", True)),
}
"""How each goes on, and where it starts. Any other fold is none until it has met an item."""
_EXTREMES = {Op.MAX_ITEM: Op.MAX, Op.MIN_ITEM: Op.MIN}


def as_folds(body: Body, parameters: tuple[str, ...], graph: Graph) -> Body:
    """The same list if nothing changes."""
    loops = loops_that_roll(body)
    grown = [each for loop in loops for each in statements(loop.body) if grows(each)]
    if not grown or _are_pools(loops, body, parameters):
        return body
    # A list is made before it is added to another, and is only read by folds once that other is gone.
    for name in dict.fromkeys([assigned(each) or "" for each in reversed(grown)]):
        if _pays(name, body, parameters) and (folds := folds_read(name, body, parameters, graph)):
            folder = _Folder(folds, name)
            given = [each for log in parameters if log in folds for each in folder.of_whole(body[0].line, log)]
            body = given + folder.block(body)
    return body


def gathers_rolls(body: Body, parameters: tuple[str, ...]) -> bool:
    """Whether a list grows in a loop that is no walk, which a circuit may take as a pool."""
    loops = loops_that_roll(body)
    walked = set(map(id, statements([loop for loop in loops if is_walk(loop, body, parameters)])))
    return any(grows(each) and id(each) not in walked for loop in loops for each in statements(loop.body))


def _are_pools(loops: list[ir.Each[Source] | ir.Loop[Source]], body: Body, parameters: tuple[str, ...]) -> bool:
    """Whether a circuit takes them all: they gather plain rolls, and there is no amount, nor a read of an order."""
    flat = list(statements(body))
    if any(type(x) is ir.Sample and type(x.source) in (ir.Result, ir.Filled) for x in flat):
        return False
    if any(leaves(loop.body) or is_walk(loop, body, parameters) for loop in loops):
        return False
    return not any(
        type(x.type) is t.UnitType or (type(x) is ir.Apply and x.op in (Op.ITEM, Op.FIRST)) for x in expressions(flat)
    )


def _pays(name: str, body: Body, parameters: tuple[str, ...]) -> bool:
    loops = [x for x in loops_that_roll(body) if any(grows(y) and assigned(y) == name for y in statements(x.body))]
    lasting = [loop for loop in loops if name in live_after_turn(loop, NO_NAMES)]
    if any(is_walk(loop, body, parameters) for loop in lasting):
        return True
    if not loops or len(lasting) < len(loops):
        return False  # It is made anew in each turn, which becomes a function with a plan of its own.
    turn = loops[0].body
    match [each for each in statements(turn) if assigned(each) == name], appended_to(turn[-1]):
        case [only], ir.Apply(op=Op.LIST, arguments=[item]) if only is turn[-1] and is_whole(item.type):
            return False  # It is a pool, to `repeats` or to a circuit.
    return True


class _Folder:
    def __init__(self, folds: Folds, log: str) -> None:
        self.folds = folds
        self.names: Iterator[str] = (variant(log, f"new{at}") for at in count())

    def block(self, body: Body) -> Body:
        result: Body = []
        for each in body:
            if type(each) is ir.Let and each.name in self.folds:
                result += self._set(each)
                continue
            result.append(inside_changed(rebuilt(each, self._read), self.block))
            if isinstance(each, ir.Sample) and each.name in self.folds:
                result += self.of_whole(each.line, each.name)
        return result

    def of_whole(self, line: int, name: str) -> Body:
        """Folds a list that is given or rolled."""
        result: Body = []
        for fold in self.folds[name].values():
            items = fold.items
            while type(items := bare(items)) is ir.Comprehension:
                items = items.source
            own = self._variable(fold)
            result += [ir.Let(line, own.name, _start(fold)), self._taking(line, own, fold, items)]
        return result

    def _variable(self, fold: Fold) -> ir.Local:
        name = root(fold.items)
        kind = _start(fold).type if fold.op in _TOTALS else optional(fold.type)
        return ir.Local(kind, variant(name, f"n{list(self.folds[name]).index(fold.key)}"))

    def _read(self, expr: ir.Expr) -> ir.Expr:
        if not (fold := fold_in(expr, self.folds)):
            return rebuilt(opened(expr, self.folds), self._read)
        if fold.op in _TOTALS or fold.op is Op.FIRST:
            return self._variable(fold)
        # Of an empty list, the fold itself gives its zero or its error.
        assert type(expr) is ir.Apply
        empty = (apply(fold.items.type, Op.LIST), ir.Constant("int", 0))[: len(expr.arguments)]
        return apply(expr.type, Op.OTHERWISE, self._variable(fold), replace(expr, arguments=empty))

    def _set(self, let: ir.Let) -> Body:
        line, parts, result = let.line, pieces(let.value), Body()
        old = parts.pop(0) if root(parts[0]) in self.folds else None

        def held(expr: ir.Expr) -> ir.Expr:
            """Worked out once, and before any fold changes."""
            if isinstance(expr, (ir.Local, ir.Constant)):
                return expr
            result.append(ir.Let(line, name := next(self.names), self._read(expr)))
            return ir.Local(expr.type, name)

        parts = [rebuilt(x, held) if type(x) is ir.Apply and x.op is Op.LIST else held(x) for x in parts]
        for fold in self.folds[let.name].values():
            own = self._variable(fold)
            start = self._variable(replace(fold, items=over(fold.items, old))) if old else _start(fold)
            result += [ir.Let(line, own.name, start)] * (start != own)
            for part in parts:
                if type(part) is ir.Apply:
                    result += [ir.Let(line, own.name, _with_item(own, fold, item)) for item in part.arguments]
                else:
                    result.append(self._taking(line, own, fold, part))
        return result

    def _taking(self, line: int, own: ir.Local, fold: Fold, items: ir.Expr) -> Statement:
        if fold.op in _TOTALS:
            # A pool can give this without being listed.
            gain = apply(own.type, fold.op, over(fold.items, items))
            return ir.Let(line, own.name, apply(own.type, _TOTALS[fold.op][0], own, gain))
        assert type(items.type) is t.ListType
        item = ir.Local(items.type.item, next(self.names))
        return ir.Each(line, item.name, items, [ir.Let(line, own.name, _with_item(own, fold, item))])


def _start(fold: Fold) -> ir.Constant:
    return _TOTALS[fold.op][1] if fold.op in _TOTALS else ir.NONE


def _with_item(own: ir.Local, fold: Fold, item: ir.Expr) -> ir.Expr:
    """The fold, with one more item in the list."""
    test, item = _through(fold.items, item)
    if fold.op in _TOTALS:
        op, start = _TOTALS[fold.op]
        item = ir.Constant("int", 1) if fold.op is Op.COUNT else item
        return apply(own.type, op, own, apply(own.type, Op.IF, test, item, start) if test else item)
    if fold.op is Op.SUM_VALUES:
        # To start from a zero would change the symbol of a sum of amounts.
        more = binary(fold.type, "+", replace(own, type=fold.type), item)
        item = apply(fold.type, Op.IF, apply("bool", Op.IS_NONE, own), item, more)
    elif fold.op is not Op.ITEM:
        first = apply(fold.type, Op.OTHERWISE, own, item)
        item = apply(fold.type, _EXTREMES[fold.op], first, item) if fold.op in _EXTREMES else first
    return apply(own.type, Op.IF, test, item, own) if test else item


def _through(items: ir.Expr, item: ir.Expr) -> tuple[ir.Expr | None, ir.Expr]:
    """Whether an item passes some comprehensions, and what they make of it."""
    if type(made := bare(items)) is not ir.Comprehension:
        return None, item
    (test, item), variable = _through(made.source, item), {made.variable}

    def put(expr: ir.Expr) -> ir.Expr:
        if is_among(expr, variable):
            return replace(item, type=expr.type) if type(item.type) is t.OptionalType else item
        return rebuilt(expr, put)

    if made.test:
        test = apply("bool", Op.AND, test, put(made.test)) if test else put(made.test)
    return test, put(made.item) if made.item else item
