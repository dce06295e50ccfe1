"""Work that takes longer costs more steps, so that a refusal comes soon; and what a refusal says."""

import gc
import traceback

import pytest

from rulec.check.question import check_question
from rulec.odds.budget import Budget, TooLarge, bulk
from rulec.odds.engine import function_solver
from rulec.runtime import limits
from rulec.runtime.rules.modifiers import Active
from rulec.runtime.values.dice import Dice
from support import built

RULES = """
unit money: cp

steps plain (turns: int)
  x = 0
  repeat turns
    x = remainder(x * 7 + roll d6, 1009)
  return x

steps toiling (turns: int)
  x = 0
  repeat turns
    x = remainder(x * 7 + roll d6, 1009)
    x += count([i for i in 1..100 where i * x == -1])
  return x

steps priced (turns: int)
  x = 0
  repeat turns
    x = remainder(x * 7 + roll d6, 1009)
    x += 1 if x * 1 cp + 3 cp < 0 cp else 0
  return x

steps march (size: int)
  file = [(step: 0, place: n) for n in 1..size]
  repeat 4
    file[roll d3].step += roll d4
  return file

steps far (way: int)
  x = 0
  while x < way
    x += roll d6 - 2
  return x

steps orchard (path: int)
  raven = 0
  picked = [0, 0, 0, 0, 0]
  while raven < path
    face = roll d6
    if face == 6
      raven += 1
    else
      picked[face] = remainder(picked[face] + 1, 50)
  return picked
"""


def steps(question, limit=20_000_000):
    game = built(RULES)
    function = game.program.lower(check_question(game.pack, question), [])
    function_solver(game.program, function, False)((Active(),), budget := Budget(limit))
    return budget.done


def refusal(question, limit):
    with pytest.raises(TooLarge) as raised:
        steps(question, limit)
    return raised.value


@pytest.mark.parametrize("question", ["toiling(5)", "priced(5)"])
def test_the_work_between_rolls_is_paid_for(question):
    assert steps(question) > 2 * steps("plain(5)")


def test_a_long_list_of_records_costs_more_than_a_short_one():
    assert steps("march(15)") > 1.3 * steps("march(3)")


def test_bulk_grows_with_what_a_look_up_goes_through():
    d6, sum_of_many = Dice.parse("d6"), Dice.parse("d4+d6+d8+d10")
    assert bulk((1, 2, 3, "four"))[0] == 0
    assert 0 < bulk(((1, 2, 3),) * 6)[0] < bulk(((1, 2, d6),) * 6)[0] < bulk(((1, 2, sum_of_many),) * 6)[0]


def test_the_work_between_rolls_counts_against_the_whole_but_not_against_a_try():
    budget, reached = Budget(1_000), False
    with budget.pushing():
        with budget.trying(200), budget.trying(100):
            limits.spend(600)
            budget.pay_for_work("it")
            budget.spend(100, "it")
            reached = True
        assert reached and (budget.done, budget.limit) == (500, 1_000)
        budget.spend(400, "it")
        limits.spend(300)
        with pytest.raises(TooLarge, match="limit of 1,000 steps"):
            budget.pay_for_work("it")


@pytest.mark.parametrize("path", [2, 40])
def test_a_loop_of_many_states_is_not_said_to_have_no_way_out(path):
    message = str(refusal(f"orchard({path})", 2_000_000))
    assert "`picked`" in message and "at line" in message
    assert "way out" not in message and "endless" not in message


def test_a_long_loop_says_how_far_it_was_followed():
    message = str(refusal("far(1000000)", 1_000_000))
    assert "no way out of it was reached in 400 turns; `x` has too many values" in message


def test_the_collector_is_held_back_only_while_a_large_question_is_under_way():
    before, budget = gc.get_threshold(), Budget(3_000_000)
    with pytest.raises(TooLarge), budget.pushing():
        budget.spend(900_000, "it")
        assert gc.get_threshold() == before
        budget.spend(900_000, "it")
        assert gc.get_threshold()[1] > 10**6
        budget.spend(2_000_000, "it")
    assert gc.get_threshold() == before


def test_a_refusal_does_not_keep_the_states():
    frames = [frame for frame, _ in traceback.walk_tb(refusal("march(15)", 5_000).__traceback__)]
    within = [frame for frame in frames if frame.f_code.co_name == "step"]
    assert within and not any(frame.f_locals for frame in within)
