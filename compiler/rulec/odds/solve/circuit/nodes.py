"""The nodes of a circuit: acts of chance, and pure functions of earlier nodes. A form is a sum of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import comb, lcm
from typing import Literal, NamedTuple, TypeAlias, cast

from rulec.odds.weights import Value

Column: TypeAlias = Sequence[int]
"""A node's value in each state. Values of other types pass as numbers: only their own kernels look into them."""
Kernel: TypeAlias = Callable[..., Column]
Window: TypeAlias = tuple[int, int]
"""A reader tells no number below it from its low end, nor one above it from its high end."""
Kind: TypeAlias = Literal[
    "sum", "max", "min", "at_least", "clamp", "function", "roll", "count", "check", "filter", "tied"
]  # fmt: skip
"""A `tied` node is an unknown place, or an item that a sort left in one. It can be traced, but never worked out."""
Test: TypeAlias = tuple[Callable[[int, int], bool], int]
"""`ge` or `lt`, and the number to compare with."""
Ways: TypeAlias = tuple[Column, Sequence[int]]
"""Some outcomes, and the weight of each."""


class Unsupported(Exception):
    """The call does something that a circuit cannot hold, or meets an error. The machine runs it instead."""


class TooManyCases(Unsupported):
    """A value cannot be spelled out as all that it can be."""


class OrderIsRead(Unsupported):
    """Of a list that was taken as a multiset."""


class FacesAreRead(Exception):
    """Of a pool that was taken to be read by one loop alone."""


class Stop(NamedTuple):
    """In place of a value: the message of a failed `require`, or None for any other error."""

    why: str | None


class Node:
    __slots__ = (
        "among", "constant", "factors", "high", "id", "kernel", "kind", "low", "maybe", "operands", "picked", "place",
        "pool", "sides", "spread", "tests", "total", "values", "ways", "windows",
    )  # fmt: skip

    kernel: Kernel
    """Of a function that has neither tests nor numbers for sides."""
    constant: int
    """What a sum starts from, or a threshold."""
    factors: Sequence[int]
    """Of a sum's operands."""
    pool: Pool
    picked: object
    """Of a place in a list, which is tied: the item there."""
    place: int
    """A count is of the dice of its pool that show the face at this place, or a later one."""
    ways: dict[tuple[Value, ...], Ways]
    """A roll's outcomes for each set of its operands' values, all out of `total`."""
    total: int

    def __init__(self, id: int, kind: Kind, operands: Sequence[Node], low: int, high: int) -> None:
        self.id, self.kind, self.operands, self.low, self.high = id, kind, operands, low, high
        self.values: Sequence[Value] | None = None
        """All that it can be, if they are known and its bounds do not say."""
        self.windows: Sequence[Window | None] = ()
        """What it reads of its first operands."""
        self.tests: Sequence[Test] = ()
        """If it is whether each operand passes a test: those."""
        self.spread: Spread = ()
        """For an item of a list, or what is read of it: each that it can be, and whether it is that one."""
        self.among: Among | None = None
        self.maybe: tuple[Number, object] | None = None
        """For what may be none: whether it is not, and what it is then."""
        self.sides: Sequence[Node | None] = ()
        """If it is one value where its first operand holds and another where not: those. For a number, None is 0."""


class Form:
    """`constant`, plus each node times its factor. Its bounds hold whatever the dice show."""

    __slots__ = ("among", "constant", "gap", "high", "low", "quotient", "reaches", "terms", "versus")

    def __init__(self, terms: dict[Node, int], constant: int, low: int, high: int) -> None:
        self.terms, self.constant, self.low, self.high = terms, constant, low, high
        self.reaches: Callable[[int], Number] | None = None
        """For a die of some rank: whether it is at least a face, told from the counts at that face alone."""
        self.versus: tuple[Number, Number, bool] | None = None
        """For a test of whether one number is greater than another: those, and whether a tie passes."""
        self.gap: tuple[Form, Form] | None = None
        """For one die of some rank less another: those."""
        self.quotient: tuple[Form, int] | None = None
        """For a number that was divided and rounded down: that, and by what."""
        self.among: Among | None = None


Number: TypeAlias = int | Form
Spread: TypeAlias = Sequence[tuple[Value, Number]]
"""Values, each with a truth. At most one holds."""


class Among(NamedTuple):
    """Where an item was picked from, so that it can be taken out again by plain subtraction."""

    source: object
    hits: Callable[[], Spread]
    otherwise: int | None = None
    """What it is if the list has no such item. If nothing, no run reads it then."""


UNSET = Node(-1, "function", (), 0, 0)
"""Stands for what an earlier turn of a loop left in a variable."""


def is_coded(node: Node) -> bool:
    """Whether its values may be other than numbers, so that a state holds a code for each."""
    return node.low == node.high and node.kind in ("function", "roll")


class Codes(dict[int, int]):
    """Numbers the values of a node that are not numbers, as they come."""

    def __init__(self) -> None:
        self.meanings: list[int] = []

    def __missing__(self, value: int) -> int:
        self[value] = code = len(self.meanings)
        self.meanings.append(value)
        return code


def _read_by(roots: Sequence[Node]) -> Iterator[Node]:
    found, seen = list(roots), set(roots)
    for node in found:
        yield node
        found += [operand for operand in node.operands if operand not in seen]
        seen.update(node.operands)


def reads_before(roots: Sequence[Node], first: int, belated: Mapping[int, int]) -> bool:
    """Whether any of these depends on a node that was made before the `first`, or that belongs there."""
    return any(belated.get(node.id, node.id) < first for node in _read_by(roots))


def pools_read(numbers: Iterable[Number]) -> set[Pool]:
    roots = [node for each in numbers if isinstance(each, Form) for node in each.terms]
    return {node.pool for node in _read_by(roots) if node.kind == "count"}


def dealt_before(count: Node) -> Sequence[Node]:
    """These add up to the cards, from its place on, that its hand cannot draw."""
    return count.operands[len(count.pool.given) :]


class Pool:
    """Equal dice, or cards of one deck. Its counts form a Markov chain, which can be drawn from either end."""

    def __init__(
        self, size: Node | int, ranks: Sequence[int], weights: Sequence[int], ways: Node | int, cards: bool
    ) -> None:
        """One die or card has so many `ways` to fall. Those past the weights are unresolved."""
        self.size, self.weights, self.cards, self.ways = size, weights, cards, ways
        self.given = [each for each in (size, ways) if isinstance(each, Node)]
        """The first operands of each of its counts."""
        self.missing = max(0, sum(weights) - _range(ways)[0])
        """The most of the weights that is not there, as earlier hands hold it or a list lacks it. Chance says where."""
        self.ranks = ranks
        """Of each face, ascending. Pools are drawn side by side in their order."""
        self.most = size if isinstance(size, int) else size.high
        self.counts: list[Node] = []
        self.used_up = False
        """Whether a loop has rolled its dice anew, one in each turn. Nothing else may then read them."""

    @property
    def plain(self) -> bool:
        """Whether each die falls by the weights alone."""
        return not (self.cards or self.missing)

    def falls(self, size: int, ways: int) -> int:
        return comb(ways, size) if self.cards else cast(int, ways**size)

    @property
    def total(self) -> int:
        """The ways for it to fall. Every size is out of as many."""
        sizes = _range(self.size) if self.cards else [self.most]
        return lcm(*filter(None, [self.falls(size, ways) for size in sizes for ways in _range(self.ways)]))


def _range(number: Node | int) -> range:
    return range(max(0, number.low), number.high + 1) if isinstance(number, Node) else range(number, number + 1)
