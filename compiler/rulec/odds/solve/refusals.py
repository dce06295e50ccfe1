"""Says where a question grew too large."""

from __future__ import annotations

from collections.abc import Collection
from itertools import islice
from math import prod

from rulec.ir import nodes as ir
from rulec.ir.lower.functions import EXPRESSION
from rulec.ir.walk import free_names, statements
from rulec.odds.analysis.cfg import Span, deck_variable
from rulec.odds.budget import TooLarge
from rulec.odds.solve.flows import Node
from rulec.odds.solve.plan import Plan
from rulec.odds.weights import State
from rulec.words import counted, series

LOOKED_AT = 20_000
MOST_NAMED = 4


def placed(
    error: TooLarge,
    plan: Plan,
    node: Node,
    states: Collection[State],
    outcomes: int,
    to_go: tuple[Span, int] | None = None,
) -> TooLarge:
    """With the line of the node, and the variables that make its states many. `to_go` has a loop's turns to come."""
    if error.placed:
        return error
    some = list(islice(states, 0, None, len(states) // LOOKED_AT + 1))
    sizes = {name: len({state[at] for state in some}) for at, name in enumerate(node.state)}
    sizes = {name: size for name, size in sizes.items() if size > 1}
    block = plan.graph.blocks[node.number]
    if node.act and (outcomes or not sizes):
        sizes[getattr(block.act, "name", "")] = outcomes
    loops = sorted([(loop.first, loop.line) for loop in plan.graph.loops if loop.first <= node.number])
    line = block.act.line if block.act else loops[-1][1] if loops else plan.body[-1].line
    names = _culprits(sizes, len(some) * max(1, outcomes), plan)
    if len(names) > 1:
        grew = f"{series(names, 'and')} have too many values together"
    else:
        grew = f"{names[0] if names else 'what is rolled'} has too many values"
    turns = f", with {counted(to_go[1], 'turn')} to go" if to_go else ""
    if to_go and to_go[1] > len(states) * 10:
        line, grew = to_go[0].line, "the loop is too long"
    where = "" if plan.function.file == EXPRESSION else f" at line {line} of {plan.function.file}"
    found = TooLarge(f"{error}; {grew}{where}{turns}" if where or names or turns else str(error))
    found.placed = bool(where or names)
    return found


def _culprits(sizes: dict[str, int], states: int, plan: Plan) -> list[str]:
    """The variables with the most values, until they could make most of the states."""
    decks = {deck_variable(deck): f"what is left of `{deck}`" for deck in plan.asked.decks}
    found: dict[str, int] = {}
    for name in sorted(sizes, key=lambda name: -sizes[name]):
        if 20 * prod(found.values()) >= states and found:
            break
        if words := decks.get(name) or ((written := _as_written(name, plan)) and f"`{written}`"):
            found[words] = found.get(words, 1) * sizes[name]
    return list(found)[:MOST_NAMED]


def _as_written(name: str, plan: Plan) -> str | None:
    """The author's variable that it is, or the first that it goes into."""
    held = {name, name.partition("of")[2] if name.startswith("%read") else name}
    for let in statements(plan.planner.expanded(plan.function.name).body):
        if any(not each.startswith("%") for each in held):
            break
        if type(let) is ir.Let and not held.isdisjoint(free_names(let)):
            held.add(let.name)
    return next((each.partition("#")[0] for each in held if each and not each.startswith("%")), None)
