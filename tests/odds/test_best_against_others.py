"""Best play beside brute force over every strategy, and beside the Storm model checker."""

from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from rulec.odds.budget import NeverEnds
from rulec.project.api import LoadedPack
from rulec.runtime.errors import RequirementFailed, RulesError
from support import built, codes, compiled
from support.random_rules import PRELUDE, Writer, best_by_running

PARTS = """
record purse (coins: int, note: text = "")
deck tokens
  | Token | Count | Worth |
  | Tin   | 2     | 1     |
  | Lead  | 1     | 1     |
  | Gold  | 1     | 3     |
decision dare (seen: int) = seen > 1
decision stake (most: int) = 0
  from 0..clamp(most, 0, 2)
table fork roll d2
  | Roll | Gain                        |
  | 1    | {1d2 if dare(0) else 1}     |
  | 2    | {stake(1) * (roll d3 - 2)}  |
steps gamble (changes held: purse)
  bet = stake(held.coins)
  held.coins += bet * (roll d3 - 2)
  held.note += "Bet {bet}."
  return bet
steps bonus_round (base: int)
  return base + (roll d3 if dare(base) else 2)
"""
VALUES = ["a", "b", "mine.coins", "sum(kept)", "count(kept)", "1", "2", "a - b", "max(kept)", "kept[1]"]
ACTS = [
    *("roll d2", "roll d3 - 2", "(draw tokens).worth", "sum([t.worth for t in draw 2 from tokens])"),
    *("count(pool 2d2 where it > b)", "(roll fork).gain", "gamble(mine)", "bonus_round(a)", "stake(b)", "roll kept"),
]


def random_game(random):
    def act():
        return random.choice(ACTS if random.random() < 0.6 else VALUES)

    def test():
        return random.choice([f"dare({random.choice(VALUES)})"] * 2 + [f"{act()} > {random.choice(VALUES)}"])

    def block(depth, looping):
        lines = []
        for _ in range(random.randint(1, 2) + 2 * (depth == 2)):
            kind = random.random()
            if depth and kind < 0.3:
                lines += [f"if {test()}", *block(depth - 1, looping), "else", *block(0, looping)]
            elif depth == 2 and kind < 0.45:
                lines += [random.choice(["repeat 2", f"for n{len(lines)} in kept"]), *block(1, True)]
            elif kind < 0.55:
                lines += [f"if {test()}", "  " + random.choice(["stop"] * looping + [f"return {act()}", "return a"])]
            elif kind < 0.62:
                lines.append(random.choice(['require a < 3, "Too much."', "shuffle tokens", "discard tokens.gold"]))
            else:
                lines.append(
                    random.choice(["a += {}", "a -= {}", "b = {}", "kept += [{}]", "a = b * ({})"]).format(act())
                )
        return [f"  {line}" for line in lines]

    result = random.choice(["a", "a + 2 * sum(kept)", "mine.coins - a", "a * b", "kept[count(kept)] + a"])
    start = ["steps game", "  a = 0", "  b = 1", "  kept = [1]", "  mine = purse(1)"]
    question = random.choice(["game", "-3 * game", "game >= 2", "game == 1", "game / 2"])
    return "\n".join([PARTS, *start, *block(2, False), f"  return {result}", ""]), question


def agrees_with_running(text, question):
    """Whether the game was small enough to tell."""
    game = built(text)
    asked = game.question(question)
    try:
        expected = best_by_running(game.program.compile(asked), asked.type == "bool", 1_500)
    except OverflowError:
        return False
    except RulesError:
        with pytest.raises(RulesError):
            LoadedPack(game).roll(f"best({question})")
        return True
    pack = LoadedPack(game)
    if expected is None:
        with pytest.raises(RequirementFailed):
            pack.roll(f"best({question})")
        return True
    found = pack.odds(question, best=True)
    assert found.best == expected == (found.chance(True) if asked.type == "bool" else found.mean()), text + question
    assert all(advice.notes for advice in found.strategy)
    return True


@pytest.mark.parametrize("batch", range(4))
def test_no_strategy_does_better_in_a_game_of_many_decisions(batch):
    assert sum(agrees_with_running(*random_game(Random(20 * batch + seed))) for seed in range(20)) >= 10


def test_no_strategy_does_better_among_all_kinds_of_rule():
    games = [PRELUDE + Writer(Random(seed)).program()[0] for seed in range(16)]
    assert sum(agrees_with_running(text, "inner(wager(1)).a - wager(1)") for text in games if not codes(text)) >= 4


HELPERS = """
record find (gold: int, risk: int)
record sack (rolls: list of 0..7, least: int)
stat worth (xs: list of int) = sum(xs)
stat swayed (xs: list of int) = count(xs)
modifier first_counts
  swayed += xs[1]
steps hits (xs: list of int, least: int)
  return count(xs where it >= least)
steps moved (xs: list of int, least: int)
  least += 1
  return count(xs where it >= least)
steps is_high (x: int)
  return x > 2
steps checked (x: int)
  require x != 3, "A three."
  return x
steps bounded (xs: list of 0..4)
  return sum(xs)
steps scored (xs: list of int, least: int)
  points = 0
  for x in xs
    if x > least
      points += 2 * x
    else if x == 1
      points -= 1
  return points
steps weighed (xs: list of int)
  points = 0
  for x in xs
    points += points + x
  return points
steps evens (xs: list of int)
  return xs where remainder(it, 2) == 0
steps add_die (changes xs: list of int)
  xs += [roll d3 if dare(0) else 2]
"""
FIGURES = [
    *("sum(log)", "count(log)", "worth(log)", "(swayed(log) with first_counts)", "bounded(log)", "weighed(log)"),
    *("count(log where it == 1)", "count(log where it >= n)", "sum([x * n for x in log where it != 2])"),
    *("hits(log, 2)", "hits(log, n)", "hits(log, n + 1)", "moved(log, n)", "scored(log, n)", "sum(evens(log))"),
    *("max(log + [0])", "min([9] + (log where it > n))", "sum(highest(log, 2))", "sum(lowest(log, abs(n)))"),
    *("(1 if n in log else 0)", "(2 if any([x > n for x in log]) else 0)", "count(log where is_high(it))"),
    *("sum([checked(x) for x in log])", "sum([floor(6 / (x - n)) for x in log where it != n])"),
    *("max([count(log where it == k) for k in 1..3])", "count(log where it < count(log))", "(log + [0])[1]"),
    *("sum([f.gold for f in bag])", "count(bag where it.risk > n)", "hits([f.risk for f in bag], n)"),
    *("hits(held.rolls, held.least)", "sum(held.rolls)", "(0 if log == [] else max(log))"),
]
CHANGES = [
    *("log += [roll d3]", "log = [roll d3] + log", "log += pool 2d2", "add_die(log)", "log += [(draw tokens).worth]"),
    *("bag += [find(roll d2, roll d2)]", "held.rolls += [roll d3]", "n = roll d3"),
]
PURE_CHANGES = [
    *("log = log where it != n", "log = [x + 1 for x in log]", "n += 1", "held.least += 1", "held.rolls += log"),
    *("log = highest(log, 2)", "a += {}", "a += {}", "n = {}", "log += [{}]", "bag += [find(n, {})]"),
]


def game_of_lists(random):
    """It reads few figures of its lists, so that many of them merge."""
    figures = random.sample(FIGURES, random.randint(1, 3))

    def figure():
        return random.choice(figures)

    turn = [[random.choice(CHANGES[: random.choice([3, 8])])]]
    turn += [[random.choice(PURE_CHANGES).format(figure())] for _ in range(random.randint(0, 2))]
    turn += [[f"if dare({figure()})", "  " + random.choice(["stop", "return a", "a -= 1"])]]
    turn += [[f"if {figure()} == {random.randint(1, 4)}", "  return -1"]] * random.randint(0, 1)
    random.shuffle(turn)
    lines = ["a = 0", "n = roll d2", "log = [2]", "bag = [find(1, 1)]", "held = sack([1], 2)", "repeat 3"]
    lines += [f"  {line}" for some in turn for line in some]
    lines.append("return " + random.choice(["a + {}", "{} - {}", "a + {} * {}"]).format(figure(), figure()))
    text = "\n  ".join([f"{PARTS}{HELPERS}steps game", *lines]) + "\n"
    return text, random.choice(["game", "-game", "game >= 3", "game == 2"])


@pytest.mark.parametrize("batch", range(3))
def test_no_strategy_does_better_where_figures_stand_for_a_list(batch):
    assert sum(agrees_with_running(*game_of_lists(Random(20 * batch + seed))) for seed in range(20)) >= 10


def random_maze(random, rooms):
    """By room, door and face of a d3: another room, or 100 and a prize. Some doors only lead round in circles."""

    def door():
        return [random.randint(1, rooms) if random.random() < 0.8 else 100 + random.randint(0, 9) for _ in range(3)]

    return [[door(), [random.randint(1, rooms)] * 3 if random.random() < 0.4 else door()] for _ in range(rooms)]


def maze_pack(maze, toll):
    """In some, the usual door never leads out, which `check` reports."""
    return LoadedPack(
        compiled(f"""
        decision door (room: int) = 1
          from 1..2
        modifier plan (doors: list of int)
          door = doors[room]
        steps walk
          room = 1
          paid = 0
          while room < 100
            paid += {toll}
            room = {maze}[room][door(room)][roll d3]
          return room - 120 - paid
        """)
    )


@pytest.mark.parametrize("seed", range(25))
def test_no_plan_that_ends_does_better_in_a_maze(seed):
    pack = maze_pack(random_maze(Random(seed), 4), toll=0)
    means = []
    for doors in product((1, 2), repeat=4):
        with suppress(NeverEnds):
            means.append(pack.odds(f"walk with plan({list(doors)})").mean())
    if not means:
        with pytest.raises(NeverEnds):
            pack.odds("walk", best=True)
        return
    found = pack.odds("walk", best=True)
    assert found.best == found.mean() == max(means)
    noted = {case.arguments["room"]: case.answers[0] for case in found.strategy[0].cases}
    assert pack.odds(f"walk with plan({[noted.get(room, 1) for room in range(1, 5)]})") == found


def by_storm(folder, model, formula):
    stormpy = pytest.importorskip("stormpy", minversion="2")
    (path := folder / "model.nm").write_text(model)
    program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties(formula, program)
    states = stormpy.build_model[stormpy.Rational](program, properties)
    return Fraction(str(stormpy.model_checking(states, properties[0]).get_value(states.initial_states[0])))


@pytest.mark.parametrize("seed", range(8))
def test_storm_finds_the_same_cheapest_way_through_a_maze(seed, tmp_path):
    maze = random_maze(Random(seed), 25)
    moves = [
        f"[] r={room} -> " + " + ".join(f"1/3:(r'={to})" for to in door) + ";"
        for room, doors in enumerate(maze, 1)
        for door in doors
    ]
    model = f"""mdp
        module maze r:[0..109] init 1; {" ".join(moves)} [] r>=100 -> (r'=0); endmodule
        rewards r>0 & r<100 : 2; r>=100 : 120-r; endrewards"""
    assert by_storm(tmp_path, model, "Rmin=? [F r=0]") == -maze_pack(maze, toll=2).roll("best(walk)")


def test_storm_finds_the_same_fewest_turns_of_pig(tmp_path, request):
    faces = " + ".join(f"1/6:(p'=p+{face})" for face in range(2, 7))
    model = f"""mdp
        module pig s:[0..30]; p:[0..36];
          [roll] s+p<30 -> 1/6:(p'=0) + {faces};
          [hold] p>0 & s+p<30 -> (s'=s+p) & (p'=0);
        endmodule
        rewards [roll] p=0 : 1; endrewards"""
    pack = LoadedPack.open(request.path.with_name("games_of_choice.rules"))
    assert by_storm(tmp_path, model, "Rmin=? [F s+p>=30]") == -pack.roll("best(-pig_turns(30))")
