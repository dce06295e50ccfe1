"""The built-in functions, and the operations on lists that generated code calls."""

from __future__ import annotations

from functools import lru_cache, reduce
from itertools import chain
from operator import add

from rulec.runtime.errors import BadValue, LimitExceeded, RulesError
from rulec.runtime.limits import MAX_ITEMS, spend
from rulec.runtime.messages import N_, _
from rulec.runtime.text.formatting import as_source, text_of
from rulec.runtime.values.amounts import Quantity
from rulec.runtime.values.compound import Per, Record, new_tuple, settled
from rulec.runtime.values.dice import Dice
from rulec.runtime.values.die import DIGIT_DICE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def check_length(length: int) -> None:
    if length > MAX_ITEMS:
        raise LimitExceeded(f"a list has grown past the limit of {MAX_ITEMS:,} items")


def scanned(items: Sequence[Any]) -> Sequence[Any]:
    """Counts a quick pass over a long list as work."""
    if len(items) > 16:
        spend(len(items) >> 2)
    return items


def looped(items: Sequence[Any], weight: int = 1) -> Sequence[Any]:
    """Counts a turn of a loop for each item."""
    spend(len(items) * weight)
    return items


def weighed(items: Any) -> Any:
    """Checks a list that holds lists. Short ones, each held many times over, can stand for vast numbers of items."""
    count, level = 0, [items]
    while level:
        level = [each.amounts if type(each) is Per else each for each in level]
        count += sum(map(len, level))
        check_length(count)
        level = [item for each in level for item in each if isinstance(item, tuple) or type(item) is Per]
    spend(count >> 4)
    return items


def numbers_from(low: int, high: int) -> tuple[int, ...]:
    if high - low > 16:
        check_length(high - low + 1)
        spend((high - low) >> 4)
    return tuple(range(low, high + 1))


def join(left: Any, right: Any) -> Any:
    if isinstance(left, str):
        return text_of(left, right)
    if (length := len(left) + len(right)) > 255:
        check_length(length)
        spend(length >> 6)
    return left + right


def extend(items: Any, more: tuple[Any, ...]) -> Any:
    """`join`, for a loop that only appends. A long tuple becomes a list, which is copied no more."""
    if (length := len(items) + len(more)) > 255:
        check_length(length)
        spend((len(more) if type(items) is list else length) >> 6)
        items = items if type(items) is list else list(items)
    items += more
    return items


def subtract_lists(items: Sequence[Any], taken: Sequence[Any]) -> tuple[Any, ...]:
    # Items are compared, not hashed, which the odds engine's stand-ins for exploding totals rely on.
    kept = list(scanned(items))
    for item in looped(taken):
        if item in scanned(kept):
            kept.remove(item)
    return tuple(kept)


def sorted_by(items: Sequence[Any], keys: Sequence[Any]) -> tuple[Any, ...]:
    return tuple([items[at] for at in sorted(range(len(looped(keys))), key=keys.__getitem__)])


def item_at(items: Sequence[Any], position: int) -> Any:
    if not 0 < position <= len(items):
        message = N_("there is no item {place} in a list of {size}; lists count from 1")
        raise RulesError(_(message, place=as_source(position), size=len(items)))
    return items[position - 1]


def with_item(items: tuple[Any, ...], position: int, value: Any) -> tuple[Any, ...]:
    item_at(items, position)
    if len(items) > 127:
        spend(len(items) >> 6)
    return (*items[: position - 1], value, *items[position:])


def with_member(per: Per, member: Any, value: Any) -> Per:
    return Per(per.domain, with_item(per.amounts, per.domain.positions[member] + 1, value))


def with_field(record: Record, position: int, value: Any) -> Record:
    return new_tuple(type(record), (*record[:position], value, *record[position + 1 :]))


def apart(overlap: bool, message: str) -> None:
    if overlap:
        raise BadValue(message)


def clamp(value: Any, low: Any, high: Any) -> Any:
    if low > high:
        raise RulesError(
            f"`clamp` cannot keep a value between {as_source(low)} and {as_source(high)}: the first is greater"
        )
    return low if value < low else high if value > high else value


def sum_of(items: Sequence[Any], zero: Any) -> Any:
    if not items:
        return zero
    if isinstance(zero, tuple):
        check_length(sum(map(len, scanned(items))))
        return scanned(tuple(chain.from_iterable(items)))
    return reduce(lambda left, right: settled(add(left, right)), looped(items))


def some(value: Any) -> tuple[Any, ...]:
    """Lets `otherwise` be Python's lazy `or`."""
    return () if value is None else (value,)


def first(items: Sequence[Any]) -> Any:
    return items[0] if items else None


def extreme(items: Sequence[Any], name: str) -> Any:
    if not items:
        raise RulesError(_("`{function}` needs at least one item, but the list is empty", function=name))
    return (max if name in ("highest", "max") else min)(scanned(items))


def best(items: Sequence[Any], count: int, highest: bool) -> tuple[Any, ...]:
    if count < 0:
        raise RulesError(f"`{'highest' if highest else 'lowest'}` cannot keep {as_source(count)} items")
    return tuple(sorted(looped(items) if len(items) > 16 else items, reverse=highest)[:count])


def sets(faces: Sequence[int], record: type[Record]) -> tuple[Record, ...]:
    widths: dict[int, int] = {}
    # Sorting compares the faces, which the odds engine's stand-ins for exploding totals rely on.
    for face in sorted(scanned(faces)):
        widths[face] = widths.get(face, 0) + 1
    found = [new_tuple(record, (width, face)) for face, width in widths.items() if width > 1]
    return tuple(sorted(found, reverse=True))


def step(value: Any, steps: int, dice_chain: tuple[int, ...]) -> Any:
    """Moves the first die along the dice chain, or a member along its choice, and stops at the ends."""
    if isinstance(value, Quantity):
        return Quantity(step(value.amount, steps, dice_chain), value.symbol)
    if not isinstance(value, Dice):
        members = tuple(value.__class__)
        return members[clamp(value._position + steps, 0, len(members) - 1)]
    return _stepped(value, steps, dice_chain, value._order) if steps else value


@lru_cache(maxsize=2048)
def _stepped(value: Dice, steps: int, dice_chain: tuple[int, ...], order: str) -> Dice:
    term = value.terms[0] if value.terms else None
    if term is None or not term.die.is_numbered or term.die.sides not in dice_chain:
        known = ", ".join(f"d{sides}" for sides in dice_chain) or "there is none"
        raise BadValue(f"`{value}` cannot be stepped: it has no die of the dice chain ({known})")
    sides = dice_chain[clamp(dice_chain.index(term.die.sides) + steps, 0, len(dice_chain) - 1)]
    if sides in DIGIT_DICE or (sides == 1 and term.die.is_endless):
        raise BadValue(f"`{value}` cannot be stepped to a d{sides}")
    return Dice((term.replace(die=term.die.resized(sides)), *value.terms[1:]), value.bonus)


def sides(dice: Dice) -> int:
    return dice.terms[0].die.sides if dice.terms else 0
