"""Members of choices, records, rows and `per` values."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from functools import total_ordering
from operator import attrgetter, itemgetter

from rulec.runtime.errors import LimitExceeded, RulesError
from rulec.runtime.former_names import by_name
from rulec.runtime.limits import MAX_ITEMS, MAX_TEXT, budget, spend, too_deep, uncounted
from rulec.runtime.values.amounts import Quantity
from rulec.runtime.values.dice import Dice
from rulec.runtime.values.frozen import Frozen, set_slot
from rulec.runtime.values.numbers import sized
from rulec.runtime.values.translated import TEXTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, ClassVar

new_tuple = tuple.__new__


class Choice(str, Enum):  # noqa: UP042 - StrEnum would order its members by their letters
    """A member of a choice. It equals its id, and orders as declared."""

    _position: int
    _title: str
    _choice: str
    _game: Any

    __hash__ = str.__hash__
    __str__ = str.__str__

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return self._game.revive, ("member", self._choice, str(self))

    def __deepcopy__(self, memo: object) -> Any:
        return self

    @classmethod
    def _missing_(cls, value: object) -> Any:
        """A member by its former id."""
        first = next(iter(cls))
        domain = first._game.choices[first._choice]
        return domain.members[domain.positions[value]] if isinstance(value, str) and value in domain.positions else None

    def __lt__(self, other: str) -> bool:
        return self._position < type(self)(other)._position

    def __le__(self, other: str) -> bool:
        return self._position <= type(self)(other)._position

    def __gt__(self, other: str) -> bool:
        return self._position > type(self)(other)._position

    def __ge__(self, other: str) -> bool:
        return self._position >= type(self)(other)._position


class Record(tuple["Any", ...]):
    """A value with named fields."""

    __slots__ = ()
    _names: ClassVar[tuple[str, ...]]
    """The fields, as the rules name them."""
    _fields: ClassVar[tuple[str, ...]]
    """The fields, as attributes."""
    _titles: ClassVar[tuple[str, ...]]
    _former: ClassVar[dict[str, str]]
    """From the old names of fields to today's."""
    _id: ClassVar[str | None]
    _game: ClassVar[Any]
    _types: ClassVar[list[Any]]
    """Its type. Nameless records with the same fields share a class, which has each of their types that is known."""

    def _replace(self, /, **changes: Any) -> Any:
        """A copy with some fields changed. They are checked as arguments are."""
        return self._game.replaced(self, changes)

    __replace__ = _replace

    def _asdict(self) -> dict[str, Any]:
        return by_name(zip(self._fields, self, strict=True), self._former)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        fields = dict(zip(self._names, self._fields, strict=True))
        return self._game.revive, ("record", self._id, (fields, tuple(self)))

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: object) -> Any:
        return self


def record_class(name: str, fields: dict[str, str], **facts: Any) -> type[Record]:
    """`fields` maps each name to its attribute."""
    members: dict[str, Any] = {field: property(itemgetter(i)) for i, field in enumerate(fields.values())}
    attributes = tuple(fields.values())
    members.update(__slots__=(), _names=tuple(fields), _fields=attributes, __match_args__=attributes, **facts)
    members.update(former_attributes(facts["_former"], attributes))
    return type(name, (Record,), members)


def former_attributes(former: dict[str, str], attributes: tuple[str, ...]) -> dict[str, property]:
    return {old: property(attrgetter(new)) for old, new in former.items() if new in attributes and old[0] != "_"}


@total_ordering
class Row(Frozen):
    """A row of a table. Its cells are its attributes."""

    __slots__ = ("__dict__", "_fill", "_position", "_stored", "id")
    _table: ClassVar[Any]
    _names: ClassVar[tuple[str, ...]]
    _fields: ClassVar[tuple[str, ...]]
    _titles: ClassVar[tuple[str, ...]]
    _former: ClassVar[dict[str, str]]
    _filled_class: ClassVar[type[FilledRow] | None] = None
    id: str
    _position: int
    _stored: list[Any]
    """Each cell as JSON holds it, or the function that computes it."""
    _fill: Callable[..., Row] | None
    """The function that fills in the computed cells of a row that was found but is not yet filled."""

    def __init__(self, id: str, position: int, stored: list[Any], fill: Callable[..., Row] | None = None) -> None:
        set_slot(self, "id", id)
        set_slot(self, "_position", position)
        set_slot(self, "_stored", stored)
        set_slot(self, "_fill", fill)

    def _asdict(self) -> dict[str, Any]:
        return by_name([(field, getattr(self, field)) for field in self._fields], self._former)

    def __reduce__(self) -> tuple[Any, ...]:
        cells = dict(self._asdict()) if isinstance(self, FilledRow) else {}
        return self._table.game.revive, ("row", self._table.id, (self.id, cells))

    def __lt__(self, other: Row) -> bool:
        return self._position < other._position if isinstance(other, Row) else NotImplemented

    def __repr__(self) -> str:
        if self._table.named or self._fill:
            return f"{self._table.id}[{self.id!r}]"
        cells = "".join(f", {field}={value!r}" for field, value in self._asdict().items())
        return f"{type(self).__name__}(id={self.id!r}{cells})"


class FilledRow(Row):
    """A row whose computed cells have been worked out. Unlike a constant row, it is not the only one of its kind."""

    __slots__ = ("_identity",)
    _identity: tuple[Row, tuple[Any, ...]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FilledRow) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)


def with_cells(found: Row, fields: tuple[str, ...], *values: Any) -> Row:
    kind = type(found)
    if kind._filled_class is None:
        kind._filled_class = type(kind.__name__, (FilledRow, kind), {"__slots__": (), "__module__": kind.__module__})
    row = kind._filled_class(found.id, found._position, found._stored)
    set_slot(row, "_identity", (found, values))
    row.__dict__.update(zip(fields, values, strict=True))
    return row


class Cell:
    """Decodes or computes a row's cell when it is first read, and leaves the value on the row.

    So a table costs nothing until it is used, and catalogues may refer to each other in cycles.
    """

    def __init__(self, field: str, position: int, decode: Callable[[Any], Any] | None) -> None:
        self.field, self.position, self.decode = field, position, decode

    def __get__(self, row: Row | None, owner: object = None) -> Any:
        if row is None:
            return self
        stored = row._stored[self.position]
        if callable(stored):
            value = self.compute(row)
        else:
            value = stored if self.decode is None else uncounted(self.decode, stored)
        return row.__dict__.setdefault(self.field, value)

    def compute(self, row: Row) -> Any:
        pending: set[tuple[Row, str]] = vars(budget).setdefault("cells", set())
        if (row, self.field) in pending:
            raise RulesError(f"`{row._table.id}.{row.id}.{row._names[self.position]}` depends on itself")
        pending.add((row, self.field))
        try:
            return uncounted(row._stored[self.position], row._table.game.no_modifiers)
        except RecursionError:
            raise too_deep() from None
        finally:
            pending.discard((row, self.field))


class Domain:
    """The members of a choice or catalogue, and where each stands, by itself or by its id."""

    def __init__(self, game: Any, name: str, members: Iterable[Any]) -> None:
        self.game, self.name = game, name
        self.members = tuple(members)
        self.positions: dict[Any, int] = {id_of(member): i for i, member in enumerate(self.members)}
        former = game.former.among(name, self.positions)
        self.positions.update({old: self.positions[new] for old, new in former.items()})
        self.positions.update({member: i for i, member in enumerate(self.members)})


def id_of(member: Any) -> str:
    return member.id if isinstance(member, Row) else str(member)


class Per(Frozen, Mapping["Any", "Any"]):
    """One value for each member of a choice or catalogue."""

    __slots__ = ("amounts", "domain")
    domain: Domain
    amounts: tuple[Any, ...]

    def __init__(self, domain: Domain, amounts: tuple[Any, ...]) -> None:
        set_slot(self, "domain", domain)
        set_slot(self, "amounts", amounts)

    def __getitem__(self, member: Any) -> Any:
        return self.amounts[self.domain.positions[member]]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.domain.members)

    def __len__(self) -> int:
        return len(self.amounts)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Per):
            return self.domain is other.domain and self.amounts == other.amounts
        if not isinstance(other, Mapping) or len(other) != len(self):
            return False
        return all(member in self and self[member] == value for member, value in other.items())

    def __hash__(self) -> int:
        return hash(self.amounts)

    def __add__(self, other: Per) -> Per:
        return Per(self.domain, tuple([settled(a + b) for a, b in zip(self.amounts, other.amounts, strict=True)]))

    def __sub__(self, other: Per) -> Per:
        return self + -other

    def __neg__(self) -> Per:
        return self * -1

    def __mul__(self, times: int | Fraction) -> Per:
        return Per(self.domain, tuple([settled(amount * times) for amount in self.amounts]))

    def __rmul__(self, times: int | Fraction) -> Per:
        return self * times

    def __reduce__(self) -> tuple[Any, ...]:
        amounts = {id_of(member): value for member, value in self.items()}
        return self.domain.game.revive, ("per", self.domain.name, amounts)

    def __repr__(self) -> str:
        return f"Per({ {id_of(member): value for member, value in self.items()} })"


class Ordered:
    """A value that holds dice, and so has their `_order`."""

    __slots__ = ()
    _order: str


def symbols_in(values: Iterable[Any]) -> tuple[str, ...]:
    """What tells equal values apart: the symbols of amounts (`1 km`, `1000 m`) and the order of dice."""
    found: tuple[str, ...] = ()
    for value in values:
        if (kind := type(value)) is int or kind is str or kind is bool or (kind is Dice and not value._order):
            continue
        if kind is Quantity:
            found += (value.symbol,) if type(value.amount) is int else (value.symbol, *symbols_in((value.amount,)))
        elif isinstance(value, tuple):
            found += symbols_in(value)
        elif kind is Per:
            found += symbols_in(value.amounts)
        elif isinstance(value, FilledRow):
            found += symbols_in(value._identity[1])
        elif isinstance(value, (Dice, Ordered)) and value._order:
            found += (value._order,)
    return found


def settled(value: Any) -> Any:
    """The result of arithmetic on values of any type, held to its limit."""
    if type(value) is tuple or type(value) in TEXTS:
        most, what = (MAX_ITEMS, "items") if type(value) is tuple else (MAX_TEXT, "characters")
        if len(value) > most:
            raise LimitExceeded(f"a member's value has grown past the limit of {most:,} {what}")
        spend(len(value) >> 6)
    return sized(value) if type(value) is int or type(value) is Fraction else value


def per_of(domain: Domain, ids: tuple[str, ...], *values: Any) -> Per:
    """A value for each id, then one for all other members, if there are any."""
    if len(domain.members) > 63:
        spend(len(domain.members) >> 6)
    amounts = list(values[-1:]) * len(domain.members)
    for id, value in zip(ids, values, strict=False):
        amounts[domain.positions[id]] = value
    return Per(domain, tuple(amounts))
