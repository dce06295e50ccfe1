"""Loops, in each of the ways that the engine takes them. RULEC_SEEDS asks for more programs."""

import os
from fractions import Fraction as F
from random import Random

import pytest

from support import compiled, odds
from support.random_loops import UNRESOLVED, Loops, TooMany

SEEDS = int(os.environ.get("RULEC_SEEDS", "60"))
THRESHOLDS = (
    "convolution.FEW_TO_ADD",
    "factors.FEW_TO_SET_ASIDE",
    "loops.FEW_TO_TALLY",
    "loops.SHARED_SHAPE",
    "loops.FEW_TURNS",
    "loops.WORTH_A_MATRIX",
)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_loop_has_the_odds_of_a_plain_walk(seed, monkeypatch):
    if seed % 4:
        # These programs are too small for the ways that are kept for many states.
        for name in THRESHOLDS[: None if seed % 2 else -2]:
            monkeypatch.setattr(f"rulec.odds.solve.{name}", 0)
        monkeypatch.setattr("rulec.odds.solve.plan.holds_many_rolls", lambda *_: False)
    random = Random(seed)
    while True:
        try:
            text, expected = Loops(random).program()
            break
        except TooMany:
            continue
    found = odds(compiled(text), "play")
    slack = expected.pop(UNRESOLVED, 0) + found.unresolved
    chances = {**found.outcomes, **found.failures}
    assert sum(chances.values()) + found.unresolved == 1, text
    assert slack < F(2, 10**9), text
    assert all(abs(chances.get(x, 0) - expected.get(x, 0)) <= slack for x in {*chances, *expected}), text
