"""Writes out the steps that a log is handed to, if it can then be replaced by its folds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import count, takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, inside_changed, rebuilt, statements
from rulec.odds.analysis.fields_read import Expand
from rulec.odds.analysis.logs import folds_read, grows, lists_set_in_turns
from rulec.odds.analysis.trees import Body, Statement, copied_with, is_among, variant
from rulec.pack.model import Pack

MOST_STATEMENTS = 40
MOST_RETURNS = 6
MOST_CALLS = 12


def with_helpers(body: Body, function: ir.Function[Any], pack: Pack, expand: Expand) -> Body:
    for at, name in enumerate(dict.fromkeys([let.name for let in lists_set_in_turns(body)])):
        names = copied_with(name, flat := list(statements(body)))
        if any(_handing(each, names) for each in flat):
            made = _Writer(names, pack, expand, f"h{function.name.part}_{at}_", count()).block(body)
            grown = any(grows(let) and let.name in names for let in lists_set_in_turns(made))
            body = made if grown and folds_read(name, made, function.parameters) else body
    return body


def _handing(statement: Statement, names: set[str]) -> ir.Result | ir.Call | None:
    call = statement.source if type(statement) is ir.Sample else statement.value if type(statement) is ir.Let else None
    if not isinstance(call, (ir.Result, ir.Call)) or call.function.kind != "steps" or call.function.part:
        return None
    return call if any(is_among(given, names) for given in call.arguments) else None


class _Writer(Struct):
    logs: set[str]
    pack: Pack
    expand: Expand
    mark: str
    numbers: Iterator[int]

    def block(self, body: Body) -> Body:
        result: Body = []
        pending = body[::-1]
        while pending:
            statement = pending.pop()
            call = _handing(statement, self.logs)
            callee = self.expand(call.function).body if call else []
            small = len(list(statements(callee))) <= MOST_STATEMENTS and _returns(callee) <= MOST_RETURNS
            if call and small and (number := next(self.numbers)) < MOST_CALLS:
                pending += reversed(self._written_out(statement, call, pending, f"{self.mark}{number}"))
            else:
                result.append(inside_changed(statement, self.block))
        return result

    def _written_out(self, statement: Statement, call: ir.Result | ir.Call, pending: Body, mark: str) -> Body:
        """A log that is copied in and back out is changed in place. Its copy back is taken from `pending`."""
        callee, line, target = self.expand(call.function), statement.line, assigned(statement) or ""
        given = dict(zip(callee.parameters, call.arguments, strict=True))
        comes_back = {each.name for each in self.pack.steps[call.function.id].parameters if each.changes}
        in_place: dict[str, str] = {}
        for let in list(takewhile(lambda each: type(each) is ir.Let, reversed(pending))):
            match let:
                case ir.Let(value=ir.Apply(op=Op.FIELD, arguments=[result], names=[name])) if (
                    is_among(result, {target}) and name in comes_back and is_among(given[name], {let.name} & self.logs)
                ):
                    in_place[name] = let.name
                    del pending[next(at for at, each in enumerate(pending) if each is let)]
        changed = set(map(assigned, statements(callee.body)))
        names = in_place | {
            name: value.name
            for name, value in given.items()
            if type(value) is ir.Local and name not in changed and value.name not in (target, *in_place.values())
        }
        done = ir.Local("bool", f"%done_{mark}")

        def renamed(name: str) -> str:
            return names.get(name) or variant(name, mark)

        def read(expr: ir.Expr) -> ir.Expr:
            if type(expr) is ir.Local:
                return ir.Local(expr.type, renamed(expr.name))
            expr = rebuilt(expr, read)
            return replace(expr, variable=renamed(expr.variable)) if type(expr) is ir.Comprehension else expr

        def returned(value: ir.Expr) -> ir.Expr:
            if not in_place:
                return value
            assert type(value) is ir.Apply
            fields = zip(value.names, value.arguments, strict=True)
            return replace(value, arguments=tuple([ir.NONE if name in in_place else part for name, part in fields]))

        def block(body: Body, looping: bool) -> Body:
            """What follows a `return` moves to the other side of its test, or of one that asks why a loop ended."""
            result: Body = []
            leave: Body = [ir.Break(line)] * looping
            for at, each in enumerate(body):
                own, rest = replace(rebuilt(each, read), line=line), body[at + 1 :]
                if type(own) is ir.Return:
                    ends: Body = [ir.Let(line, done.name, ir.Constant("bool", True))] * looping
                    return [*result, ir.Let(line, target, returned(own.value)), *ends, *leave]
                if type(own) is ir.If and not looping and _returns([own]):
                    return [
                        *result,
                        ir.If(line, own.test, *[block(x + rest, False) for x in (own.then, own.otherwise)]),
                    ]
                loops = isinstance(own, (ir.Each, ir.Loop))
                own = inside_changed(own, partial(block, looping=looping or loops))
                result.append(replace(own, name=renamed(name)) if (name := assigned(own)) else own)
                if loops and _returns([each]):
                    return [*result, ir.If(line, done, leave, block(rest, looping))]
            return result

        start: Body = [ir.Let(line, renamed(name), part) for name, part in given.items() if name not in names]
        if any(isinstance(each, (ir.Each, ir.Loop)) and _returns([each]) for each in statements(callee.body)):
            start.append(ir.Let(line, done.name, ir.Constant("bool", False)))
            # No run ends a loop as done without a result, but an analysis of what is read cannot tell.
            start.append(ir.Let(line, target, ir.NONE))
        # Steps that it hands the log on to are written out in their turn.
        self.logs.update([renamed(name) for name, part in given.items() if is_among(part, self.logs)])
        return start + block(callee.body, False)


def _returns(body: Body) -> int:
    return list(map(type, statements(body))).count(ir.Return)
