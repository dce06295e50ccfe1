"""The engine against the generated Python, run on every sequence of faces. RULEC_SEEDS asks for more programs."""

import os
from random import Random

import pytest

from rulec.check.question import check_question
from rulec.odds.engine import distribution
from support import compiled
from support.random_rules import PRELUDE, Writer, by_running

SEEDS = int(os.environ.get("RULEC_SEEDS", "80"))
MOST_RUNS = 2_500


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_program_has_the_odds_that_running_it_gives(seed, monkeypatch):
    if seed % 2:
        # These programs are too small for the ways that are kept for many states.
        for name in (
            "convolution.FEW_TO_ADD",
            "factors.FEW_TO_SET_ASIDE",
        ):
            monkeypatch.setattr(f"rulec.odds.solve.{name}", 0)
    if seed % 3 == 0:
        monkeypatch.setattr("rulec.odds.engine.TOGETHER_STEPS", 0)
    text, question = Writer(Random(seed)).program()
    result = compiled(PRELUDE + text)
    assert not result.errors, text
    expr = check_question(result.pack, question)
    found = distribution(result.program, expr)
    values, failures, unreached = by_running(result.program.compile(expr), MOST_RUNS)

    shown = f"{question}\n{text}"
    assert sum(found.outcomes.values()) + sum(found.failures.values()) + found.unresolved == 1, shown
    assert found.unresolved < 1e-9
    if not unreached:
        assert (found.outcomes, found.failures, found.unresolved) == (values, failures, 0), shown
    # Where the sequences have no end, or are too many, those that were run still bound each chance from below.
    for ours, theirs in ((found.outcomes, values), (found.failures, failures)):
        assert all(ours.get(key, 0) + found.unresolved >= chance for key, chance in theirs.items()), shown
