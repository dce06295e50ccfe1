"""Generating functions for sums of dice: item `i` of a list counts the ways to roll `i` more than the least total."""

from __future__ import annotations

from itertools import accumulate, pairwise
from math import comb
from operator import lt

from rulec.odds.budget import Budget

FEW_TERMS = 8


def equal_dice(count: int, sides: int, budget: Budget, what: str) -> list[int]:
    """The powers of 1 + x + ... satisfy a linear differential equation, so each term follows from three before it."""
    size = count * (sides - 1) + 1
    bits = count * (sides - 1).bit_length()
    budget.hold(size, what, bits)
    budget.spend(size, what, bits)
    if count == 1 or size == 1:
        return [1] * size
    ways = [0] * sides + [1]
    last, span = 1, count * sides
    near, middle, far = count - 1, sides + span, span - count + sides + 1
    for k in range(1, (size + 1) // 2):
        last = ((near + k) * last + (k - middle) * ways[k] + (far - k) * ways[k - 1]) // k
        ways.append(last)
    half = ways[sides:]
    return half + half[::-1][size % 2 :]


def kept_highest(count: int, sides: int, keep: int, budget: Budget, what: str) -> list[int]:
    """Goes through each face that the lowest kept die may show, and each number of dice above it."""
    size = keep * (sides - 1) + 1
    bits = 8 * ((sides**count).bit_length() // 8 + 1)
    budget.hold(size, what, bits)
    budget.spend(2 * sides * keep * (keep + 4), what, bits)
    if keep <= 1:
        return [(face + 1) ** count - face**count for face in range(sides)] if keep else [sides**count]
    # The dice above a face give (x - x^span)^above / (1 - x)^above. All faces share the divisions: running sums.
    ways = [0] * (size + keep)
    # `rests` counts the ways for the other dice: none above the face, and enough on it to fill the kept.
    fewer = [face ** (count - keep + 1) for face in range(sides + 1)]
    rests = [more - below for below, more in pairwise(fewer)]
    for above in reversed(range(keep)):
        if above < keep - 1:
            ways = list(accumulate(ways))
            fewer = [way * (count - above - 1) // (keep - above - 1) for way in fewer]
            rests = [rest * (face + 1) - fewer[face] for face, rest in enumerate(rests)]
        choices = comb(count, above)
        terms = [choices * rest for rest in rests]
        for spans in range(above + 1):
            at = above + spans * (sides - 1)
            for face, term in enumerate(terms):
                ways[at + face * (keep - spans)] += term
                terms[face] = term * (spans - above) // (spans + 1)
    return ways[:size]


def ranked_sums(faces: list[tuple[int, int]], count: int, start: int, end: int, budget: Budget, what: str) -> list[int]:
    """The sum of a slice of sorted dice, given each score (none below 0) and the ways to roll it, in that order."""
    size = (end - start) * max(score for score, _ in faces) + 1
    rest = sum(weight for _, weight in faces)
    bits = count * rest.bit_length()
    budget.hold(size * end, what, bits)
    budget.spend(len(faces) * end * (end + 3), what, bits * (1 + bits // 3000))
    budget.spend(len(faces) * end * (end + 3) // 2, what, size * bits * (1 + bits // 600) // 8)
    if start == end:
        return [rest**count]
    width = (rest**count).bit_length() // 8 + 1
    # The sums so far, by how many dice show the faces so far, while those do not fill the slice.
    by_placed = [1] + [0] * (end - 1)
    done, later = 0, [rest ** (count - placed) for placed in range(end)]
    for score, weight in faces:
        rest -= weight
        before, later = later, [rest ** (count - placed) for placed in range(end)]
        shift = 8 * width * score
        for placed in reversed(range(end)):
            if not (sums := by_placed[placed]):
                continue
            filling, way, gain = before[placed] - later[placed], 1, 0
            for then in range(placed + 1, end):
                way = way * (count - then + 1) * weight // (then - placed)
                if then > start:
                    gain += shift
                by_placed[then] += sums * way << gain
                filling -= way * later[then]
            done += sums * filling << gain + shift
    return unpacked(done, width, size)


def product(left: list[int], right: list[int], budget: Budget, what: str) -> list[int]:
    """Multiplies two polynomials as long integers."""
    size = len(left) + len(right) - 1
    width = (sum(left) * sum(right)).bit_length() // 8 + 1
    budget.hold(size, what, 8 * width)
    short, long = sorted((left, right), key=len)
    budget.spend(size + int(len(long) * width * min(_passes(short, width))) // 100, what)
    return unpacked(_times(_packed(long, width), short, width), width, size)


def times(packed: int, terms: list[tuple[int, int]], width: int) -> int:
    """A packed polynomial times another, whose `terms` have the place and the weight of each power."""
    if len(terms) > FEW_TERMS and (span := max(terms)[0] - (low := min(terms)[0])) < FEW_TERMS * len(terms):
        ways = [0] * (span + 1)
        for place, weight in terms:
            ways[place - low] += weight
        return _times(packed, ways, width) << 8 * width * low
    return sum([packed * weight << 8 * width * place for place, weight in terms])


def _times(packed: int, ways: list[int], width: int) -> int:
    if lt(*_passes(ways, width)):
        return sum([packed * weight << 8 * width * place for place, weight in enumerate(ways) if weight])
    return packed * _packed(ways, width)


def _passes(ways: list[int], width: int) -> tuple[float, float]:
    """How often a long integer is gone through to multiply it by these: term by term, and by Karatsuba's method."""
    return (len(ways) - ways.count(0)) * (2 + max(ways).bit_length() // 30) / 2.5, (len(ways) * width) ** 0.585


def power(ways: list[int], count: int, budget: Budget, what: str) -> list[int]:
    """The sum of `count` dice with any faces, by J. C. P. Miller's recurrence. `ways[0]` is not 0."""
    size = count * (len(ways) - 1) + 1
    terms = [(step, weight) for step, weight in enumerate(ways) if weight and step]
    bits = count * sum(ways).bit_length()
    budget.hold(size, what, bits)
    if (steps := int((size * (bits // 8 + 1)) ** 1.585) // 400) < size * len(terms):
        # With few dice of many faces, one power of a long integer is quicker.
        budget.spend(size + steps, what)
        width = (sum(ways) ** max(1, count)).bit_length() // 8 + 1
        return unpacked(_packed(ways, width) ** count, width, size)
    budget.spend(size * len(terms), what, bits * (1 + sum(ways).bit_length() // 300))
    result = [ways[0] ** count]
    for k in range(1, size):
        total = 0
        for step, weight in terms:
            if step > k:
                break
            if before := result[k - step]:
                total += (step * (count + 1) - k) * weight * before
        result.append(total and total // (k * ways[0]))
    return result


def hand_sums(groups: dict[int, int], count: int, budget: Budget, what: str) -> dict[int, int]:
    """The sum of `count` cards, given each score (none below 0) and how many cards have it."""
    size = count * max(groups) + 1
    cards = sum(groups.values())
    width = comb(cards, min(count, cards // 2)).bit_length() // 8 + 1
    budget.hold(size * count, what, 8 * width)
    budget.spend(count * sum(min(count, copies) for copies in groups.values()), what, size * width * 8)
    by_count = [1] + [0] * count
    left = cards
    # The low scores come first, while their integers are still short.
    for score, copies in sorted(groups.items()):
        left -= copies
        choices = [
            (taken, comb(copies, taken), taken * score * width * 8) for taken in range(1, min(copies, count) + 1)
        ]
        for held in range(min(count, cards - left), max(0, count - left - 1), -1):
            for taken, ways, shift in choices[:held]:
                by_count[held] += by_count[held - taken] * ways << shift
    return {total: way for total, way in enumerate(unpacked(by_count[count], width, size)) if way}


def _packed(ways: list[int], width: int) -> int:
    return int.from_bytes(b"".join([weight.to_bytes(width, "little") for weight in ways]), "little")


def unpacked(packed: int, width: int, size: int) -> list[int]:
    data, read = packed.to_bytes(width * size, "little"), int.from_bytes
    return [read(data[start : start + width], "little") for start in range(0, width * size, width)]
