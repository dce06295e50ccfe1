"""Loops whose turns are independent, and only add to a total or a list, as in `repeat 12` attacks.

One turn becomes a function, whose odds are a die with any faces. The loop is then a sum or a pool of such dice.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import appended, apply
from rulec.ir.walk import assigned, free_names, inside_changed, statements
from rulec.odds.analysis.trees import Body, Source, Statement, Turns, has_rolls, leaves
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole

ZERO, ONE = ir.Constant("int", 0), ir.Constant("int", 1)


class Finder(Struct):
    outline: Callable[[Body], ir.Result | None]
    """Makes a function of some statements, unless they touch a deck."""

    def found(self, body: Body, known: set[str]) -> Body:
        """`known` has the variables that were set before, and so may be read after."""
        result: Body = []
        known = set(known)
        for statement in body:
            if not isinstance(statement, ir.Each):
                result.append(inside_changed(statement, lambda block: self.found(block, known)))
                known.update(filter(None, map(assigned, statements([statement]))))
            elif not self._replaced(statement, known, result):
                inner = known | {statement.name}
                result.append(inside_changed(statement, partial(self.found, known=inner)))
        return result

    def _replaced(self, loop: ir.Each[Source], known: set[str], result: Body) -> bool:
        flat: Body = list(statements(loop.body))
        kept = [each for each in flat if assigned(each) in known]
        match loop.source, kept:
            case ir.Apply(op=Op.RANGE, arguments=[low, count]), [ir.Let() as first, *_] if low == ONE:
                name, line = first.name, loop.line
            case _:
                return False
        gains = [gain for each in kept if (gain := _added_to(each, name))]
        if len(gains) < len(kept) or not has_rolls(loop.body) or leaves(loop.body):
            return False
        if any({name, loop.name} & free_names(each) for each in (*gains, *flat) if each not in kept):
            return False
        total = ir.Local(first.value.type, name)
        if is_whole(total.type):
            turn = self.outline([ir.Let(line, name, ZERO), *loop.body, ir.Return(line, total)])
            if turn:
                gain = ir.Local("int", f"%gain{loop.name}")
                result.append(ir.Sample(line, gain.name, Turns(turn.function, turn.arguments, count, True)))
                result.append(ir.Let(line, name, apply("int", Op.ADD, total, gain)))
            return turn is not None
        match gains, result[-1:]:
            case [ir.Apply(op=Op.LIST, arguments=[item])], [
                ir.Let(value=ir.Apply(op=Op.LIST, arguments=())) as start
            ] if start.name == name and first is loop.body[-1] and is_whole(item.type):
                if turn := self.outline([*loop.body[:-1], ir.Return(line, item)]):
                    result[-1] = ir.Sample(line, name, Turns(turn.function, turn.arguments, count, False))
                return turn is not None
        return False


def _added_to(statement: Statement, name: str) -> ir.Expr | None:
    match statement:
        case ir.Let(value=ir.Apply(op=Op.ADD | Op.SUBTRACT | Op.JOIN_LISTS, arguments=[ir.Local(name=left), gain])):
            return gain if statement.name == left == name and type(statement.value.type) is not t.RangeType else None
    return None


def as_loops(body: Body) -> Body:
    """Makes loops again of the lists that turned out not to be read as pools."""
    result: Body = []
    for statement in body:
        if isinstance(statement, ir.Sample) and type(turns := statement.source) is Turns and not turns.summed:
            line, items = statement.line, ir.Local(t.ListType("int"), statement.name)
            item = ir.Local("int", f"%item_{items.name}")
            turn: Body = [
                ir.Sample(line, item.name, ir.Result(turns.function, turns.arguments)),
                ir.Let(line, items.name, appended(items, item)),
            ]
            result.append(ir.Let(line, items.name, apply(items.type, Op.LIST)))
            result.append(ir.Each(line, f"%turn_{items.name}", apply(items.type, Op.RANGE, ONE, turns.count), turn))
        else:
            result.append(inside_changed(statement, as_loops))
    return result
