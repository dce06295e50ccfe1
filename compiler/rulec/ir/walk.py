"""Going through lowered statements and expressions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar, get_args

from msgspec import Struct
from msgspec.structs import astuple, replace

from rulec.ir import nodes as ir
from rulec.ir.nodes import S
from rulec.stack import with_stack_room

T = TypeVar("T", bound=Struct)
_Made = TypeVar("_Made")
Change = Callable[[ir.Expr], ir.Expr]
_EXPRESSIONS = frozenset(get_args(ir.Expr))
_NESTING = frozenset((ir.If, ir.Each, ir.Loop))


def children(tree: Struct) -> tuple[ir.Expr, ...]:
    """The expressions that stand directly in an expression, a statement or a source of chance."""
    if type(tree) is ir.Apply or type(tree) is ir.Call or type(tree) is ir.Note:
        return tree.arguments
    if type(tree) is ir.Let or type(tree) is ir.Return:
        return (tree.value,)
    if type(tree) is ir.Local or type(tree) is ir.Constant:
        return ()
    if type(tree) is ir.If:
        return (tree.test,)
    found: tuple[ir.Expr, ...] = ()
    for part in astuple(tree.source if type(tree) is ir.Sample else tree):
        found += part if type(part) is tuple else (part,) if type(part) in _EXPRESSIONS else ()
    return found


def rebuilt(tree: T, change: Change) -> T:
    """A copy with each of its `children` changed."""
    if type(tree) is ir.Local or type(tree) is ir.Constant:
        return tree
    if isinstance(tree, ir.Apply):
        return replace(tree, arguments=tuple(map(change, tree.arguments)))
    if isinstance(tree, ir.Sample):
        return replace(tree, source=rebuilt(tree.source, change))
    parts = list(astuple(tree))
    for place, part in enumerate(parts):
        if type(part) is tuple:
            parts[place] = tuple(map(change, part))
        elif type(part) in _EXPRESSIONS:
            parts[place] = change(part)
    return type(tree)(*parts)


def expressions(trees: Iterable[Struct]) -> list[ir.Expr]:
    """Every expression within these, leaving aside the blocks of statements."""
    found: list[ir.Expr] = []
    for tree in trees:
        found += children(tree)
    for expr in found:
        if type(expr) is ir.Apply:
            found += expr.arguments
        elif type(expr) is not ir.Local and type(expr) is not ir.Constant:
            found += children(expr)
    return found


def free_names(tree: Struct) -> set[str]:
    """The locals that an expression reads, or a statement apart from its blocks."""
    if type(tree) is ir.Local:
        return {tree.name}
    names: set[str] = set()
    for child in children(tree):
        if type(child) is ir.Local:
            names.add(child.name)
        elif type(child) is not ir.Constant:
            names |= free_names(child)
    return names - {tree.variable} | free_names(tree.source) if type(tree) is ir.Comprehension else names


def assigned(statement: ir.Statement[S]) -> str | None:
    return getattr(statement, "name", None)


def statements(body: list[ir.Statement[S]]) -> Iterator[ir.Statement[S]]:
    """Every statement, nested ones too, in the order written."""
    if _NESTING.isdisjoint(map(type, body)):
        return iter(body)
    found, pending = [], body[::-1]
    while pending:
        found.append(statement := pending.pop())
        if type(statement) is ir.If:
            pending += reversed(statement.then + statement.otherwise)
        elif type(statement) is ir.Each or type(statement) is ir.Loop:
            pending += reversed(statement.body)
    return iter(found)


def inside_changed(
    statement: ir.Statement[S], change: Callable[[list[ir.Statement[S]]], list[ir.Statement[S]]]
) -> ir.Statement[S]:
    """A copy of a statement with each of the blocks in it changed."""
    if type(statement) is ir.If:
        return ir.If(statement.line, statement.test, change(statement.then), _else_changed(statement.otherwise, change))
    if type(statement) is ir.Each or type(statement) is ir.Loop:
        return replace(statement, body=change(statement.body))
    return statement


def _else_changed(block: list[ir.Statement[S]], change: Callable[[list[ir.Statement[S]]], _Made]) -> _Made:
    # Each `else if` stands inside the one before.
    return with_stack_room(change, block) if ir.If in map(type, block) else change(block)


def statements_changed(body: list[ir.Statement[S]], change: Change) -> list[ir.Statement[S]]:
    """A copy with each outermost expression changed."""
    return [inside_changed(rebuilt(each, change), lambda block: statements_changed(block, change)) for each in body]


def samples_changed(
    body: list[ir.Statement[S]], change: Callable[[ir.Sample[S]], Iterable[ir.Statement[T]]], notes: bool = True
) -> list[ir.Statement[T]]:
    """A copy with other statements for each act of chance, and perhaps without its `notes`."""

    def onward(block: list[ir.Statement[S]]) -> list[ir.Statement[T]]:
        return samples_changed(block, change, notes)

    result: list[ir.Statement[T]] = []
    for each in body:
        if type(each) is ir.Let or type(each) is ir.Return:
            result.append(each)
        elif type(each) is ir.Note:
            result += [each] * notes
        elif isinstance(each, ir.Sample):
            result += change(each)
        elif isinstance(each, ir.If):
            otherwise = _else_changed(each.otherwise, onward)
            result.append(ir.If(each.line, each.test, onward(each.then), otherwise))
        elif isinstance(each, ir.Each):
            result.append(ir.Each(each.line, each.name, each.source, onward(each.body)))
        elif isinstance(each, ir.Loop):
            result.append(ir.Loop(each.line, onward(each.body), each.draws))
        else:
            result.append(each)
    return result


def without_notes(body: list[ir.Statement[S]]) -> list[ir.Statement[S]]:
    return samples_changed(body, lambda sample: [sample], notes=False)
