"""Lowered functions. Each act of chance is a `Sample` statement, and every expression is pure.

The active modifiers are an ordinary local, so what a statement reads is exactly the `Local` nodes in it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, Literal, TypeAlias, TypeVar, final

from msgspec import Struct

from rulec.ir.operations import Op
from rulec.pack import expressions
from rulec.pack.types import Type

Value: TypeAlias = "bool | int | str | Sequence[Value] | None"
"""As the pack's JSON holds a constant of its type."""
Declared: TypeAlias = Literal["choice", "unit", "record", "steps", "table", "modifier", "stat"]
Formula: TypeAlias = Literal[
    "question", "default", "dice", "row", "amount", "when", "base", "bound", "decision", "includes", "words"
]


class Ref(Struct, frozen=True, gc=False):
    """A declaration, or a function that belongs to one. A question belongs to none, and its id is a number."""

    kind: Declared | Formula
    id: str
    place: tuple[int, ...] = ()
    """Which of its kind: a row and perhaps a column, an effect, a parameter or a bound."""
    part: int = 0
    """Above 0 for statements that a pass has taken out of that function."""


@final
class Constant(Struct, frozen=True, gc=False):
    type: Type
    value: Value


@final
class Local(Struct, frozen=True, gc=False):
    type: Type
    name: str
    """Unique in its function: the author's `x`, a later `x#2`, or a made-up `%1`."""


@final
class Apply(Struct, frozen=True, gc=False):
    type: Type
    op: Op
    arguments: tuple[Expr, ...]
    names: tuple[str, ...] = ()
    """The author's names or words that the operation needs, as its row says."""


class Call(Struct, frozen=True, gc=False):
    """A function without chance, a stat, or a modifier. All but a modifier take the active modifiers first."""

    type: Type
    function: Ref
    arguments: tuple[Expr, ...]


class Odds(Struct, frozen=True, gc=False):
    """An exact figure over all that a function can give."""

    type: Type
    measure: Literal["chance", "mean", "best"]
    function: Ref
    arguments: tuple[Expr, ...]


@final
class Comprehension(Struct, frozen=True, gc=False):
    """Each item of the source counts as one turn of work."""

    type: Type
    variable: str
    source: Expr
    test: Expr | None = None
    item: Expr | None = None


Expr: TypeAlias = Constant | Local | Apply | Call | Odds | Comprehension

OPAQUE: Type = "nothing"
"""The type of a value that only the runtime looks into, such as the active modifiers."""
ACTIVE = Local(OPAQUE, "%active")
"""Every function's first parameter. It also carries the trace."""
NONE = Constant("none", None)


class Total(Struct, frozen=True):
    """The total of dice."""

    dice: Expr


class Faces(Struct, frozen=True):
    """The kept faces of dice, ascending."""

    dice: Expr


class Cards(Struct, frozen=True):
    """One card of a deck, or with a count a list of cards in the order drawn."""

    deck: str
    count: Expr | None


class Pick(Struct, frozen=True):
    """One item of a list of catalogue rows, each as likely as any other."""

    rows: Expr


class Place(Struct, frozen=True):
    """A place in a list, from 0, each as likely as any other that is not taken. It fails if none is left."""

    items: Expr
    taken: Expr
    """A list of places, ascending."""


class Result(Struct, frozen=True):
    """The result of a function that involves chance."""

    function: Ref
    arguments: tuple[Expr, ...]


class Filled(Struct, frozen=True):
    """A found row with its cells filled in. A constant row is its own result; any other has its function."""

    row: Expr
    arguments: tuple[Expr, ...]
    """The active modifiers, then the table's parameters, then the keys."""


class Decide(Struct, frozen=True):
    """The answer to a decision. Where nobody answers, it is `USUAL` of these."""

    id: str
    options: Expr
    """As `OPTIONS` gives them."""
    usual: Expr
    arguments: tuple[Expr, ...]


Cells: TypeAlias = Literal["constant", "computed", "rolled"]


class TableRoll(Struct, frozen=True):
    """A rolled row with its cells filled in, or with a count a list of different rows. `table_rolls` expands it."""

    id: str
    """Of the table, or of its family."""
    table: Expr
    dice: Expr | None
    """None for a catalogue."""
    arguments: tuple[Expr, ...]
    """The active modifiers, then the table's parameters."""
    across: tuple[Expr, ...]
    cells: Cells
    count: Expr | None = None


Chance: TypeAlias = Total | Faces | Cards | Pick | Place | Result | Filled | Decide
"""What a back end prints."""
Source: TypeAlias = Chance | TableRoll
"""What lowering gives."""
S = TypeVar("S", bound=Struct)
"""The sources of chance that a stage allows."""


class _Statement(Struct):
    line: int


class Let(_Statement):
    name: str
    value: Expr


class Sample(_Statement, Generic[S]):
    name: str
    source: S


class If(_Statement, Generic[S]):
    test: Expr
    then: list[Statement[S]]
    otherwise: list[Statement[S]]


class Each(_Statement, Generic[S]):
    """A loop over a list that is evaluated once. Over a `RANGE`, it counts and makes no list."""

    name: str
    source: Expr
    body: list[Statement[S]]


class Loop(_Statement, Generic[S]):
    """Runs until `Break` or `Return`. `while` and `until` become this."""

    body: list[Statement[S]]
    draws: bool = False
    """Whether it rolls on a table until it has enough different rows."""


class Break(_Statement):
    pass


class Return(_Statement):
    value: Expr


class Fail(_Statement):
    """A `require` has failed."""

    message: Expr


class Shuffle(_Statement):
    deck: str


class Discard(_Statement):
    deck: str
    card: Expr


Event: TypeAlias = Literal[
    "enter",
    "hide",
    "changed",
    "leave",
    "say",
    "filling",
    "filled",
    "rejected",
    "repeated",
    "taken",
    "hush",
    "sum",
    "test",
]


class Note(_Statement):
    """Adds to the trace, if one is kept. It changes no result, so the odds engine passes over it."""

    event: Event
    arguments: tuple[Expr, ...]


class Spend(_Statement):
    """Counts work against the limit of one call."""

    work: int


Statement: TypeAlias = (
    Let | Sample[S] | If[S] | Each[S] | Loop[S] | Break | Return | Fail | Shuffle | Discard | Note | Spend
)


class Function(Struct, Generic[S]):
    name: Ref
    parameters: tuple[str, ...]
    body: list[Statement[S]]
    """Every path ends in `Return` or `Fail`."""
    file: str
    rolls: bool
    """Whether its callers hand it a roller."""
    tells: bool = False
    """Whether a trace tells of its arithmetic."""
    titles: dict[str, str] = {}
    """Those that the author gave to its parameters."""
    translated: dict[str, str] = {}
    """In a translated pack, the words for names."""
    asks: expressions.Odds | None = None
    """The `chance`, `mean` or `best` that it is the inside of."""
