"""Turns whose rolls are worked out apart from the loop's state. RULEC_SEEDS asks for more programs."""

import os
from random import Random

import pytest

from rulec.check.question import check_question
from rulec.odds.budget import TooLarge
from rulec.odds.engine import distribution
from rulec.odds.solve.plan import Plan
from rulec.runtime.errors import RulesError
from support import built
from support.random_rules import by_running
from support.random_turns import Turns

SEEDS = int(os.environ.get("RULEC_SEEDS", "60"))


def odds(game, question):
    try:
        found = distribution(game.program, check_question(game.pack, question))
    except TooLarge:
        raise
    except RulesError:
        return "error"
    return dict(found.outcomes), dict(found.failures)


def ran(game, question):
    try:
        *found, left = by_running(game.program.compile(check_question(game.pack, question)), 3_000)
    except RulesError:
        return "error"
    return None if left else tuple(found)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_turn_has_the_odds_of_running_it_and_of_the_loop_as_written(seed, monkeypatch):
    text = Turns(Random(seed)).program()
    game = built(text)
    if seed % 2:
        # These programs are too small for the ways that are kept for many states.
        for name in ("convolution.FEW_TO_ADD", "loops.FEW_TURNS", "loops.WORTH_A_MATRIX"):
            monkeypatch.setattr(f"rulec.odds.solve.{name}", 0)
    if expected := ran(game, "play(2)"):
        assert odds(game, "play(2)") == expected, text
    found = odds(game, "play(4)")
    monkeypatch.setattr(Plan, "multiplies", False)
    monkeypatch.setattr(Plan, "_rewritten", lambda plan: plan._passed(plan.planner.expanded(plan.function.name).body))
    assert found == odds(game, "play(4)"), text
