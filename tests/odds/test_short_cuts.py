"""The forms that the engine works out in a way of their own, against running them on every sequence of faces."""

from math import comb

import pytest

from rulec.check.question import check_question
from rulec.odds.engine import TooLarge
from support import built, odds
from support.random_rules import by_running

RULES = """
deck cards
  | Card  | Count | Rank |
  | Low   | 3     | -1   |
  | Plain | 2     | 2    |
  | High  | 2     | 5    |

steps run_of (size: int, low: int)
  faces = pool (size)d4
  run = 0
  longest = 0
  for face in 0..5
    run = run + 1 if face in faces and face >= low else 0
    longest = max(longest, run)
  return longest

steps first_pair
  faces = pool 4d5
  for face in 2..4
    if count(faces where it == face) >= 2
      return face
  return 0

steps twice
  total = 0
  repeat 2
    faces = pool 2d3
    for face in 1..3
      total += roll d2 if face in faces else 0
  return total

steps same_pool_twice
  total = 0
  faces = pool 3d3
  repeat 2
    for face in 1..2
      total += count(faces where it == face)
  return total

steps tallies
  faces = pool 3d3
  return [count(faces where it == face) for face in 1..3]

steps both
  hand = draw 3 from cards
  faces = pool 2d4
  return ranks: sum([card.rank for card in hand]), high: count(hand where it.rank > 2),
    less: sum([1 - face for face in faces]), ones: count(faces where it == 1)

steps rolls_to (goal: int)
  rolls = 0
  while goal > 0
    goal -= roll d2 if rolls > 1 else roll d3
    require goal != -2, "too far"
    rolls += 1
  return rolls

steps faces_shown (size: int)
  faces = pool (size)d30
  shown = 0
  for face in 1..30
    shown += 1 if face in faces else 0
  return shown

table hundred roll d100
  | Roll | N |
""" + "".join(f"  | {n} | {n} |\n" for n in range(1, 101))


@pytest.fixture(scope="module")
def game():
    return built(RULES)


@pytest.mark.parametrize(
    "question",
    [
        "sum(lowest(highest(pool 5d4, 3), 2))",
        "sum(highest(lowest(pool 5dF, 4), 1))",
        "sum(lowest(highest(pool 3d4, 7), 2))",
        "sum(lowest(highest(pool 4d4, 2), 3))",
        "sum(lowest(highest(pool 4d4, 2), 0))",
        "sum(lowest(highest(pool 5d4 where it != 3, 3), 2))",
        "sum(lowest(highest(pool 5d3kh4, 3), 2))",
        "sum(lowest(highest(pool (2d4 + 2d3), 3), 2))",
        "sum(lowest(highest([card.rank for card in draw 4 from cards], 3), 2))",
        "sum(highest([roll 2d3kh1 - 2 for n in 1..3], 2))",
        "sum(lowest([(face - 2) * (face - 2) for face in pool 4d5], 3))",
        "run_of(4, 0)",
        "run_of(3, 2)",
        "run_of(0, 0)",
        "first_pair",
        "twice",
        "same_pool_twice",
        "tallies",
        "both",
        "rolls_to(7)",
    ],
)
def test_the_odds_are_those_of_running(game, question):
    found = odds(game, question)
    values, failures, unreached = by_running(game.program.compile(check_question(game.pack, question)), 20_000)
    assert (found.outcomes, found.failures, found.unresolved) == (values, failures, unreached)


def test_a_loop_over_faces_needs_no_listing(game):
    assert odds(game, "faces_shown(30)").chance(2) * 30**30 == comb(30, 2) * (2**30 - 2)


def test_the_middle_of_a_large_pool_needs_no_listing(game):
    assert odds(game, "sum(lowest(highest(pool 41d20, 23), 5))").mean() * 2 == 5 * 21


def test_too_large_a_draw_is_not_said_to_be_endless(game, monkeypatch):
    monkeypatch.setattr("rulec.odds.budget.MAX_STATES", 50_000)
    with pytest.raises(TooLarge, match="drawing different rows") as refusal:
        odds(game, "sum([row.n for row in draw 9 from hundred])")
    assert "never" not in str(refusal.value)
