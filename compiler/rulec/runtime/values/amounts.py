"""Amounts with units, such as `4 km` and `2d6 gp`."""

from __future__ import annotations

from fractions import Fraction
from functools import total_ordering

from rulec.runtime.errors import BadValue
from rulec.runtime.values.dice import Dice
from rulec.runtime.values.frozen import Frozen, set_slot
from rulec.runtime.values.numbers import divide, format_number, sized

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Symbol(str):
    """A way to measure a unit, such as `km`. Its `size` is in the unit's first symbol."""

    size: int | Fraction
    siblings: dict[str, Symbol]
    """All symbols of its unit."""
    unit: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return self.unit.game.revive, ("symbol", self.unit.id, str(self))


def make_symbols(sizes: dict[str, int | Fraction]) -> dict[str, Symbol]:
    symbols = {name: Symbol(name) for name in sizes}
    for name, symbol in symbols.items():
        symbol.size, symbol.siblings = sizes[name], symbols
    return symbols


def amount_in_words(amount: int | Fraction | Dice, symbol: str, sizes: dict[str, Any]) -> str:
    """`$7`, `4 km`; and `1 mile` but `2 miles`, if the unit has both symbols at one size."""
    figures = str(amount) if isinstance(amount, Dice) else format_number(amount)
    if symbol in tuple("$\u00a3\u20ac\u00a5") and not isinstance(amount, Dice):
        return f"{'-' * (amount < 0)}{symbol}{figures.lstrip('-')}"
    form = symbol.removesuffix("s") if amount == 1 else f"{symbol}s"
    return f"{figures} {form if sizes.get(form) == sizes[symbol] else symbol}"


@total_ordering
class Quantity(Frozen):
    """An amount and the symbol it was written with. Amounts compare by size, so `4 km` equals `4000 m`."""

    __slots__ = ("amount", "symbol")
    amount: Any
    """A number, or dice."""
    symbol: Symbol

    def __init__(self, amount: int | Fraction | Dice, symbol: Symbol) -> None:
        set_slot(self, "amount", amount if isinstance(amount, Dice) else sized(amount))
        set_slot(self, "symbol", symbol)

    def to(self, symbol: str) -> Quantity:
        """The same amount, measured in another symbol."""
        target = self.symbol.siblings.get(symbol)
        if target is None:
            raise BadValue(f"{self} cannot be measured in `{symbol}`, only in {', '.join(self.symbol.siblings)}")
        return Quantity(self.measured(target), target)

    def measured(self, symbol: Symbol) -> Any:
        if symbol is self.symbol:
            return self.amount
        if symbol.siblings is not self.symbol.siblings:
            raise BadValue(f"{self} cannot be measured in `{symbol}`")
        return scale_amount(self, divide(self.symbol.size, symbol.size))

    def size(self) -> Any:
        """What amounts of one unit are compared by."""
        if not isinstance(self.amount, Dice):
            return self.amount * self.symbol.size
        terms = tuple((*like, times * self.symbol.size, count) for *like, times, count in self.amount._sorted)
        bonus = self.amount.bonus * self.symbol.size
        return (terms, bonus) if terms else bonus

    def __add__(self, other: Quantity) -> Quantity:
        if not isinstance(other, Quantity):
            return NotImplemented
        # The smaller symbol is kept, but a sum that starts from 0 takes that of what is added.
        symbol = min(self, other, key=lambda part: (part.amount == 0, part.symbol.size)).symbol
        left, right = self.measured(symbol), other.measured(symbol)
        if {type(left), type(right)} == {Dice, Fraction}:
            raise BadValue(f"{self} and {other} cannot be added: dice add only to whole numbers")
        return Quantity(left + right, symbol)

    def __sub__(self, other: Quantity) -> Quantity:
        return self + -other

    def __neg__(self) -> Quantity:
        return Quantity(-self.amount, self.symbol)

    def __abs__(self) -> Quantity:
        return Quantity(abs(self.amount), self.symbol)

    def __mul__(self, times: int | Fraction) -> Quantity:
        if not isinstance(times, (int, Fraction)):
            return NotImplemented
        return Quantity(scale_amount(self, sized(times)), self.symbol)

    def __rmul__(self, times: int | Fraction) -> Quantity:
        return self.__mul__(times)

    def __truediv__(self, other: Quantity | int | Fraction) -> Any:
        if isinstance(other, Quantity):
            return divide(self.measured(other.symbol), other.amount)
        return Quantity(divide(self.amount, other), self.symbol)

    def __mod__(self, other: Quantity) -> Quantity:
        return self - other * int(self / other // 1)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Quantity) or other.symbol.siblings is not self.symbol.siblings:
            return False
        if self.symbol is other.symbol and type(self.amount) is type(other.amount) is int:
            return self.amount == other.amount
        return bool(self.size() == other.size())

    def __lt__(self, other: Quantity) -> bool:
        if not isinstance(other, Quantity) or other.symbol.siblings is not self.symbol.siblings:
            return NotImplemented
        return bool(self.size() < other.size())

    def __hash__(self) -> int:
        return hash(self.amount * self.symbol.size if type(self.amount) is int else self.size())

    def __str__(self) -> str:
        return amount_in_words(self.amount, self.symbol, {name: s.size for name, s in self.symbol.siblings.items()})

    def __repr__(self) -> str:
        return f"<{self}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Quantity, (self.amount, self.symbol)


def scale_amount(quantity: Quantity, times: int | Fraction) -> Any:
    if isinstance(quantity.amount, Dice) and not isinstance(times, int):
        raise BadValue(f"{quantity} cannot be scaled by {format_number(times)}: dice multiply only by whole numbers")
    return quantity.amount * times


def amount_of(quantity: Quantity) -> Any:
    return quantity.amount


def with_amount(quantity: Quantity, amount: int) -> Quantity:
    return Quantity(amount, quantity.symbol)
