"""Dice pools: the exact distribution of their faces, or of what is read from them."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import comb, gcd
from operator import add, mul
from typing import Any, cast

from rulec.odds.budget import Budget
from rulec.odds.dice.folds import (
    Fold,
    Group,
    Reading,
    alike_merged,
    best_one,
    finished,
    fold_of,
    folded,
    multisets,
    sets_stay_apart,
    together,
)
from rulec.odds.dice.scores import best_sums, plain_sums
from rulec.odds.dice.tails import Tail, Undecided
from rulec.odds.dice.totals import compounded, explosions, parted, summed
from rulec.odds.weights import UNRESOLVED, Outcomes, Value, Weights, mapped
from rulec.pack.analysis.dice_spans import is_endless
from rulec.runtime.errors import RulesError
from rulec.runtime.values.dice import Dice, Term

LISTING = Reading("best", tuple, None, None, False)


def pool(dice: Dice, readings: Sequence[Reading] | None, odds: int, tails: bool, budget: Budget) -> Outcomes:
    """The result of the readings, as a tuple if there are several. With none, the faces themselves."""
    what = f"a pool of `{dice}`"
    for term in dice.terms:
        budget.spend(4 * term.die.sides, what)
    if readings is None:
        return _listed(dice, odds, budget, what)
    if any(reading.grouped for reading in readings):
        groups: list[Group] = [group for term in dice.terms for group in term.die.weights()]
        if len(dice.terms) == 1 and dice.terms[0].keep is None and not is_endless(dice):
            groups = alike_merged(groups, readings)
        if any(term.die.compounds for term in dice.terms) or not sets_stay_apart(groups, readings):
            listed = _listed(dice, odds, budget, what)
            return Weights(read_whole(listed.values, readings), listed.total, listed.lost)
    return _read(dice, readings, odds, tails, budget, what)


def as_kept_dice(dice: Dice, readings: Sequence[Reading]) -> Dice | None:
    """`5d10!!kh3`, if all that is read of `5d10!!` is the sum of its highest three."""
    first = readings[0]
    if len(readings) > 1 or len(dice.terms) != 1 or first.kind != "best_sum" or first.part is not tuple:
        return None
    term = dice.terms[0]
    if (
        not first.keep
        or first.last is not None
        or term.keep is not None
        or (is_endless(dice) and not term.die.compounds)
    ):
        return None
    return Dice([Term(term.count, term.die, first.keep if first.keep < term.count else None, first.highest)])


def read_whole(lists: dict[Any, int], readings: Sequence[Reading]) -> dict[Value, int]:
    fold = together(readings)
    return finished(fold, mapped(lists, fold.of))


def _listed(dice: Dice, odds: int, budget: Budget, what: str) -> Outcomes:
    what += ", whose every face is read,"
    for term in dice.terms:
        size = comb(term.kept + len(term.die.faces) - 1, term.kept)
        budget.hold(size, what, 64 * term.kept)
    return _read(dice, [LISTING], odds, False, budget, what)


def _read(dice: Dice, readings: Sequence[Reading], odds: int, tails: bool, budget: Budget, what: str) -> Outcomes:
    if len(dice.terms) == 1 and not is_endless(dice):
        return _plain(dice.terms[0], readings, budget, what)
    fold = together(readings)
    values, total = {fold.empty: 1}, 1
    for term in dice.terms:
        faces = term.die.weights()
        ways = term.die.ways
        if term.die.compounds:
            faces = compounded(term, odds, budget)
            ways = sum(weight for _, weight in faces)
            if not (tails and _all_alike(faces[-1][0], readings)):
                faces.pop()
        elif term.die.is_endless:
            more, stop = parted(term, budget)
            faces, ways = list(stop.items()), sum(stop.values())
            tops = explosions(term, sum(more.values()), ways, odds, budget)
            runs = _exploded(fold, more, tops, readings, budget, what)
            if tails and (rest := _all_further(term.count, more, ways, tops, readings)) is not None:
                runs[rest] = runs.get(rest, 0) + tops.lost[UNRESOLVED]
            values, total = _merged(values, runs, fold, budget, what), total * tops.total
        groups, add_up = _ordered(faces, readings, term), partial(summed, count=term.count, budget=budget, what=what)
        part = plain_sums(groups, term.count, readings, add_up) if groups and term.keep is None else None
        part = part or folded(fold, groups, term.count, False, term.keep, budget, what)
        values, total = _merged(values, part, fold, budget, what), total * ways**term.count
    left = total - sum(values.values())
    return Weights(finished(fold, values), total, {UNRESOLVED: left} if left else None)


def _ordered(faces: Sequence[Group], readings: Sequence[Reading], term: Term | None = None) -> list[Group]:
    """Ascending faces, in the order that settles the readings soonest."""
    if term and term.keep is not None:
        return list(faces[:: -1 if term.highest else 1])
    highest = next((reading.highest for reading in readings if reading.kind.startswith("best")), True)
    return alike_merged(list(faces[:: -1 if highest else 1]), readings)


def _plain(term: Term, readings: Sequence[Reading], budget: Budget, what: str) -> Outcomes:
    groups = _ordered(term.die.weights(), readings, term)
    # Faces that are read alike often leave a common factor, which would lengthen every weight.
    common = gcd(*[ways for _, ways in groups])
    groups = [(face, ways // common) for face, ways in groups]
    total = (term.die.ways // common) ** term.count
    return Weights(_equal_dice(groups, term.count, term.keep, readings, budget, what), total)


def _equal_dice(
    groups: list[Group], count: int, keep: int | None, readings: Sequence[Reading], budget: Budget, what: str
) -> dict[Value, int]:
    faces, first = [face for face, _ in groups], readings[0]
    if keep is None and (
        sums := plain_sums(groups, count, readings, lambda ways: summed(ways, count, budget, what))
        or best_sums(groups, count, readings, budget, what)
    ):
        return sums
    if len(readings) == 1 and first.kind == "best" and not first.grouped and keep is None:
        given: list[Any] = (
            [first.part((face,)) for face in faces] if first.keep is None or first.keep >= count else [()]
        )
        if all(len(items) == 1 for items in given):
            ways = mapped(dict(enumerate([size for _, size in groups])), lambda at: given[at][0])
            return cast(
                dict[Value, int], multisets(sorted(ways.items(), reverse=first.highest), count, False, budget, what)
            )
    fold = together(readings, faces)
    if len(readings) == 1 and first.grouped and first.keep == 1 and keep is None:
        return finished(fold, best_one(fold, groups, count, first.highest, budget, what))
    return finished(fold, folded(fold, groups, count, False, keep, budget, what))


def turns(turn: Weights[Any], count: int, readings: Sequence[Reading] | None, budget: Budget, what: str) -> Outcomes:
    """Independent turns, as dice whose faces are a turn's results. With no readings, their sum."""
    bits = count * turn.total.bit_length()
    budget.spend(1, what, bits * (1 + bits // 3000))
    faces = sorted((face or 0, way) for face, way in turn.values.items())
    total, whole = turn.total**count, sum(turn.values.values()) ** count
    # The first turn that is lost ends the loop.
    lost = {why: way * (total - whole) // sum(turn.lost.values()) for why, way in turn.lost.items() if count}
    if not whole:
        return Weights({}, total, lost)
    if readings is None:
        return Weights(summed(dict(faces), count, budget, what), total, lost)
    if not readings:
        return Weights({None: whole}, total, lost)
    if not count:
        return Weights(read_whole({(): 1}, readings))
    if sets_stay_apart(groups := _ordered(faces, readings), readings):
        common = 1 if lost else gcd(*[ways for _, ways in groups])
        groups = [(face, ways // common) for face, ways in groups]
        return Weights(_equal_dice(groups, count, None, readings, budget, what), total // common**count, lost)
    return Weights(read_whole(_equal_dice(faces, count, None, [LISTING], budget, what), readings), total, lost)


def _merged(
    left: dict[Value, int], right: dict[Value, int], fold: Fold[Value], budget: Budget, what: str
) -> dict[Value, int]:
    budget.spend(len(left) * len(right) * (1 if fold.merge is add else 4), what)
    merge = fold.merge
    result: dict[Value, int] = {}
    for old, old_way in left.items():
        for new, way in right.items():
            both = merge(old, new)
            result[both] = result.get(both, 0) + old_way * way
        budget.hold(len(result), what)
    return result


def _exploded(
    fold: Fold[Value], more: dict[int, int], tops: Weights[int], readings: Sequence[Reading], budget: Budget, what: str
) -> dict[Value, int]:
    """The summaries of the faces that exploded."""
    runs: dict[Value, int] = {}
    groups = _ordered(list(more.items()), readings)
    for times, way in tops.values.items():
        if len(groups) == 1 or not times:
            found = {fold.of_run(groups[0][0], times): groups[0][1] ** times}
        else:
            found = folded(fold, groups, times, False, None, budget, what)
        for run, weight in found.items():
            runs[run] = runs.get(run, 0) + way * weight
    return runs


def _all_alike(least: int, readings: Sequence[Reading]) -> bool:
    """Whether the readings make the same of every face from this one on, as a count of successes does."""
    tail: Any = Tail(least, None, None)
    try:
        return all(
            each.kind == "add" and not each.grouped and type(each.part((tail,))) in (int, bool) for each in readings
        )
    except (Undecided, RulesError, TypeError):
        return False


def _all_further(count: int, more: dict[int, int], stop: int, tops: Weights[int], readings: Sequence[Reading]) -> Value:
    """One summary for every number of explosions past those that were followed, if there is one."""
    least, ways = len(tops.values), sum(more.values())
    known = Fraction(sum(times * way * ways**times for times, way in tops.values.items()))
    mean = (Fraction(count * ways * tops.total, stop) - known) / tops.lost[UNRESOLVED]
    parts: list[Value] = []
    for reading in readings:
        if reading.grouped or (reading.kind.startswith("best") and (reading.keep is None or reading.keep > least)):
            return None
        if reading.kind != "add":
            runs = {fold_of(reading).of((face,) * least) for face in more}
            if len(runs) > 1 or (len(more) > 1 and reading.last is not None):
                return None
            parts.append(runs.pop())
            continue
        scores = [reading.part((face,)) for face in more]
        if len(set(scores)) == 1:
            parts.append(Tail(least, None, mean) * scores[0])
        elif all(isinstance(score, (int, Fraction)) and score >= 0 for score in scores):
            parts.append(Tail(least * min(scores), None, mean * sum(map(mul, scores, more.values())) / ways))
        else:
            return None
    return parts[0] if len(parts) == 1 else tuple(parts)
