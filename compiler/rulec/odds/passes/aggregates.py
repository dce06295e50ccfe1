"""Scalar replacement: a record or `per` value that a loop changes part by part becomes one variable for each part.

A part can then be dropped, kept apart or tallied by itself, and no turn makes a new value.
"""

from __future__ import annotations

from itertools import count
from typing import TypeVar

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.module import Module
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import assigned, expressions, inside_changed, rebuilt, statements
from rulec.odds.analysis.fields_read import Expand, fields_read
from rulec.odds.analysis.trees import Body, Statement, is_among, loops_that_roll, variant
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole

MOST_PARTS = 12
Called = TypeVar("Called", ir.Call, ir.Result)
_SIGNS = {Op.ADD_PER: Op.ADD, Op.SUBTRACT_PER: Op.SUBTRACT}
_CHANGES = frozenset((Op.WITH_FIELD, Op.WITH_MEMBER, *_SIGNS))


def taken_apart(body: Body, parameters: tuple[str, ...], module: Module, function: Expand, part: int) -> Body:
    """The same list if there is nothing to take apart."""
    tried: set[str] = set()
    while whole := next((x for x in _changed_in_loops(body) if x.name not in tried), None):
        tried.add(whole.name)
        if (parts := _parts(whole, module)) and _keeps_its_type(whole, body):
            splitter = _Splitter(whole, parts, f"{part}_{len(tried)}", function)
            first = splitter.spread(body[0].line, whole) if whole.name in parameters else []
            body = first + splitter.block(body)
    return body


def _changed_in_loops(body: Body) -> list[ir.Local]:
    return [
        old
        for loop in loops_that_roll(body)
        for let in statements(loop.body)
        if type(let) is ir.Let and type(let.value) is ir.Apply and let.value.op in _CHANGES
        if type(old := let.value.arguments[0]) is ir.Local and old.name == let.name
    ]


def _parts(whole: ir.Local, module: Module) -> dict[str, ir.Local]:
    """The new variables, by field or member."""
    match whole.type:
        case t.RecordType(fields=fields):
            types = {field.name: field.type for field in fields}
        case t.PerType(key=t.ChoiceType(choice=choice), item=item) if is_whole(item):
            types = dict.fromkeys(module.choices[choice].members, item)
        case _:
            return {}
    parts = {key: ir.Local(kind, variant(whole.name, str(at))) for at, (key, kind) in enumerate(types.items())}
    return parts if len(parts) <= MOST_PARTS else {}


def _keeps_its_type(whole: ir.Local, body: Body) -> bool:
    """It does not if it may be none."""
    flat = list(statements(body))
    types = [each.type for each in expressions(flat) if is_among(each, {whole.name}) and each.type != ir.OPAQUE]
    for each in flat:
        if assigned(each) == whole.name:
            types.append(each.value.type if type(each) is ir.Let else ir.OPAQUE)
    return all(_outline(kind) == _outline(whole.type) for kind in types)


def _outline(kind: t.Type) -> object:
    if isinstance(kind, t.RecordType):
        return kind.record, [field.name for field in kind.fields]
    return isinstance(kind, t.PerType) and is_whole(kind.item) and kind.key


class _Splitter:
    def __init__(self, whole: ir.Local, parts: dict[str, ir.Local], mark: str, function: Expand) -> None:
        self.whole, self.parts, self.own, self.function = whole, parts, {whole.name}, function
        self.names = (f"%part{mark}_{at}" for at in count())

    def block(self, body: Body) -> Body:
        result: Body = []
        for statement in body:
            if type(statement) is ir.Let and statement.name in self.own:
                result += self._set(statement.line, statement.value)
            elif isinstance(statement, ir.Sample) and type(statement.source) is ir.Result:
                result.append(replace(statement, source=self._handed(statement.source)))
            else:
                result.append(inside_changed(rebuilt(statement, self._read), self.block))
        return result

    def _handed(self, call: Called) -> Called:
        """With none for the fields that the steps never read, so that the call does not depend on those."""
        given = list(map(self._read, call.arguments))
        for at, argument in enumerate(call.arguments if isinstance(self.whole.type, t.RecordType) else ()):
            if is_among(argument, self.own) and (read := fields_read(call.function, at, self.function)) is not None:
                parts = tuple([part if key in read else ir.NONE for key, part in self.parts.items()])
                given[at] = ir.Apply(self.whole.type, Op.RECORD, parts, tuple(self.parts))
        return replace(call, arguments=tuple(given))

    def _read(self, expr: ir.Expr) -> ir.Expr:
        match expr:
            case ir.Call():
                return self._handed(expr)
            case ir.Local(name=self.whole.name):
                op = Op.RECORD if isinstance(self.whole.type, t.RecordType) else Op.PER
                return ir.Apply(self.whole.type, op, tuple(self.parts.values()), tuple(self.parts))
            case ir.Apply(op=Op.FIELD, arguments=[ir.Local(name=self.whole.name)], names=[key]):
                return ir.Local(expr.type, self.parts[key].name)
            case ir.Apply(op=Op.MEMBER, arguments=[ir.Local(name=self.whole.name), ir.Constant(value=str(key))]):
                return self.parts[key]
            case ir.Apply(op=Op.MEMBER, arguments=[ir.Local(name=self.whole.name), ir.Local() as member]):
                *others, (_, last) = self.parts.items()
                found: ir.Expr = last
                for key, part in others:
                    found = apply(expr.type, Op.IF, self._is(member, key), part, found)
                return found
        return rebuilt(expr, self._read)

    def _member(self, key: str) -> ir.Constant:
        assert isinstance(self.whole.type, t.PerType)
        return ir.Constant(self.whole.type.key, key)

    def _is(self, member: ir.Expr, key: str) -> ir.Expr:
        return apply("bool", Op.EQUAL, member, self._member(key))

    def _part_of(self, value: ir.Expr, key: str) -> ir.Expr:
        if isinstance(self.whole.type, t.RecordType):
            return ir.Apply(self.parts[key].type, Op.FIELD, (value,), (key,))
        return apply(self.parts[key].type, Op.MEMBER, value, self._member(key))

    def spread(self, line: int, value: ir.Expr) -> Body:
        return [ir.Let(line, part.name, self._part_of(value, key)) for key, part in self.parts.items()]

    def _set(self, line: int, value: ir.Expr) -> Body:
        lets: list[Statement] = []

        def held(expr: ir.Expr) -> ir.Local:
            """Worked out before any part changes."""
            lets.append(ir.Let(line, name := next(self.names), self._read(expr)))
            return ir.Local(expr.type, name)

        if not (type(value) is ir.Apply and value.op in _CHANGES and is_among(value.arguments[0], self.own)):
            parts = self.spread(line, held(value))
            return lets + parts
        member, new, parts_now = value.arguments[1], value.arguments[-1], self.parts.items()
        values: dict[str, ir.Expr]
        if value.op in _SIGNS:
            gains = held(new)
            values = {key: apply("int", _SIGNS[value.op], part, self._part_of(gains, key)) for key, part in parts_now}
        elif value.op is Op.WITH_FIELD or type(member) is ir.Constant:
            key = str(member.value) if type(member) is ir.Constant and not value.names else value.names[0]
            values = {key: self._read(new)}
        else:
            old, which = apply("int", Op.MEMBER, self.whole, member), held(member)
            match new:
                case ir.Apply(op=Op.ADD | Op.SUBTRACT as op, arguments=[ir.Apply(op=Op.MEMBER) as left, more]) if (
                    left.arguments == old.arguments
                ):
                    gain = held(more)
                    values = {key: apply("int", op, part, gain) for key, part in parts_now}
                case _:
                    values = dict.fromkeys(self.parts, held(new))
            values = {key: apply("int", Op.IF, self._is(which, key), values[key], part) for key, part in parts_now}
        return lets + [ir.Let(line, self.parts[key].name, each) for key, each in values.items()]
