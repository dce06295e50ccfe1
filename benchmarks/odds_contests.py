"""Questions of `odds.py --games`, on the rules of odds_contests.rules, with the ways of an expert in icepool."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cache
from math import comb, factorial, log
from typing import Any

import icepool as ice
from icepool import Die, d
from odds_peers import Case

Ints = tuple[int, ...]


def _walk(start: Any, step: Callable[..., Any], times: Any) -> Any:
    """A state is a tuple of the step's arguments, and each state's step is worked out once."""
    return Die([start]).map(cache(step), star=True, repeat=times)


def _gathering_storm(storm: int, rounds: int) -> Any:
    half, spared = ice.coin(1, 2), ice.coin(2, 3)
    gained = storm @ half

    @cache
    def lightning(thunder: int, turn: int) -> Any:
        if not thunder or turn > rounds:
            return Die([0])
        after = gained + thunder if turn % 2 else (gained + thunder) @ spared
        return thunder @ half + after.map(lambda left: lightning(left, turn + 1))

    return lightning(1, 1)


def _monster_hunt(hunters: int, endurance: int, rounds: int) -> Any:
    class Round(ice.MultisetEvaluator):
        def initial_state(self, order: Any, *_: Any, weak: int) -> Any:
            if order > 0:
                raise ice.UnsupportedOrder
            return 2, 0, 0, weak

        def next_state(self, state: Any, _order: Any, face: int, count: int) -> Any:
            wanted, total, ruin, weak = state
            taken = min(wanted, count)
            return wanted - taken, total + taken * face, count if face == weak else ruin, weak

        def final_outcome(self, state: Any, *_: Any, **__: Any) -> int:
            return 2 * state[2] + (state[1] >= endurance)

    evaluator = Round()

    def hunt(weak: int) -> Any:
        rest = Die([0])
        for size in reversed(range(hunters, hunters + rounds)):
            rest = evaluator.evaluate(d(6).pool(size), weak=weak).map(lambda n, *, rest=rest: n if n % 2 else rest + n)
        return rest

    return d(6).map(hunt)


def _cumulative_check(skill: int, tries: int) -> Any:
    def quality(packed: int) -> int:
        # The hundreds are ones, and the thousands twenties.
        left = skill - packed % 100
        if packed >= 2000 or (left < 0 and packed // 100 % 10 < 2):
            return 0
        return min(6, max(1, -(-left // 3)))

    @cache
    def check(penalty: int) -> Any:
        return sum(
            Die([max(0, n - score + penalty) + 100 * (n == 1) + 1000 * (n == 20) for n in range(1, 21)])
            for score in (13, 12, 14)
        ).map(quality)

    @cache
    def ends(total: int, failures: int, done: int) -> Any:
        if total >= 10 or done == tries:
            return done if total >= 10 else 0
        return check(failures).map(lambda level: ends(total + level, failures + (not level), done + 1))

    return ends(0, 0, 0)


def _grudge_match(wounds: int, rounds: int) -> Any:
    def side(size: int, needs: int) -> Any:
        return size @ Die([0, 1, 100], times=[needs - 1, 6 - needs, 1])

    def wins_in(lands: Any, hits: int) -> Any:
        def step(got: int, turn: int) -> Any:
            return (got, turn) if got == hits else lands.map(lambda hit: (got + hit, turn + 1))

        return _walk((0, 0), step, rounds).map(lambda got, turn: turn if got == hits else 99, star=True)

    reaver = wins_in((side(4, 5) > side(3, 4)).simplify(), wounds)
    knight = wins_in((side(3, 4) > side(2, 5)).simplify(), -(-wounds // 2))
    return ice.map(
        lambda a, b: "Both stand." if a == b == 99 else "The reaver wins." if a <= b else "The knight wins.",
        reaver,
        knight,
    )


def _valiant_contest(knight: int, giant: int) -> Any:
    coin = ice.coin(1, 2)

    @cache
    def ends(ours: int, theirs: int) -> Any:
        if not ours or not theirs:
            return ours - theirs

        def after(heads: int) -> Any:
            lead = heads - theirs
            if not lead:
                return ice.Reroll
            return ends(ours, max(0, theirs - lead)) if lead > 0 else ends(max(0, ours + lead), theirs)

        return ((ours + theirs) @ coin).map(after).simplify()

    return ends(knight, giant)


def _wicked_conflict(ours: Ints, theirs: Ints) -> Any:
    mine, yours = (ice.map(lambda a, b: 100 * max(a, b) + min(a, b), d(x), d(y)) for x, y in (ours, theirs))

    def judge(a: int, b: int) -> int:
        return 2 if a // 100 >= b // 100 * 2 else -2 if b // 100 >= a // 100 * 2 else (a > b) - (a < b)

    @cache
    def exchange(holder: int) -> Any:
        return ice.map(judge, mine + d(6) * 100 if holder > 0 else mine, yours + d(6) * 100 if holder < 0 else yours)

    @cache
    def ends(holder: int, done: int) -> Any:
        if abs(holder) == 2 or done == 3:
            return (holder > 0) - (holder < 0), done
        return exchange(holder).map(lambda result: ends(result, done + 1))

    return ends(0, 0)


def _broadside(red: int, blue: int, black: int, shields: int) -> Any:
    # The hundreds are accuracy, and the ten thousands criticals.
    reds = red @ Die({0: 2, 100: 1, 1: 2, 10001: 2, 2: 1})
    blues = blue @ Die({100: 1, 1: 2, 10001: 1})
    blacks = black @ Die({0: 1, 1: 2, 10002: 1})

    def trim(n: int) -> int:
        return n % 100 + 100 * min(2, n // 100 % 100) + 10000 * (n >= 10000)

    def harm(n: int) -> Any:
        accuracy, damage = divmod(n % 10000, 100)
        hull = max(0, (damage if accuracy else -(-damage // 2)) - shields - 3 * (accuracy < 2))
        return hull, n >= 10000 and hull > 0

    return ((reds.map(trim) + blues.map(trim)).map(trim) + blacks.map(trim)).map(harm)


def _council(rank: int, target: int, attempts: int) -> Any:
    def won(feat: int, packed: int) -> int:
        return 1 + packed // 100 if feat == 11 or feat + packed % 100 >= target else 0

    favoured = d(12).highest(2) - 1
    fresh, weary = (ice.map(won, favoured, rank @ Die([*low, 4, 5, 106])) for low in ((1, 2, 3), (0, 0, 0)))
    fresh = fresh.map({0: 1000})
    step = cache(lambda state: (weary if state >= 2000 else fresh) + state)
    return Die([0]).map(step, star=False, repeat=attempts) % 1000


def _gatling_turn(size: int, throws: int) -> Any:
    # The hundreds are Gatlings, and the ten thousands dynamite.
    one = Die({0: 3, 1: 1, 100: 1, 10000: 1})

    @cache
    def step(state: int) -> Any:
        sticks, guns = divmod(state // 100, 100)
        return state if sticks >= 3 or guns >= 3 else (size - sticks - guns) @ one + state

    ends = Die([0]).map(step, star=False, repeat=throws)
    return ends.map(lambda n: (n % 100, n // 100 % 100 >= 3, n >= 30000))


def _overed_check(size: int, critical: int) -> Any:
    low, crit = d(critical - 1), ice.coin(11 - critical, 10)
    # Each die is critical some times running, and then shows a low face. The check is the highest of these.
    one = low
    for _ in range(20):
        one = crit.if_else(one + 10, low)
    return one.highest(size)


def _power_flurry(blows: int) -> Any:
    two = 2 @ d(6)
    further = (two - 2).explode([8, 9, 10], depth=12)
    blow = two.map(lambda n: 0 if n == 2 else (further + (n - 2) if n >= 10 else Die([n - 2])) - 3)
    return blows @ blow.clip(0, None)


def _adept_blow(attack: int, defence: int, damage: int, armour: int) -> Any:
    open_die = cache(lambda sides: d(sides).explode(depth=int(log(10**10, sides))))
    thrown = cache(lambda level: open_die(level // 2 * 2 - 2) + open_die((level + 1) // 2 * 2 - 2))
    levels = (thrown(attack) - defence).map(lambda over: 0 if over < 0 else min(14, damage + over // 5 * 2))
    return levels.map(lambda level: (thrown(level) - armour).clip(0, None) if level else 0)


def _snake_draft(players: int, seat: int) -> Any:
    picks = {turn * players + (players + 1 - seat if turn % 2 else seat) for turn in range(6)}
    kept = [int(place in picks) for place in range(6 * players, 0, -1)]
    return d(6).highest(4, 3).pool(6 * players)[kept].sum()


def _salvaged_score(abilities: int) -> Any:
    one = d(6).pool(4).expand().map(lambda faces: (sum(faces[1:]), faces[0]), star=False)
    # With all scores at or above a floor, only the dropped dice matter. Differences then give the lowest score.
    ways: Any = Counter()
    above: Any = {}
    for floor in range(18, 2, -1):
        dropped: Any = Counter()
        for (score, face), weight in one.items():
            if score >= floor:
                dropped[face] += weight
        totals = Die(dropped).highest(abilities, 3)
        for total, weight in totals.items():
            ways[max(0, total - floor)] += weight - above.get(total, 0)
        above = dict(totals.items())
    return Die(ways)


def _chromatic_orb(slot: int, needs: int) -> Any:
    def split(size: int) -> Any:
        """Twice the damage, and one more if any dice match."""
        ways = {2 * total + 1: weight for total, weight in (size @ d(8)).items()}
        if size <= 8:
            for total, weight in ice.Deck(range(1, 9)).deal(size).sum().items():
                ways[2 * total] = weight * factorial(size)
                ways[2 * total + 1] -= ways[2 * total]
        return Die(ways)

    orb = Die([0, split(slot + 2), split(2 * slot + 4)], times=[needs - 1, 20 - needs, 1])
    rest = orb // 2
    for _ in range(slot):
        rest = orb.map(lambda n, *, rest=rest: rest + n // 2 if n % 2 else n // 2)
    return rest


def _stunts_to_win(health: int, rounds: int) -> Any:
    def dice(a: int, b: int, stunt: int) -> int:
        points = stunt if len({a, b, stunt}) < 3 else 0
        return 0 if a + b + stunt < 10 else 2 + (points >= 2) + (points >= 5)

    blow = (ice.map(dice, d(6), d(6), d(6)) @ d(6) - 3).clip(0, None).simplify()
    dealt, fallen = Die([0]), [0]
    for _ in range(rounds):
        dealt = (dealt + blow).clip(None, health)
        fallen.append(dealt.quantity(health) * blow.denominator() ** (rounds - len(fallen)))
    ways = {turn: fallen[turn] - fallen[turn - 1] for turn in range(1, rounds + 1)}
    return Die({0: dealt.denominator() - fallen[-1], **ways})


def _sleep_spell(slot: int, goblins: int) -> Any:
    spell, band = (3 + 2 * slot) @ d(8), (2 @ d(6)).pool(goblins)
    covered = [band.lowest(count).sum() <= spell for count in range(1, goblins + 1)]
    at_least = [covered[0].denominator(), *(test.quantity(True) for test in covered), 0]
    return Die({count: at_least[count] - at_least[count + 1] for count in range(goblins + 1)})


def _clearing_war(cats: int, birds: int, battles: int) -> Any:
    faces = Die(range(4)).pool(2).expand()

    def battle(attacker: int, defender: int) -> Any:
        return faces.map(
            lambda low, high: (max(0, defender - min(high, attacker)), max(0, attacker - min(low, defender))), star=True
        )

    ends = _walk((cats, birds), battle, battles)
    return ends.marginals[::-1] if battles % 2 else ends


def _arena(size: int, turns: int) -> Any:
    # Only the number of dice in the arena matters, since their faces all differ.
    @cache
    def throws(hand: int, lying: int) -> Any:
        if not hand:
            return Die([(0, lying)])
        ways = [(hand + 1, lying - 1), throws(hand - 1, lying), throws(hand - 1, min(5, lying + 1))]
        return Die(ways, times=[lying, 1, 5 - lying]).simplify()

    def turn(player: int, hand: int, other: int, lying: int) -> Any:
        if not hand:
            return player, 0, 0, 0
        return throws(hand, lying).map(
            lambda left, now: (3 - player, other, left, now) if left else (3 - player, 0, 0, 0), star=True
        )

    return _walk((1, size, size, 1), turn, turns).map(lambda state: 0 if state[1] else state[0], star=False)


class _Coloretto(ice.MultisetEvaluator):
    def initial_state(self, *_: Any) -> Any:
        return (0, 0, 0), 0

    def next_state(self, state: Any, _order: Any, colour: int, count: int) -> Any:
        best, rest = state
        if colour == 7:
            return best, rest + 2 * count
        ranked = sorted((*best, comb(min(count, 6) + 1, 2)))
        return tuple(ranked[1:]), rest - ranked[0]

    def final_outcome(self, state: Any, *_: Any) -> int:
        return sum(state[0]) + state[1]


def _coloretto(size: int) -> Any:
    return _Coloretto().evaluate(ice.Deck(range(8), times=[9] * 7 + [10]).deal(size))


class _Meld(ice.MultisetEvaluator):
    """Cards 0 to 7 are king and queen by suit, from hearts to spades. Then come the jack, the nine and all others."""

    def initial_state(self, order: Any, *_: Any) -> Ints:
        if order < 0:
            raise ice.UnsupportedOrder
        return 0, 2, 2, 0

    def next_state(self, state: Any, _order: Any, card: int, count: int) -> Ints:
        points, kings, queens, last = state
        if card > 8:
            return points + count * (card == 9), 0, 0, 0
        if card == 8:
            return points + (0, 8, 80)[kings] + (0, 6, 60)[queens] + (0, 4, 30)[min(last, count)], 0, 0, 0
        if card % 2 == 0:
            return points, min(kings, count), queens, count
        return points + min(last, count) * (4 if card == 1 else 2), kings, min(queens, count), count * (card == 7)

    def final_outcome(self, state: Any, *_: Any) -> int:
        return state[0]


def _court_meld(size: int) -> Any:
    return _Meld().evaluate(ice.Deck(range(11), times=[2] * 10 + [28]).deal(size))


def _gather_power(needed: int) -> Any:
    # The spell is done at a card if the hand reaches the need, but did not without that card.
    suit = ice.Deck(range(2, 15))
    sums = [suit.deal(count).sum() for count in range(14) if sum(range(2, count + 2)) < needed]
    ways: Any = Counter()
    for drawn in range(needed):
        for count, totals in enumerate(sums[: drawn + 1]):
            short = totals.quantity("<", needed - drawn + count)
            ways[drawn] += short * comb(39, drawn - count) * factorial(drawn) * factorial(54 - drawn)
    # So far these are the orders of the deck that call for one more card. Some of those cards are jokers.
    wild = {drawn: 2 * going // (54 - drawn) for drawn, going in ways.items()}
    return Die({0: sum(wild.values()), **{n + 1: ways[n] - wild[n] - ways[n + 1] for n in range(needed)}})


def _new_world() -> Any:
    two = 2 @ d(6)
    flux = two - 7

    # The hundreds count the conditions for farming.
    @cache
    def seas(air: int, dry: bool) -> Any:
        water = Die([0]) if dry else (flux + (air - 4 * (air <= 1 or air >= 10))).clip(0, 10)
        return water.map(lambda n: max(0, n - 8) + (air <= 3 or air >= 10) + 100 * (4 <= air <= 9 and 4 <= n <= 8))

    def land(size: int) -> Any:
        air = (flux + size).clip(0, None) if size else Die([0])
        return air.map(lambda n: seas(n, size <= 1)) + (size <= 1) + (size <= 4)

    def society(people: int) -> Any:
        rule = (flux + people).map(lambda n: (n <= 0 or n == 5) - 2 * (n == 13))
        return rule + (0, 1, 1, 1, 1, 101, 100, 100, 0, 2, 4)[people]

    port = two.map(lambda n: (6, 6, 6, 4, 4, 2, 2, 0, 0, 0, -4)[n - 2])
    total = (two - 2).map(land) + (two - 2).map(society) + (port + d(6) + 10)
    return total.map(lambda n: (max(0, n % 100 - 10), n >= 200))


class _WidestGap(ice.MultisetEvaluator):
    def initial_state(self, *_: Any) -> Ints:
        return 0, 0

    def next_state(self, state: Any, _order: Any, face: int, count: int) -> Any:
        last, widest = state
        return (face, max(widest, abs(face - last)) if last else 0) if count else state

    def final_outcome(self, state: Any, *_: Any) -> int:
        return state[1]


def _square_products(rolls: int) -> Any:
    # The low five bits are the primes with odd powers.
    masks = Die([0, 1, 2, 0, 4, 3, 8, 1, 0, 5, 16, 2])
    step = cache(lambda state: masks.map(lambda mask: (state ^ mask) + 32 * (state % 32 == mask)))
    return Die([0]).map(step, star=False, repeat=rolls) // 32


CONTESTS: list[Case] = [
    Case("Storm and Thunder", "gathering_storm(5, 8)", [lambda: _gathering_storm(5, 8)]),
    Case(
        "Weak points",
        "monster_hunt(4, 12, 8)",
        [lambda: _monster_hunt(4, 12, 8)],
        decode=lambda n: (n % 2 == 1, n // 2),
    ),
    Case("Three d20", "cumulative_check(8, 10)", [lambda: _cumulative_check(8, 10)]),
    Case("Criticals first", "grudge_match(8, 20)", [lambda: _grudge_match(8, 20)]),
    Case("Coins lost", "valiant_contest(12, 13)", [lambda: _valiant_contest(12, 13)]),
    Case("Doubling wins", "wicked_conflict([d12, d8], [d10, d10])", [lambda: _wicked_conflict((12, 8), (10, 10))]),
    Case("Broadside", "broadside(8, 8, 6, 4)", [lambda: _broadside(8, 8, 6, 4)]),
    Case("Council", "council(4, 20, 10)", [lambda: _council(4, 20, 10)]),
    Case("Gatling and dynamite", "gatling_turn(6, 4)", [lambda: _gatling_turn(6, 4)]),
    Case("Critical value", "overed_check(12, 8)", [lambda: _overed_check(12, 8)]),
    Case("Power table", "power_flurry(4)", [lambda: _power_flurry(4)]),
    Case("Step dice", "adept_blow(13, 9, 8, 5)", [lambda: _adept_blow(13, 9, 8, 5)]),
    Case("Snake draft", "snake_draft(4, 1)", [lambda: _snake_draft(4, 1)]),
    Case("Salvaged score", "salvaged_score(6)", [lambda: _salvaged_score(6)]),
    Case("Chromatic Orb", "chromatic_orb(4, 8)", [lambda: _chromatic_orb(4, 8)]),
    Case("Stunt points", "stunts_to_win(90, 25)", [lambda: _stunts_to_win(90, 25)]),
    Case("Sleep", "sleep_spell(3, 10)", [lambda: _sleep_spell(3, 10)]),
    Case("War in a clearing", "clearing_war(15, 14, 8)", [lambda: _clearing_war(15, 14, 8)]),
    Case("Dice in the arena", "arena(8, 16)", [lambda: _arena(8, 16)]),
    Case("Coloretto", "coloretto(18)", [lambda: _coloretto(18)]),
    Case("Pinochle", "court_meld(16)", [lambda: _court_meld(16)]),
    Case("Gathering power", "gather_power(50)", [lambda: _gather_power(50)]),
    Case("A new world", "new_world", [_new_world]),
    Case("Widest gap", "widest_gap(8, 20)", [lambda: _WidestGap().evaluate(d(20).pool(8))]),
    Case("Square products", "square_products(20)", [lambda: _square_products(20)]),
]
