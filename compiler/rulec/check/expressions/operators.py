"""The types of arithmetic, comparison and logic."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, cast

from rulec.check.context import Context
from rulec.check.expressions.scope import Scope, none_advice
from rulec.check.types.subtyping import describe, precise
from rulec.diagnostics import Mistake, Span
from rulec.pack import expressions as e
from rulec.pack import spans
from rulec.pack.subtyping import arithmetic_type, is_ordered, unify
from rulec.pack.type_facts import bounds, is_amount, is_dice, is_number, is_whole, present, unbounded, whole
from rulec.pack.types import ListType, PerType, RowType, Type, UnitType
from rulec.runtime.values.numbers import decode_number, encode_number
from rulec.syntax import tree

_VERBS = {"+": "add {1} to {0}", "-": "subtract {1} from {0}", "*": "multiply {0} by {1}", "/": "divide {0} by {1}"}


def infer_binary(scope: Scope, node: tree.Binary, hint: Type | None) -> e.Expr:
    match node.operator:
        case "and" | "or":
            left = scope.check(node.left, "bool")
            right = scope.assuming(left, node.operator == "and").check(node.right, "bool")
            return e.Binary("bool", "and" if node.operator == "and" else "or", left, right)
        case "otherwise":
            return _otherwise(scope, node, hint)
        case "..":
            low, high = _range_start(scope, node.left), scope.check(node.right, "int")
            least, most = bounds(precise(low))[0], bounds(precise(high))[1]
            return e.Range(ListType(whole((least, max(least, most)))), low, high)
        case "in":
            return _membership(scope, node)
        case "+" | "-" | "*" | "/":
            return _arithmetic(scope, node, hint)
    return _comparison(scope, node)


def _range_start(scope: Scope, node: tree.Expr) -> e.Expr:
    try:
        return scope.check(node, "int")
    except Mistake as mistake:
        found = mistake.diagnostic
        match node:
            case tree.Draw(table=source) | tree.Rolls(value=source) | tree.Prefix(operator="roll", value=source) if (
                found.code == "type-mismatch" and found.span == source.span
            ):
                advice = "to pick from a range, put it in brackets, as in `roll (1..10)`"
                raise Mistake(found.code, found.message, found.span, help=advice) from None
        raise


def infer_sign(scope: Scope, node: tree.Prefix, hint: Type | None) -> e.Expr:
    value = scope.infer(node.value, hint)
    if not is_amount(value.type) and not is_dice(value.type):
        message = f"`{node.operator}` needs a number, but this is {describe(value.type)}"
        raise Mistake("type-mismatch", message, node.value.span, help=none_advice(value.type))
    if node.operator == "+":
        return value
    if isinstance(node.value, tree.Number) and isinstance(value, e.Constant):
        return e.Constant(value.type, encode_number(-node.value.value), value.printed and f"-{value.printed}")
    return e.Unary(whole(spans.negated([bounds(value.type)])[0]) if is_whole(value.type) else value.type, "-", value)


def _arithmetic(scope: Scope, node: tree.Binary, hint: Type | None) -> e.Expr:
    keeps_dice = hint is not None and is_dice(present(hint)) and node.operator != "/"
    left = scope.infer(node.left, hint if node.operator != "/" else None)
    right = scope.infer(node.right, left.type if isinstance(left.type, (ListType, PerType)) else hint)
    if is_dice(right.type) and node.operator in "+-" and _starts_with_roll(node.left):
        dice = f"{_first_dice(node.left)} {node.operator} {_first_dice(node.right)}"
        raise Mistake(
            "type-mismatch",
            "`roll` reaches only the first dice, so these would not be rolled",
            node.right.span,
            help=f"put them all in parentheses: `roll ({dice})`",
        )
    if not keeps_dice or (node.operator == "*" and is_dice(left.type) and is_dice(right.type)):
        left, right = scope.rolled(left), scope.rolled(right)
    if node.operator == "/" and isinstance(right, e.Constant) and right.value == 0:
        raise Mistake("out-of-range", "this divides by zero", node.right.span)
    if node.operator == "/" and isinstance(node.left, tree.Number) and isinstance(node.right, tree.Number):
        quotient = encode_number(Fraction(node.left.value) / node.right.value)
        return e.Constant("number", quotient, f"{node.left.written}/{node.right.written}")
    return combine(scope, node.operator, left, right, node.span)


def combine(scope: Scope, operator: str, left: e.Expr, right: e.Expr, span: Span) -> e.Binary:
    type = arithmetic_type(operator, precise(left), precise(right))
    if type is None:
        message = "cannot " + _VERBS[operator].format(describe(left.type), describe(right.type))
        raise Mistake("type-mismatch", message, span, help=_arithmetic_advice(operator, left.type, right.type))
    if isinstance(type, ListType):
        own = left.type
        left, right = scope.coerce(left, type, span), scope.coerce(right, type, span)
        if operator == "-" and unbounded(own) == unbounded(type):
            type = own  # What is taken out does not widen what is left.
    return e.Binary(type, cast(e.Operator, operator), left, right)


def _arithmetic_advice(operator: str, left: Type, right: Type) -> str:
    if advice := none_advice(left) or none_advice(right):
        return advice
    if is_dice(left) or is_dice(right):
        return "dice take only whole numbers before they are rolled; put `roll` before them"
    if isinstance(left, ListType) and not isinstance(right, ListType) and operator == "-":
        return "to take an item out of a list, put it in brackets: `xs - [x]`"
    if "text" in (left, right):
        return 'to show a value in a text, write `"Lost {n} hp"`'
    if isinstance(left, ListType) and operator == "+":
        return "a list joins only a list: put the item in brackets"
    if operator == "/" and is_number(left) and isinstance(right, UnitType):
        return "for a fraction of a unit, write `(1/2) m`"
    if "bool" in (left, right):
        return "to count a truth, write `(1 if … else 0)`"
    return ""


def _starts_with_roll(node: tree.Expr) -> bool:
    while isinstance(node, tree.Binary) and node.operator in ("+", "-"):
        node = node.left
    return isinstance(node, tree.Prefix) and node.operator == "roll"


def _first_dice(node: tree.Expr) -> str:
    match node:
        case tree.Prefix(operator="roll"):
            return _first_dice(node.value)
        case tree.DiceLiteral() | tree.Number():
            return node.written
        case tree.Name():
            return node.name
        case tree.Binary():
            return f"{_first_dice(node.left)} {node.operator} {_first_dice(node.right)}"
    return "…"


def infer_pair(scope: Scope, left: tree.Expr, right: tree.Expr, hint: Type | None = None) -> tuple[e.Expr, e.Expr]:
    """Two values that should be alike. Either may settle a bare member name in the other."""
    if isinstance(left, tree.Name) and left.name not in scope.locals and left.name in scope.context.member_owners:
        try:
            second = scope.infer(right, hint)
        except Mistake:
            pass
        else:
            return scope.infer(left, second.type), second
    first = scope.infer(left, hint)
    return first, scope.infer(right, first.type)


def _comparison(scope: Scope, node: tree.Binary) -> e.Expr:
    equality = node.operator in ("==", "!=")
    left, right = infer_pair(scope, node.left, node.right, "dice" if equality else None)
    written_out = isinstance(node.left, tree.DiceLiteral) and isinstance(node.right, tree.DiceLiteral)
    if not (equality and is_dice(present(left.type)) and is_dice(present(right.type))) or written_out:
        left, right = scope.rolled(left), scope.rolled(right)
    type = unify(unbounded(left.type), unbounded(right.type))
    # A die is never equal to a number, so comparing the two is a forgotten `roll`.
    unrolled = is_dice(present(left.type)) != is_dice(present(right.type)) and "none" not in (left.type, right.type)
    if type is None or unrolled or not (equality or can_order(scope.context, type)):
        advice = none_advice(left.type) or none_advice(right.type)
        if is_dice(left.type) or is_dice(right.type):
            advice = "put `roll` before the dice to compare their total, or use `sides` to compare their size"
        message = f"cannot compare {describe(left.type)} with {describe(right.type)}"
        raise Mistake("type-mismatch", message + ("" if equality else " by size"), node.span, help=advice)
    left, right = scope.coerce(left, type, node.left.span), scope.coerce(right, type, node.right.span)
    return e.Binary("bool", cast(e.Operator, node.operator), left, right)


def can_order(context: Context, type: Type) -> bool:
    return is_ordered(type) and (not isinstance(type, RowType) or type in context.members)


def _membership(scope: Scope, node: tree.Binary) -> e.Expr:
    if (
        isinstance(node.left, tree.Name)
        and node.left.name not in scope.locals
        and not isinstance(node.right, tree.ListValue)
    ):
        items, item = scope.items(node.right)
        value = scope.infer(node.left, item)
    else:
        value = scope.infer(node.left)
        items, item = scope.items(node.right, ListType(unbounded(value.type)))
    if not is_dice(item):
        value = scope.rolled(value)
    type = unify(unbounded(value.type), unbounded(item))
    if type is None or (is_dice(value.type) and is_whole(item)):
        message = f"{describe(value.type)} is never in {describe(items.type)}"
        raise Mistake("type-mismatch", message, node.span, help="put `roll` before dice" * is_dice(value.type))
    if unbounded(item) != type:
        items = scope.coerce(items, ListType(type), node.right.span)
    return e.Binary("bool", "in", scope.coerce(value, type, node.left.span), items)


def _otherwise(scope: Scope, node: tree.Binary, hint: Type | None) -> e.Expr:
    left = scope.infer(node.left, hint)
    right = scope.infer(node.right, left.type if left.type != "none" else hint)
    if not is_dice(present(left.type)):
        right = scope.rolled(right)
    type = unify(present(left.type), precise(right))
    if type is None:
        raise scope.mismatch(right, present(left.type), node.right.span, "what follows `otherwise`")
    either: Any = unify(type, "none")
    return e.Binary(type, "otherwise", scope.coerce(left, either, node.span), scope.coerce(right, type, node.span))


def zero_of(scope: Scope, type: Type, span: Span) -> e.Expr:
    """What a member that is left out of a `per` value has."""
    return e.Constant("int" if is_whole(type) else type, zero_value(scope.context, type, span))


def zero_value(context: Context, type: Type, span: Span) -> e.Value:
    if is_number(type) and bounds(type)[0] <= 0 <= bounds(type)[1]:
        return 0
    if isinstance(type, UnitType):
        return "0 " + next(symbol for symbol, (unit, _) in context.units.items() if unit == type.unit)
    if isinstance(type, ListType):
        return []
    if type != present(type):
        return None
    if type in ("dice", "bool", "text"):
        return "0" if type == "dice" else "" if type == "text" else False
    raise Mistake("bad-argument", "members that are left out would be 0, which does not fit here: name them all", span)


def constant_number(value: e.Expr) -> int | Fraction | None:
    if isinstance(value, e.Constant) and is_number(value.type) and isinstance(value.value, (int, str)):
        return decode_number(value.value)
    return None
