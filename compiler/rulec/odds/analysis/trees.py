"""Lowered statements as the passes have them, with the sources of chance that only the odds engine knows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, expressions, free_names, rebuilt, statements
from rulec.pack import types as t
from rulec.pack.type_facts import present
from rulec.stack import with_stack_room

Kind = Literal["add", "any", "all", "best", "best_sum"]

COMPARISONS = frozenset((Op.EQUAL, Op.NOT_EQUAL, Op.LESS, Op.AT_MOST, Op.GREATER, Op.AT_LEAST))


class Turns(Struct, frozen=True):
    """The sum, or else the list, of the results of `count` independent calls."""

    function: ir.Ref
    arguments: tuple[ir.Expr, ...]
    count: ir.Expr
    summed: bool


class Reader(Struct, frozen=True):
    kind: Kind
    """How what the runs give is put together."""
    part: ir.Expr
    """What one run gives."""
    grouped: ir.Expr | None
    """The list that `sets` is taken of, if it is. Otherwise each die or card gives the same, whatever the others."""
    keep: ir.Expr | None = None
    """For the best, how many; all if left out."""
    highest: bool = True
    last: ir.Expr | None = None
    """For a sum of the best, how many of the worst of those are added; all if left out."""


class Summary(Struct):
    """A pool or a hand that is never listed: in place of the sample's own name, each name takes its reader's result."""

    pool: ir.Faces | ir.Cards | Turns
    names: list[str]
    readers: list[Reader]


Source: TypeAlias = ir.Total | ir.Faces | ir.Cards | ir.Pick | ir.Place | ir.Result | ir.Filled | Turns | Summary
Statement: TypeAlias = ir.Statement[Source]
Body: TypeAlias = list[Statement]


def is_pool(source: Source) -> bool:
    if type(source) is Turns:
        return not source.summed
    return type(source) is ir.Faces or (type(source) is ir.Cards and source.count is not None)


def rolls_pool(statement: Statement) -> bool:
    return type(statement) is ir.Sample and is_pool(statement.source)


def has_rolls(body: Body) -> bool:
    return ir.Sample in map(type, statements(body))


def loops_that_roll(body: Body) -> list[ir.Each[Source] | ir.Loop[Source]]:
    """Each before those within it."""
    return [
        each for each in statements(body) if (type(each) is ir.Each or type(each) is ir.Loop) and has_rolls(each.body)
    ]


def blocks(body: Body) -> list[Body]:
    """The body, and each list of statements within it."""
    found = [body]
    for each in statements(body):
        if type(each) is ir.If:
            found += each.then, each.otherwise
        elif type(each) is ir.Each or type(each) is ir.Loop:
            found.append(each.body)
    return found


def variant(name: str, mark: str) -> str:
    """A new variable's name. A refusal names it as it would the old one."""
    return f"{name}_{mark}" if "#" in name or name.startswith("%") else f"{name}#0_{mark}"


def summary_in(statement: Statement) -> Summary | None:
    return statement.source if type(statement) is ir.Sample and type(statement.source) is Summary else None


def is_among(expr: ir.Expr, names: set[str]) -> bool:
    return type(expr) is ir.Local and expr.name in names


def item_type(kind: t.Type) -> t.Type:
    return inner.item if isinstance(inner := present(kind), (t.ListType, t.PerType)) else "nothing"


def bare(items: ir.Expr) -> ir.Expr:
    """Without the checks of its size."""
    return bare(items.arguments[0]) if type(items) is ir.Apply and items.op in (Op.WEIGHED, Op.SCANNED) else items


def appended_to(statement: Statement) -> ir.Expr | None:
    """What it adds to the end of a list."""
    match statement:
        case ir.Let(name=name, value=ir.Apply(op=Op.JOIN_LISTS, arguments=[ir.Local() as old, more])):
            return more if old.name == name else None
    return None


def locals_read(flat: Body) -> dict[str, ir.Local]:
    """By name, leaving aside the blocks of statements."""
    names = set[str]().union(*map(free_names, flat))
    read = [node for node in expressions(flat) if type(node) is ir.Local and node.name in names]
    # What is handed to a question has no type.
    return {node.name: node for node in sorted(read, key=lambda node: node.type != ir.OPAQUE)}


def from_outside(body: Body) -> tuple[ir.Local, ...]:
    """The locals that some statements read and do not set."""
    flat = list(statements(body))
    changed = set(map(assigned, flat))
    return tuple([local for name, local in locals_read(flat).items() if name not in changed])


def copied_with(name: str, flat: Body) -> set[str]:
    """A variable, and all those that are copied to or from one of them."""
    copies = [{item.name, item.value.name} for item in flat if type(item) is ir.Let and type(item.value) is ir.Local]
    names = {name}
    while linked := [pair for pair in copies if pair & names and pair - names]:
        names = names.union(*linked)
    return names


def leaves(body: Body, in_loop: bool = False) -> bool:
    """Whether a loop's body can end the loop early."""
    for statement in body:
        match statement:
            case ir.Return():
                return True
            case ir.Break() if not in_loop:
                return True
            case ir.If() if with_stack_room(leaves, statement.then + statement.otherwise, in_loop):
                return True
            case ir.Each() | ir.Loop() if leaves(statement.body, True):
                return True
    return False


def substituted(expr: ir.Expr, values: Mapping[str, ir.Expr]) -> ir.Expr:
    """With other expressions for some variables."""
    if type(expr) is ir.Local:
        return values.get(expr.name, expr)
    return rebuilt(expr, lambda part: substituted(part, values))


def normal_form(expr: ir.Expr, bound: tuple[str, ...] = ()) -> ir.Expr:
    """With names for the items of its comprehensions that no function uses. Alpha-equivalent expressions have one."""
    if type(expr) is ir.Local and expr.name in bound:
        return ir.Local(expr.type, f"%bound{len(bound) - bound[::-1].index(expr.name)}")
    if type(expr) is not ir.Comprehension:
        return rebuilt(expr, lambda part: normal_form(part, bound))
    inner = (*bound, expr.variable)
    test, item = [part and normal_form(part, inner) for part in (expr.test, expr.item)]
    return ir.Comprehension(expr.type, f"%bound{len(inner)}", normal_form(expr.source, bound), test, item)
