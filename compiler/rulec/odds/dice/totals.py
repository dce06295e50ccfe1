"""Dice totals: the exact distribution of the sum of some dice, kept, dropped or exploding."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import accumulate
from math import comb, gcd, inf, lcm

from rulec.odds.budget import Budget, TooLarge
from rulec.odds.dice.polynomials import equal_dice, kept_highest, power, product
from rulec.odds.weights import UNRESOLVED, Weights
from rulec.runtime.rules.dice_functions import term_mean
from rulec.runtime.values.dice import Dice, Term, plain_dice
from rulec.runtime.values.die import Die

SPAN_STEPS = 1_000_000
"""The budget of `span_chance`, which runs for every table in a build."""


def explosions(term: Term, more: int, stop: int, odds: int, budget: Budget) -> Weights[int]:
    """How often dice explode that have `more` ways to and `stop` ways not to, until less than 1 in `odds` is left.

    The faces are independent of that, so a count's weight is for one way of each of its explosions.
    """
    count, sides, what = term.count, more + stop, f"`{term}`"
    ways: list[int] = []
    way, total, left = stop**count, sides**count, sides**count
    while True:
        budget.spend(4, what, total.bit_length())
        ways.append(way)
        left -= way * more ** (len(ways) - 1)
        if left * odds < total:
            break
        way = way * (len(ways) + count - 1) // len(ways)
        left *= sides
        total *= sides
    values = {times: way * sides ** (len(ways) - 1 - times) for times, way in enumerate(ways)}
    return Weights(values, total, {UNRESOLVED: left})


def parted(term: Term, budget: Budget) -> tuple[dict[int, int], dict[int, int]]:
    """The ways to each score of the faces that explode, and of those that do not."""
    budget.spend(term.die.sides, f"`{term}`")
    more: dict[int, int] = {}
    stop: dict[int, int] = {}
    for face, weight in term.die.weights():
        scores = more if term.die.goes_on(face) else stop
        scores[term.score(face)] = scores.get(term.score(face), 0) + weight
    return more, stop


def compounded(term: Term, odds: int, budget: Budget, most: int | None = None) -> list[tuple[int, int]]:
    """The weights of a die that adds its explosions. The last face stands for all from there on.

    That is `most`, or else so high that one of the dice reaches it less than once in `odds`.
    """
    more, stop = parted(Term(1, term.die), budget)
    ways = term.die.ways
    chances, left = [Fraction()], Fraction(1)
    while len(chances) < most if most is not None else left * odds * term.count >= 1 or left == 1:
        budget.spend(8 * len(more) + 8, f"`{term}`", left.denominator.bit_length())
        total = len(chances)
        onward = sum((way * chances[total - face] for face, way in more.items() if face < total), Fraction())
        chances.append((stop.get(total, 0) + onward) / ways)
        left -= chances[-1]
    scale = lcm(*(chance.denominator for chance in chances))
    return [(face, int(chance * scale)) for face, chance in enumerate([*chances, left]) if chance]


def totals(dice: Dice, odds: int, budget: Budget) -> Weights[int]:
    """Exploding dice are followed until less than 1 in `odds` is left of each term."""
    return totals_and_rest(dice, odds, budget)[0]


def totals_and_rest(dice: Dice, odds: int, budget: Budget) -> tuple[Weights[int], int | None, int | None]:
    """The totals, and the bounds of those that are unresolved. With one bound, the other totals are exact."""
    what = f"`{dice}`"
    values, total = {dice.bonus: 1}, 1
    slack: dict[bool, int] = {}
    for term in dice.terms:
        part, ways, reach = _term_totals(term, odds, budget, what)
        total *= ways
        if reach is not None:
            reach *= abs(term.times)
            slack[term.times > 0] = min(reach, slack.get(term.times > 0, reach))
        if term.times != 1:
            part = {value * term.times: way for value, way in part.items()}
        values = added(values, part, budget, what)
    if not slack:
        return Weights(values, total), None, None
    low = high = None
    if False not in slack:
        low = min(values) + slack[True]
        values = {value: way for value, way in values.items() if value < low}
    elif True not in slack:
        high = max(values) - slack[False]
        values = {value: way for value, way in values.items() if value > high}
    return Weights(values, total, {UNRESOLVED: total - sum(values.values())}).reduced(), low, high


def mean_total(dice: Dice, budget: Budget) -> Fraction:
    """Exact, unless a term `has_rough_mean`."""
    work = partial(budget.spend, what=f"`{dice}`")
    return sum((term.times * term_mean(term, work) for term in dice.terms), Fraction(dice.bonus))


def _term_totals(term: Term, odds: int, budget: Budget, what: str) -> tuple[dict[int, int], int, int | None]:
    """The ways to each total, and of all. If some are unresolved, how far above the least total those start."""
    die, count = term.die, term.count
    if die.is_even and not term.successes:
        return _even_totals(term, budget, what), die.ways**count, None
    if die.places and term.keep is None and not term.successes:
        digit, values = _even_totals(Term(count, Die(6)), budget, what), {0: 1}
        for _ in die.places:
            values = added({10 * value: way for value, way in values.items()}, digit, budget, what)
        return values, die.ways**count, None
    if term.keep is None and not (die.compounds and term.successes):
        return _exploded_totals(term, odds, budget, what)
    budget.spend(die.sides, what)
    past = max((edge + 1 for run in term.successes for edge in run if abs(edge) < inf), default=None)
    weights = compounded(term, odds, budget, past) if die.compounds else die.weights()
    ways = sum(weight for _, weight in weights) ** count
    if not die.compounds or term.successes or not term.keep:
        return _kept_totals(term, weights, inf, budget, what), ways, None
    reach = weights[-1][0] - weights[0][0]
    end = term.kept * weights[0][0] + reach
    values = _kept_totals(term, weights, end, budget, what)
    return {value: way for value, way in values.items() if value < end}, ways, reach


def _even_totals(term: Term, budget: Budget, what: str) -> dict[int, int]:
    faces = term.die.faces
    if term.keep is None:
        ways, least = equal_dice(term.count, len(faces), budget, what), term.count * faces[0]
    else:
        ways, least = kept_highest(term.count, len(faces), term.keep, budget, what), term.keep * faces[0]
        if not term.highest:
            ways.reverse()
    return dict(enumerate(ways, least))


def _exploded_totals(term: Term, odds: int, budget: Budget, what: str) -> tuple[dict[int, int], int, int | None]:
    """Each die ends on one face that does not explode, however many that do come before it."""
    more, stop = parted(term, budget)
    more.pop(0, None)  # An explosion that scores nothing is only a reroll.
    if set(stop.values()) == {1} and min(stop) == 1 and max(stop) == len(stop):
        ends = _even_totals(Term(term.count, Die(len(stop))), budget, what)
    else:
        ends = summed(stop, term.count, budget, what)
    ways = sum(stop.values()) ** term.count
    if not more:
        return ends, ways, None
    counts = explosions(term, sum(more.values()), sum(stop.values()), odds, budget)
    gains, gain = dict[int, int](), {0: 1}
    for way in counts.values.values():
        for value, weight in gain.items():
            gains[value] = gains.get(value, 0) + way * weight
        gain = added(gain, more, budget, what)
    return added(gains, ends, budget, what), ways * counts.total, len(counts.values) * min(more)


def _kept_totals(term: Term, weights: list[tuple[int, int]], end: float, budget: Budget, what: str) -> dict[int, int]:
    """Places the dice face by face from the best, until all that are kept are. Only totals below `end` count."""
    count, kept, worse = term.count, term.kept, sum(weight for _, weight in weights)
    bits = count * worse.bit_length()
    values: dict[int, int] = {}
    placed: list[dict[int, int]] = [{0: 1}, *[{} for _ in range(kept - 1)]]
    for face, weight in weights[:: -1 if term.highest else 1]:
        score, worse = term.score(face), worse - weight
        for used in reversed(range(len(placed))):
            before, free, wanted = list(placed[used].items()), count - used, kept - used
            budget.spend((len(before) + 4) * (wanted + 1), what, bits * (1 + bits // 3000))
            ways = [comb(free, more) * weight**more for more in range(wanted)]
            filled = (weight + worse) ** free - sum(way * worse ** (free - more) for more, way in enumerate(ways))
            for more, factor in [*list(enumerate(ways))[1:], (wanted, filled)]:
                after = values if more == wanted else placed[used + more]
                gain = score * more
                for value, way in before:
                    if (value := value + gain) < end:
                        after[value] = after.get(value, 0) + way * factor
    return values


def added(left: dict[int, int], right: dict[int, int], budget: Budget, what: str) -> dict[int, int]:
    """The ways to each sum of two independent numbers."""
    if left == {0: 1}:
        return right
    if len(right) == 1:
        ((more, times),) = right.items()
        budget.spend(len(left), what)
        return {value + more: way * times for value, way in left.items()}
    least, spans = min(left) + min(right), max(left) - min(left) + max(right) - min(right)
    gap = gcd(_gap(left), _gap(right)) or 1
    if len(left) * len(right) > 4 * spans // gap:
        return _sparse(product(_dense(left, gap), _dense(right, gap), budget, what), least, gap)
    budget.hold(min(spans, len(left) * len(right)), what)
    budget.spend(len(left) * len(right), what)
    values: dict[int, int] = {}
    for first, first_way in left.items():
        for second, way in right.items():
            values[first + second] = values.get(first + second, 0) + first_way * way
    return values


def summed(faces: dict[int, int], count: int, budget: Budget, what: str) -> dict[int, int]:
    """The ways to each sum of equal dice, given the ways to each face."""
    least, gap = min(faces), _gap(faces) or 1
    if (max(faces) - least) // gap <= 8 * len(faces) + 500 and len(faces) < 100 * count + 100:
        return _sparse(power(_dense(faces, gap), count, budget, what), least * count, gap)
    sums = {0: 1}
    for _ in range(count):
        sums = added(sums, faces, budget, what)
    return sums


def _gap(ways: dict[int, int]) -> int:
    """What all differences are multiples of, as 10 is for coins in tens."""
    first = next(iter(ways))
    return 1 if first + 1 in ways else gcd(*[value - first for value in ways])


def _dense(ways: dict[int, int], gap: int) -> list[int]:
    return [ways.get(value, 0) for value in range(min(ways), max(ways) + 1, gap)]


def _sparse(ways: list[int], least: int, gap: int) -> dict[int, int]:
    return {value: way for value, way in zip(range(least, least + gap * len(ways), gap), ways, strict=True) if way}


def span_chance(dice: Dice, spans: Sequence[tuple[int | None, int | None]]) -> Fraction:
    """The chance that the total falls in one of some spans that do not overlap. `None` is an open end."""
    odds = 1 << 16
    while True:
        values, below, total, rest, rest_low, rest_high = _running_totals(dice, odds)
        ways = 0
        for low, high in spans:
            start = 0 if low is None else bisect_left(values, low)
            end = len(values) if high is None else bisect_right(values, high)
            ways += max(0, below[end] - below[start])
            if not rest:
                continue
            from_start = low is None or (rest_low is not None and low <= rest_low)
            to_end = high is None or (rest_high is not None and high >= rest_high)
            before = high is not None and rest_low is not None and high < rest_low
            after = low is not None and rest_high is not None and low > rest_high
            if from_start and to_end:
                ways += rest
            elif not (before or after):
                break
        else:
            return Fraction(ways, total)
        if rest_low is None and rest_high is None:
            raise TooLarge(f"`{dice}` explodes both up and down, so its totals have no exact odds")
        odds *= odds


@lru_cache(maxsize=8)  # Few, since those of many large dice fill many megabytes.
def _running_totals(dice: Dice, odds: int) -> tuple[Sequence[int], Sequence[int], int, int, int | None, int | None]:
    """The totals, ascending; the weight below each; the denominator; and the unresolved weight with its bounds."""
    if dice.terms and dice.terms == plain_dice(1, sides := dice.terms[0].die.sides).terms:
        return range(dice.bonus + 1, dice.bonus + sides + 1), range(sides + 1), sides, 0, None, None
    found, low, high = totals_and_rest(dice, odds, Budget(SPAN_STEPS))
    values = sorted(found.values)
    below = [0, *accumulate(found.values[value] for value in values)]
    return values, below, found.total, found.lost.get(UNRESOLVED, 0), low, high
