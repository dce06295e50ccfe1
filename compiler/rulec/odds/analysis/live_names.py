"""Which variables may still be read, at each statement of a body that has not been cut into blocks.

This is for passes. `liveness.py` works on the blocks of a plan, and also tells which parts of a variable are read.
"""

from __future__ import annotations

from collections.abc import Callable, Set
from itertools import dropwhile

from rulec.ir import nodes as ir
from rulec.ir.walk import assigned, free_names, inside_changed, statements
from rulec.odds.analysis.trees import Body, Source, Statement, has_rolls, summary_in
from rulec.stack import with_stack_room

Names = Set[str]
NO_NAMES: Names = frozenset()


def varying_in(body: Body) -> set[str]:
    """The variables that may differ between states: all but those that are only set before any chance."""
    later = list(statements(list(dropwhile(lambda each: not has_rolls([each]), body))))
    summed_up = [name for each in later if (summary := summary_in(each)) for name in summary.names]
    return {name for name in map(assigned, later) if name}.union(summed_up)


def live_before(body: Body, after: Names, at_break: Names) -> Names:
    for statement in reversed(body):
        after = _live_before(statement, after, at_break)
    return after


def live_along(body: Body, after: Names, at_break: Names) -> list[Names]:
    """Before each statement, and after the last."""
    found = [after]
    for statement in reversed(body):
        found.append(_live_before(statement, found[-1], at_break))
    return found[::-1]


def live_after_turn(loop: ir.Each[Source] | ir.Loop[Source], after: Names) -> Names:
    turn = live_before(loop.body, NO_NAMES, after)
    return turn - {loop.name} | after if isinstance(loop, ir.Each) else turn


def blocks_changed(
    statement: Statement, change: Callable[[Body, Names, Names], Body], after: Names, at_break: Names
) -> Statement:
    """`change` is given each block in the statement, what is read after it, and what is read after a `Break` in it."""
    if isinstance(statement, (ir.Each, ir.Loop)):
        after, at_break = live_after_turn(statement, after), after
    return inside_changed(statement, lambda block: change(block, after, at_break))


def _live_before(statement: Statement, after: Names, at_break: Names) -> Names:
    if summary := summary_in(statement):
        return set(after).difference(summary.names).union(*map(free_names, [summary.pool, *summary.readers]))
    if isinstance(statement, (ir.Let, ir.Sample)):
        return after - {statement.name} | free_names(statement)
    match statement:
        case ir.If(test=ir.Constant(value=passes)):
            return live_before(statement.then if passes else statement.otherwise, after, at_break)
        case ir.If():
            otherwise = with_stack_room(live_before, statement.otherwise, after, at_break)
            return live_before(statement.then, after, at_break) | otherwise | free_names(statement)
        case ir.Each() | ir.Loop():
            return live_after_turn(statement, after) | free_names(statement)
        case ir.Break():
            return at_break
        case ir.Return() | ir.Fail():
            return free_names(statement)
    return after | free_names(statement)
