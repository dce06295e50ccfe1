"""Inlining: writes out the steps that are handed a part of a loop's state, so that other passes can take it apart."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.module import Module
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, expressions, inside_changed, rebuilt, statements, statements_changed
from rulec.odds.analysis.fields_read import Expand
from rulec.odds.analysis.logs import folds_read, grows, lists_set_in_turns
from rulec.odds.analysis.trees import Body, Statement, copied_with, is_among, loops_that_roll, variant
from rulec.pack import types as t
from rulec.pack.analysis.graph import Graph
from rulec.pack.model import Pack

MOST_STATEMENTS = 40
MOST_RETURNS = 6
MOST_CALLS = 12
_PLAIN = frozenset((ir.Let, ir.If, ir.Return, ir.Fail, ir.Total, ir.Result, ir.Faces, ir.Place, ir.Pick))
_SETTERS = frozenset((Op.WITH_FIELD, Op.WITH_MEMBER))


def with_changers(body: Body, pack: Pack, module: Module, expand: Expand, part: int) -> Body:
    """Within loops, the steps that give back a record or `per` value changed.

    Such a call has other arguments in nearly every state, so to remember its odds would save nothing.
    """

    def pays(call: ir.Result | ir.Call) -> bool:
        records = [given.type for given in call.arguments if isinstance(given.type, (t.RecordType, t.PerType))]
        steps = pack.steps[call.function.id]
        gives_one = type(call) is ir.Result and steps.result in records
        if not records or not (gives_one or any(each.changes for each in steps.parameters)):
            return False
        flat = list(statements(expand(call.function).body))
        # Amounts and dice that change stand in a state with their symbols, which are dear to look up on every turn.
        made = [x.arguments[-1].type for x in expressions(flat) if type(x) is ir.Apply and x.op in _SETTERS]
        if any(map(module.representations.vary, made + [steps.result] * (steps.result in records))):
            return False
        return {type(each.source if isinstance(each, ir.Sample) else each) for each in flat} <= _PLAIN

    inliner = _Inliner(pack, expand, f"i{part}_", pays, set())

    def outside(body: Body) -> Body:
        return [
            inside_changed(each, inliner.block if isinstance(each, (ir.Each, ir.Loop)) else outside)
            if loops_that_roll([each])
            else each
            for each in body
        ]

    return outside(body)


def with_log_keepers(body: Body, function: ir.Function[Any], graph: Graph, expand: Expand) -> Body:
    """The steps that a log is handed to, if it can then be replaced by its folds."""

    def pays(logs: set[str], call: ir.Result | ir.Call) -> bool:
        if not any(is_among(given, logs) for given in call.arguments):
            return False
        # A message about a `while` gives its own line, in the caller's file.
        callee = expand(call.function)
        return callee.file == function.file or ir.Loop not in map(type, statements(callee.body))

    for at, name in enumerate(dict.fromkeys([let.name for let in lists_set_in_turns(body)])):
        logs = copied_with(name, list(statements(body)))
        inliner = _Inliner(graph.pack, expand, f"h{function.name.part}_{at}_", partial(pays, logs), logs)
        made = inliner.block(body)
        grown = inliner.calls and any(grows(let) and let.name in logs for let in lists_set_in_turns(made))
        body = made if grown and folds_read(name, made, function.parameters, graph) else body
    return body


def _returns(body: Body) -> int:
    return list(map(type, statements(body))).count(ir.Return)


class _Inliner:
    def __init__(
        self, pack: Pack, function: Expand, mark: str, pays: Callable[[ir.Result | ir.Call], bool], followed: set[str]
    ) -> None:
        """The `followed` variables gain the parameters that they are handed to."""
        self.pack, self.function, self.mark, self.pays, self.followed = pack, function, mark, pays, followed
        self.calls = 0

    def block(self, body: Body) -> Body:
        result: Body = []
        pending = list(reversed(body))
        while pending:
            statement = pending.pop()
            call = statement.source if isinstance(statement, ir.Sample) else getattr(statement, "value", None)
            if assigned(statement) and isinstance(call, (ir.Result, ir.Call)) and self._takes(call):
                self.calls += 1
                pending += reversed(self._written_out(statement, call, pending, f"{self.mark}{self.calls}"))
            else:
                result.append(inside_changed(statement, self.block))
        return result

    def _takes(self, call: ir.Result | ir.Call) -> bool:
        if call.function.kind != "steps" or call.function.part or self.calls == MOST_CALLS or not self.pays(call):
            return False
        body = self.function(call.function).body
        return len(list(statements(body))) <= MOST_STATEMENTS and _returns(body) <= MOST_RETURNS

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
            if type(value) is ir.Local and name not in changed and value.name not in (target, *in_place.values()):
                names[name] = value.name
        done = ir.Local("bool", f"%done_{mark}")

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

        def block(body: Body, looping: bool) -> Body:
            """What follows a `return` moves to the other side of its test, or of one that asks why a loop ended."""
            result: Body = []
            leave: Body = [ir.Break(line)] * looping
            for at, each in enumerate(body):
                own, rest = (
                    replace(rebuilt(each, read), line=each.line if type(each) is ir.Loop else line),
                    body[at + 1 :],
                )
                if type(own) is ir.Return:
                    ends: Body = [ir.Let(line, done.name, ir.Constant("bool", True))] * looping
                    return [*result, *returned(own.value), *ends, *leave]
                if type(own) is ir.If and not looping and _returns([own]):
                    sides = [block(side + rest, False) for side in (own.then, own.otherwise)]
                    return [*result, ir.If(line, own.test, *sides)]
                loops = isinstance(own, (ir.Each, ir.Loop))
                own = inside_changed(own, partial(block, looping=looping or loops))
                result.append(replace(own, name=renamed(name)) if (name := assigned(own)) else own)
                if loops and _returns([each]):
                    return [*result, ir.If(line, done, leave, block(rest, looping))]
            return result

        pending[:] = statements_changed(pending, taken) if comes_back else pending
        start: Body = [ir.Let(line, renamed(name), value) for name, value in given.items() if name not in names]
        loops: Body = [each for each in statements(callee.body) if isinstance(each, (ir.Each, ir.Loop))]
        if early := next((each for each in statements(loops) if type(each) is ir.Return), None):
            start.append(ir.Let(line, done.name, ir.Constant("bool", False)))
            # No run ends a loop as done without a result, but an analysis of what is read cannot tell.
            start += [ir.Let(line, assigned(let) or "", ir.NONE) for let in returned(early.value)]
        self.followed.update([renamed(name) for name, value in given.items() if is_among(value, self.followed)])
        return start + block(callee.body, False)
