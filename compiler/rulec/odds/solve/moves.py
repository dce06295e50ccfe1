"""State transitions: takes states through the outcomes of a node's act, within the budget."""

from __future__ import annotations

from rulec.odds.budget import Budget, bulk
from rulec.odds.solve.flows import Members, Node, Push
from rulec.odds.weights import Outcomes, Value
from rulec.runtime import limits

CHUNK = 100_000
"""Steps between two looks at the number of states."""
FIRST_CHUNK = 500
"""Steps that are taken to see how bulky the new states are."""
PER_NEW_STATE = 3
NEW_BITS_PER_STEP = 400
SMALL_MOVE = 250
"""Fewer steps than this are taken without a look at the budget."""


def move(
    node: Node,
    push: Push,
    members: Members,
    found: Outcomes,
    outs: list[dict[Value, int]],
    bits: int,
    budget: Budget,
    what: str,
) -> None:
    """`outs` gathers the lost, then the states for each target, in weights of at most `bits` bits."""
    outcomes = found.values.items()
    # Each weight is multiplied digit by digit with that of an outcome.
    cost = bits + (bits - found.total.bit_length()) * found.total.bit_length() // 90
    budget.spend(len(members) * len(outcomes) * (node.cost - 1), what)
    budget.spend(len(members) * len(outcomes), what, cost)
    size = FIRST_CHUNK // len(outcomes) + 1
    left = limits.budget.left
    push(members[:size], outcomes, *outs)
    if len(members) * len(outcomes) < FIRST_CHUNK:
        return
    # The runtime counts the loops of pure code. What these states took is a guide to what the rest will.
    if (left - limits.budget.left) * (len(members) // size) > 2 * left:
        budget.spend(budget.limit + 1, what)
    extra, state_bits = max(bulk(next(reversed(out), None)) for out in outs)
    budget.spend(extra * len(members) * len(outcomes), what)
    first, size = size, CHUNK // (1 + extra) // len(outcomes) + 1
    for start in range(first, len(members), size):
        budget.hold(held := sum(map(len, outs)), what, bits + state_bits)
        push(members[start : start + size], outcomes, *outs)
        budget.spend((PER_NEW_STATE + state_bits // NEW_BITS_PER_STEP) * (sum(map(len, outs)) - held), what)
        budget.pay_for_work(what)
    budget.hold(sum(map(len, outs)), what, bits + state_bits)
