"""The odds of a rule, and the work that they take, do not depend on how it is worded."""

import os
from fractions import Fraction
from pathlib import Path

import icepool
import pytest
from icepool import d6, d8, d10, d12, d20

from rulec.check.question import check_question
from rulec.odds.engine import TooLarge
from rulec.odds.passes.loop_stretches import Stretches
from rulec.odds.solve.plan import Plan
from rulec.runtime.errors import RulesError
from support import built, compiled
from support.circuits import by_each_method, eager_circuits, odds_and_work, running
from support.random_pools import PoolWriter
from support.random_rules import by_running

SEEDS = int(os.environ.get("RULEC_SEEDS", "60"))
SCORE = d6.highest(4, 3)


@pytest.fixture(scope="module")
def game():
    return built(Path(__file__).with_name("wording.rules").read_text("utf-8"))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_reading_of_pools_has_the_odds_that_running_it_gives(seed, monkeypatch):
    text = PoolWriter(seed, seed, 0.1, wild=seed % 2).program()
    game = compiled(text)
    if seed % 3:
        eager_circuits(monkeypatch)
    values, failures, _ = by_each_method(game, "main", monkeypatch)
    ran, failed, unreached = by_running(game.program.compile(check_question(game.pack, "main")), 6_000)
    assert sum(values.values()) + sum(failures.values()) == 1, text
    for ours, theirs in ((values, ran), (failures, failed)):
        assert all(0 <= ours.get(key, 0) - theirs.get(key, 0) <= unreached for key in {*ours, *theirs}), text


@pytest.mark.parametrize("seed", range(SEEDS))
def test_rewording_keeps_the_odds_and_about_the_work(seed):
    texts = [PoolWriter(seed, wording, rarely, more=3).program() for wording, rarely in ((0, 0), (1, 0.2), (2, 0.5))]
    found, work = zip(*[odds_and_work(compiled(text), "main") for text in texts], strict=True)
    assert found[0] == found[1] == found[2], texts
    assert max(work) <= 3 * min(work) + 20_000, texts


@pytest.mark.parametrize(
    ("question", "theirs"),
    [
        ("push(13)", lambda: 13 @ icepool.Die({1: 10, 0: 26})),
        ("enlist(wits)", lambda: 2 @ d6 + (2 @ d6) // 3 - 2 >= 6),
        ("highest(scores_as_rolled)", lambda: SCORE.highest(6, 1)),
        ("distinct(15)", lambda: d10.pool(15).unique().size()),
        ("middle", lambda: d20.pool(9)[4]),
        ("dominates", lambda: SCORE.pool(6).sort_pair(">=", SCORE.pool(6)).size() == 6),
        ("risk(8, 8)", lambda: d6.pool(8).sort_pair(">", d6.pool(8)).size()),
        ("cortex", lambda: icepool.Pool([die.map({1: 0}) for die in (d12, d10, d8, d8, d6)]).highest(2).sum()),
        ("vampire(7, 3, 4) == bestial", lambda: icepool.map(_is_bestial, 7 @ d10.map(_vampire), 3 @ d10.map(_vampire))),
        (
            "highest([count(xs where it == x) for xs in [pool 9d10] for x in xs])",
            lambda: d10.pool(9).largest_count(),
        ),
        ("highest(pool 5d20) - lowest(pool 5d20)", lambda: d20.highest(5) - d20.lowest(5)),
        ("sum([1000 * x for x in pool 30d20])", lambda: 30 @ (d20 * 1000)),
        ("lowest_again(9)", lambda: icepool.map(lambda xs: sum(xs[1:]) + (d6 if xs[0] < 4 else xs[0]), d6.pool(9))),
        ("cancelled(6, 5)", lambda: (d6.pool(6) - d6.pool(5)).sum()),
        ("highest((pool 6d6 - pool 6d6) + [0])", lambda: (d6.pool(6) - d6.pool(6)).highest(1).sum()),
    ],
)
def test_large_questions_take_little_work_and_have_icepools_odds(game, question, theirs):
    (values, _, _), work = odds_and_work(game, question)
    die = theirs()
    assert values == {value: Fraction(ways, die.denominator()) for value, ways in die.items()}
    assert work < 150_000


def test_a_search_through_ranks_holds_few_states(game):
    (values, _, _), work = odds_and_work(game, "first_difference(9)")
    tie = sum(Fraction(ways, 8**9) ** 2 for ways in d8.pool(9).expand().values())
    assert values == {-1: (1 - tie) / 2, 0: tie, 1: (1 - tie) / 2}
    assert work < 6_000_000


def test_the_machine_overtakes_a_circuit_that_merges_nothing(game, monkeypatch):
    found, work = odds_and_work(game, "pairs_of_ends(7)")
    monkeypatch.setattr(Plan, "multiplies", False)
    listed, least = odds_and_work(game, "pairs_of_ends(7)")
    assert found == listed and work < 2 * least


@pytest.mark.parametrize("question", ["pushed_twice(10)", "rolls_to_collect"])
def test_a_while_loop_holds_no_more_of_its_lists_than_is_read(game, question):
    assert odds_and_work(game, question)[1] < 1_000_000


def test_the_best_of_a_compounding_pool_are_kept_dice(game):
    found, _ = odds_and_work(game, "sum(highest(pool 7d10!!, 4)) >= 30")
    assert found == odds_and_work(game, "roll 7d10!!kh4 >= 30")[0] and not found[2]


def test_a_loop_that_is_endless_only_in_what_it_adds_up_is_soon_cut(game):
    (values, _, left), work = odds_and_work(game, "tens_again(6)")
    theirs = odds_and_work(game, "roll 6d10!cs>=8")[0][0]
    assert 0 < left < 1e-9 and all(abs(chance - theirs.get(hits, 0)) < 2e-9 for hits, chance in values.items())
    assert work < 200_000


@pytest.mark.parametrize("test", ["roll d1000 + edge > 600", "(roll wide).high"])
def test_outcomes_that_are_read_alike_cost_as_one(test):
    table = "table wide roll d1000\n  | Roll | High |\n  | 1-500 | no |\n  | 501-1000 | yes |\n"
    walk = f"steps walk (edge: int)\n  at = 0\n  repeat 60\n    at = max(0, at + (1 if {test} else -1))\n  return at\n"
    (values, _, _), work = odds_and_work(built(table + walk), "walk(100)")
    assert values[60] == Fraction(1, 2**60) and work < 50_000


def _vampire(face):
    return icepool.Vector((face >= 6, face == 10, face == 1)) + 0


def _is_bestial(plain, hunger):
    return plain[0] + hunger[0] + (plain[1] + hunger[1]) // 2 * 2 < 4 and hunger[2] > 0


RULES = """
choice side: left, right
record fighter (name: text, dice: list of int)
unit length: m, km = 1000 m

deck cards
  | Card | Count | Rank | Side: side |
  | A    | 2     | 3    | left       |
  | B    | 1     | 1    | right      |
  | C    | 2     | 2    | left       |
  | D    | 1     | 3    | right      |

table gap by n: 1..3
  | N | Worth |
  | 1 | 5     |
  | 2 | 7     |
  | 3 | 9     |

steps rolled (n: int)
  xs = pool (n)d3
  return fighter("has {sum(xs)}", xs)

steps small (xs: list of 1..2)
  return count(xs)

steps odd
  x = roll d3
  require x != 2, "even"
  return x

steps hand
  held = draw 3 from cards
  ranks = [card.rank for card in held]
  return run: all([n in ranks for n in 1..3]), left: count(held where it.side == left), last: lowest(ranks, 2)

steps battle (a: int, d: int)
  while a > 0 and d > 0
    k = min(a, d, 2)
    x = highest(pool (min(a, 2))d2, k)
    y = highest(pool (min(d, 2))d2, k)
    w = count([i for i in 1..k where x[i] > y[i]])
    d -= w
    a -= k - w
  return a - d

steps skirmish (a: int, d: int)
  spoils = 0
  while a > 0 and d > 0
    x = pool (min(a, 2))d2
    y = pool (min(d, 2))d2
    for i in 1..min(count(x), count(y))
      if x[i] > y[i]
        d -= 1
        spoils += a
      else
        a -= 1
  return a - d + 10 * spoils

steps guarded (edge: int?)
  left = 2
  total = 0
  while left > 0
    xs = pool (left)d2
    if edge != none
      total += count(xs where it > edge + 1)
    left -= xs[count(xs)]
  return total

steps topped_up
  xs = pool 2d3
  n = xs[1]
  while n < 3
    n += roll d2
  return n + xs[2]

steps tally (pick: side)
  totals = 0 per side
  for x in pool 3d3
    totals[left if x > 1 else right] += x
  return totals[pick]

steps swapped
  xs = [roll d3 for i in 1..3]
  xs[roll d2] = 0
  return xs

steps first_over (xs: list of int, edge: int)
  i = 1
  while i <= count(xs)
    if xs[i] > edge
      return i
    i += 1
  return none

table symbols roll d3
  | Roll | Face: int per side |
  | 1    | -                  |
  | 2    | Left 2             |
  | 3    | Left 1, Right 1    |

steps signs (good: int, bad: int)
  net = sum([x.face for x in roll good from symbols]) - sum([x.face for x in roll bad from symbols])
  return net + (roll symbols).face

steps strongest
  top = fighter("a", pool 2d2)
  for other in [fighter("b", pool 2d2), fighter("c", pool 1d3), fighter("d", pool 2d2)]
    if sum(other.dice) > sum(top.dice)
      top = other
  return name: top.name, ones: count(top.dice where it == 1)

steps tallies
  counts = [0, 0, 0]
  for face in pool 3d3
    counts[face] += face
  return counts

steps again (faces: list of int)
  return [face if face == 3 else roll d3 for face in faces]

steps pushed_twice
  faces = pool 2d3
  pushes = 0
  while sum(faces) < 5 and pushes < 2
    faces = again(faces)
    pushes += 1
  return threes: count(faces where it == 3), pushes: pushes

steps subset_sums (xs: list of int)
  sums = [0]
  for x in xs
    sums += [old + x for old in sums]
  return sums

steps vetted (x: int)
  require x == 3, "a {x}"
  return x

steps checked (xs: list of int)
  kept = []
  for x in xs
    kept += [vetted(x)]
  return kept

steps grown
  held = draw 2 from cards
  while sum([card.rank for card in held]) < 6
    held += [draw cards]
  return last: held[2].rank, total: count(held)

steps far
  xs = pool 2d2
  return 1 km if xs[1] > 1 else 1000 m
"""


@pytest.mark.parametrize(
    "question",
    [
        "rolled(3).dice[2] > rolled(2).dice[1]",
        "rolled(roll d2).name",
        "small(pool 3d3 where it < 3)",
        "highest([odd() for i in 1..3], 2)",
        "[gap[x].worth for x in pool 3d3][2]",
        "hand",
        "(draw 2 from cards)[2].rank",
        "battle(3, 2)",
        "skirmish(3, 2)",
        "guarded(none) + guarded(0)",
        "topped_up",
        "tally(right)",
        "swapped",
        "first_over(pool 3d4, 2)",
        "first_over([roll d3 for i in 1..3], 2)",
        "(pool 4d3 sorted by remainder(it, 3))[2]",
        "(pool (d4 + 2d2 if roll d2 == 1 else 3d3kh2))[2]",
        "sets(pool 5d3) + sets(pool 2d2)",
        '"{far}"',
        "signs(2, 2)",
        "strongest",
        "tallies",
        "pushed_twice",
        "sum(again([1, 3, 2]))",
        "count(subset_sums([card.rank for card in draw 3 from cards]) where it == 5)",
        "subset_sums([card.rank for card in draw 2 from cards])[2]",
        "count(checked([card.rank for card in draw 3 from cards]))",
        "count([vetted(card.rank) for card in draw 3 from cards])",
        "grown.last",
        "grown.total",
        "sum([10 * x - 25 for x in pool 3d4])",
        "count([roll [left, left, right] for i in 1..3] where it == left)",
        "draw 2 from [1, 1, 2]",
    ],
)
def test_values_of_every_kind_pass_through_a_circuit_and_the_machine(question, monkeypatch):
    game = compiled(RULES)
    assert by_each_method(game, question, monkeypatch) == running(game, question)


@pytest.mark.parametrize(
    "question",
    [
        "(pool 3d3 where it > 1)[1]",
        "small(pool 3d3)",
        "highest(rolled(2).dice where it > 2)",
        "count([6 / (x - 3) for x in rolled(2).dice])",
        "[gap[x + 1].worth for x in pool 3d3][1]",
        "count(rolled(roll d3 - 2).dice)",
    ],
)
def test_an_error_that_a_run_can_meet_is_raised(question):
    game = compiled(RULES)
    with pytest.raises(RulesError) as met:
        running(game, question)
    with pytest.raises(type(met.value)):
        odds_and_work(game, question)


@pytest.mark.parametrize("dice", ["3d4!", "3d4!!", "(roll d2)d4x>=3"])
def test_exploding_dice_are_read_as_when_they_are_listed(dice, monkeypatch):
    game = built(f"steps second\n  xs = pool {dice}\n  return min(5, highest(xs + [0], 2)[2]) + min(2, xs[1])\n")
    (ours, _, left), _ = odds_and_work(game, "second")
    monkeypatch.setattr(Plan, "multiplies", False)
    (listed, _, _), _ = odds_and_work(game, "second")
    assert left < 1e-9 and ours.keys() == listed.keys()
    assert all(abs(ours[value] - listed[value]) < 2e-9 for value in ours)


TRIES = """
steps scores
  return [roll d3 for i in 1..3]

steps tested_last
  while true
    xs = scores
    if highest(xs) == 3
      return sum(xs)

steps tested_first (least: 0..9)
  xs = pool 2d3
  while sum(xs) < least
    xs = scores
  return lowest(xs)

steps counted
  tries = 0
  xs = pool 2d2
  while xs[1] == 1 and tries < 3
    xs = pool 2d2
    tries += 1
  return tries

steps remembered
  xs = pool 2d3
  last = xs
  while xs[2] < 3
    last = xs
    xs = pool 2d3
  return last[1]

steps refused
  while true
    xs = scores
    require sum(xs) > 3, "too low"
    if xs[1] > 1
      return xs[2]
"""


@pytest.mark.parametrize(
    "question",
    [
        "tested_last",
        "tested_first(5)",
        "tested_first(roll d3 + 3)",
        "counted",
        "remembered",
        "refused",
        "highest([roll d4 until it != 2 for i in 1..3], 2)",
        "(scores until it[1] < it[2])[2]",
        "sum(scores until count(it where it > 1) > 1) if roll d2 == 1 else 0",
    ],
)
def test_a_loop_that_tries_again_has_the_odds_of_its_chain(question, monkeypatch):
    game = built(TRIES)
    found, _ = odds_and_work(game, question)
    monkeypatch.setattr(Plan, "multiplies", False)
    monkeypatch.setattr(Stretches, "as_calls", lambda self: self.body)
    assert found == odds_and_work(game, question)[0]


def test_rolling_a_character_again_takes_little_work(game):
    (values, _, _), work = odds_and_work(game, "highest(scores_as_rolled until highest(it) > 13)")
    die = SCORE.highest(6, 1).reroll(range(14), depth="inf")
    assert values == {value: Fraction(ways, die.denominator()) for value, ways in die.items()}
    assert work < 20_000


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("xs = pool 30d20\n  return xs", "`xs` has too many values at line 2 of game.rules"),
        ("n = 1\n  repeat 9\n    n = n * roll d100 + 1\n  return n", "`n` has too many values at line 4 of game.rules"),
        ("a = roll d99\n  b = roll d99\n  c = roll d99\n  return (x: a, y: b, z: c)", "`b` and `c` have .* line 4"),
        ("n = 1\n  while n < 999999\n    n += roll d100\n  return n", "`n` has too many values at line 4"),
    ],
)
def test_a_refusal_names_the_variable_and_the_line(body, told, monkeypatch):
    monkeypatch.setattr("rulec.odds.engine.MAX_STEPS", 200_000)
    with pytest.raises(TooLarge, match=told):
        odds_and_work(built(f"steps large\n  {body}\n"), "large")


@pytest.mark.parametrize(
    ("body", "told"),
    [
        (
            "n = 0\n  repeat 900000\n    n = n + roll d2 if n < 3 else 0",
            "the loop is too long at line 3 .* turns to go",
        ),
        ("n = 0\n  repeat 30\n    n += 1 if (draw cards).rank > (draw cards).rank else 0", "what is left of `cards`"),
    ],
)
def test_a_refusal_names_a_long_loop_or_a_deck(body, told, monkeypatch):
    monkeypatch.setattr("rulec.odds.engine.MAX_STEPS", 1_500_000)
    rows = "".join(f"  | C{rank} | 4 | {rank} |\n" for rank in range(13))
    with pytest.raises(TooLarge, match=told):
        odds_and_work(
            built(f"steps large\n  {body}\n  return n\ndeck cards\n  | Card | Count | Rank |\n{rows}"), "large"
        )


def test_code_with_no_loop_is_not_said_to_be_endless(game):
    with pytest.raises(RulesError, match="20,000 turns fill more than the limit") as refusal:
        odds_and_work(game, "sum([roll d6 for i in 1..20000])")
    assert "never" not in str(refusal.value)
