"""Several hands from one deck, and records of which a call reads only a part, against running them."""

from fractions import Fraction

import pytest

from rulec.check.question import check_question
from rulec.odds.solve.circuit.schedule import Schedule
from rulec.odds.solve.plan import Plan
from rulec.runtime.errors import RulesError
from support import built, odds
from support.random_rules import by_running

RULES = """
deck few
  | Card  | Count | Rank |
  | One   | 2     | 1    |
  | Two   | 1     | 2    |
  | Other | 1     | 2    |
  | Five  | 3     | 5    |

steps ranks (size: int)
  return [card.rank for card in draw size from few]

steps sums
  return sum(ranks(2)) * 20 + sum(ranks(3))

steps three_hands
  return max(ranks(2)) * 100 + min(ranks(1)) * 10 + count(ranks(2) where it == 2)

steps first_unread
  burnt = ranks(3)
  return sum(ranks(2)) > 5

steps read_at_other_faces
  return a: 5 in ranks(2), b: 1 in ranks(3)

steps drawn_again
  kept = ranks(3) where it > 1
  return sum(kept + ranks(3 - count(kept)))

steps now_and_then
  first = ranks(1)
  second = ranks(2) if sum(first) > 1 else []
  return sum(second) * 20 + sum(ranks(2))

steps rolled_size
  first = ranks(2)
  return sum(first) * 20 + sum(ranks(roll d3 - 1))

steps after_a_rolled_size
  return sum(ranks(roll d2)) * 20 + sum(ranks(2))

steps runs_out
  return sum(ranks(6)) * 20 + sum(ranks(2))

steps shuffled
  first = ranks(2)
  shuffle few
  return sum(first) * 20 + sum(ranks(2))

steps in_turn
  best = 0
  for player in 1..2
    best = max(best, sum(ranks(2)))
  return best

steps too_few
  return sum(ranks(2)) + sum(ranks(roll d3 - 2))

record fighter (health: int, edge: int, harm: dice)

steps strike (who: fighter, changes target: fighter)
  if roll d2 + who.edge > 1
    target.health -= roll who.harm
  else if who.health < 2
    target.edge += 1

steps brawl (health: int, rounds: int)
  one = fighter(health, 0, d2)
  other = fighter(health, 0, d3)
  repeat rounds
    strike(one, other)
    strike(other, one)
  return one: one, other: other

steps contest
  return sum([card.rank for card in draw 5 from many]) - sum([card.rank for card in draw 5 from many])

deck many
  | Card | Count | Rank |
""" + "".join(f"  | Rank {rank} | 4 | {rank} |\n" for rank in range(1, 14))


@pytest.fixture(scope="module")
def game():
    return built(RULES)


@pytest.mark.parametrize(
    "question",
    [
        "sums",
        "three_hands",
        "first_unread",
        "read_at_other_faces",
        "drawn_again",
        "now_and_then",
        "rolled_size",
        "after_a_rolled_size",
        "runs_out",
        "shuffled",
        "in_turn",
        "brawl(3, 2)",
    ],
)
def test_the_odds_are_those_of_running_in_every_order_of_work(game, question, monkeypatch):
    ran = by_running(game.program.compile(check_question(game.pack, question)), 50_000)
    monkeypatch.setattr("rulec.odds.solve.circuit.calls.HEAD_START", 10**9)
    orders = Schedule._orders
    for place in range(5):
        monkeypatch.setattr(Plan, "multiplies", property(lambda plan, at=place: at < 4 and not plan.asked.kept))
        monkeypatch.setattr(Schedule, "_orders", lambda self, at=place: (list(orders(self)) * 4)[at : at + 1])
        found = odds(game, question)
        assert (found.outcomes, found.failures, found.unresolved) == ran


def test_a_hand_of_less_than_no_cards_is_an_error(game):
    with pytest.raises(RulesError, match="-1"):
        odds(game, "too_few")


def test_two_hands_are_not_listed(game, monkeypatch):
    monkeypatch.setattr("rulec.odds.engine.MAX_STEPS", 500_000)
    found = odds(game, "contest")
    assert found.mean() == 0 and found.chance(58) == Fraction(4, 2_598_960) * Fraction(4, 1_533_939)
