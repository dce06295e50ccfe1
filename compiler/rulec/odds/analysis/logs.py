"""Logs: lists that a loop only adds to, and of which only folds are read, such as a count or the last item."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.lower.functions import is_named
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import assigned, children, expressions, free_names, rebuilt, statements
from rulec.odds.analysis.fallibility import may_fail
from rulec.odds.analysis.trees import Body, Statement, bare, is_among, loops_that_roll, normal_form
from rulec.pack import types as t
from rulec.pack.analysis.graph import Graph
from rulec.pack.model import Computed
from rulec.pack.type_facts import is_amount, present

MOST_FOLDS = 6
_TOTALLING = (Op.COUNT, Op.SUM, Op.ANY, Op.ALL)
_CHOOSING = (Op.MAX_ITEM, Op.MIN_ITEM, Op.FIRST)


class Fold(Struct, frozen=True):
    op: Op
    """`ITEM` stands for the last item."""
    type: t.Type
    items: ir.Expr
    """A list, within any comprehensions."""

    @property
    def key(self) -> tuple[Op, ir.Expr]:
        """The same whichever list it is of."""
        return self.op, normal_form(over(self.items, ir.NONE))


Folds = dict[str, dict[tuple[Op, ir.Expr], Fold]]
"""Of a log, and of each variable that it goes into."""


def pieces(items: ir.Expr) -> list[ir.Expr]:
    """The lists that are joined in one."""
    if type(items := bare(items)) is ir.Apply and items.op is Op.JOIN_LISTS:
        return [*pieces(items.arguments[0]), *pieces(items.arguments[1])]
    return [items]


def root(items: ir.Expr) -> str:
    """The variable, if any, that some comprehensions go through."""
    if type(items := bare(items)) is ir.Comprehension:
        return root(items.source)
    return items.name if type(items) is ir.Local else ""


def over(items: ir.Expr, source: ir.Expr) -> ir.Expr:
    """The same comprehensions, through another list."""
    if type(items := bare(items)) is ir.Comprehension:
        return replace(items, source=over(items.source, source))
    return source


def grows(statement: Statement) -> bool:
    if type(statement) is not ir.Let or type(statement.value.type) is not t.ListType:
        return False
    first, *more = pieces(statement.value)
    return bool(more) and is_among(first, {statement.name})


def fold_in(expr: ir.Expr, names: Container[str]) -> Fold | None:
    """The fold that an expression is, of one of some lists."""
    if type(expr) is not ir.Apply or not expr.arguments:
        return None
    op, items, last = expr.op, expr.arguments[0], expr.arguments[-1]
    if op is Op.IN and root(last) in names and type(last.type) is t.ListType:
        same = apply("bool", Op.EQUAL, items, ir.Local(last.type.item, "%sought"))
        return Fold(Op.ANY, "bool", ir.Comprehension(t.ListType("bool"), "%sought", last, None, same))
    if root(items) not in names or type(items.type) is not t.ListType:
        return None
    is_last = op is Op.ITEM and normal_form(last) == normal_form(apply(last.type, Op.COUNT, items))
    # None stands for no item yet, so no item may be none.
    keeps = is_last or op in _CHOOSING or (op is Op.SUM_VALUES and is_amount(expr.type))
    if op in _TOTALLING or (keeps and items.type.item == present(items.type.item)):
        return Fold(op, present(expr.type), items)
    return None


def opened(expr: ir.Expr, names: Container[str]) -> ir.Expr:
    """The best of joined lists, as in `max(blows + [0])`, with each of some lists first cut down to its best."""
    if type(expr) is not ir.Apply or expr.op not in (Op.MAX_ITEM, Op.MIN_ITEM):
        return expr

    def cut(items: ir.Expr) -> ir.Expr:
        if type(items) is ir.Apply and items.op is Op.JOIN_LISTS:
            return rebuilt(items, cut)
        if root(items) not in names:
            return items
        marks = ir.Comprehension(t.ListType("bool"), "%any", items, None, ir.Constant("bool", True))
        one = apply(items.type, Op.LIST, replace(expr, arguments=(items,)))
        return apply(items.type, Op.IF, apply("bool", Op.ANY, marks), one, apply(items.type, Op.LIST))

    return rebuilt(expr, cut) if len(pieces(expr.arguments[0])) > 1 else expr


def folds_read(name: str, body: Body, parameters: tuple[str, ...], graph: Graph) -> Folds | None:
    """None if more is read of the list, or if a fold cannot be worked out as the items come."""
    flat = list(statements(body))
    lets = [(x.name, pieces(x.value)[0]) for x in flat if type(x) is ir.Let and type(x.value.type) is t.ListType]
    folds: Folds = {name: {}}
    while new := [target for target, first in lets if target not in folds and root(first) in folds]:
        folds |= {target: {} for target in new}
    trees: list[ir.Expr] = []
    for each in flat:
        if assigned(each) not in folds or type(each) is ir.Sample:
            trees += children(each)
        elif type(each) is ir.Let and type(each.value.type) is t.ListType:
            parts = pieces(each.value)
            trees += parts[root(parts[0]) in folds :]
        else:
            return None
    reads: list[Fold] = []
    for expr in trees:
        if type(expr) is ir.Local and expr.name in folds:
            return None
        if fold := fold_in(expr, folds):
            reads.append(fold)
        else:
            trees += children(opened(expr, folds))
    made = [(target, first) for target, first in lets if root(first) in folds]
    settled = _settled(body, parameters, folds)
    for items in [fold.items for fold in reads] + [first for _, first in made]:
        if fails_if_moved(items, graph) or not free_names(over(items, ir.NONE)) <= settled:
            return None
    for fold in reads:
        if fold.key not in (own := folds[variable := root(fold.items)]):
            own[fold.key] = fold
            reads += [replace(fold, items=over(fold.items, first)) for target, first in made if target == variable]
            if len(own) > MOST_FOLDS:
                return None
    return folds


def _settled(body: Body, parameters: tuple[str, ...], logs: Container[str]) -> set[str]:
    """The variables that a fold may read, since it moves up to where the lists grow."""

    def adds_nothing(statement: Statement) -> bool:
        empty = type(statement) is ir.Let and type(statement.value) is ir.Apply and statement.value.op is Op.LIST
        if empty and not children(children(statement)[0]):
            return True
        return not any((assigned(each) or "") in logs for each in statements([statement]))

    flat = list(statements(body))
    before = [] if any(name in logs for name in parameters) else takewhile(adds_nothing, body)
    times = Counter([*parameters, *map(assigned, flat)])
    names = {*parameters, *[each.name for each in before if isinstance(each, (ir.Let, ir.Sample))]}
    # It would also move ahead of any test against none.
    optional = [free_names(expr) for expr in expressions(flat) if type(expr.type) is t.OptionalType]
    return {name for name in names if times[name] == 1 and name not in logs}.difference(*optional)


def lists_set_in_turns(body: Body) -> list[ir.Let]:
    inside = [each for loop in loops_that_roll(body) for each in statements(loop.body)]
    return [each for each in inside if type(each) is ir.Let and type(each.value.type) is t.ListType]


def fails_if_moved(items: ir.Expr, graph: Graph) -> bool:
    """Ahead of the tests that guard it. A catalogue's computed cell is worked out when it is first read, and may."""
    for cell in expressions([items]):
        if type(cell) is ir.Apply and cell.op is Op.CELL and type(kind := present(cell.arguments[0].type)) is t.RowType:
            tables = filter(is_named, graph.tables(kind.table)) if graph.computed(kind.table) else ()
            if any(type(row.cells.get(cell.names[0])) is Computed for table in tables for row in table.rows):
                return True
    return may_fail(items)
