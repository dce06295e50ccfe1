"""Questions of `odds.py --fresh`, on the rules of odds_fresh.rules, with the ways of an expert in icepool."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise
from math import comb, factorial
from typing import Any

import icepool as ice
from icepool import Die, d
from odds_peers import Case

Ints = tuple[int, ...]


def _walk(start: Any, step: Callable[..., Any], times: Any) -> Any:
    """A state is a tuple of the step's arguments, and each state's step is worked out once."""
    return Die([start]).map(cache(step), star=True, repeat=times)


def _first_turns(reached: list[tuple[int, int]]) -> dict[int, int]:
    """From the chance of being done by each turn, to weights for each turn over the last denominator."""
    weights = [0, *(ways * (reached[-1][1] // total) for ways, total in reached)]
    return {turn: after - before for turn, (before, after) in enumerate(pairwise(weights), 1)}


class _WildAction(ice.MultisetEvaluator):
    """The boxes marked, and whether there is a twist."""

    def initial_state(self, *_: Any) -> Any:
        return 0, False

    def next_state(self, state: Any, _order: Any, face: int, count: int) -> Any:
        return (max(state[0], (face >= 4) + (face == 6)), state[1] or count > 1) if count else state


def _clear_track(size: int, cut: int, boxes: int, tries: int) -> Any:
    evaluator = _WildAction()
    actions = [evaluator.evaluate(d(6).pool(n).lowest(n - cut)) for n in (size, size + 1)]
    # Boxes and harm add up to two for each try, so the state needs no harm.
    ways: Any = Counter()
    states: Any = {(0, False): 1}
    scale = 6 ** (size + 1)
    for done in range(1, tries + 1):
        after: Any = Counter()
        for (marked, helped), weight in states.items():
            for (marks, twist), times in actions[helped].items():
                share = weight * times * (1 if helped else 6)
                if marked + marks >= boxes:
                    ways[True, 2 * done - marked - marks] += share * scale ** (tries - done)
                else:
                    after[marked + marks, twist] += share
        states = after
    for (marked, _), weight in states.items():
        ways[False, 2 * tries - marked] += weight
    return Die(ways)


def _blackbird_session(traits: int, obstacles: Ints, scenes: int) -> Any:
    @cache
    def passed(spare: int, done: int) -> Any:
        if done == scenes * len(obstacles):
            return Die([0])
        place = done % len(obstacles)
        if not place and spare < 7:
            return passed(7, done)
        spent = min(spare, max(0, 2 * obstacles[place] - traits))
        fails = sum(comb(traits + spent, hits) for hits in range(obstacles[place]))
        after = [passed(spare - spent, done + 1) + 1, passed(min(10, spare + 1), done + 1)]
        return Die(after, times=[2 ** (traits + spent) - fails, fails])

    return passed(7, 0)


def _lake_and_river(lake: int, river: Ints) -> Any:
    class Sets(ice.MultisetEvaluator):
        def initial_state(self, *_: Any) -> Ints:
            return 0, 0

        def next_state(self, state: Any, _order: Any, face: int, count: int) -> Any:
            reading = 10 * (count + river.count(face)) + face
            if reading > state[0]:
                return reading, state[0] if state[0] >= 20 else 0
            return (state[0], reading) if reading >= 20 and reading > state[1] else state

    return Sets().evaluate(Die(range(10)).pool(lake))


def _oath_campaign(warbands: int, targets: int, garrison: int) -> Any:
    # The hundreds are doublers on one side, and skulls on the other, where the units are half swords.
    shields = targets @ Die({0: 2, 1: 2, 2: 1, 100: 1})
    defence = shields.map(lambda n: min(2 * warbands, (n % 100 << n // 100) + garrison))
    attack = (warbands @ Die({1: 3, 2: 2, 104: 1})).map(lambda n: n // 100 * 100 + n % 100 // 2)

    def left(packed: int, against: int) -> int:
        force = warbands - packed // 100
        sacrifice = max(0, against + 1 - packed % 100)
        return 2 * (force - sacrifice) + 1 if sacrifice <= force else 2 * (force - force // 2)

    return ice.map(left, attack, defence, star=False)


def _arena_bout(rounds: int) -> Any:
    # All pairs of pools share this count. It goes down the faces, and holds 32 bits for each number of wounds.
    # `spare` is how many more defence dice than attack dice have shown so far.
    @cache
    def block(face: int, attack: int, defence: int, spare: int) -> int:
        if not face or not attack:
            return 0 if attack else face**defence
        return sum(comb(defence, n) * strike(face, attack, defence - n, spare + n) for n in range(defence + 1))

    @cache
    def strike(face: int, attack: int, defence: int, spare: int) -> int:
        counted = attack if face >= 3 else spare + defence
        return sum(
            comb(attack, n) * block(face - 1, attack - n, defence, spare - n)
            << 32 * max(0, min(n, counted) - max(0, spare))
            for n in range(attack + 1)
        )

    @cache
    def wounds(attack: int, defence: int) -> Any:
        return Die({n: block(6, attack, defence, 0) >> 32 * n & 2**32 - 1 for n in range(attack + 1)})

    # A gladiator's dice in all tell both pools.
    def turn(player: int, own: int, other: int) -> Any:
        if not own:
            return player, 0, 0
        attack = 4 if (own, player) == (9, 2) else (own + 1) // 2
        defence = 5 if (other, player) == (9, 1) else other // 2
        return wounds(attack, defence).map(lambda n: (3 - player, other - n, own) if other - n > 1 else (player, 0, 0))

    return _walk((1, 9, 9), turn, 2 * rounds).map(lambda player, own, _: 0 if own else player, star=True)


def _island_glory(contests: int) -> Any:
    heroes = [
        ice.Pool([d(n) for n in sides]).highest(2).sum() + d(4)
        for sides in ((6, 6, 8), (6, 8, 10), (8, 8, 6, 6), (6, 12))
    ]

    def glory(target: int) -> Any:
        prevailing: Any = sum(ice.coin(hero.quantity(">=", target), hero.denominator()) for hero in heroes)
        return prevailing.map(lambda n: target + (n - 1) * -(-target // 2) + 4 - n if n else 4)

    return contests @ (ice.highest(d(8), d(10), d(12)) + 5).map(glory).simplify()


def _closing_shots(yellows: int, distance: int) -> Any:
    # The hundreds are range, and the ten thousands surges. A miss is left out until the end.
    thrown = Die([10202, 302, 402, 501, 10601]) + yellows @ Die([10100, 101, 201, 10001, 2, 10002])
    shields = Die([0, 1, 1, 1, 2, 3]) + Die([0, 2, 2, 2, 3, 4])
    pierced = (shields - 2).clip(0, None)
    harm = cache(lambda n: (n // 2 - (pierced if n % 2 else shields)).clip(0, None))

    def shot(spaces: int) -> Any:
        def hearts(n: int) -> int:
            short = spaces - n // 100 % 100
            surges = n // 10000 - (short > 0)
            return 0 if short > 2 or surges < 0 else 2 * (n % 100 + 2 * (surges > 0)) + (surges > 1)

        return Die([0, thrown.map(hearts).map(harm, star=False)], times=[1, 5])

    return sum(shot(spaces) for spaces in range(1, distance + 1))


def _barbarian_turn(throws: int) -> Any:
    rolls = cache(lambda size: d(6).pool(size).expand())

    @cache
    def judge(faces: Ints) -> Any:
        """The damage and the dice to keep."""
        shown = sum(1 << face for face in set(faces))
        fours = shown & shown >> 1 & shown >> 2 & shown >> 3
        swords = tuple(face for face in faces if face <= 3)
        if fours & fours >> 1:
            return 15, faces
        damage = 9 if fours else 2 * len(swords) - 2 if len(swords) >= 3 else 0
        return damage, swords if len(swords) >= 4 else tuple(face for face in range(2, 6) if shown >> face & 1)

    @cache
    def throw(kept: Ints) -> Any:
        if len(kept) == 5:
            return Die([judge(kept)])
        return rolls(5 - len(kept)).map(lambda faces: judge(tuple(sorted(kept + faces))), star=False)

    keeps = cache(lambda kept: throw(kept).marginals[1])
    last = Die([()]).map(keeps, star=False, repeat=throws - 1)
    return last.map(lambda kept: throw(kept).marginals[0], star=False)


def _siege(besiegers: Ints, garrison: Ints) -> Any:
    @cache
    def hits(size: int, leaders: int, needs: int) -> Any:
        coin = ice.coin(7 - needs, 6)
        led = min(size, leaders)
        return (size @ coin).map(lambda n: min(led, size - n) @ coin + n).simplify()

    @cache
    def hurt(regulars: int, elites: int, taken: int) -> Ints:
        if not taken or not regulars + elites:
            return regulars, elites
        if regulars and (regulars + elites > 5 or not elites):
            return hurt(regulars - 1, elites, taken - 1)
        return hurt(regulars + 1, elites - 1, taken - 1)

    # A siege that is over has -1 for the besiegers' elites.
    def fight(regulars: int, elites: int, guards: int, knights: int) -> Any:
        if elites < 0:
            return regulars, elites, guards, knights

        def after(dealt: int, taken: int) -> Ints:
            (a, b), (x, y) = hurt(regulars, elites, taken), hurt(guards, knights, dealt)
            return (a + 1, b - 1, x, y) if b and x + y else (a + b, -1, x + y, 0)

        ours, theirs = hits(min(5, regulars + elites), besiegers[2], 6), hits(min(5, guards + knights), garrison[2], 5)
        return ice.map(after, ours, theirs, star=False)

    return _walk((*besiegers[:2], *garrison[:2]), fight, besiegers[1] + 1).marginals[::2]


def _hack_melee(blows: int, threshold: int) -> Any:
    eight = (d(8) - 1).explode(depth=11) + 1
    twenty = d(20).map({20: (d(6) - 1).explode(depth=12) + 20})
    hit, near = (twenty + 2 > twenty), (twenty + 12 > twenty)
    times = [hit.quantity(True), near.quantity(True) - hit.quantity(True), near.quantity(False)]
    wound = Die([eight + eight - 1, (eight - 5).clip(0, None), 0], times=times).simplify()
    # Twice the harm, and one more for writhing.
    going = Die({2 * n: weight * (3 if n > threshold else 10) for n, weight in wound.items()})
    ending = Die({2 * n + 1: weight * 7 for n, weight in wound.items() if n > threshold})
    rest = Die([0])
    for _ in range(blows):
        rest = Die([going + rest, ending], times=[going.denominator(), ending.denominator()])
    return rest


def _anima_strike(attack: int, defence: int, armour: int, damage: int) -> Any:
    rest = d(100)
    for opens_on in range(98, 90, -1):
        rest = Die([d(opens_on - 1), Die(range(opens_on, 101)) + rest], times=[opens_on - 1, 101 - opens_on])
    roll = Die([d(3) - d(100), Die(range(4, 90)), Die(range(90, 101)) + rest], times=[3, 86, 11])
    # Only thirty margins matter, so the two rolls are never subtracted.
    weights = [roll.quantity(n) for n in range(roll.min_outcome(), roll.max_outcome() + 1)]
    tails = list(accumulate(reversed(weights)))[::-1]

    def reaching(lead: int) -> int:
        padded = [tails[0]] * -lead + tails[max(0, lead) :]
        return sum(weight * tail for weight, tail in zip(weights, padded, strict=False))

    leads = [10 * tenths + 20 + 10 * armour + defence - attack for tenths in range(1, 31)]
    at_least = [roll.denominator() ** 2, *map(reaching, leads), 0]
    return Die([damage * tenths // 10 for tenths in range(31)], times=[a - b for a, b in pairwise(at_least)])


def _samurai_check(ring: int, skill: int, needed: int) -> Any:
    # A face is its rank, a spare digit, and one digit each for skill bursts, ring bursts, successes and strife.
    strained, clean, ring_burst, skill_burst, perfect = 100011, 200010, 300111, 401011, 501010
    pool = ice.Pool(
        {
            Die({0: 3, strained: 1, clean: 1, ring_burst: 1}): ring,
            Die({0: 5, strained: 2, clean: 3, skill_burst: 1, perfect: 1}): skill,
        }
    )
    kept = pool.highest(ring).sum() % 10000

    # From here the hundreds are successes, up to those needed, and the units strife.
    def trim(n: int) -> int:
        return min(n // 100, needed) * 100 + n % 100

    rings = Die({0: 3, 101: 1, 100: 1}), Die([101])
    skills = Die({0: 5, 101: 2, 100: 3}), Die([101, 100])

    def chain(plain: Any, bursts: Any) -> Any:
        rest = Die([plain, bursts], times=[5, 1])
        for _ in range(13):
            rest = Die([plain, (bursts + rest).map(trim)], times=[5, 1])
        return rest

    ring_chain, skill_chain = chain(*rings), chain(*skills)

    @cache
    def further(bursts: int) -> Any:
        if not bursts:
            return Die([0])
        return (further(bursts - 1) + ring_chain if bursts % 10 else further(bursts - 10) + skill_chain).map(trim)

    ends = kept.map(lambda n: further(n // 100) + (n // 10 % 10 * 100 + n % 10))
    return ends.map(lambda n: 2 * (n % 100) + (n // 100 >= needed))


def _base_thirteen() -> Any:
    # Only the differences matter: each circle of them stands for as many rolls as its span leaves room for.
    # The circle is turned to start at a lowest die, and such starts share its weight. Two odd gaps add one bonus.
    ways: Any = Counter()
    states: Any = {(0, 0, 1, 0, 0, 0): 1}
    for place in range(6):
        after: Any = Counter()
        for (last, top, lowest, odd, high, low), weight in states.items():
            for face in range(6 if place < 5 else 1):
                gap = last - face
                seen = lowest + (not face and place < 5)
                after[face, max(top, face), seen, odd + gap % 2, max(high, gap), min(low, gap)] += weight
        states = after
    for (_, top, lowest, odd, high, low), weight in states.items():
        ways[6 + odd // 2, 13 + high, 13 + low] += weight * (6 - top) * 60 // lowest
    return Die(ways)


class _MethodSix(ice.MultisetEvaluator):
    def initial_state(self, order: Any, *_: Any) -> Ints:
        if order > 0:
            raise ice.UnsupportedOrder
        return (8,) * 6

    def next_state(self, state: Any, _order: Any, face: int, count: int) -> Any:
        scores = list(state)
        for place, score in enumerate(state):
            if not count:
                break
            taken = min(count, (18 - score) // face)
            scores[place] += taken * face
            count -= taken
        return tuple(scores)

    def final_outcome(self, state: Any, *_: Any) -> Ints:
        return state.count(18), sum(score >= 15 for score in state)


def _ablating_fire(size: int, hit_points: int, stopping: int, shots: int) -> Any:
    # Misses change nothing, so count the hits that it takes. The hundreds are sixes in a roll, and armour in a state.
    thrown = (size @ Die([1, 2, 3, 4, 5, 106])).map(lambda n: n % 100 + 100 * (n >= 200))

    @cache
    def loss(armour: int) -> Any:
        return thrown.map(lambda n: (max(0, n % 100 - armour) + 5 * (n >= 100), n % 100 > armour > 0), star=False)

    @cache
    def step(state: int) -> Any:
        armour, left = divmod(state, 100)
        if not left:
            return 0
        return loss(armour).map(lambda harm, worn: state - harm - 100 * worn if harm < left else 0, star=True)

    state, fallen = Die([100 * stopping + hit_points]), []
    for _ in range(shots):
        state = state.map(step, star=False)
        fallen.append((state.quantity(0), state.denominator()))
    hits = _first_turns(fallen)
    ways = {
        shot: sum(hits[n] * comb(shot - 1, n - 1) * 7**n * 3 ** (shot - n) for n in range(1, shot + 1))
        * 10 ** (shots - shot)
        for shot in range(1, shots + 1)
    }
    return Die({0: state.denominator() * 10**shots - sum(ways.values()), **ways})


def _vexing_rounds(rounds: int, attacks: int, needs: int) -> Any:
    plain = [needs - 1, 19 - needs, 2]
    keen = [(needs - 1) ** 2, 18**2 - (needs - 1) ** 2, 20**2 - 18**2]
    one = d(8) + 5

    @cache
    def landed(done: int, inspired: bool) -> Any:
        """The damage from a hit on, and from a critical hit on."""
        hit = rest(done + 1, True, inspired) + one
        return hit, hit + d(8)

    @cache
    def rest(done: int, vexed: bool, inspired: bool) -> Any:
        if done == rounds * attacks:
            return Die([0])
        if not inspired and done % attacks == 0:
            return rest(done, vexed, True)
        miss = rest(done + 1, False, False)
        spent = done % attacks == attacks - 1
        if inspired:
            miss = Die([miss, *landed(done, False)], times=plain)
        return Die([miss, *landed(done, inspired and not spent)], times=keen if vexed else plain)

    return rest(0, False, True)


def _hold_corridor(length: int, aliens: int, turns: int) -> Any:
    # Of 36 shots: those that miss, jam, kill, and both kill and jam.
    shots = (20, 5, 10, 1), (12, 4, 18, 2)

    # The bolter is 0 if fresh, 1 if its fire is sustained, and 2 if jammed. Commands that can't be used are dropped.
    @cache
    def move(state: Ints, moves: int) -> Any:
        distance, kills, commands, bolter = state
        if distance <= 1 or kills == aliens:
            return [((0, kills, 0, 0), 36)]
        if bolter == 2:
            if not commands:
                return [((distance - 1, kills, 0, 2 if moves else 0), 36)]
            commands, bolter = commands - 1, 0
        commands, behind = min(commands, moves), min(length, distance + 1)
        miss, jam = (1, 2) if moves else (0, 0)
        after = [(distance - 1, kills, commands, miss), (distance - 1, kills, commands, jam)]
        after += [(behind, kills + 1, commands, 0), (behind, kills + 1, commands, jam)]
        return list(zip(after, shots[bolter], strict=True))

    states: Any = {(length, 0, 0, 0): 1}
    for _ in range(turns):
        states = {(*now[:2], n, 0): weight * (1 + (n == 5)) for now, weight in states.items() for n in range(1, 6)}
        for moves in range(5, -1, -1):
            ahead: Any = Counter()
            for state, weight in states.items():
                for now, times in move(state, moves):
                    ahead[now] += weight * times
            states = ahead
    return Die(states).map(lambda now: (now[1], not now[0] and now[1] < aliens), star=False)


def _deep_dive(tank: int) -> Any:
    plans = (9, 2), (6, 3)

    # A diver who is home has a depth of -1.
    @cache
    def swim(player: int, depth: int, carried: int, occupied: int) -> Any:
        turn_at, wants = plans[player]
        heading = -1 if carried else 1
        ends: Any = Counter()
        for total, weight in ((2, 1), (3, 2), (4, 3), (5, 2), (6, 1)):
            spaces = max(0, total - carried)
            now = depth + heading * (spaces + (occupied > 0 and 0 < (occupied - depth) * heading <= spaces))
            takes = carried < wants and (carried > 0 or now >= turn_at)
            ends[(now, carried + takes) if now > 0 else (-1, carried)] += weight
        return list(ends.items())

    # A Die for each state would cost more than all the arithmetic, so the weights are kept by hand.
    ways: Any = Counter()
    states: Any = {(tank, (0, 0), (0, 0)): 1}
    turn = 0
    while states:
        after: Any = Counter()
        ways = Counter({haul: 9 * weight for haul, weight in ways.items()})
        for (air, own, other), weight in states.items():
            if air <= 0 or own[0] == other[0] == -1:
                haul = own[1] * (own[0] < 0), other[1] * (other[0] < 0)
                ways[haul[::-1] if turn % 2 else haul] += 9 * weight
            elif own[0] < 0:
                after[air, other, own] += 9 * weight
            else:
                for now, times in swim(turn % 2, *own, other[0]):
                    after[air - own[1], other, now] += times * weight
        states = after
        turn += 1
    return Die(ways)


def _expedition(explorers: int, enough: int, nerve: int) -> Any:
    # Any order of the same cards is as likely, so count the sets of treasures that fall short, by size and share.
    shares = [gems // explorers for gems in (1, 2, 3, 4, 5, 5, 7, 7, 9, 11, 11, 13, 14, 15, 17)]
    deck = ice.Deck(shares)
    ways: Any = Counter()

    def weight(treasures: int, hazards: int) -> int:
        """The orders of the deck that start with given treasures, different hazards, and then a given card."""
        drawn = treasures + hazards
        return comb(5, hazards) * int(3**hazards) * factorial(drawn) * factorial(29 - drawn)

    hands = [deck.deal(size).sum() for size in range(16) if sum(shares[:size]) < enough]
    for size, totals in enumerate(hands):
        for total, sets in totals.items():
            if total < enough:
                ways[0] += sets * sum(2 * hazards * weight(size, hazards) for hazards in range(nerve))
                ways[total] += sets * 3 * (6 - nerve) * weight(size, nerve - 1)
    for last, copies in deck.items():
        others = ice.Deck(list((Counter(shares) - Counter([last])).elements()))
        for size in range(len(hands) if last else 0):
            each = copies * sum(weight(size, hazards) for hazards in range(nerve))
            for total, sets in others.deal(size).sum().items():
                if total < enough <= total + last:
                    ways[total + last] += sets * each
    return Die(ways)


def _highest_bid(size: int, wanted: int) -> Any:
    def run(cards: int, length: int) -> int:
        return length - (cards ^ (2**length - 1) if cards >> length - 1 else cards).bit_length()

    holdings = Die(range(128)).map(lambda cards: (cards.bit_count(), cards >> 6, run(cards, 7)))
    ways: Any = Counter()
    for (jacks, top), sets in Counter((cards.bit_count(), run(cards, 4)) for cards in range(16)).items():

        def game(count: int, ace: int, more: int, *, jacks: int = jacks, top: int = top) -> Ints:
            return count, (top + 1 + more * (top == 4 and ace == jacks // 4)) * (count + jacks >= wanted)

        suit = holdings.map(game, star=True)
        hands: Any = {(jacks, 0): sets}
        for base in (12, 11, 10, 9):
            after: Any = Counter()
            for (held, bid), weight in hands.items():
                for (count, level), times in suit.items():
                    if held + count <= size:
                        after[held + count, max(bid, base * level)] += weight * times
            hands = after
        ways.update({bid: weight for (held, bid), weight in hands.items() if held == size})
    return Die(ways)


def _lost_cities(size: int) -> Any:
    # The hundreds are wagers.
    colour = ice.Deck([100, 100, 100, *range(2, 11)])

    @cache
    def score(colours: int, cards: int) -> Any:
        if colours == 1:
            return colour.deal(cards).sum().map(lambda n: max(0, (n % 100 - 20) * (1 + n // 100) + 20 * (cards >= 8)))
        some = 1 if colours % 2 else colours // 2
        rest = colours - some
        splits = range(max(0, cards - 12 * rest), min(12 * some, cards // 2 if some == rest else cards) + 1)
        times = [
            comb(12 * some, n) * comb(12 * rest, cards - n) * (1 + (some == rest and 2 * n < cards)) for n in splits
        ]
        return Die([score(some, n) + score(rest, cards - n) for n in splits], times=times)

    return score(5, size)


def _tank_battle(missiles: int, heavies: int, turns: int) -> Any:
    columns = {1: (2, 2, 2), 2: (1, 2, 3), 3: (0, 2, 4), 4: (0, 1, 5)}

    # Harm is two for a tank destroyed, and one for a tank disabled, however many targets there are.
    @cache
    def harm(ready: int, guns: int, armour: int) -> Any:
        if not ready:
            return Die([0])
        together = 2 - ready % 2
        result = Die(range(3), times=columns[min(4, max(1, together * guns // armour))])
        before = harm(ready - together, guns, armour)
        return ice.map(lambda n, more: n + (min(more, 1) if n % 2 else more), before, result, star=False)

    # A side's strength is twice its tanks, less one if one is disabled.
    def phase(first: bool, own: int, other: int) -> Any:
        dealt = harm(own // 2, 3, 3) if first else harm(own // 2, 4, 2)
        return dealt.map(lambda n: (not first, max(0, other - n), own + own % 2))

    ends = _walk((True, 2 * missiles, 2 * heavies), phase, 2 * turns)
    return ends.map(lambda _, ours, theirs: ((ours + 1) // 2, theirs // 2), star=True)


def _overland(hexes: int, rations: int, days: int) -> Any:
    pace, lost, game = (4, 3, 2, 1), (1, 2, 2, 3), (2, 3, 1, 1)
    onward = (5, 2, 2, 1), (2, 5, 2, 1), (2, 2, 6, 0), (2, 3, 0, 5)
    # The units are terrain, the tens food and the thousands hexes. -1 has arrived, and -2 has starved.
    arrived, starved = -1, -2

    @cache
    def change(here: int, food: int) -> Any:
        def camp(there: int, gained: int) -> Any:
            fed = 1000 * gained + there - 10
            return Die([fed + 10 * min(rations, food + 2), fed + 10 * food], times=[game[there], 6 - game[there]])

        moved = Die([camp(there, pace[here]) for there in range(4)], times=onward[here])
        return Die([camp(here, 0), moved], times=[lost[here], 6 - lost[here]])

    @cache
    def step(state: int) -> Any:
        if state < 0:
            return state
        ends = change(state % 10, state // 10 % 100).items()
        far = state // 1000 * 1000
        return Die(
            [arrived if n + far >= 1000 * hexes else starved if n % 1000 < 10 else n + far for n, _ in ends],
            times=[weight for _, weight in ends],
        )

    state, there = Die([10 * rations]), []
    for _ in range(days):
        state = state.map(step, star=False)
        there.append((state.quantity(arrived), state.denominator()))
    return Die({-1: state.quantity(">=", 0), 0: state.quantity(starved), **_first_turns(there)})


def _all_different(size: int) -> Any:
    # Only the numbers of faces that show once, and more than once, matter.
    @cache
    def loners(once: int, more: int, left: int) -> Any:
        if not left:
            return Die([once])
        ways = [(once - 1, more + 1, once), (once, more, more), (once + 1, more, 8 - once - more)]
        return Die([loners(a, b, left - 1) for a, b, n in ways if n], times=[n for *_, n in ways if n])

    # -1 is before the first roll. With `repeat="inf"`, icepool 2.1.3 is wrong if the start may already be an end.
    ends = Die([-1]).map(lambda n: n if n in (0, size) else loners(max(0, n), 0, size - max(0, n)), repeat="inf")
    return ends == size


def _knock_down(ours: Ints, theirs: Ints) -> Any:
    @cache
    def lead(mine: Ints, yours: Ints) -> Any:
        if not mine or not yours:
            return len(yours) - len(mine)
        totals = {*mine, *yours}
        after = [lead(without(mine, total), without(yours, total)) for total in totals]
        return Die(after, times=[6 - abs(total - 7) for total in totals])

    @cache
    def without(tokens: Ints, total: int) -> Ints:
        if total not in tokens:
            return tokens
        place = tokens.index(total)
        return tokens[:place] + tokens[place + 1 :]

    return lead(ours, theirs)


def _flag_first(n: int) -> Any:
    return n % 2 == 1, n // 2


FRESH: list[Case] = [
    Case("Cut and twist", "clear_track(5, 1, 12, 14)", [lambda: _clear_track(5, 1, 12, 14)]),
    Case(
        "Personal pool",
        "blackbird_session(3, [2, 3, 4, 3, 5], 6)",
        [lambda: _blackbird_session(3, (2, 3, 4, 3, 5), 6)],
    ),
    Case("Lake and River", "lake_and_river(10, [4, 4, 9])", [lambda: _lake_and_river(10, (4, 4, 9))]),
    Case("Doubled shields", "oath_campaign(16, 6, 4)", [lambda: _oath_campaign(16, 6, 4)], decode=_flag_first),
    Case("Gladiators", "arena_bout(5)", [lambda: _arena_bout(5)]),
    Case("Glory", "island_glory(6)", [lambda: _island_glory(6)]),
    Case("Range and surges", "closing_shots(3, 10)", [lambda: _closing_shots(3, 10)]),
    Case("Chasing a straight", "barbarian_turn(4)", [lambda: _barbarian_turn(4)]),
    Case("Siege", "siege(army(4, 6, 4), army(3, 3, 2))", [lambda: _siege((4, 6, 4), (3, 3, 2))]),
    Case("Threshold of pain", "hack_melee(4, 12)", [lambda: _hack_melee(4, 12)], decode=lambda n: (n // 2, n % 2 == 1)),
    Case("Rising open roll", "anima_strike(120, 90, 3, 65)", [lambda: _anima_strike(120, 90, 3, 65)]),
    Case("Kept with strife", "samurai_check(4, 3, 4)", [lambda: _samurai_check(4, 3, 4)], decode=_flag_first),
    Case("Base thirteen", "base_thirteen", [_base_thirteen]),
    Case("Method VI", "method_six(10)", [lambda: _MethodSix().evaluate(d(6).pool(10))]),
    Case("Ablated armour", "ablating_fire(4, 50, 13, 16)", [lambda: _ablating_fire(4, 50, 13, 16)]),
    Case("Vex and inspiration", "vexing_rounds(5, 3, 11)", [lambda: _vexing_rounds(5, 3, 11)]),
    Case("Overwatch", "hold_corridor(10, 10, 4)", [lambda: _hold_corridor(10, 10, 4)]),
    Case("Shared air", "deep_dive(25)", [lambda: _deep_dive(25)]),
    Case("Incan Gold", "expedition(3, 12, 4)", [lambda: _expedition(3, 12, 4)]),
    Case("Matadors", "highest_bid(10, 5)", [lambda: _highest_bid(10, 5)]),
    Case("Lost Cities", "lost_cities(20)", [lambda: _lost_cities(20)]),
    Case("Combat results", "tank_battle(12, 8, 4)", [lambda: _tank_battle(12, 8, 4)]),
    Case("Overland", "overland(30, 6, 18)", [lambda: _overland(30, 6, 18)]),
    Case("All different", "all_different(8)", [lambda: _all_different(8)]),
    Case(
        "Knock 'em down",
        "knock_down([4, 5, 6, 6, 7, 7, 7, 8, 8, 9], [5, 5, 6, 6, 7, 7, 8, 8, 9, 10])",
        [lambda: _knock_down((4, 5, 6, 6, 7, 7, 7, 8, 8, 9), (5, 5, 6, 6, 7, 7, 8, 8, 9, 10))],
    ),
]
