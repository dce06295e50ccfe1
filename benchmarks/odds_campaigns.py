"""Questions of `odds.py --games`, on the rules of odds_campaigns.rules, with the ways of an expert in icepool."""

from __future__ import annotations

from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement, pairwise, product
from math import comb, factorial, isqrt
from typing import Any

import icepool as ice
from icepool import Die, d
from odds_peers import Case

Ints = tuple[int, ...]


def _walk(start: Any, step: Callable[..., Any], times: int) -> Any:
    """A state is a tuple of the step's arguments, and each state's step is worked out once."""
    return Die([start]).map(cache(step), star=True, repeat=times)


def _haymaker(size: int, defence: int) -> Any:
    # The thousands are Body.
    totals = size @ Die([1, 1002, 1003, 1004, 1005, 2006])
    two = 2 @ d(6)
    knockback = cache(lambda body: two.map(lambda n: 2 * max(0, body - n)))
    ways: Any = Counter()
    for packed, weight in totals.items():
        body, stun = divmod(packed, 1000)
        for metres, times in knockback(body).items():
            ways[10000 * max(0, stun - defence) + 100 * max(0, body - defence) + metres] += weight * times
    return Die(ways)


def _three_fields(packed: int) -> Ints:
    return packed // 10000, packed // 100 % 100, packed % 100


def _masterwork(size: int) -> Any:
    class Demiurge(ice.MultisetEvaluator):
        def initial_state(self, order: Any, *_: Any) -> Ints:
            if order > 0:
                raise ice.UnsupportedOrder
            return 0, 0

        def next_state(self, state: Any, _order: Any, face: int, count: int) -> Any:
            gained, triples = state
            if face < 7:
                return gained + 2 * min(triples, count)
            return gained + count * (1 + (face == 10)), triples + count // 3

    one = Die([0, 1, 2], times=[6, 3, 1])

    @cache
    def further(count: int) -> Any:
        return (count @ one).map(inspired) if count else Die([0])

    def inspired(gained: int) -> Any:
        return further(gained // 3) + gained

    return Demiurge().evaluate(d(10).clip(6, None).pool(size)).map(inspired)


def _last_night(conflicts: int) -> Any:
    # The hundreds are ones.
    throws = cache(lambda left: left @ Die([100, 0, 1], times=[1, 4, 1]))

    def scene(lit: int) -> Any:
        dark = (10 - lit) @ ice.coin(1, 6)
        narrates = cache(lambda sixes: dark < sixes)

        def conflict(left: int, packed: int) -> Any:
            return narrates(packed % 100).map(lambda won: 100 * won - packed // 100) if packed % 100 else -left

        change = cache(lambda left: throws(left).map(lambda packed: conflict(left, packed)).simplify())
        step = cache(lambda state: change(state % 100) + state if state % 100 else state)
        return (Die([lit]).map(step, star=False, repeat=conflicts) // 100).simplify()

    return sum(scene(lit) for lit in range(1, 11))


def _warband(size: int, rounds: int) -> Any:
    hands = d(6).pool(size).all_counts().map(lambda counts: (counts.count(1), min(3, counts[0])), star=False)
    openings = ice.map(lambda ours, theirs: (theirs + 1 - ours[0], ours[1]), hands, hands.marginals[0], star=False)

    @cache
    def gains(wild: int) -> Any:
        def spend(short: int, width: int) -> int:
            led = short <= wild
            left = wild - led * max(0, short)
            raised = width == 2 and left > 0
            return 10000 * led + 100 * (raised or width == 3) + left - raised - wild + 1

        return openings.map(spend, star=True).simplify()

    end = Die([0]).map(cache(lambda state: gains(state % 100 + 1) + state), star=False, repeat=rounds)
    return end.map(lambda state: divmod(state // 100, 100))


def _gear_duel(rounds: int) -> Any:
    @cache
    def plain(size: int) -> Any:
        return (size @ ice.coin(1, 6)).map(lambda sixes: 5 + sixes if sixes else d(5).highest(size))

    @cache
    def score(size: int, penalty: int) -> Any:
        return plain(size).map(lambda n: 0 if n == 1 else max(0, n - penalty))

    @cache
    def shot(size: int, own: int, other: int, weapon: int, armour: int) -> Any:
        margins = score(size, own) - score(size, other)
        return margins.map(lambda n: (0, 1, 2, 6)[min(3, max(0, n) * weapon // armour)]).simplify()

    def exchange(hunter: int, jager: int) -> Any:
        if 6 in (hunter, jager):
            return hunter, jager
        taken, dealt = shot(3, jager // 2, hunter // 2, 12, 15), shot(4, hunter // 2, jager // 2, 8, 14)
        return ice.tupleize((taken + hunter).clip(None, 6), (dealt + jager).clip(None, 6))

    return _walk((0, 0), exchange, rounds)


def _casino_night(size: int) -> Any:
    notes = (60, 0, 0), (40, 20, 0), (90, 0, 0), (30, 30, 0), (70, 10, 0), (50, 0, 0)

    class Payout(ice.MultisetEvaluator):
        def initial_state(self, *_: Any) -> int:
            return 0

        def next_state(self, won: int, _order: Any, face: int, mine: int, one: int, other: int) -> int:
            if mine in (0, one, other):
                return won
            return won + notes[face - 1][0 if one == other else (one > mine) + (other > mine)]

    return Payout().evaluate(*[d(6).pool(size)] * 3)


def _mob_fight(minions: Ints, turns: int) -> Any:
    blows = ice.Pool([d(10), d(8), d(6)]).expand()

    @cache
    def survivors(front: Ints) -> Any:
        ways: Any = Counter()
        for faces, weight in blows.items():
            odds = [weight]
            for size, blow in zip(front, reversed(faces), strict=False):
                falls = min(size, blow - 1)
                odds = [way * times for way in odds for times in (falls, size - falls)]
            for fate, way in enumerate(odds):
                ways[fate] += way
        fates = product(*((0, max(4, size - 2)) for size in front))
        return Die([tuple(filter(None, fate)) for fate in fates], times=[*ways.values()]).simplify()

    def turn(*mob: int) -> Any:
        return survivors(mob[:3]).map(lambda left: tuple(sorted(left + mob[3:], reverse=True)), star=False)

    return _walk(minions, turn, turns).map(lambda mob: (len(mob), max(mob, default=0)), star=False)


def _team_up(attacks: int, edges: int) -> Any:
    def edge(low: int, high: int, marvel: int) -> Any:
        if low + high + min(6, marvel) < 14 and low < marvel:
            return Die([(min(max(low, n), high), max(n, high), marvel) for n in range(1, 7)])
        return Die([(low, high, max(marvel, n)) for n in range(2, 8)])

    def damage(low: int, high: int, marvel: int) -> int:
        return 0 if low + high + min(6, marvel) < 14 else 58 if marvel == 7 else 4 * marvel + 5

    first = Die([(min(a, b), max(a, b), c + 1) for a, b, c in product(range(1, 7), repeat=3)])
    return attacks @ first.map(cache(edge), star=True, repeat=edges).map(damage, star=True)


def _blaster_hits(damage: int, strength: int, hits: int) -> Any:
    names = "unhurt", "stunned", "wounded", "incapacitated", "mortally_wounded", "killed"
    lucky = d(6).explode(depth=14).reroll([1], depth="inf")

    def total(size: int) -> Any:
        return Die([d(6).lowest(size - 1, size - 2), (size - 1) @ d(6) + lucky], times=[1, 5])

    result = (total(damage) - total(strength)).map(lambda excess: bisect((0, 4, 9, 13, 16), excess))

    def hit(level: int) -> Any:
        return result.map(lambda new: new if new > level else min(5, level + (new >= 2)))

    return Die([0]).map(cache(hit), star=False, repeat=hits).map(lambda level: names[level])


def _vis_study(seasons: int, aura: int) -> Any:
    # Seven doublings reach the highest score from anywhere. The thousands are warping.
    doubled = Die([256])
    for times in range(6, 0, -1):
        doubled = Die([doubled, *(face << times for face in range(2, 11))])

    def score(experience: int) -> int:
        return (isqrt(8 * experience + 1) - 1) // 2

    @cache
    def gain(pawns: int) -> Any:
        zero = (pawns @ ice.coin(1, 10)).map(lambda botches: 1000 * min(2, botches) or aura)
        return Die([zero, doubled + aura, *range(2 + aura, 10 + aura)])

    def season(state: int) -> Any:
        gains = gain(-(-score(state % 1000) // 5))
        return gains.map(lambda n: min(210, (state + n) % 1000) + 1000 * min(2, (state + n) // 1000))

    end = Die([55]).map(cache(season), star=False, repeat=seasons)
    return end.map(lambda state: (score(state % 1000), state >= 2000))


def _square_of_scores() -> Any:
    bonus = [bisect((4, 6, 9, 13, 16, 18), score) - 3 for score in range(19)]
    rows = [(a, b, c, bonus[a + b + c]) for a, b, c in product(range(1, 7), repeat=3)]

    # The columns are alike, so they are kept in order.
    def add_row(x: int, y: int, z: int, total: int) -> Any:
        return Die(Counter((*sorted((x + a, y + b, z + c)), total + more) for a, b, c, more in rows))

    @cache
    def last_row(x: int, y: int, z: int) -> Any:
        return Die(Counter(bonus[x + a] + bonus[y + b] + bonus[z + c] + more for a, b, c, more in rows))

    return _walk((0, 0, 0, 0), add_row, 2).map(lambda x, y, z, total: last_row(x, y, z) + total, star=True)


def _dealt_scores() -> Any:
    # The order of the piles does not matter, so the next is the one with the lowest card left.
    @cache
    def piles(cards: Ints) -> Any:
        if len(cards) == 3:
            return Die([(sum(cards), sum(cards))])
        counts, ways, times = Counter(cards[1:]), [], []
        for a, b in combinations_with_replacement(counts, 2):
            if weight := comb(counts[a], 2) if a == b else counts[a] * counts[b]:
                rest, score = list(cards[1:]), cards[0] + a + b
                rest.remove(a)
                rest.remove(b)
                ways.append(piles(tuple(rest)).map(lambda e, n=score: (min(e[0], n), max(e[1], n)), star=False))
                times.append(weight)
        return Die(ways, times=times)

    return piles((1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 6, 6, 6, 6))


def _prep_fire(squads: int) -> Any:
    chart = (2, 2, 1, 1, 0), (3, 3, 2, 1, 1, 0), (3, 3, 3, 2, 1, 1, 0), (4, 4, 3, 3, 2, 1, 1, 0)
    two = 2 @ d(6)
    failures = cache(lambda count, morale: count @ (two > morale).simplify())

    @cache
    def checked(state: int, penalty: int) -> Any:
        """The tens are steady squads, and the units broken ones."""
        if penalty < 0:
            return Die([state])
        return state - 9 * failures(state // 10, 7 - penalty) - failures(state % 10, 8 - penalty)

    def fire(target: Any, column: int, rate: int) -> Any:
        def read(coloured: int, white: int) -> tuple[int, bool]:
            results = chart[column - 1 - (coloured == white)]
            return results[coloured + white - 2] if coloured + white - 2 < len(results) else -1, coloured <= rate

        shots = ice.map(read, d(6), d(6))

        @cache
        def burst(state: int) -> Any:
            """A shot that changes nothing and keeps the rate is rolled again. Below zero, the gun has stopped."""
            shot = shots.map(lambda penalty, on: checked(state, penalty) - (0 if on else 100), star=True)
            return shot.reroll([state], depth="inf").map(lambda to: to + 100 if to < 0 else burst(to)).simplify()

        return target.map(burst, star=False)

    return fire(fire(fire(Die([10 * squads]), 4, 3), 3, 2), 2, 1).map(lambda state: divmod(state, 10))


def _ending(start: Ints, step: Callable[..., Any], times: int, ends: list[str], rest: str, per_turn: int = 1) -> Any:
    """When and how a walk ends. A step ends it with a tuple of one, which is a place in `ends`."""
    step, going, ways = cache(step), Die([start]), {}
    for number in range(times):
        after = going.map(step, star=True)
        scale = after.denominator() // going.denominator()
        ways = {words: weight * scale for words, weight in ways.items()}
        for place, words in enumerate(ends):
            if weight := after.quantity((place,)):
                ways[words.format(number // per_turn + 1)] = weight
        going = Die({state: weight for state, weight in after.items() if len(state) > 1})
    return Die({**ways, rest: going.denominator()})


def _extended_task(track: int, intervals: int) -> Any:
    work = (5 @ Die([1, 2, 0, 0, 101, 101])).map(lambda n: max(0, n % 100 - max(0, 2 - n // 100))).simplify()
    successes = cache(lambda size: size @ Die([2, 1, 0], times=[4, 9, 7]))

    @cache
    def worked(done: int, breaks: int, momentum: int) -> Any:
        def after(more: int) -> Ints:
            total = breaks + (more >= 5) + (more > 0 and done + more >= track)
            return (0,) if total >= 4 else (min(track, done + more), total, momentum)

        return work.map(after)

    def attempt(done: int, breaks: int, momentum: int) -> Any:
        bought = 2 if momentum >= 3 else min(1, momentum)
        left, need = momentum - (0, 1, 3)[bought], max(1, 3 - breaks)
        return successes(2 + bought).map(
            lambda n: worked(done, breaks, min(6, left + n - need)) if n >= need else (done, breaks, left)
        )

    return _ending((0, 0, 0), attempt, intervals, ["done in {}"], "out of time")


def _spotlight(foe_health: int, actions: int) -> Any:
    dealt = (2 @ d(8) + 3).map(lambda n: 1 + (n >= 11) + (n >= 20))
    taken = (d(20) >= 8).if_else((2 @ d(10) + 2).map(lambda n: 1 + (n >= 9) + (n >= 17)), 0).simplify()

    @cache
    def action(bonus: int) -> Any:
        def read(hope: int, fear: int) -> Any:
            if hope == fear:
                return 1, 3, 0
            return outcome(hope > fear, hope + fear + bonus >= 15)

        outcome = cache(lambda up, hit: ice.tupleize(int(up), dealt if hit else 0, 0 if up and hit else taken))
        return ice.map(read, d(12), d(12)).simplify()

    def turn(foe: int, health: int, hope: int, armour: int) -> Any:
        if not foe or not health:
            return foe, health, hope, armour

        def after(gain: int, harm: int, marks: int) -> Ints:
            if harm >= foe:
                return 0, health, 0, 0
            saved = marks > 1 and armour > 0
            if marks - saved >= health:
                return 1, 0, 0, 0
            return foe - harm, health - marks + saved, max(0, hope - 1) + gain, armour - saved

        return action(4 if hope else 2).map(after, star=True)

    end = _walk((foe_health, 7, 2, 3), turn, actions)
    return end.map(lambda s: ("wins" if not s[0] else "fights on" if s[1] else "falls", s[1]), star=False)


def _tavern_brawl(wounds: int, rounds: int) -> Any:
    tens = d(100) // 10
    luck = tens - tens

    @cache
    def test(edge: int, soldier: bool) -> Any:
        """The harm done. `edge` is the attacker's Advantage, less the defender's."""
        return (luck + edge + (1 if soldier else -1)).map(lambda lead: lead + 2 if lead + soldier > 0 else 0)

    def assail(own: int, other: int, edge: int, soldier: bool) -> Any:
        def after(harm: int) -> Ints:
            if harm >= other:
                return (int(soldier),)
            return other - harm, own, -min(3, max(0, edge) + 1) if harm else min(3, max(0, -edge) + 1), not soldier

        return test(edge, soldier).map(after)

    endings = ["the thug in round {}", "the soldier in round {}"]
    return _ending((wounds, wounds + 3, 0, True), assail, 2 * rounds, endings, "the watch arrives", per_turn=2)


def _goose(players: int, most: int) -> Any:
    geese = {5, 9, 14, 18, 23, 27, 32, 36, 41, 45, 50, 54, 59}
    # The hundreds are turns to wait.
    hazards, two = {6: 12, 19: 119, 31: 231, 42: 30, 52: 252, 58: 1}, 2 @ d(6)

    def move(square: int, pace: int) -> int:
        if (square, pace) == (0, 9):
            return 26
        while True:
            square += pace
            if square > 63:
                square, pace = 126 - square, -pace
            if square not in geese:
                return hazards.get(square, square)

    @cache
    def turn(square: int) -> Any:
        return square - 100 if square >= 100 else square if square == 63 else two.map(lambda pace: move(square, pace))

    piece, out = Die([0]), [36**most]
    for _ in range(most):
        piece = piece.map(turn, star=False)
        out.append(piece.quantity("!=", 63) * out[0] // piece.denominator())
    ways = {0: out[-1] ** players}
    for seat in range(1, players + 1):
        ways[seat] = sum(now ** (seat - 1) * (was - now) * was ** (players - seat) for was, now in pairwise(out))
    return Die(ways)


def _first_city(rounds: int) -> Any:
    crops = {(0, 0, 0): 7, (1, 0, 0): 5, (0, 1, 0): 4, (0, 0, 1): 5, (1, 0, 1): 5, (1, 1, 0): 4}

    @cache
    def produce(wool: int, grain: int, ore: int) -> Any:
        ways = Counter({(wool + w, grain + g, ore + o): times for (w, g, o), times in crops.items()})
        held = wool + grain + ore
        for _ in range(held // 2 if held > 7 else 0):
            if wool:
                wool -= 1
            elif grain >= ore:
                grain -= 1
            else:
                ore -= 1
        ways[wool, grain, ore] += 6
        return Die(ways)

    hands, ways = Die([(0, 0, 0)]), {}
    for turn in range(1, rounds + 1):
        after = hands.map(produce, star=True, repeat=4)
        hands = Die({(w, g, o): n for (w, g, o), n in after.items() if 4 * (max(0, 3 - o) + max(0, 2 - g)) > w})
        ways[turn] = (after.denominator() - hands.denominator()) * 36 ** (4 * (rounds - turn))
    return Die({**ways, 0: hands.denominator()})


def _chaos_tests(tests: int, blessings: int, curses: int) -> Any:
    shifts = 1, 1, 0, 0, -1, -1, -1, -1, -2, -2, -2, -2, -3, -3, -4
    passes = cache(lambda lead: sum(lead + shift >= 0 for shift in shifts))

    # A state has the tests passed, the blessings and the curses, in two digits each.
    @cache
    def test(bag: int) -> Any:
        good, bad = divmod(bag, 100)
        ways = {}
        for blessed, cursed in product(range(good + 1), range(bad + 1)):
            drawn = blessed + cursed
            orders = comb(good, blessed) * comb(bad, cursed) * factorial(drawn) * factorial(15 + good + bad - drawn)
            left, won = bag - 100 * blessed - cursed, passes(2 + 2 * (blessed - cursed))
            ways[left], ways[left + 10000] = orders * (16 - won), orders * won
        return Die(ways).simplify()

    step = cache(lambda state: test(state % 10000) + (state - state % 10000))
    return Die([100 * blessings + curses]).map(step, star=False, repeat=tests) // 10000


class _RunStarts(ice.MultisetEvaluator):
    def initial_state(self, order: Any, *_: Any) -> Ints:
        if order < 0:
            raise ice.UnsupportedOrder
        return 0, 0

    def next_state(self, state: Ints, _order: Any, card: int, count: int) -> Ints:
        return state[0] + card * (count > state[1]), count

    def final_outcome(self, state: Ints, *_: Any) -> int:
        return state[0]


def _sushi_plate(size: int) -> Any:
    # In order: squid, salmon, egg, wasabi, tempura, sashimi, dumplings, the three maki, and what scores nothing.
    counts = 5, 10, 5, 6, 14, 14, 14, 6, 12, 8, 14

    @cache
    def group(first: int, last: int, held: int) -> Any:
        """The hundreds are points, and the rest is rolls."""
        deal = ice.Deck(dict(enumerate(counts[first:last], first))).deal(held)
        return deal.expand().map(worth, star=False)

    def worth(cards: Ints) -> int:
        nigiri, dumplings = [3 - card for card in cards if card < 3], min(5, cards.count(6))
        points = sum(nigiri) + 2 * sum(nigiri[: cards.count(3)]) + dumplings * (dumplings + 1) // 2
        points += 5 * (cards.count(4) // 2) + 10 * (cards.count(5) // 3)
        return 100 * points + sum(card - 6 for card in cards if 6 < card < 10)

    def mixed(parts: list[Any]) -> Any:
        return Die(parts, times=[part.denominator() for part in parts])

    fish = [mixed([group(0, 4, n) + group(4, 7, held - n) for n in range(held + 1)]) for held in range(size + 1)]
    return mixed([fish[n] + group(7, 11, size - n) for n in range(size + 1)]).map(lambda packed: divmod(packed, 100))


def _ball_game(innings: int, mercy: int) -> Any:
    @cache
    def rest(outs: int, bases: int, room: int) -> Any:
        """The runs still to come. Each base is a bit, and the bits above the third are runs."""
        if outs >= 3 or not room:
            return Die([0])
        plays = [(outs, (2 * bases + 1) << far) for far in (3, 2, 1, 0)]
        plays += [(outs, bases | bases + 1), (outs + 1, bases), (outs + 1 + bases % 2, bases & 6)]
        plays.append((outs + 1, bases + 4 if bases & 4 and outs < 2 else bases))
        ways = []
        for down, runners in plays:
            runs = min(room, (runners >> 3).bit_count())
            ways.append(rest(down, runners & 7, room - runs) + runs if runs else rest(down, runners, room))
        return Die(ways, times=[1, 1, 2, 6, 3, 8, 8, 7])

    half = rest(0, 0, mercy).simplify()
    side = (innings - 1) @ half
    return (side - side - half).map(lambda lead: lead if lead > 0 else half + lead)


def _derelict(scares: int, save: int) -> Any:
    # The hundreds are conditions. Below zero is the Stress of one who has died.
    effects = [(-2, 0), *[(1, 0)] * 3, *[(2, 0)] * 4, *[(1, 100)] * 4, *[(0, 100)] * 3, *[(-5, 100)] * 2]

    @cache
    def panic(state: int) -> Any:
        stress = state % 100
        ways = [state - stress + min(20, max(2, stress + more)) + lasting for more, lasting in effects[:stress]]
        return Die(ways + [-stress] * (stress - 17) + [state] * (20 - stress))

    @cache
    def scare(state: int, forced: bool) -> Any:
        if state < 0:
            return state
        safe, worse = max(0, save - 5 * (state // 100)), state + (state % 100 < 20)
        if forced:
            return Die([panic(state), panic(worse)], times=[safe, 100 - safe])
        doubles = sum(face >= safe for face in range(0, 100, 11))
        return Die([state, worse, panic(worse)], times=[safe, 100 - safe - doubles, doubles])

    states = Die([2])
    for number in range(1, scares + 1):
        states = states.map(scare, number % 3 == 0, star=False)
    return states.map(lambda state: (state > 0, abs(state) % 100))


def _longest_rise(rolls: int, size: int) -> Any:
    # Patience sorting: the state is the top of each pile.
    def place(*tops: int) -> Any:
        spots = ((face, bisect_left(tops, face)) for face in range(size))
        return Die([(*tops[:at], face, *tops[at + 1 :]) for face, at in spots])

    return _walk((), place, rolls).map(len, star=False)


def _rolls_to_prime(size: int) -> Any:
    prime = cache(lambda n: n > 1 and all(n % factor for factor in range(2, isqrt(n) + 1)))
    going, ends = Die([0]), []
    while going.denominator() * 10**10 > size ** len(ends):
        after = going + d(size)
        going = Die({total: weight for total, weight in after.items() if not prime(total)})
        ends.append(after.denominator() - going.denominator())
    return Die({rolls: weight * size ** (len(ends) - rolls) for rolls, weight in enumerate(ends, 1)})


CAMPAIGNS: list[Case] = [
    Case("Stun and Body", "haymaker(24, 20)", [lambda: _haymaker(24, 20)], decode=_three_fields),
    Case("Crafting charms", "masterwork(21)", [lambda: _masterwork(21)]),
    Case("Ten Candles", "last_night(6)", [lambda: _last_night(6)]),
    Case("Singles and wild dice", "warband(6, 8)", [lambda: _warband(6, 8)]),
    Case("Margin times damage", "gear_duel(12)", [lambda: _gear_duel(12)]),
    Case("Ties cancel", "casino_night(5)", [lambda: _casino_night(5)]),
    Case(
        "Max, Mid and Min",
        "mob_fight([d12, d12, d10, d10, d10, d8, d8, d8, d6, d6], 5)",
        [lambda: _mob_fight((12, 12, 10, 10, 10, 8, 8, 8, 6, 6), 5)],
    ),
    Case("Edges", "team_up(10, 3)", [lambda: _team_up(10, 3)]),
    Case("Wild die that cancels", "blaster_hits(9, 8, 4)", [lambda: _blaster_hits(9, 8, 4)]),
    Case("Doubling stress die", "vis_study(8, 3)", [lambda: _vis_study(8, 3)]),
    Case("Square of scores", "square_of_scores", [_square_of_scores]),
    Case("Scores from cards", "dealt_scores", [_dealt_scores]),
    Case("Rate of fire", "prep_fire(4)", [lambda: _prep_fire(4)]),
    Case("Extended task", "extended_task(18, 10)", [lambda: _extended_task(18, 10)]),
    Case("Hope and Fear", "spotlight(10, 10)", [lambda: _spotlight(10, 10)]),
    Case("Advantage in a brawl", "tavern_brawl(13, 6)", [lambda: _tavern_brawl(13, 6)]),
    Case("Game of the Goose", "goose(4, 40)", [lambda: _goose(4, 40)]),
    Case("First city", "first_city(6)", [lambda: _first_city(6)]),
    Case("Blessings and curses", "chaos_tests(8, 6, 5)", [lambda: _chaos_tests(8, 6, 5)]),
    Case("Runs of cards", "no_thanks(9)", [lambda: _RunStarts().evaluate(ice.Deck(range(3, 36)).deal(9))]),
    Case("Sushi Go", "sushi_plate(9)", [lambda: _sushi_plate(9)]),
    Case("Dice baseball", "ball_game(9, 10)", [lambda: _ball_game(9, 10)]),
    Case("Stress and panic", "derelict(24, 45)", [lambda: _derelict(24, 45)]),
    Case("Longest rise", "longest_rise(12, 8)", [lambda: _longest_rise(12, 8)]),
    Case("Prime total", "rolls_to_prime(6)", [lambda: _rolls_to_prime(6)]),
]
