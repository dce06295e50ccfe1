"""Lists from which a loop picks at random, against running it on every sequence of faces."""

from itertools import product
from textwrap import indent

import pytest

from rulec.check.question import check_question
from rulec.odds.engine import distribution
from rulec.odds.solve.plan import Plan
from support import built
from support.random_rules import by_running

PICKS = ["at = roll (1..count(mob))", "at = roll die(count(mob))"]
TURNS = [
    "mob[at] -= roll d2\nmob = mob where it > 0",
    "if roll d2 == 1\n  mob[at] -= 2\n  mob = mob where it > 0",
    "score += mob[at]\nmob -= [mob[at]]",
    "score += mob[at] * at",
    "mob = mob where it != 2\nif at <= count(mob)\n  mob[at] += 1",
    "mob = [5] + mob\nmob[at] -= 1",
    "other = roll die(count(mob))\nmob[at] += mob[other]",
    "mob[at] += 2\nother = roll die(count(mob))\nmob[other] = mob[at] * 2",
    "mob[at] += 1\nscore += mob[1]",
    "copy = mob\nmob[at] += 1\nscore += copy[at]",
    "repeat 2\n  mob[at] += 1\n  mob = [1] + mob",
    "one = roll mob\nmob = mob - [one] + [one + mob[at]]",
    "mob[at] += 1\nfor one in mob where it > 2\n  mob[roll die(count(mob))] = one - 2",
    "if score >= 0\n  other = roll die(count(mob))\nelse\n  stop\nmob = [9] + mob\nmob[other] = 0",
    "mob[at] += 1\none = draw mob\nmob -= [one]\nscore += one",
]
RESULTS = ["[score, sum(mob), max(mob + [0])]", "mob + [score]", "first(mob) otherwise score"]


def rules(pick, turn, result, start="[3, 1, 2]"):
    turn = indent(f"{pick}\n{turn}", " " * 6)
    head = f"steps play (turns: int)\n  mob = {start}\n  score = 0\n  repeat turns\n    if count(mob) > 0\n"
    return built(f"{head}{turn}\n  return {result}\n")


@pytest.mark.parametrize(("pick", "turn", "result"), list(product(PICKS, TURNS, RESULTS)))
def test_the_odds_are_those_of_running(pick, turn, result, monkeypatch):
    monkeypatch.setattr(Plan, "multiplies", False)
    game = rules(pick, turn, result)
    question = check_question(game.pack, "play(2)")
    found = distribution(game.program, question)
    assert (found.outcomes, found.failures, 0) == by_running(game.program.compile(question), 30_000)


@pytest.mark.parametrize("pick", PICKS)
def test_blows_on_random_members_of_a_mob_take_little_work(pick):
    game = rules(pick, "mob[at] -= roll d4\nmob = mob where it > 0", "count(mob)", "pool 7d4")
    before = game.program.effort.spent
    assert distribution(game.program, check_question(game.pack, "play(12)")).exact
    assert game.program.effort.spent - before < 3_000_000


def test_the_machine_is_tried_again_after_it_foresaw_too_much_work():
    game = rules(PICKS[0], "mob[at] -= roll d4\nmob = mob where it > 0", "first(mob) otherwise 0", "pool 4d4")
    before = game.program.effort.spent
    assert distribution(game.program, check_question(game.pack, "play(12)")).exact
    assert game.program.effort.spent - before < 3_000_000


def test_picks_from_a_list_that_they_leave_alone_are_equal_turns():
    game = rules("", "mob = lowest([roll mob for side in 1..6], 6)", "max(mob)", "[1, 2, 3, 4, 5, 6]")
    before = game.program.effort.spent
    assert distribution(game.program, check_question(game.pack, "play(8)")).exact
    assert game.program.effort.spent - before < 3_000_000
