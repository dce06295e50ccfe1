"""The probability distribution that callers get: what a question can come to, and how often."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from typing import Any

from rulec.odds.weights import UNRESOLVED, Outcomes, Value, Weights, mapped
from rulec.runtime.errors import BadValue
from rulec.runtime.values.amounts import Quantity
from rulec.runtime.values.compound import Row
from rulec.runtime.values.dice import Dice


class Distribution:
    """Exact chances. Those of `outcomes` and `failures` add up, with `unresolved`, to 1.

    If `unresolved` is not 0, every other chance may be short of the truth by at most that much.
    """

    def __init__(self, weights: Outcomes) -> None:
        self._weights = weights

    @classmethod
    def of(cls, outcomes: dict[Value, int], failures: dict[Value, int] | None = None) -> Distribution:
        """From how many times each value came up, and each `require` failed."""
        return cls(Weights(outcomes, sum(outcomes.values()) + sum((failures or {}).values()), failures))

    @property
    def denominator(self) -> int:
        """What each of `weights` is out of."""
        return self._weights.total

    @cached_property
    def weights(self) -> dict[Any, int]:
        """`outcomes` as whole numbers, in the same order."""
        values = self._weights.values
        some: list[Any] = [*values.keys() - {None}] if None in values else [*values]
        if not _are_comparable(some):
            order = sorted(values, key=values.__getitem__, reverse=True)
        elif None in values:
            order = [None, *sorted(some)]
        elif (order := sorted(some)) == some:
            return dict(values)
        return {value: values[value] for value in order}

    @cached_property
    def outcomes(self) -> dict[Any, Fraction]:
        """The chance of each value: ascending with `None` first, or likeliest first if the values have no order."""
        return {value: Fraction(weight, self.denominator) for value, weight in self.weights.items()}

    @cached_property
    def failures(self) -> dict[str, Fraction]:
        """The chance that a `require` fails, by its message."""
        lost = self._weights.lost
        return {
            why: Fraction(lost[why], self.denominator) for why in sorted(why for why in lost if isinstance(why, str))
        }

    @property
    def unresolved(self) -> Fraction:
        """The chance of all that was not followed to its end: 0, or less than one in a billion."""
        return Fraction(self._weights.lost.get(UNRESOLVED, 0), self.denominator)

    @property
    def exact(self) -> bool:
        """Whether nothing is unresolved."""
        return not self._weights.lost.get(UNRESOLVED)

    def chance(self, value: Value | Callable[[Any], object] = True) -> Fraction:
        """The chance of a value, or of the values that pass a test."""
        values = self._weights.values
        if callable(value) and value not in values:
            return Fraction(sum(weight for found, weight in values.items() if value(found)), self.denominator)
        return Fraction(values.get(value, 0), self.denominator)

    def at_least(self, value: Value) -> Fraction:
        return self.chance(lambda found: found is not None and found >= value)

    def at_most(self, value: Value) -> Fraction:
        return self.chance(lambda found: found is not None and found <= value)

    def mean(self) -> Fraction | Quantity:
        """The mean of the outcomes, leaving aside failures and the unresolved: a Fraction, or an amount with a unit."""
        return weighted_mean(self._some().items())

    def quantile(self, share: Fraction | int) -> Any:
        """The least value that at least this share of the outcomes do not exceed."""
        if not 0 <= share <= 1:
            raise BadValue(f"a share lies between 0 and 1, and {share} does not")
        left = Fraction(share) * sum(self._some().values())
        return next(value for value, weight in self.weights.items() if (left := left - weight) <= 0)

    def median(self) -> Any:
        return self.quantile(Fraction(1, 2))

    def map(self, change: Callable[[Any], Value]) -> Distribution:
        """The distribution of something worked out from each value, such as one field of a record."""
        return Distribution(Weights(mapped(self._weights.values, change), self.denominator, self._weights.lost))

    def _some(self) -> dict[Value, int]:
        if not self._weights.values:
            raise BadValue("there is no outcome: a `require` always fails")
        return self._weights.values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and (self.outcomes, self.failures) == (other.outcomes, other.failures)

    def __repr__(self) -> str:
        parts = [
            f"{value!r}: {Fraction(weight, self.denominator)}" for value, weight in islice(self.weights.items(), 12)
        ]
        parts += ["..."] * (len(self.weights) > 12)
        parts += [f"fails with {why!r}: {chance}" for why, chance in self.failures.items()]
        parts += [] if self.exact else [f"unresolved: {float(self.unresolved):.1e}"]
        return f"<Distribution {', '.join(parts)}>"


def _are_comparable(values: Collection[Any]) -> bool:
    """Whether different values can be sorted. Lists and records compare by the first parts in which they differ."""
    pending = [(values, 0)]
    for group, place in pending:
        kinds = set(map(type, group))
        if len(group) < 2 or _are_scalars(kinds):
            continue
        if kinds == {Quantity}:
            pending.append(([value.size() for value in group if isinstance(value, Quantity)], 0))
        elif not all(issubclass(kind, tuple) for kind in kinds):
            return False
        elif place or not _are_scalars(set(map(type, chain.from_iterable(group)))):
            alike: dict[Value, list[Value]] = {}
            for items in group:
                if place < len(items):
                    alike.setdefault(items[place], []).append(items)
            pending += [(alike, 0), *[(same, place + 1) for same in alike.values()]]
    return True


def _are_scalars(kinds: Iterable[type]) -> bool:
    return all(issubclass(kind, (int, str, Fraction, Row)) for kind in kinds)


def weighted_mean(pairs: Iterable[tuple[Value, int]]) -> Fraction | Quantity:
    total: Any = None
    count = 0
    for value, weight in pairs:
        if not isinstance(value, (int, Fraction, Quantity)) or isinstance(getattr(value, "amount", 0), Dice):
            raise BadValue("only numbers and amounts have a mean")
        total = value * weight if total is None else total + value * weight
        count += weight
    return total * Fraction(1, count) if isinstance(total, Quantity) else Fraction(total, count)
