"""The solver's data: the acts and steps of a plan, and the flow graph of nodes that runs it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, cast

from msgspec import Struct

from rulec.backends.python.program import Program
from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import children
from rulec.odds.analysis.cfg import Graph, Span
from rulec.odds.analysis.liveness import Demand, Live
from rulec.odds.dice.folds import Reading
from rulec.odds.weights import State, Value
from rulec.pack.type_facts import is_whole
from rulec.runtime.values.dice import Dice

RETURNED = -1
"""Stands for the function's result among the numbers of nodes."""
LOST = -2
"""The same for a failure."""

Wanted: TypeAlias = "Demand | Literal[False]"
"""What is read of a result; False for nothing at all."""
Spot: TypeAlias = tuple[int, *tuple[Value, ...]]
"""A state, after the number of its node."""
Members: TypeAlias = list[tuple[State, int]]
Push: TypeAlias = Callable[..., None]
"""A node's code. It takes weighted states through weighted outcomes, and adds to the lost and to each target."""
NodeCode: TypeAlias = dict[int, tuple[Push, Callable[[State], State]]]
"""For each node, its push and the function from a state to its act's arguments.

At minus its number are the functions from a state to its glance, and to all that the glance and the act depend on.
"""


class Asked(Struct, frozen=True):
    """What a caller wants of a function."""

    demand: Wanted
    decks: tuple[str, ...] = ()
    """The decks whose states follow its arguments."""
    kept: tuple[str, ...] = ()
    """The decks whose states follow its result, in a tuple with it."""
    spelled: bool = False
    """Whether its result comes paired with its symbols, so that `1 km` does not merge with `1000 m`."""
    ordered: bool = True
    """Whether the order of its result may be read, if that is a list."""


class Act(Struct):
    """An act of chance, as the engine asks for it."""

    kind: Literal[
        "total",
        "pool",
        "read_pool",
        "pick",
        "place",
        "card",
        "cards",
        "hand",
        "read_hand",
        "discard",
        "call",
        "fill",
        "turns",
    ]
    names: list[str]
    """What each outcome is assigned to; several take a tuple."""
    arguments: list[ir.Expr]
    demand: Any = None
    """What is read of a card, or asked of a function."""
    target: str = ""
    """The deck."""
    tracked: bool = False
    maker: Callable[..., list[Reading]] | None = None
    function: ir.Ref | None = None
    unpacks: bool = False
    """Whether its names take the fields of the record that a call gives."""


class Step(Struct):
    """A block, less what nothing reads."""

    live: Live
    lets: list[tuple[str, ir.Expr]]
    act: Act | None = None
    test: ir.Expr | None = None
    failure: ir.Expr | None = None
    result: list[ir.Expr] | None = None


class Planned(Struct):
    """What code is written from."""

    program: Program
    function: ir.Function[Any]
    graph: Graph
    steps: dict[int, Step]
    parameters: tuple[str, ...]
    asked: Asked
    spelled: set[str]
    """The variables that stand in a state paired with their symbols."""
    symbolic_tails: bool
    unordered: set[str]
    """The lists of rows whose order is never read. They cannot be sorted, so states merge them."""
    remembered: Callable[[str], Callable[..., Value]]
    """From the name of generated steps, a function that gives the same and remembers it."""


class Addend(NamedTuple):
    """An outcome, or a part of one, that a node reads only as added to a number in its state."""

    part: int | None
    place: int
    sign: int


class Node(Struct):
    number: int
    act: Act | None
    asked: Callable[[State], State] | None
    """The part of a state on which the act's arguments depend, if any."""
    ends: bool
    """Whether it ends the function, with no further act."""
    targets: list[int]
    state: list[str]
    amounts: bool = False
    """Whether its act's arguments must be told apart by their symbols."""
    passes: bool = False
    """Whether its outcomes are the function's results as they stand. It then has no function of its own."""
    adds: list[Addend] = []
    glances: bool = False
    """Whether it has a function that gives all that it reads of an outcome."""
    against: bool = False
    """Whether that depends on the state. A second function then takes the place of `asked`."""
    cost: int = 1
    """The steps that one state takes through one outcome."""
    unread: set[str] = set()
    """The variables in its states that neither it nor its act reads or sets."""


class Flow(Struct):
    begin: Callable[..., tuple[NodeCode, int, State]]
    """From the arguments: each node's two functions, and the first node and state."""
    nodes: dict[int, Node]
    loops: list[Span]
    tallies: dict[int, list[str]] = {}
    """For each loop, by its first block, the whole numbers that its nodes only add to."""


def keeps_deck(act: Act) -> bool:
    """Whether it may draw a hand from a deck that is drawn from again, of which the machine lists all that is left."""
    return bool(act.demand.kept) if act.kind == "call" else act.tracked and act.kind in ("hand", "read_hand")


def is_paired(act: Act) -> bool:
    return act.kind in ("call", "fill") and act.demand.spelled


def passes(plan: Planned, act: Act, steps: list[Step]) -> bool:
    """Whether the act's outcomes are returned as they stand."""
    given = [part.name if type(part) is ir.Local else None for part in steps[0].result or ()]
    return not (steps[0].lets or act.unpacks) and given == act.names and is_paired(act) == plan.asked.spelled


def without_code(plan: Planned) -> Flow | None:
    """Many functions only give the outcome of one act, on arguments that are at hand. They need no compiling."""
    first, *rest = [plan.steps[block.number] for block in plan.graph.blocks]
    if first.lets or len(rest) != 1 or not (act := rest[0].act) or not passes(plan, act, rest):
        return None
    if not all(at_hand(argument, set(plan.parameters).difference(act.names)) for argument in act.arguments):
        return None

    def begin(*values: Value) -> tuple[dict[int, Any], int, State]:
        given = dict(zip(plan.parameters, values, strict=True))
        return {1: (None, lambda _: values_of(act.arguments, given))}, 1, ()

    return Flow(begin, {1: Node(1, act, None, True, [], [], passes=True)}, [])


def at_hand(expr: ir.Expr, parameters: set[str]) -> bool:
    if type(expr) is ir.Constant:
        return expr.value is None or expr.type == "dice" or is_whole(expr.type)
    if type(expr) is ir.Apply and expr.op is Op.LIST:
        return all(at_hand(item, parameters) for item in expr.arguments)
    return type(expr) is ir.Local and expr.name in parameters


def values_of(arguments: Sequence[ir.Expr], given: dict[str, Value]) -> State:
    """Of expressions that are `at_hand`."""
    return tuple([_value(argument, given) for argument in arguments])


def _value(expr: ir.Expr, given: dict[str, Value]) -> Value:
    if type(expr) is ir.Constant:
        return (
            Dice.parse(str(expr.value)) if expr.type == "dice" and expr.value is not None else cast(Value, expr.value)
        )
    return given[expr.name] if type(expr) is ir.Local else values_of(children(expr), given)
