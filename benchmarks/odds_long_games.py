"""Questions of `odds.py --games`, on the rules of odds_long_games.rules, with the ways of an expert in icepool."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import product
from math import comb, prod
from typing import Any

import icepool as ice
from icepool import Die, d
from odds_peers import Case

Faces = tuple[int, ...]


def _chain(start: Any, step: Callable[[Any], Any], times: int) -> Any:
    """Each state's step is worked out once, however often the state comes up."""
    return Die([start]).map(cache(step), star=False, repeat=times)


class _HighestFirst(ice.MultisetEvaluator):
    start: Any

    def initial_state(self, order: Any, *_: Any) -> Any:
        if order > 0:
            raise ice.UnsupportedOrder
        return self.start


def _cortex_test(sizes: list[int]) -> Any:
    kinds = sorted(Counter(sizes).items())

    class Test(_HighestFirst):
        start = 0, 4, 0, 2

        def next_state(self, state: Faces, _order: Any, face: int, *counts: int) -> Faces:
            total, effect, _, wanted = state
            if face == 1:
                return total, effect, sum(counts), 0
            for (size, _), count in zip(kinds, counts, strict=True):
                if count > wanted:
                    total, effect, wanted = total + face * wanted, max(effect, size), 0
                elif count:
                    total, wanted = total + face * count, wanted - count
            return total, effect, 0, wanted

        def final_outcome(self, state: Faces, *_: Any) -> Faces:
            return state[:3]

    return Test().evaluate(*(d(size).pool(count) for size, count in kinds))


def _night_out(size: int, tests: int) -> Any:
    # The units count successes, the hundreds tens, and the ten thousands ones.
    plain, red = Die({0: 5, 1: 4, 101: 1}), Die({10000: 1, 0: 4, 1: 4, 101: 1})
    plains = cache(lambda count: count @ plain)

    def passes(packed: int) -> bool:
        return packed % 100 + packed // 100 % 100 // 2 * 2 >= 5

    @cache
    def test(hunger: int) -> Any:
        def judged(mine: int, reds: int) -> int:
            """The hundreds are wins, and the units lapses."""
            if passes(mine + reds):
                return 100 + (reds % 10000 >= 100 and (mine + reds) % 10000 >= 200)
            return int(reds >= 10000)

        def willed(mine: int, reds: int) -> Any:
            if passes(mine + reds):
                return judged(mine, reds)
            return plains(min(3, size - hunger - mine % 100)).map(lambda more: judged(mine + more, reds))

        reds = (hunger @ red).map(lambda packed: packed % 10000 + 10000 * (packed >= 10000))
        return ice.map(willed, plains(size - hunger), reds).simplify()

    @cache
    def rest(hunger: int, left: int) -> Any:
        if not left:
            return Die([0])
        return Die([tested(hunger, left), tested(min(5, hunger + 1), left)])

    tested = cache(lambda hunger, left: test(hunger) + rest(hunger, left - 1))
    return rest(1, tests).map(lambda packed: divmod(packed, 100))


class _Exploration(_HighestFirst):
    start = 0, 1, 0

    def next_state(self, state: Faces, _order: Any, face: int, count: int) -> Faces:
        total, width, height = state
        return (total + face * count, count, face) if count > width else (total + face * count, width, height)

    def final_outcome(self, state: Faces, *_: Any) -> tuple[int, str]:
        total, width, height = state
        return 1 + bisect((6, 12, 18, 25, 31, 36), total), f"{width} of {height}" if height else "nothing"


class _Sets(ice.MultisetEvaluator):
    def initial_state(self, *_: Any) -> tuple[Faces, ...]:
        return ()

    def next_state(self, state: tuple[Faces, ...], _order: Any, face: int, count: int) -> tuple[Faces, ...]:
        return (*state, (count, face)) if count > 1 else state

    def final_outcome(self, state: tuple[Faces, ...], *_: Any) -> tuple[Faces, ...]:
        return tuple(sorted(state, reverse=True))


def _gobbled(attack: int, defence: int) -> Any:
    def harm(blows: tuple[Faces, ...], parry: Faces) -> int:
        spare, packed = parry[0], 0
        for width, height in blows:
            if width <= parry[0] and height <= parry[1] and spare >= width - 1:
                spare -= width - 1
            else:
                packed += width * (101 if height == 10 else 100)
        return packed

    best = d(10).pool(defence).largest_count_and_outcome().map(lambda x: x if x[0] > 1 else (0, 0), star=False)
    return ice.map(harm, _Sets().evaluate(d(10).pool(attack)), best, star=False).map(lambda n: divmod(n, 100))


class _Unmatched(_HighestFirst):
    start = 0, 0

    def next_state(self, state: Faces, _order: Any, face: int, shots: int, saves: int) -> Faces:
        if not face:
            return state[0], 0
        spare = state[1] + saves - shots
        return (state[0], spare) if spare >= 0 else (state[0] - spare, 0)

    def final_outcome(self, state: Faces, *_: Any) -> int:
        return state[0]


def _round_of_fire(regulars: int, militia: int) -> Any:
    good, poor = (d(size).map(lambda face: min(face, 9) if face >= 4 else 0) for size in (10, 8))
    unmatched = _Unmatched()

    def reply(theirs: int) -> Any:
        if theirs == militia:
            return 0, theirs
        ours = unmatched.evaluate(poor.pool(militia - theirs), good.pool(regulars + 1))
        return ours.map(lambda lost: (min(lost, regulars), theirs))

    return unmatched.evaluate(good.pool(regulars + 2), poor.pool(militia)).clip(None, militia).map(reply)


def _conflict(start: int, actions: int) -> Any:
    def margin(mine: str, theirs: str, own: int, other: int) -> int:
        if mine + theirs in ("df", "fa"):
            return 0
        return max(0, own - (other if mine + theirs in ("ad", "da", "ff") else 3 * (mine == "d")))

    def change(ours: str, theirs: str, our_hits: int, their_hits: int) -> Faces:
        gained, given = margin(ours, theirs, our_hits, their_hits), margin(theirs, ours, their_hits, our_hits)
        return gained * (ours == "d") - given * (theirs != "d"), given * (theirs == "d") - gained * (ours != "d")

    changes = ice.map(change, Die(list("aadf")), Die(list("adf")), 6 @ Die([0, 1]), 5 @ Die([0, 1]))

    def act(state: int) -> Any:
        patrol, enemy = divmod(state, 16)
        if not patrol or not enemy:
            return state
        return changes.map(
            lambda ours, theirs: 16 * max(0, min(start, patrol + ours)) + max(0, min(start, enemy + theirs)), star=True
        )

    return _chain(17 * start, act, actions).map(lambda state: state // 16 - state % 16)


def _javelin(size: int, rivals: int) -> Any:
    face = Die({0: 3, 1: 1, 3: 1, 5: 1})

    @cache
    def rest(left: int) -> Any:
        """The metres still to come, or far below zero for a foul."""

        def freeze(faces: Faces) -> Any:
            if not faces[-1]:
                return -100, 0
            if faces.count(0) <= 2:
                return sum(faces), 0
            frozen = faces.count(5) or 1
            return frozen * faces[-1], left - frozen

        frozen = ice.map(freeze, face.pool(left), star=False)
        return frozen.map(lambda metres, more: rest(more) + metres if more else metres, star=True)

    attempt = rest(size).clip(0, None).simplify()
    return attempt.highest(3) - attempt.highest(3 * rivals)


def _adventure(size: int) -> Any:
    def spent(faces: Faces, clues: int, signs: Faces) -> int:
        if any(sign not in faces for sign in signs):
            return 0
        used = len(signs)
        for face in reversed(faces):
            if clues > 0 and face <= 3:
                clues, used = clues - face, used + 1
        return used if clues <= 0 else 0

    def costs(faces: Faces) -> Faces:
        return spent(faces, 0, (4, 5)), spent(faces, 3, (6,)), spent(faces, 4, ())

    throw = cache(lambda left: ice.map(costs, d(6).pool(left), star=False))

    @cache
    def play(left: int, undone: Faces) -> Any:
        if not left or not undone:
            return len(undone), left

        def onward(cost: Faces) -> Any:
            for job in undone:
                if cost[job]:
                    return play(left - cost[job], tuple(other for other in undone if other != job))
            return play(left - 1, undone)

        return throw(left).map(onward, star=False)

    return play(size, (0, 1, 2))


def _half_of_play(turns: int, bought: int) -> Any:
    plan = ((2, 0), (3, 1), (3, 2), (4, 1), (2, 0), (3, 0), (3, 4))

    @cache
    def turn(done: int, skills: int, team: bool) -> Any:
        """A hundred for each action and one for a turnover, and whether the team's reroll is still there."""
        if done == len(plan):
            return 100 * done, team
        need, skill = plan[done]
        odds = [7 - need, need - 1]
        failed = 100 * done + 1, team
        if skill & skills:
            failed = Die([turn(done + 1, skills - skill, team), failed], times=odds)
        elif team:
            failed = Die([turn(done + 1, skills, False), (100 * done + 1, False)], times=odds)
        return Die([turn(done + 1, skills & 1 | 6, team), failed], times=odds)

    @cache
    def rest(left: int, rerolls: int) -> Any:
        if not left:
            return Die([0])
        groups = turn(0, 7, rerolls > 0).group_by[1]
        ways = [part.marginals[0] + rest(left - 1, max(0, rerolls - (not kept))) for kept, part in groups.items()]
        return Die(ways, times=[part.denominator() for part in groups.values()]).simplify()

    return rest(turns, bought).map(lambda packed: divmod(packed, 100))


def _warjack_charge(jacks: int, boxes: int) -> Any:
    def read(faces: Faces) -> int:
        return 0 if sum(faces) < 7 else 1 + (len(set(faces)) < len(faces))

    to_hit = {size: ice.map(read, d(6).pool(size), star=False) for size in (2, 3)}
    damage = {size: size @ d(6) - 2 for size in (2, 3)}

    @cache
    def rest(jack: int, swings: int, down: bool) -> Any:
        if not swings and not jack:
            return Die([0])
        size = 2 if swings else 3
        onward = (jack, swings - 1) if swings else (jack - 1, 4 if down else 3)

        def after(result: int) -> Any:
            return (rest(*onward, result == 2) + damage[size]).clip(None, boxes) if result else rest(*onward, False)

        return after(2) if down else to_hit[size].map(after)

    return boxes - rest(jacks, 0, False)


def _squad_fire(reds: int, blacks: int, whites: int, aims: int) -> Any:
    faces = (6, 4, 2)
    blanks = cache(lambda colour, count: count @ ice.coin(7 - faces[colour], 8))

    def aim(state: Faces) -> Any:
        spare, parts = 2, []
        for colour, count in enumerate(state):
            again = min(spare, count)
            spare -= again
            parts.append(blanks(colour, again) + (count - again))
        return ice.tupleize(*parts)

    sizes = reds, blacks, whites
    left = ice.tupleize(*(blanks(*pair) for pair in enumerate(sizes))).map(cache(aim), star=False, repeat=aims)
    # Whether a die that is not blank is a hit or a critical does not depend on how often it was rolled.
    hits = cache(lambda colour, count: (count @ ice.coin(faces[colour], faces[colour] + 1)).clip(None, 2))

    def landed(state: Faces) -> Any:
        marked = [size - count for size, count in zip(sizes, state, strict=True)]
        odds = [hits(*pair) for pair in enumerate(marked)]
        total, zero = prod(die.denominator() for die in odds), prod(die.quantity(0) for die in odds)
        one = sum(zero // die.quantity(0) * die.quantity(1) for die in odds)
        return Die({sum(marked): zero, sum(marked) - 1: one, sum(marked) - 2: total - zero - one})

    return left.map(landed, star=False).map(lambda n: n - (n @ Die([0, 1]) - 1).clip(0, None))


def _bursts(seconds: int, skill: int) -> Any:
    three = 3 @ d(6)

    def held(die: Any) -> Any:
        """The thousands say that a limb is crippled."""
        return die.map(lambda packed: min(72, packed % 1000) + 1000 * (packed >= 1000))

    def wound(armour: int, times: int, most: int = 999) -> Any:
        return three.map(lambda n: 1000 + most if n - 1 - armour >= most else max(0, n - 1 - armour) * times)

    spots = [wound(7, 4), wound(0, 1), wound(2, 1, 7), wound(8, 1), wound(0, 1, 5), wound(0, 2)]
    bullet = Die(spots, times=[4, 6, 107, 79, 16, 4])

    def landed(shot: int, dodge: int) -> int:
        return max(0, min(10, 1 + (skill - shot) // 2) - max(0, 9 - dodge))

    volley = cache(lambda count: held(volley(count - 1) + bullet) if count else Die([0]))
    burst = total = ice.map(landed, three, three).map(lambda count: volley(count)).simplify()
    for _ in range(seconds - 1):
        total = held(total + burst)
    return total.map(lambda packed: (packed % 1000, packed >= 1000))


def _joust_on_foot(health: int) -> Any:
    @cache
    def wound(sign: int, critical: bool, shield: bool) -> Any:
        size, armour = (5, 12) if sign > 0 else (4, 10)
        return sign * ((size * (1 + critical)) @ d(6) - armour - 6 * shield).clip(0, 14)

    def exchange(ours: int, theirs: int) -> Any:
        return 0 if ours == theirs else wound(1 if ours > theirs else -1, 21 in (ours, theirs), min(ours, theirs) > 0)

    scores = [Die([*range(1, skill), 21] + [0] * (20 - skill)) for skill in (15, 17)]
    blow = ice.map(exchange, *scores).reroll([0], depth="inf").simplify()

    @cache
    def fight(hero: int, rival: int) -> Any:
        def after(harm: int) -> Any:
            if abs(harm) == 14 or (rival - harm if harm > 0 else hero + harm) < 7:
                return 2 * (harm > 0) + (abs(harm) == 14)
            return fight(hero, rival - harm) if harm > 0 else fight(hero + harm, rival)

        return blow.map(after)

    return fight(health, health).map(lambda packed: (packed >= 2, packed % 2 == 1))


def _camel_leg(size: int) -> Any:
    names = "white", "yellow", "orange", "green", "blue"

    def move(state: Any) -> Any:
        order, spaces, waiting = state
        ways = []
        for colour in waiting:
            at = order.index(colour)
            end = bisect(spaces, spaces[at])
            others = tuple(other for other in waiting if other != colour)
            for space in range(spaces[at] + 1, spaces[at] + 4):
                to = bisect(spaces, space)
                moved = order[:at] + order[end:to] + order[at:end] + order[to:]
                if others:
                    ways.append((moved, spaces[:at] + spaces[end:to] + (space,) * (end - at) + spaces[to:], others))
                else:
                    ways.append(f"{names[moved[-1]]}, then {names[moved[-2]]}")
        return ways

    states: Any = {(tuple(range(size)), (1, 1, 2, 3, 3)[:size], tuple(range(size))): 1}
    for _ in range(size):
        onward: Any = Counter()
        for state, weight in states.items():
            for way in move(state):
                onward[way] += weight
        states = onward
    return Die(states)


def _lap(length: int) -> Any:
    gears = (0, 0), (1, 2), (2, 4), (4, 8), (7, 12), (11, 20), (21, 30)
    corners = (22, 28), (51, 58), (70, 74), (108, 115), (131, 136)

    @cache
    def drive(space: int, gear: int, tyres: int) -> Any:
        """The turns still to come, or far below zero for a spin."""
        ahead = [closes for opens, closes in corners if opens > space]
        low, gear = max(1, gear - 2), min(6, gear + 1)
        while ahead and gear > low and gears[gear][1] > ahead[0] - space + 2:
            gear -= 1
        ways = []
        for reached in range(space + gears[gear][0], space + gears[gear][1] + 1):
            left = tyres - sum(reached - closes for closes in ahead if closes < reached)
            ways.append(-1000 if left < 0 else 0 if reached >= length else drive(reached, gear, left))
        return Die(ways).map(lambda turns: turns + 1 if turns >= 0 else turns)

    return drive(0, 1, 4).map(lambda turns: f"home in {turns} turns" if turns > 0 else "spins out")


def _journey(days: int) -> Any:
    challenge = d(10).pool(2).expand()

    @cache
    def waypoint(momentum: int) -> Any:
        def judged(face: int, against: Faces) -> Faces:
            score, after = 3 if face == -momentum else face + 3, momentum
            if score <= against[0] < momentum:
                score, after = momentum, 2
            if score <= against[0]:
                return 0, 0, max(-6, after - 1)
            return (1, 0, min(10, after + 2)) if score > against[1] else (1, 1, after)

        return ice.map(judged, d(6), challenge, star=False)

    def day(state: Faces) -> Any:
        progress, supply, momentum = state
        if progress >= 9 or not supply:
            return progress, supply, 0
        return waypoint(momentum).map(lambda on, eaten, after: (progress + on, supply - eaten, after), star=True)

    def arrive(progress: int, supply: int) -> Any:
        return (2 @ (d(10) < progress)).map(lambda beaten: (("miss", "weak hit", "strong hit")[beaten], supply))

    return _chain((0, 5, 2), day, days).marginals[:2].map(arrive, star=True)


def _flip_seven(enough: int) -> Any:
    copies = [1, *range(1, 13)]

    @cache
    def rest(seen: int, total: int, count: int) -> Any:
        if count == 7 or total >= enough:
            return total + 15 * (count == 7)
        ways = [0 if seen >> n & 1 else rest(seen | 1 << n, total + n, count + 1) for n in range(13)]
        return Die(ways, times=[copies[n] - (seen >> n & 1) for n in range(13)])

    return rest(0, 0, 0)


def _primiera_lead(captured: int) -> Any:
    primes = 21, 18, 16, 15, 14, 13, 12, 10, 10, 10, 0
    # One player holds the first few cards of a suit, and the other the next. The thousands count my cards.
    ways: Any = Counter()
    for run in range(1, 11):
        below = max(0, 9 - run)
        for more in range(below + 1):
            ways[1000 * (run + more) + 21 - primes[run]] += comb(below, more)
            ways[1000 * (10 - run - more) - 21 + primes[run]] += comb(below, more)
    two = 2 @ Die(ways)
    halves = two.group_by(lambda packed: (packed + 500) // 1000)
    pairs = [half + halves[captured - count] for count, half in halves.items() if captured - count in halves]
    return Die(pairs, times=[pair.denominator() for pair in pairs]) - 1000 * captured


def _duels(held: int, targets: list[int]) -> Any:
    bounds = [1, *sorted(set(targets))]
    counts = Counter(bisect(bounds, value) for value in [0, 14, *list(range(1, 14)) * 4])
    needs = [bisect(bounds, target) for target in targets]

    # The flips do not depend on the hand, so they come first. A state is the deck, the passes and the failed needs.
    flips = Die([(tuple(counts[card] for card in range(len(bounds) + 1)), 0, ())])

    def flip(deck: Faces, passed: int, failed: Faces, need: int) -> Any:
        ways = {}
        for card, count in enumerate(deck):
            less = *deck[:card], count - 1, *deck[card + 1 :]
            ways[less, passed + (card >= need), (*failed, need) if 0 < card < need else failed] = count
        return Die(ways)

    for need in needs:
        flips = flips.map(lambda state, need=need: flip(*state, need), star=False)

    @cache
    def cheats(hand: Faces, failed: Faces) -> int:
        left = list(hand)
        for need in failed:
            at = bisect(left, need - 1)
            del left[at : at + 1]
        return len(hand) - len(left)

    hands = cache(lambda useful: ice.Deck(dict(enumerate(useful, 1))).deal(held).expand())

    @cache
    def cheated(useful: Faces, failed: Faces) -> Any:
        return hands(useful).map(lambda hand: cheats(hand, failed), star=False)

    def result(deck: Faces, passed: int, failed: Faces) -> Any:
        return cheated((deck[0] + deck[1], *deck[2:]), failed).map(lambda count: (passed + count, count))

    return flips.map(result, star=True)


def _bleeding_out(health: int, rounds: int) -> Any:
    # The thousands are bleeding. Any roll that is open-ended reaches the top row.
    wounds = [0, d(4), d(6) + 1000, d(8) + 2000, 2 @ d(6) + 4000, 500]

    def blow(row: int) -> Any:
        if row < 2:
            return 3 * row
        kinds = d(100).map(lambda face: bisect((6, 36, 66, 90, 106), face + 10 * (row - 4)))
        return kinds.map(lambda kind: wounds[kind]) + 3 * row

    one = d(100).map(lambda face: bisect((65, 80, 95, 110, 125, 140), face + 45)).map(blow).simplify()
    standing, ways = Die([0]), {}
    for turn in range(1, rounds + 1):
        after = standing.map(lambda packed: packed + packed // 1000) + one
        alive = {packed: count for packed, count in after.items() if packed % 1000 < health}
        ways[turn] = (after.denominator() - sum(alive.values())) * one.denominator() ** (rounds - turn)
        standing = Die(alive)
    return Die({**ways, 0: standing.denominator()})


def _trek(days: int) -> Any:
    drift = {(1, 1): 3, (1, -1): 7, (0, -2): 11, (-1, -1): 9, (-1, 1): 5, (0, 2): 1}
    pace = dict(zip(range(-4, 5), (8, 8, 7, 7, 5, 5, 2, 2, 0), strict=True))
    hexes = {(e, n) for e, n in product(range(-2, 3), range(-4, 5)) if abs(e) + abs(n) <= 4 and (e + n) % 2 == 0}

    @cache
    def moved(east: int, north: int, way: Faces) -> Faces:
        if (east + way[0], north + way[1]) in hexes:
            return east + way[0], north + way[1]
        while north > -4 and (east - way[0], north - way[1]) in hexes:
            east, north = east - way[0], north - way[1]
        return east, north

    rest = {spot: Die([0]) for spot in hexes}
    for _ in range(days):
        arriving = {spot: die + pace[spot[1]] for spot, die in rest.items()}
        rest = {spot: Die([arriving[moved(*spot, way)] for way in drift], times=[*drift.values()]) for spot in hexes}
    return rest[0, 0]


def _hit_points(level: int, size: int, toughness: int) -> Any:
    one = rolled = (d(size) + toughness).clip(1, None)
    total = Die([max(1, size + toughness)])
    for _ in range(level - 1):
        rolled += one
        total = ice.highest(total + 1, rolled)
    return total


def _open_classes(score: Any, rolled: int) -> Any:
    callings = {
        "Bard": (15, 15, 15, 15, 12, 10),
        "Cavalier": (15, 15, 15, 10, 10, 3),
        "Paladin": (17, 13, 12, 9, 9, 6),
        "Ranger": (14, 14, 13, 13, 6, 6),
        "Monk": (15, 15, 15, 11, 6, 6),
        "Illusionist": (16, 15, 6, 6, 6, 3),
        "Druid": (15, 12, 6, 6, 6, 6),
        "Assassin": (12, 12, 11, 6, 6, 3),
    }
    bounds = sorted({need for needs in callings.values() for need in needs})

    @cache
    def met(bound: int, seen: int) -> int:
        return sum(1 << at for at, needs in enumerate(callings.values()) if needs[seen] <= bound)

    class Open(_HighestFirst):
        start = 0, 2 ** len(callings) - 1

        def next_state(self, state: Faces, _order: Any, bound: int, count: int) -> Faces:
            return (state[0] + count, state[1] & met(bound, state[0])) if count else state

        def final_outcome(self, state: Faces, *_: Any) -> str:
            return ", ".join(name for at, name in enumerate(callings) if state[1] >> at & 1)

    return Open().evaluate(score.map(lambda n: bounds[bisect(bounds, n) - 1]).pool(rolled).highest(6))


def _beetle_drive(players: int, most: int) -> Any:
    @cache
    def wait(useful: int) -> Any:
        throws = {n: useful * (6 - useful) ** (n - 1) * 6 ** (most - n) for n in range(1, most)}
        return Die({**throws, most: 6 * (6 - useful) ** (most - 1)})

    def throw(state: Faces) -> Any:
        """The parts that are still missing. Eyes and feelers are alike, so they are kept in order."""
        head, legs, tail, few, many = state
        ways = [(0, legs, tail, few, many), (head, max(0, legs - 1), tail, few, many), (head, legs, 0, few, many)]
        if head:
            return Die([*ways, state, state, state])
        pairs = (max(0, few - 1), many), sorted((few, max(0, many - 1)))
        return Die([*ways, state, *((0, legs, tail, *pair) for pair in pairs)])

    step, bugs, ways, done = cache(throw), Die([(1, 6, 1, 2, 2)]), {}, 0
    for turn in range(1, most):
        bugs = bugs.map(step, star=False)
        by_now = bugs.quantity((0, 0, 0, 0, 0)) * 6**most // bugs.denominator()
        ways[turn], done = by_now - done, by_now
    return (wait(1) + Die({**ways, most: 6**most - done})).clip(None, most).lowest(players)


def _martingale(start: int, bets: int) -> Any:
    matches = 3 @ ice.coin(1, 6)

    def bet(state: Faces) -> Any:
        purse, stake = state
        if not purse or purse >= 2 * start:
            return state
        lost = purse - stake, min(2 * stake, purse - stake)
        return matches.map(lambda count: (purse + count * stake, 1) if count else lost)

    return _chain((start, 1), bet, bets).marginals[0]


LONG_GAMES = [
    Case(
        "Total and effect die",
        "cortex_test([6, 6, 8, 8, 8, 10, 12])",
        [lambda: _cortex_test([6, 6, 8, 8, 8, 10, 12])],
    ),
    Case("Hunger dice", "night_out(9, 6)", [lambda: _night_out(9, 6)]),
    Case("Exploration", "exploration(10)", [lambda: _Exploration().evaluate(d(6).pool(10).highest(6))]),
    Case("Gobble dice", "gobbled(8, 6)", [lambda: _gobbled(8, 6)]),
    Case("Matched saves", "round_of_fire(5, 8)", [lambda: _round_of_fire(5, 8)]),
    Case("Scripted conflict", "conflict(10, 9)", [lambda: _conflict(10, 9)]),
    Case("Javelin", "javelin(6, 3)", [lambda: _javelin(6, 3)]),
    Case("Tasks of an adventure", "adventure(8)", [lambda: _adventure(8)]),
    Case("Team rerolls", "half_of_play(8, 3)", [lambda: _half_of_play(8, 3)]),
    Case("Critical knockdown", "warjack_charge(3, 58)", [lambda: _warjack_charge(3, 58)]),
    Case("Aim, cover and pierce", "squad_fire(3, 5, 4, 2)", [lambda: _squad_fire(3, 5, 4, 2)]),
    Case("Rapid fire", "bursts(3, 15)", [lambda: _bursts(3, 15)]),
    Case("Knights on foot", "joust_on_foot(28)", [lambda: _joust_on_foot(28)]),
    Case("Camel Up", "camel_leg(5)", [lambda: _camel_leg(5)]),
    Case("Gears and corners", "lap(150)", [lambda: _lap(150)]),
    Case("Journey with momentum", "journey(15)", [lambda: _journey(15)]),
    Case("Flip 7", "flip_seven(35)", [lambda: _flip_seven(35)]),
    Case("Primiera", "primiera_lead(22)", [lambda: _primiera_lead(22)]),
    Case("Cheating fate", "duels(6, [7, 11, 9, 7])", [lambda: _duels(6, [7, 11, 9, 7])]),
    Case("Criticals and bleeding", "bleeding_out(70, 8)", [lambda: _bleeding_out(70, 8)]),
    Case("Hex flower", "trek(28)", [lambda: _trek(28)]),
    Case("Hit dice rolled anew", "hit_points(14, 10, 1)", [lambda: _hit_points(14, 10, 1)]),
    Case("Classes open", "open_classes(4d6kh3, 9)", [lambda: _open_classes(d(6).highest(4, 3), 9)]),
    Case("Beetle", "beetle_drive(4, 60)", [lambda: _beetle_drive(4, 60)]),
    Case("Martingale", "martingale(50, 40)", [lambda: _martingale(50, 40)]),
]
