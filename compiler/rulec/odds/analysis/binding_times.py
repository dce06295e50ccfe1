"""Which variables the dice of some statements must know of, and which only take what the dice give.

In `if roll d20 <= skill`, then `health -= roll d8`, the skill decides what comes of a roll. The health does not.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import children, expressions, free_names, statements
from rulec.odds.analysis.trees import Body, has_rolls
from rulec.pack import types as t
from rulec.pack.type_facts import present

ROLL = "!"
"""Before the name of a sample, it stands for the roll itself."""


def only_taking(body: Body, inputs: Set[str], types: Mapping[str, t.Type]) -> set[str]:
    """Those of the `inputs` that meet no roll but such as go into them anyway."""
    flat = list(statements(body))
    into = _flows(flat, inputs)

    def sources(names: Set[str]) -> set[str]:
        return _sources(names, inputs, into)

    known = _in_dice(flat, inputs, into) | {name for name in inputs if has_few_values(types[name])}
    for statement in flat:
        if isinstance(statement, (ir.Let, ir.If)):
            for part in _clauses(children(statement)[0]):
                rolls = (met := sources(free_names(part))) - inputs
                known.update([name for name in met & inputs if not rolls <= into[name]])
    if any(into[name] and type(present(types.get(name, "int"))) is t.ListType for name in list(into)):
        # To give a rolled list back is to list a pool.
        for reader in [*flat, *expressions(flat)]:
            lists = [part for part in children(reader) if type(present(part.type)) is t.ListType]
            if any(into[name] - inputs for part in lists for name in free_names(part)):
                inside = statements([reader]) if isinstance(reader, ir.Each) else [reader]
                known |= sources(set[str]().union(*map(free_names, inside)))
    return set(inputs) - known


def in_dice(body: Body, inputs: Set[str]) -> set[str]:
    """Those of the `inputs` that say what is rolled, or how often."""
    flat = list(statements(body))
    return _in_dice(flat, inputs, _flows(flat, inputs))


def _in_dice(flat: Body, inputs: Set[str], into: dict[str, set[str]]) -> set[str]:
    rolls = [x for x in flat if isinstance(x, ir.Sample) or (isinstance(x, ir.Each) and has_rolls(x.body))]
    return _sources(set[str]().union(*map(free_names, rolls)), inputs, into) & inputs


def _sources(names: Set[str], inputs: Set[str], into: dict[str, set[str]]) -> set[str]:
    return set[str]().union(*[{name} if name in inputs else into[name] for name in names])


def has_few_values(kind: t.Type) -> bool:
    return present(kind) == "bool" or isinstance(present(kind), (t.ChoiceType, t.RowType))


def _flows(flat: Body, inputs: Set[str]) -> dict[str, set[str]]:
    """For each variable that is set, the rolls and the inputs that go into it. Nothing is left of them in a test."""
    into: dict[str, set[str]] = defaultdict(set)
    numbers = [x for x in flat if isinstance(x, ir.Each) or (isinstance(x, ir.Let) and x.value.type != "bool")]
    setters = [(each.name, free_names(each)) for each in numbers]
    for sample in flat:
        if isinstance(sample, ir.Sample):
            into[sample.name].add(ROLL + sample.name)
    for _ in range(1 + any(isinstance(each, (ir.Each, ir.Loop)) for each in flat)):
        for name, read in setters:
            into[name] |= _sources(read, inputs, into)
    return into


def _clauses(expr: ir.Expr) -> Iterator[ir.Expr]:
    if type(expr) is ir.Apply and expr.op in (Op.AND, Op.OR, Op.NOT):
        for part in expr.arguments:
            yield from _clauses(part)
    else:
        yield expr
