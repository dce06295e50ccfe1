"""Which lists have an order that is ever read. The others are multisets, and one order can stand for all."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from rulec.ir import nodes as ir
from rulec.ir.module import Module
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import assigned, children, expressions, statements
from rulec.odds.analysis.accumulators import accumulators
from rulec.odds.analysis.fallibility import Risks
from rulec.odds.analysis.trees import Body, Source, Statement, Summary
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole
from rulec.runtime.limits import MAX_ITEMS

_BY_VALUE = frozenset((Op.SUM, Op.SUM_VALUES, Op.ANY, Op.ALL, Op.SETS, Op.MAX_ITEM, Op.MIN_ITEM, Op.HIGHEST, Op.LOWEST))
_PASSED_ON = frozenset((Op.JOIN_LISTS, Op.IF, Op.OTHERWISE, Op.CONVERT_LIST, Op.SCANNED, Op.WEIGHED))


def sortable(kind: t.Type) -> bool:
    """Whether values have an order in which only the same ones tie. Of equal amounts, the first gives its symbol."""
    if isinstance(kind, t.RecordType):
        return all(sortable(field.type) for field in kind.fields)
    return is_whole(kind) or kind in ("number", "bool") or isinstance(kind, t.ChoiceType)


def has_sortable_items(items: ir.Expr) -> bool:
    return isinstance(items.type, t.ListType) and sortable(items.type.item)


def ascending(items: ir.Expr) -> ir.Expr:
    """The list, sorted."""
    return apply(items.type, Op.LOWEST, items, ir.Constant("int", MAX_ITEMS))


class Orders:
    """A list that is put in any other value keeps its order."""

    def __init__(
        self,
        module: Module,
        function: Callable[[ir.Ref], ir.Function[Source]],
        risks: Risks,
        decks: Callable[[Body], Iterable[str]],
    ) -> None:
        self.module, self.function, self.risks, self.decks = module, function, risks, decks
        self._parameters: dict[tuple[ir.Ref, bool], list[bool]] = {}

    def read_in_order(self, body: Body, parameters: Iterable[str], result: bool) -> set[str]:
        """The variables whose order may matter, given whether that of the result does."""
        flat = list(statements(body))
        piles = {id(each): self._piles(each, flat, parameters) for each in flat if isinstance(each, ir.Each)}
        found: set[str] = set()
        while True:
            before = len(found)
            for each in reversed(flat):
                if isinstance(each, ir.Each):
                    lists = piles[id(each)]
                    self._read(each.source, lists is None or not found.isdisjoint(lists), found)
                else:
                    self._statement(each, result, found)
            if len(found) == before:
                return found

    def _piles(self, loop: ir.Each[Source], flat: Body, parameters: Iterable[str]) -> list[str] | None:
        """If its turns can come in any order, the lists that then come out in another."""
        if type(loop.source) is ir.Apply and loop.source.op is Op.RANGE:
            return None
        inside = list(statements(loop.body))
        own = set(map(id, inside))
        outer = {*parameters, *[assigned(each) or "" for each in flat if id(each) not in own]}
        kinds = dict.fromkeys(_convolved(inside), "list") or accumulators(loop.body, outer - {loop.name})
        if kinds is None or self.decks(loop.body) or self.risks.may_require(inside):
            return None
        return [name for name, kind in kinds.items() if kind == "list"]

    def _statement(self, statement: Statement, result: bool, found: set[str]) -> None:
        match statement:
            case ir.Let():
                self._read(statement.value, statement.name in found, found)
            case ir.Return():
                self._read(statement.value, result, found)
            case ir.Sample(source=ir.Result() as call):
                self._handed(call, statement.name in found, found)
            case ir.Sample(source=Summary() as summary):
                for tree in [tree for part in (summary.pool, *summary.readers) for tree in children(part)]:
                    self._read(tree, True, found)
            case _:
                for tree in children(statement):
                    self._read(tree, True, found)

    def _handed(self, call: ir.Call | ir.Result, result: bool, found: set[str]) -> None:
        key = call.function, result
        lists = any(type(given.type) is t.ListType for given in call.arguments)
        body = lists and (call.function if call.function.part else self.module.body_of(call.function))
        if body and key not in self._parameters:
            self._parameters[key] = []
            callee = self.function(body)
            read = self.read_in_order(callee.body, callee.parameters, result)
            self._parameters[key] = [name in read for name in callee.parameters]
        known = self._parameters.get(key)
        for at, given in enumerate(call.arguments):
            self._read(given, not known or known[at], found)

    def _read(self, expr: ir.Expr, ordered: bool, found: set[str]) -> None:
        if type(expr) is ir.Local:
            found.update([expr.name] * ordered)
        elif type(expr) is ir.Call:
            self._handed(expr, ordered, found)
        elif type(expr) is ir.Comprehension:
            # The first `require` that fails gives the message.
            self._read(expr.source, ordered or self.risks.may_require([expr]), found)
            for part in filter(None, (expr.test, expr.item)):
                self._read(part, True, found)
        elif isinstance(expr, (ir.Apply, ir.Odds)):
            free = _in_any_order(expr, ordered) if type(expr) is ir.Apply else ()
            for at, part in enumerate(expr.arguments):
                self._read(part, at not in free, found)


def _in_any_order(expr: ir.Apply, ordered: bool) -> tuple[int, ...]:
    """The places of the operands whose order does not show in the result."""
    op = expr.op
    if op is Op.COUNT or (op in _BY_VALUE and has_sortable_items(expr.arguments[0])):
        return (0,)
    if op in (Op.IN, Op.AMONG):
        return (1,)
    if op is Op.SUBTRACT_LISTS:
        return (1,) if ordered or not has_sortable_items(expr) else (0, 1)
    return (0, 1, 2) if op in _PASSED_ON and not ordered else ()


def _convolved(body: Body) -> list[str]:
    """The list, if a turn only adds to it each of its numbers moved by one amount, as for sums of subsets."""
    match body:
        case [ir.Let(name=name, value=ir.Apply(op=Op.JOIN_LISTS, arguments=(ir.Local() as old, more)))]:
            match more:
                case ir.Comprehension(test=None, item=ir.Apply(op=Op.ADD | Op.SUBTRACT) as item) if more.source == old:
                    read = [part.name for part in expressions([item]) if type(part) is ir.Local]
                    moved = [type(part) is ir.Local and part.name == more.variable for part in item.arguments]
                    alone = read.count(more.variable) == 1 and name not in read and old.name == name
                    return [name] * (alone and (moved[0] or (moved[1] and item.op is Op.ADD)))
    return []
