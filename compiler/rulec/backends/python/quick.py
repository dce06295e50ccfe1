"""Python for exact odds, which run it on many states. It keeps no trace, and counts only long lists as work."""

from __future__ import annotations

from msgspec.structs import replace

from rulec.backends.python.operations import IF, NEGATIVE, OR, PRODUCT, SUM
from rulec.backends.python.pure import PureWriter, tuple_of
from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import expressions, without_notes
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole
from rulec.runtime.coerce import SMALL
from rulec.runtime.limits import MAX_ITEMS

QUICK = (0,)
"""The `place` in the name of steps that are written so."""
SHORT = 16
_TWICE = (Op.WITH_ITEM, Op.REMAINDER)
"""They write an operand on both sides of a test."""
_READERS = {Op.COUNT: "_len", Op.SUM: "_sum", Op.ANY: "_any", Op.ALL: "_all"}


def untraced(function: ir.Function[ir.Source]) -> ir.Function[ir.Source]:
    return replace(function, name=replace(function.name, place=QUICK), body=without_notes(function.body), tells=False)


class QuickWriter(PureWriter):
    """It shares its constants, and the names that it has used, with the usual writer."""

    within = 0
    """How many lists it is in the middle of. Python allows no `:=` in what a comprehension goes through."""

    def __init__(self, usual: PureWriter) -> None:
        self.__dict__ = usual.__dict__

    def use(self, ref: ir.Ref) -> str:
        return super().use(replace(ref, place=QUICK) if ref.kind == "steps" else ref)

    def _source(self, expr: ir.Expr, level: int = IF) -> str:
        if type(expr) is ir.Comprehension:
            return f"_tuple({self._items(expr)})"
        return (type(expr) is ir.Apply and self._quick(expr)) or super()._source(expr, level)

    def _items(self, expr: ir.Expr, counter: str = "_scanned") -> str:
        """A list that is read once, and so need be no tuple. A long one goes through the `counter` of its work."""
        self.within += 1
        try:
            return self._listed(expr, counter)
        finally:
            self.within -= 1

    def _listed(self, expr: ir.Expr, counter: str) -> str:
        match expr:
            case ir.Comprehension(variable=variable, source=source, test=test, item=item):
                name = self._source(ir.Local(ir.OPAQUE, variable))
                loops = any(type(part) is ir.Comprehension for part in expressions([replace(expr, source=ir.NONE)]))
                items = f"_looped({self._source(source)})" if loops else self._items(source, "_looped")
                kept = f" if {self._source(test, OR)}" if test else ""
                return f"[{self._source(item) if item else name} for {name} in {items}{kept}]"
            case ir.Local():
                name = self._source(expr)
                return f"({name} if _len({name}) <= {SHORT} else {counter}({name}))"
            case ir.Apply(op=Op.RANGE, arguments=(ir.Constant(value=int(low)), ir.Constant(value=int(high)))):
                if high - low < SHORT:
                    return tuple_of(map(repr, range(low, high + 1)))
        return f"{counter}({self._source(expr)})"

    def _held(self, expr: ir.Apply) -> str | None:
        """A whole number that is held in `_t` while it is compared, which spares a call."""
        match expr.op, expr.arguments, expr.type:
            case Op.MIN | Op.MAX, [first, second], _ if _is_plain(first) or _is_plain(second):
                plain, other = map(self._source, (first, second) if _is_plain(first) else (second, first))
                return f"(_t if (_t := {other}) {'<' if expr.op is Op.MIN else '>'} {plain} else {plain})"
            case Op.CONVERT, [value], t.RangeType(low=low, high=high) if is_whole(value.type):
                test = f"{'' if low is None else f'{low} <= '}(_t := {self._source(value)})"
                test += "" if high is None else f" <= {high}"
                return f"(_t if {test} else {self.shape(expr.type)}(_t, {expr.names[0]!r}))"
            case Op.CLAMP, [value, ir.Constant(value=int(low)), ir.Constant(value=int(high))], _ if low <= high:
                return f"({low} if (_t := {self._source(value)}) < {low} else {high} if _t > {high} else _t)"
            case Op.CLAMP, [value, low, high], _ if _is_plain(low) and _is_plain(high):
                least, most = self._source(low), self._source(high)
                return f"(_t if {least} <= (_t := {self._source(value)}) <= {most} else _clamp(_t, {least}, {most}))"
            case Op.SIZED, [value], _:
                return _sized(self._source(value))
            case Op.MULTIPLY, [left, right], _:
                return _sized(f"{self._source(left, PRODUCT)} * {self._source(right, NEGATIVE)}")
        return None

    def _quick(self, expr: ir.Apply) -> str | None:
        match expr.op, expr.arguments:
            case Op.COUNT, [ir.Comprehension(item=None, test=ir.Apply(op=Op.EQUAL, arguments=(own, other))) as kept]:
                name = kept.variable
                if (
                    type(own) is ir.Local
                    and own.name == name
                    and _is_plain(other)
                    and getattr(other, "name", 0) != name
                ):
                    return f"{self._items(kept.source)}.count({self._source(other)})"
            case Op.IN, [item, items]:
                return f"({self._source(item, SUM)} in {self._items(items)})"
            case Op.LOWEST, [items, ir.Constant(value=count)] if count == MAX_ITEMS:
                return f"_tuple(_in_order({self._items(items, '_looped')}))"
            case Op.ITEM, [ir.Local() as items, ir.Local() as position]:
                xs, at = self._source(items), self._source(position)
                return f"({xs}[{at} - 1] if 0 < {at} <= _len({xs}) else _item_at({xs}, {at}))"
            case Op.ITEM, [ir.Local() as items, ir.Constant(value=int(place))] if 0 < place <= SHORT:
                xs = self._source(items)
                return f"({xs}[{place - 1}] if _len({xs}) >= {place} else _item_at({xs}, {place}))"
            case Op.SUBTRACT_LISTS, [ir.Local() as items, ir.Apply(op=Op.LIST, arguments=[ir.Local() as item])]:
                xs, x = self._source(items), self._source(item)
                less = f"{xs}[:{xs}.index({x})] + {xs}[{xs}.index({x}) + 1:] if {x} in {xs} else {xs}"
                return f"(({less}) if _len({xs}) <= {SHORT} else _subtract_lists({xs}, ({x},)))"
            case Op.FLOOR_DIVIDE, [top, ir.Constant(value=int(bottom))] if bottom > 0 and is_whole(top.type):
                return f"(({self._source(top)}) // {bottom})"
            case Op.REMAINDER, [top, ir.Constant(value=int(bottom))] if bottom > 0 and is_whole(top.type):
                return f"(({self._source(top)}) % {bottom})"
            case Op.REMAINDER, [top, ir.Local() as bottom] if (
                is_whole(top.type) and is_whole(bottom.type) and _is_short(top)
            ):
                x, by = self._source(top), self._source(bottom)
                return f"(({x}) % {by} if {by} else _remainder({x}, {by}))"
            case Op.MIN | Op.MAX, [first, second] if is_whole(expr.type) and _is_plain(first) and _is_plain(second):
                x, y = self._source(first), self._source(second)
                return f"({x} if {x} {'<' if expr.op is Op.MIN else '>'} {y} else {y})"
            case Op.WITH_ITEM, [ir.Local() as items, ir.Local() as position, value] if _is_short(value):
                xs, at, new = self._source(items), self._source(position), self._source(value)
                made = f"{xs}[:{at} - 1] + ({new},) + {xs}[{at}:]"
                return f"({made} if 0 < {at} <= _len({xs}) <= {SHORT} else _with_item({xs}, {at}, {new}))"
            case Op.WITH_FIELD, [ir.Local() as record, value] if type(expr.type) is t.RecordType:
                old, names = self._source(record), [field.name for field in expr.type.fields]
                parts = [self._source(value) if x == expr.names[0] else f"{old}[{at}]" for at, x in enumerate(names)]
                return f"_new_tuple({old}.__class__, {tuple_of(parts)})" if len(parts) <= SHORT else None
        if is_whole(expr.type) and not self.within and (source := self._held(expr)):
            return source
        if expr.op in _READERS and (expr.op is not Op.COUNT or type(expr.arguments[0]) is ir.Comprehension):
            return f"{_READERS[expr.op]}({self._items(expr.arguments[0])})"
        return None


def _sized(source: str) -> str:
    return f"(_t if -{SMALL} < (_t := {source}) < {SMALL} else _sized(_t))"


def _is_plain(expr: ir.Expr) -> bool:
    """Whether it costs next to nothing, and cannot fail."""
    return isinstance(expr, (ir.Local, ir.Constant))


def _is_short(expr: ir.Expr) -> bool:
    """Whether its source may be written twice."""
    parts = expressions([expr])
    return len(parts) <= SHORT and not any(type(x) is ir.Apply and x.op in _TWICE for x in (expr, *parts))
