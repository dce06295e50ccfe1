"""Natural wordings of one rule, which must give the same odds at about the same cost."""

from fractions import Fraction

import pytest

from rulec.check.question import check_question
from rulec.odds.best.play import best_solver
from rulec.odds.budget import TooLarge
from rulec.runtime.errors import RulesError
from support import built, odds
from support.random_rules import by_running

RULES = (
    """
deck cards
  | Card | Count | Rank | Suit |
"""
    + "".join(f"  | C{rank}x{suit} | 1 | {rank} | {suit} |\n" for rank in range(2, 15) for suit in range(4))
    + """
stat worth (hand: list of cards) = sum([1 if c.rank == 14 else min(c.rank, 10) for c in hand])
stat soft (hand: list of cards) = worth(hand) + (10 if worth(hand) <= 11 and any([c.rank == 14 for c in hand]) else 0)

steps dealer_by_stats
  hand = draw 2 from cards
  while soft(hand) < 17
    hand += [draw cards]
  return soft(hand) > 21

steps dealer_by_total
  total = 0
  ace = false
  while total + (10 if ace and total <= 11 else 0) < 17
    rank = (draw cards).rank
    total += 1 if rank == 14 else min(rank, 10)
    ace = ace or rank == 14
  return total > 21

stat top (faces: list of int) = max(faces)
stat capped (faces: list of int) = max(faces)

modifier blessed
  capped += faces[1]

steps best_of (size: int)
  faces = [roll d3 for n in 1..size]
  return [top(faces), capped(faces)]

steps in_place (size: int, most: int)
  faces = pool (size)d6
  for at in 1..most
    if faces[at] <= 2
      faces[at] = roll d6
  return sum(faces)

steps one_by_one (size: int, most: int)
  left = most
  total = 0
  for face in pool (size)d6
    total += roll d6 if face <= 2 and left > 0 else face
    left -= 1
  return total

steps twice_in_order (most: int)
  faces = [roll d3, 2, roll d2]
  for at in 1..most
    faces[at] += roll d2
  for at in 1..most
    if faces[at] > 3
      faces[at] = roll d2
      faces[at] = faces[at] * 2
  return faces

decision keep (face: int, faces: list of int) = face >= 5

steps shown (size: int)
  faces = pool (size)d6
  repeat 2
    faces = [face if keep(face, faces) else roll d6 for face in faces]
  return sum(faces)

steps unshown (size: int)
  faces = pool (size)d6
  repeat 2
    faces = [face if face >= 5 else roll d6 for face in faces]
  return sum(faces)

decision push (sixes: int) = sixes == 0

steps pushed_pools (base_dice: int, skill_dice: int)
  base = pool (base_dice)d6
  skill = pool (skill_dice)d6
  if push(count(base + skill where it == 6))
    base = [face if face in [1, 6] else roll d6 for face in base]
    skill = [face if face == 6 else roll d6 for face in skill]
  return 2 * count(base + skill where it == 6) - count(base where it == 1)

steps pushed_counts (base_dice: int, skill_dice: int)
  base = pool (base_dice)d6
  sixes = count(base where it == 6)
  ones = count(base where it == 1)
  skilled = roll (skill_dice)d6cs>=6
  if push(sixes + skilled)
    again = pool (base_dice - sixes - ones)d6
    sixes += count(again where it == 6)
    ones += count(again where it == 1)
    skilled += roll (skill_dice - skilled)d6cs>=6
  return 2 * (sixes + skilled) - ones

steps rounds (health: int)
  ours = health
  theirs = health
  fought = 0
  while ours > 0 and theirs > 0
    fought += 1
    if roll d20 >= 9
      theirs -= roll d8 + 4
    if theirs > 0 and roll d20 >= 12
      ours -= roll 2d6 + 3
  return fought

steps risky (n: int)
  require n != 1, "one"
  return floor(6 / (n - 3))

steps hidden_error
  faces = ([1] + pool 9d6) sorted by -it
  return sum([risky(face) for face in faces])

steps topped_up
  faces = pool 3d2
  for at in 1..3
    while faces[at] < 3
      faces[at] += roll d2
  return sum(faces)

steps high_and_low
  return [roll d2 + 4, roll d2]

steps pushed_checks
  faces = high_and_low
  pushed = push(0)
  return sum([low(face) for face in faces]) > 6 and pushed

steps low (n: int)
  require n < 5, "too high"
  return floor(6 / (n - 1))

steps spelling
  picked = draw 1 from [1d2 + 1d3, 1d3 + 1d2]
  return "{picked[1]}"

steps race (length: int)
  one = length
  other = length
  while one > 0 and other > 0
    one -= roll 3d20
    other -= roll 3d20
  return one > other
"""
)


@pytest.fixture(scope="module")
def game():
    return built(RULES)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("dealer_by_stats", "dealer_by_total"),
        ("in_place(14, 14)", "one_by_one(14, 14)"),
        ("in_place(14, 5)", "one_by_one(14, 5)"),
        ("shown(8)", "unshown(8)"),
    ],
)
def test_both_wordings_have_the_same_odds_and_take_little_work(game, one, other):
    before = game.program.effort.spent
    assert odds(game, one).outcomes == odds(game, other).outcomes
    assert game.program.effort.spent - before < 3_000_000


@pytest.mark.parametrize(
    "question",
    ["in_place(3, 2)", "twice_in_order(3)", "twice_in_order(1)", "best_of(4)", "best_of(4) with blessed", "spelling"],
)
def test_the_odds_are_those_of_running(game, question):
    expected, _, _ = by_running(game.program.compile(check_question(game.pack, question)), 30_000)
    assert odds(game, question).outcomes == expected


@pytest.mark.parametrize(("question", "message"), [("in_place(3, 4)", "no item 4"), ("hidden_error", "by zero")])
def test_an_error_that_a_run_can_meet_is_raised(game, question, message):
    with pytest.raises(RulesError, match=message):
        odds(game, question)


def test_best_play_takes_pools_as_it_takes_their_counts(game):
    questions = ["pushed_pools(7, 3)", "pushed_counts(7, 3)"]
    one, other = (best_solver(game.program, check_question(game.pack, each))((), None) for each in questions)
    assert one.best == other.best == Fraction(34, 9)


def test_a_while_may_change_an_item_in_place(game):
    assert odds(game, "topped_up").chance(9) == Fraction(125, 512)


def test_best_play_meets_the_first_failure_in_a_list(game):
    assert best_solver(game.program, check_question(game.pack, "pushed_checks"))((), None).failures == {"too high": 1}


def test_the_mean_length_of_a_fight_is_exact(game):
    (mean,) = odds(game, "mean(rounds(20))").outcomes
    assert abs(mean - odds(game, "rounds(20)").mean()) < Fraction(1, 10**7)


def test_a_race_that_is_too_long_is_refused_with_its_place(game):
    with pytest.raises(TooLarge, match=r"`(one|other)` .* at line"):
        odds(game, "race(500)")
