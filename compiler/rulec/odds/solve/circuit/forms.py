"""The arithmetic on linear forms that makes no new node."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from rulec.odds.solve.circuit.nodes import Form, Node, Number

MOST_STAIRS = 200


def low(x: Number) -> int:
    return x.low if isinstance(x, Form) else x


def high(x: Number) -> int:
    return x.high if isinstance(x, Form) else x


def form_of(node: Node) -> Number:
    return Form({node: 1}, 0, node.low, node.high) if node.low < node.high else node.low


def same(x: object, y: object) -> bool:
    if isinstance(x, Form):
        return isinstance(y, Form) and x.constant == y.constant and x.terms == y.terms
    return x is y or (isinstance(x, int) and isinstance(y, int) and x == y)


def total(parts: Iterable[tuple[Number, int]], constant: int = 0) -> Number:
    """Each number times its factor, added up."""
    terms: dict[Node, int] = {}
    least = most = constant
    met = False
    for x, by in parts:
        if not isinstance(x, Form):
            constant, least, most = constant + x * by, least + x * by, most + x * by
        elif by:
            constant += x.constant * by
            least += by * (x.low if by > 0 else x.high)
            most += by * (x.high if by > 0 else x.low)
            if by == 1 and not terms:
                terms = x.terms.copy()
                continue
            for node, factor in x.terms.items():
                if node not in terms:
                    terms[node] = factor * by
                    continue
                met = True
                terms[node] += factor * by
                if not terms[node]:
                    del terms[node]
    if met:
        below = above = constant
        for node, factor in terms.items():
            below += factor * (node.low if factor > 0 else node.high)
            above += factor * (node.high if factor > 0 else node.low)
        least, most = max(least, below), min(most, above)
    return Form(terms, constant, least, most) if least < most else least


def plus(x: Number, y: Number, by: int = 1) -> Number:
    if isinstance(y, Form):
        return total(((y, by),), x) if isinstance(x, int) else total(((x, 1), (y, by)))
    shift = y * by
    if not isinstance(x, Form):
        return x + shift
    if not shift:
        return x
    moved = Form(x.terms, x.constant + shift, x.low + shift, x.high + shift)
    if reaches := x.reaches:
        moved.reaches = lambda face: reaches(face - shift)
    return moved


def negation(truth: Number) -> Number:
    if not isinstance(truth, Form):
        return not truth
    return Form({node: -factor for node, factor in truth.terms.items()}, 1 - truth.constant, 0, 1)


def within(x: Number, least: int, most: int) -> Number:
    """With bounds that are known from how it was made."""
    if not isinstance(x, Form) or (least <= x.low and x.high <= most):
        return x
    least, most = max(least, x.low), min(most, x.high)
    return Form(x.terms, x.constant, least, most) if least < most else least


def ranked(x: Number, reaches: Callable[[int], Number]) -> Number:
    if not isinstance(x, Form) or x.high - x.low > MOST_STAIRS:
        return x
    made = Form(x.terms, x.constant, x.low, x.high)
    made.reaches = cache(reaches)
    return made


def by_face(spread: Sequence[tuple[int, Number]]) -> Number:
    """One of some numbers, each with whether it is that one. If it is none of them, it is the last."""
    values = [value for value, _ in spread]
    last = int(values[-1])
    made = within(total([(there, x - last) for x, there in spread], last), int(min(values)), int(max(values)))
    if not isinstance(made, Form) or values not in (sorted(values), sorted(values, reverse=True)):
        return made

    def reaches(face: int) -> Number:
        across = within(total([(there, 1) for x, there in spread if (x >= face) != (last >= face)]), 0, 1)
        return negation(across) if last >= face else across

    return ranked(made, reaches)


def copied(x: Form) -> Form:
    """Without the list that it was picked from."""
    made = Form(x.terms, x.constant, x.low, x.high)
    made.reaches = x.reaches
    return made


def as_table(x: Form) -> tuple[Node, list[int]] | None:
    """If it is made of one number and cuts of that number: its node, and the form's value for each of its own."""
    base = None
    for node in x.terms:
        inner = node.operands[0] if node.kind in ("at_least", "clamp") else node
        if base is not None and inner is not base:
            return None
        base = inner
    if base is None or base.high - base.low > MOST_STAIRS:
        return None
    numbers = range(base.low, base.high + 1)
    table = [x.constant] * len(numbers)
    for node, factor in x.terms.items():
        if node.kind == "at_least":
            table = [old + factor * (n >= node.constant) for old, n in zip(table, numbers, strict=True)]
        else:
            table = [old + factor * max(node.low, min(n, node.high)) for old, n in zip(table, numbers, strict=True)]
    return base, table


def is_wide(truth: Form) -> bool:
    """Whether it is settled only after many faces."""
    node = next(iter(truth.terms))
    inner = node.operands[0] if node.kind == "at_least" else node
    return len(truth.terms) > 2 or (inner.kind == "sum" and len(inner.operands) > 2)


def as_events(truth: Form) -> dict[frozenset[Node], int] | None:
    """As a sum of factors, each times whether none of some events happens."""

    def are_events(terms: Iterable[tuple[Node, int]], sign: int = 1) -> bool:
        return all(node.kind == "function" and (node.low, node.high, by) == (0, 1, sign) for node, by in terms)

    for sign, constant in ((1, 0), (-1, 1)):
        if truth.constant == constant and are_events(truth.terms.items(), sign):
            return {frozenset(truth.terms): -sign} | ({frozenset(): 1} if sign > 0 else {})
    sets = {frozenset[Node](): truth.constant + sum(truth.terms.values())}
    for node, factor in truth.terms.items():
        if node.kind != "at_least" or node.constant != 1 or (events := node.operands[0]).kind != "sum":
            return None
        if events.constant or not are_events(zip(events.operands, events.factors, strict=True)):
            return None
        sets[frozenset(events.operands)] = sets.get(frozenset(events.operands), 0) - factor
    return {events: factor for events, factor in sets.items() if factor}


def is_single_roll(x: object) -> bool:
    """Whether it is one roll that depends on nothing, perhaps with a bonus."""
    return isinstance(x, Form) and [(node.kind, by, *node.operands) for node, by in x.terms.items()] == [("roll", 1)]
