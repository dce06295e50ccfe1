"""Finds the stretches of a function that hold chance but no decision and no deck, which are left to the odds engine."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import TypeAlias, cast

from msgspec.structs import replace

from rulec.backends.python.program import Program
from rulec.ir import nodes as ir
from rulec.ir import walk
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.table_rolls import expanded
from rulec.odds.analysis.fallibility import Risks
from rulec.odds.best.summing_loops import as_sums
from rulec.pack import types as t
from rulec.pack.analysis.dice_spans import is_endless
from rulec.pack.type_facts import is_whole
from rulec.runtime.values.dice import Dice

Statement: TypeAlias = ir.Statement[ir.Source]
Body: TypeAlias = list[Statement]
TURNS = "%turns_"
"""Starts the name of what a loop has still to go through. Its line comes last."""


def is_scalar(type: t.Type) -> bool:
    return is_whole(type) or type == "bool" or isinstance(type, t.ChoiceType)


def table_of(source: ir.Filled) -> str:
    assert isinstance(source.row.type, t.RowType)
    return source.row.type.table


def as_loop(each: ir.Each[ir.Source], tag: str) -> Body:
    """It keeps only what is still to come, so that states merge whatever they began with."""
    line, source = each.line, each.source
    zero, one = ir.Constant("int", 0), ir.Constant("int", 1)
    name = f"{TURNS}{tag}{sum(1 for _ in walk.statements(each.body))}_{line}"
    if isinstance(source, ir.Apply) and source.op is Op.RANGE:
        (low, high), place, left = source.arguments, ir.Local("int", f"%next{name[1:]}"), ir.Local("int", name)
        start: dict[str, ir.Expr] = {place.name: low, name: apply("int", Op.SUBTRACT, high, place)}
        done = apply("bool", Op.LESS, left, zero)
        turn: dict[str, ir.Expr] = {
            each.name: place,
            place.name: apply("int", Op.ADD, place, one),
            name: apply("int", Op.SUBTRACT, left, one),
        }
    else:
        left, start = ir.Local(source.type, name), {name: source}
        done = apply("bool", Op.EQUAL, apply("int", Op.COUNT, left), zero)
        turn = {each.name: apply(ir.OPAQUE, Op.AT, left, zero), name: apply(left.type, Op.REST, left)}
    body: Body = [ir.If(line, done, [ir.Break(line)], []), *(ir.Let(line, *pair) for pair in turn.items()), *each.body]
    return [*(ir.Let(line, *pair) for pair in start.items()), ir.Loop(line, body)]


def types_in(body: Body) -> dict[str, t.Type]:
    """Of the variables that are read with one type throughout."""
    found: dict[str, set[t.Type]] = {}
    for expr in walk.expressions(walk.statements(body)):
        if isinstance(expr, ir.Local) and expr.type != ir.OPAQUE:
            found.setdefault(expr.name, set()).add("int" if is_whole(expr.type) else expr.type)
    return {name: types.pop() for name, types in found.items() if len(types) == 1}


def _explodes(statement: Statement) -> bool:
    match statement:
        case ir.Sample(source=ir.Total(dice=ir.Constant(value=dice))):
            return is_endless(Dice.parse(str(dice)))
    return False


class Stretches:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._prepared: dict[ir.Ref, ir.Function[ir.Source]] = {}
        self._plain: dict[str, bool] = {}
        self._numbers = count()

    def prepared(self, name: ir.Ref) -> ir.Function[ir.Source]:
        """With no notes, and no `Each` or table roll but those that the engine takes."""
        if name not in self._prepared:
            function = self.program.function(name)
            types = types_in(function.body)
            self._prepared[name] = replace(function, body=self._prepare(function.body, types))
        return self._prepared[name]

    def _prepare(self, body: Body, types: dict[str, t.Type]) -> Body:
        result: Body = []
        fresh: dict[str, bool] = {}
        for each in body:
            if isinstance(each, (ir.Note, ir.Spend)):
                continue
            each = self._reading_first(each, fresh, result)
            if self.starts(each):
                result.append(each)
                fresh |= self.wide([each], types)
                continue
            if isinstance(each, ir.Each):
                sums = as_sums(each, Risks(self.program.graph))
                result += sums or self._prepare(as_loop(each, f"{next(self._numbers)}n"), types)
            elif isinstance(each, ir.Sample) and isinstance(each.source, ir.TableRoll):
                result += self._prepare(cast(Body, expanded(each)), types)
            else:
                result.append(walk.inside_changed(each, lambda block: self._prepare(block, types)))
            if not isinstance(each, ir.Let):
                fresh = {}
            elif fresh.keys() & walk.free_names(each):
                fresh |= self.wide([each], types)
        return result

    def _reading_first(self, statement: Statement, fresh: dict[str, bool], before: Body) -> Statement:
        """Takes out the small readings of what was just rolled, so that they can end its stretch."""

        def change(expr: ir.Expr) -> ir.Expr:
            if not isinstance(expr, (ir.Apply, ir.Call)):
                return expr
            if isinstance(expr, ir.Call) or not expr.op.lazy:
                expr = walk.rebuilt(expr, change)
            read = [fresh[name] for name in walk.free_names(expr) & fresh.keys()]
            if not read or not (expr.type == "bool" if any(read) else is_scalar(expr.type)):
                return expr
            before.append(ir.Let(statement.line, name := f"%read{next(self._numbers)}", expr))
            return ir.Local(expr.type, name)

        return walk.rebuilt(statement, change) if fresh and not isinstance(statement, ir.Loop) else statement

    def wide(self, body: Body, types: dict[str, t.Type]) -> dict[str, bool]:
        """The variables set here that may have very many values, and whether those have no end."""
        return {
            name: _explodes(each)
            for each in walk.statements(body)
            if (name := walk.assigned(each)) and (_explodes(each) or not is_scalar(types.get(name, ir.OPAQUE)))
        }

    def starts(self, statement: Statement) -> bool:
        rolls = any(isinstance(each, ir.Sample) for each in walk.statements([statement]))
        return rolls and not isinstance(statement, ir.If) and self.is_plain(statement)

    def length(self, body: Body, types: dict[str, t.Type], is_read: Callable[[int, str], bool]) -> int:
        """Of the stretch that starts a body: as short as it can be, and yet leave no pool or the like to be read.

        A longer one would read more of the state, and so be worked out more often.
        """
        wide: dict[str, bool] = {}
        for length, statement in enumerate(body, 1):
            if not self.is_plain(statement):
                break
            wide |= self.wide([statement], types)
            if not any(is_read(length, name) for name in wide):
                return length
        return 1

    def is_plain(self, statement: Statement) -> bool:
        """Whether it decides nothing, touches no deck, and goes on to the next statement unless it fails."""
        return not _breaks([statement]) and not any(map(self._is_ours, walk.statements([statement])))

    def _is_ours(self, statement: Statement) -> bool:
        if not isinstance(statement, ir.Sample):
            return isinstance(statement, (ir.Return, ir.Shuffle, ir.Discard))
        if id := _set_going(statement):
            return not self._runs_plainly(id)
        return isinstance(statement.source, (ir.Decide, ir.Cards))

    def _runs_plainly(self, id: str) -> bool:
        if id not in self._plain:
            self._plain[id] = not self._decides(id) and not self.program.graph.effects(id).decks
        return self._plain[id]

    def _decides(self, id: str) -> bool:
        stats = self.program.pack.stats
        return any(each in stats and stats[each].options for each in (id, *self.program.graph.effects(id).runs))

    def decides(self, function: ir.Function[ir.Source]) -> bool:
        """Whether a question can reach any decision."""
        return any(map(self._decides, filter(None, map(_set_going, walk.statements(function.body)))))


def _set_going(statement: Statement) -> str | None:
    match statement.source if isinstance(statement, ir.Sample) else None:
        case ir.Result(function=ir.Ref(id=id)) | ir.TableRoll(id=id):
            return id
        case ir.Filled() as source:
            return table_of(source)
    return None


def _breaks(body: Body) -> bool:
    pending = list(body)
    for each in pending:
        pending += each.then + each.otherwise if isinstance(each, ir.If) else []
    return any(isinstance(each, ir.Break) for each in pending)
