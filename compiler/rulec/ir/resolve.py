"""Which operation an operator or a built-in function means, by the types of its operands."""

from __future__ import annotations

from contextlib import suppress
from operator import add, mul, sub

from rulec.ir.nodes import Apply, Constant, Expr
from rulec.ir.operations import Op
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole, present
from rulec.runtime.errors import RulesError
from rulec.runtime.values.dice import Dice

_TESTS = {"==": Op.EQUAL, "!=": Op.NOT_EQUAL, "<": Op.LESS, "<=": Op.AT_MOST, ">": Op.GREATER, ">=": Op.AT_LEAST}
_LAZY = {"and": Op.AND, "or": Op.OR, "otherwise": Op.OTHERWISE}
_ARITHMETIC = {"+": ("ADD", add), "-": ("SUBTRACT", sub), "*": ("MULTIPLY", mul)}


def apply(type: t.Type, op: Op, *arguments: Expr) -> Apply:
    return Apply(type, op, arguments)


def weighed(made: Expr) -> Expr:
    """A list that has just been made, checked if it holds lists."""
    nests = type(made.type) is t.ListType and _holds_list(made.type.item)
    return apply(made.type, Op.WEIGHED, made) if nests else made


def appended(items: Expr, item: Expr) -> Expr:
    return binary(items.type, "+", items, apply(items.type, Op.LIST, item))


def _holds_list(type: t.Type) -> bool:
    if isinstance(type, t.RecordType):
        return any(_holds_list(field.type) for field in type.fields)
    return isinstance(type, t.ListType) or (isinstance(type, (t.OptionalType, t.PerType)) and _holds_list(type.item))


def _by_type(verb: str, type: t.Type) -> Op:
    match present(type):
        case "number":
            return Op[f"{verb}_NUMBER"]
        case "dice":
            return Op[f"{verb}_DICE"]
        case t.UnitType():
            return Op[f"{verb}_AMOUNT"]
        case t.PerType():
            return Op[f"{verb}_PER"]
        case t.ListType():
            return Op.JOIN_LISTS if verb == "ADD" else Op.SUBTRACT_LISTS
        case "text":
            return Op.JOIN_TEXTS
    return Op[verb]


def unary(type: t.Type, operator: str, value: Expr) -> Expr:
    return apply(type, Op.NOT if operator == "not" else _by_type("NEGATE", type), value)


def binary(type: t.Type, operator: str, left: Expr, right: Expr) -> Expr:
    if operator in _LAZY:
        return apply(type, _LAZY[operator], left, right)
    if operator == "/":
        if not isinstance(present(left.type), t.UnitType):
            return apply(type, Op.DIVIDE_NUMBER, left, right)
        return apply(type, Op.RATIO if isinstance(present(right.type), t.UnitType) else Op.DIVIDE_AMOUNT, left, right)
    if operator not in _ARITHMETIC:
        return _comparison(operator, left, right)
    verb, work_out = _ARITHMETIC[operator]
    if type == "dice" and (first := _fixed(left)) is not None and (second := _fixed(right)) is not None:
        # Dice such as `1d20 + 5` are added up once. If that fails, it is left to fail when it runs.
        with suppress(RulesError):
            return Constant(type, str(Dice.parse(str(work_out(first, second)))))
    made = apply(type, _by_type(verb, type), left, right)
    return apply(type, Op.WEIGHED, made) if made.op is Op.ADD_PER and _holds_list(type) else weighed(made)


def _fixed(expr: Expr) -> Dice | int | None:
    if not isinstance(expr, Constant):
        return None
    return Dice.parse(str(expr.value)) if expr.type == "dice" else expr.value if type(expr.value) is int else None


def _comparison(operator: str, left: Expr, right: Expr) -> Expr:
    written_out = isinstance(right, Constant) or (isinstance(right, Apply) and right.op is Op.LIST)
    long = isinstance(right.type, (t.ListType, t.PerType)) and not written_out
    if operator == "in":
        if isinstance(right, Apply) and right.op is Op.RANGE and is_whole(left.type):
            return apply("bool", Op.BETWEEN, right.arguments[0], left, right.arguments[1])
        return apply("bool", Op.IN if long else Op.AMONG, left, right)
    for value, other in ((left, right), (right, left)):
        if operator in ("==", "!=") and isinstance(other, Constant) and other.value is None:
            return apply("bool", Op.IS_NONE if operator == "==" else Op.IS_SOME, value)
        empty = isinstance(other, Apply) and other.op is Op.LIST and not other.arguments
        if operator in ("==", "!=") and empty and isinstance(value.type, t.ListType):
            # A trace would tell of `0 == 0`.
            some = apply("bool", Op.NOT_EQUAL, apply("int", Op.COUNT, value), Constant("int", 0))
            return some if operator == "!=" else apply("bool", Op.NOT, some)
    return apply("bool", _TESTS[operator], left, apply(right.type, Op.SCANNED, right) if long else right)


def builtin(type: t.Type, name: str, *arguments: Expr) -> Expr:
    match name, arguments:
        case "floor", [Apply(op=Op.DIVIDE_NUMBER) as quotient]:
            return Apply(type, Op.FLOOR_DIVIDE, quotient.arguments)
        case "ceil", [Apply(op=Op.DIVIDE_NUMBER, arguments=[top, Constant(value=int(by)) as bottom])] if (
            by and is_whole(top.type)
        ):
            # It makes no fraction, and the odds engine sees through it.
            return apply(type, Op.NEGATE, apply("int", Op.FLOOR_DIVIDE, apply("int", Op.NEGATE, top), bottom))
        case "min" | "lowest" | "max" | "highest", [_]:
            return Apply(type, Op.MIN_ITEM if name in ("min", "lowest") else Op.MAX_ITEM, arguments, (name,))
        case "sum", _ if not is_whole(type):
            return weighed(Apply(type, Op.SUM_VALUES, arguments))
    return Apply(type, Op[name.upper()], arguments)


def conversion(type: t.Type, value: Expr, purpose: str) -> Expr:
    if isinstance(value.type, t.PerType) and type == t.ListType(value.type.item):
        return apply(type, Op.VALUES, value)
    op = Op.CONVERT_LIST if isinstance(present(value.type), t.ListType) else Op.CONVERT
    return Apply(type, op, (value,), (purpose,))
