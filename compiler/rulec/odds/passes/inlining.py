"""Writes out, within a loop, the steps that are handed a record or `per` value of its state and give it back changed.

Such a call has other arguments in nearly every state, so to remember its odds would save nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count, takewhile

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.module import Module
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, expressions, inside_changed, rebuilt, statements, statements_changed
from rulec.odds.analysis.trees import Body, Source, Statement, is_among, leaves, loops_that_roll, variant
from rulec.pack import types as t
from rulec.pack.model import Pack

MOST_STATEMENTS = 40
MOST_RETURNS = 6
MOST_CALLS = 12
_PLAIN = frozenset((ir.Let, ir.If, ir.Return, ir.Fail, ir.Total, ir.Result, ir.Faces, ir.Place, ir.Pick))
_SETTERS = frozenset((Op.WITH_FIELD, Op.WITH_MEMBER))


class Inliner:
    def __init__(
        self, pack: Pack, module: Module, function: Callable[[ir.Ref], ir.Function[Source]], part: int
    ) -> None:
        self.pack, self.module, self.function, self.numbers = pack, module, function, count()
        self.part = part

    def inlined(self, body: Body) -> Body:
        return [
            inside_changed(each, self._block if isinstance(each, (ir.Each, ir.Loop)) else self.inlined)
            if loops_that_roll([each])
            else each
            for each in body
        ]

    def _block(self, body: Body) -> Body:
        result: Body = []
        pending = list(reversed(body))
        while pending:
            statement = pending.pop()
            call = statement.source if isinstance(statement, ir.Sample) else getattr(statement, "value", None)
            if not (assigned(statement) and isinstance(call, (ir.Result, ir.Call)) and self._pays(call)):
                result.append(inside_changed(statement, self._block))
            elif (number := next(self.numbers)) >= MOST_CALLS:
                result.append(statement)
            else:
                pending += reversed(self._written_out(statement, call, pending, f"i{self.part}_{number}"))
        return result

    def _pays(self, call: ir.Result | ir.Call) -> bool:
        records = [given.type for given in call.arguments if isinstance(given.type, (t.RecordType, t.PerType))]
        if not records or call.function.kind != "steps" or call.function.part:
            return False
        steps = self.pack.steps[call.function.id]
        if not (
            any(each.changes for each in steps.parameters) or (type(call) is ir.Result and steps.result in records)
        ):
            return False
        flat = list(statements(self.function(call.function).body))
        # Amounts and dice that change stand in a state with their symbols, which are dear to look up on every turn.
        made = [x.arguments[-1].type for x in expressions(flat) if type(x) is ir.Apply and x.op in _SETTERS]
        if any(map(self.module.representations.vary, made + [steps.result] * (steps.result in records))):
            return False
        kinds = [type(each.source if isinstance(each, ir.Sample) else each) for each in flat]
        return set(kinds) <= _PLAIN and len(flat) <= MOST_STATEMENTS and kinds.count(ir.Return) <= MOST_RETURNS

    def _written_out(self, statement: Statement, call: ir.Result | ir.Call, pending: Body, mark: str) -> Body:
        """A variable that is copied in and back out is changed in place. Its copy back is taken from `pending`."""
        callee, line, target = self.function(call.function), statement.line, assigned(statement) or ""
        given = dict(zip(callee.parameters, call.arguments, strict=True))
        comes_back = {each.name for each in self.pack.steps[call.function.id].parameters if each.changes}
        names: dict[str, str] = {}
        for let in list(takewhile(lambda each: type(each) is ir.Let, reversed(pending))):
            match let:
                case ir.Let(value=ir.Apply(op=Op.FIELD, arguments=[ir.Local() as result], names=[name])) if (
                    result.name == target and name in comes_back and is_among(given[name], {let.name})
                ):
                    names[name] = let.name
                    del pending[next(at for at, each in enumerate(pending) if each is let)]
                case _:
                    break
        in_place, changed = dict(names), set(map(assigned, statements(callee.body)))
        for name, value in given.items():
            if type(value) is ir.Local and name not in changed and value.name not in in_place.values():
                names[name] = value.name

        def renamed(name: str) -> str:
            return names.get(name) or variant(name, mark)

        def read(expr: ir.Expr) -> ir.Expr:
            if type(expr) is ir.Local:
                return ir.Local(expr.type, renamed(expr.name))
            expr = rebuilt(expr, read)
            return replace(expr, variable=renamed(expr.variable)) if type(expr) is ir.Comprehension else expr

        def returned(value: ir.Expr) -> Body:
            """Steps that change their arguments give a record of those and their result, which need not be made."""
            if not comes_back:
                return [ir.Let(line, target, value)]
            assert type(value) is ir.Apply
            fields = zip(value.names, value.arguments, strict=True)
            return [ir.Let(line, variant(target, f"f{name}"), part) for name, part in fields if name not in in_place]

        def taken(expr: ir.Expr) -> ir.Expr:
            if type(expr) is ir.Apply and expr.op is Op.FIELD and is_among(expr.arguments[0], {target}):
                return ir.Local(expr.type, variant(target, f"f{expr.names[0]}"))
            return rebuilt(expr, taken)

        def block(body: Body) -> Body:
            """What follows a `return` moves to the other side of its test."""
            result: Body = []
            for at, each in enumerate(body):
                if type(each) is ir.Return:
                    return result + returned(read(each.value))
                if isinstance(each, ir.If) and leaves([each]):
                    sides = [block(side + body[at + 1 :]) for side in (each.then, each.otherwise)]
                    return [*result, ir.If(line, read(each.test), *sides)]
                own = replace(inside_changed(rebuilt(each, read), block), line=line)
                result.append(replace(own, name=renamed(own.name)) if isinstance(own, (ir.Let, ir.Sample)) else own)
            return result

        pending[:] = statements_changed(pending, taken) if comes_back else pending
        copies: Body = [ir.Let(line, renamed(name), value) for name, value in given.items() if name not in names]
        return copies + block(callee.body)
