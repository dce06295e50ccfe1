"""Exact odds beside icepool, dyce and dicetables: `python benchmarks/odds.py [--fresh | --games] [WORD]`.

Every answer is first compared with ours. Each time is the least CPU time of several runs, taken in turn, with all
caches cleared before each. Ours runs from the question's text to its sorted weights, on a checked pack of which
nothing has been compiled yet. `--fresh` asks the questions that the engine was not tuned on, beside icepool alone, and
`--games` others of that kind that it was tuned on.
"""

from __future__ import annotations

import gc
import sys
import time
import warnings
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import icepool
from harness import machine
from odds_campaigns import CAMPAIGNS
from odds_contests import CONTESTS
from odds_fresh import FRESH
from odds_further import FURTHER
from odds_games import GAMES
from odds_long_games import LONG_GAMES
from odds_more_games import MORE_GAMES
from odds_peers import CASES, Case
from odds_puzzles import PUZZLES

from rulec.backends.python.program import Program
from rulec.check.question import check_question
from rulec.odds.distribution import Distribution
from rulec.odds.engine import distribution
from rulec.pack.model import Pack
from rulec.project.compile import compile_sources
from rulec.runtime.errors import RulesError
from rulec.syntax.lines.source import read_source

PEERS = ("icepool", "dyce", "dicetables")
TUNED = {
    "games": GAMES,
    "more_games": MORE_GAMES,
    "puzzles": PUZZLES,
    "long_games": LONG_GAMES,
    "campaigns": CAMPAIGNS,
    "contests": CONTESTS,
}
RUNS = 15
SECONDS = 1
"""A way that has taken this long in all is not run again."""
WORTH_TIMING = 0.005
"""A question from a game counts towards the mean if icepool takes this many seconds."""


def ours(pack: Pack, question: str) -> Distribution:
    found = distribution(Program(pack), check_question(pack, question))
    assert found.weights
    return found


def cache_clearers() -> list[Callable[[], object]]:
    """All that rulec and the peers remember between questions, but for rulec's grammar."""
    clearers: list[Callable[[], object]] = [icepool.math.comb_row_cache.clear]
    for item in gc.get_objects():
        if type(item).__name__ == "_lru_cache_wrapper":
            if item.__module__.startswith(("rulec", *PEERS)) and item.__name__ != "_parser":
                clearers.append(item.cache_clear)
        elif issubclass(type(item), (icepool.MultisetEvaluator, icepool.Die)):
            clearers += [partial(item.__dict__.pop, name, None) for name in ("_cache", "_sum_cache")]
    return clearers


def check_answer(case: Case, found: Distribution, answer: Any) -> None:
    total = sum(weight for _, weight in answer.items())
    theirs = {case.decode(outcome): Fraction(weight, total) for outcome, weight in answer.items() if weight}
    slack = 0 if found.exact else Fraction(2, 10**9)
    if any(abs(found.chance(value) - theirs.get(value, 0)) > slack for value in {*theirs, *found.outcomes}):
        raise SystemExit(f"the answers to `{case.question}` differ")


def least_times(ways: list[tuple[str, Callable[[], Any]]]) -> dict[str, float]:
    least: dict[str, float] = {}
    spent = [0.0] * len(ways)
    clearers = cache_clearers()
    for _ in range(RUNS):
        for place, (name, way) in enumerate(ways):
            if spent[place] < SECONDS:
                for clear in clearers:
                    clear()
                start = time.process_time()
                way()
                seconds = time.process_time() - start
                spent[place] += seconds
                least[name] = min(seconds, least.get(name, seconds))
    return least


def pack_of(name: str) -> Pack:
    compiled = compile_sources(Pack.empty("odds"), [read_source(Path(__file__).with_name(name), name)])
    assert not compiled.diagnostics, compiled.diagnostics
    return compiled.pack


def main() -> None:
    warnings.simplefilter("ignore")  # dyce warns that `survey` is experimental.
    words = [word.lower() for word in sys.argv[1:] if not word.startswith("--")]

    def chosen(cases: list[Case]) -> list[Case]:
        return [case for case in cases if all(word in case.title.lower() for word in words)]

    print(machine())
    if "--fresh" in sys.argv:
        compare_with_icepool(pack_of("odds_fresh.rules"), chosen(FRESH))
        return
    if "--games" in sys.argv:
        for name, cases in TUNED.items():
            if chosen(cases):
                compare_with_icepool(pack_of(f"odds_{name}.rules"), chosen(cases))
        return
    pack = pack_of("odds.rules")
    ratios = [ratio for cases in (CASES, FURTHER) if chosen(cases) for ratio in compare(pack, chosen(cases))]
    if ratios:
        icepool_mean, best_mean = means(ratios)
        print(
            f"\nOver all {len(ratios)} questions, the geometric means are {icepool_mean} icepool and {best_mean} the "
            f"best peer.\nThe worst question is {min(ratio for ratio, _ in ratios):.1f}x icepool."
        )


def means(ratios: list[tuple[float, float]]) -> list[str]:
    return [f"**{geometric_mean(column):.1f}x**" for column in zip(*ratios, strict=True)]


def compare(pack: Pack, cases: list[Case]) -> list[tuple[float, float]]:
    """Prints a table, and gives each question's speed beside icepool and beside its best peer."""
    print("\n| Question | rulec | icepool | dyce | dicetables | Beside icepool | Beside the best |")
    print("|---" + "|--:" * 6 + "|")
    ratios = []
    for case in cases:
        ways = [(peer, way) for peer in PEERS for way in getattr(case, peer)]
        found = ours(pack, case.question)
        for _, way in ways:
            check_answer(case, found, way())
        times = least_times([("rulec", partial(ours, pack, case.question)), *ways])
        ratios.append((times["icepool"] / times["rulec"], min(times[peer] for peer, _ in ways) / times["rulec"]))
        cells = [f"{times[name] * 1000:,.2f}" if name in times else "" for name in ("rulec", *PEERS)]
        cells += [f"{ratio:.1f}x" for ratio in ratios[-1]]
        print(f"| {case.title}: `{case.question}` | {' | '.join(cells)} |", flush=True)
    print(f"| Geometric mean | | | | | {' | '.join(means(ratios))} |")
    return ratios


def compare_with_icepool(pack: Pack, cases: list[Case]) -> None:
    print("\n| Question | rulec | icepool | Beside icepool |\n|---|--:|--:|--:|")
    ratios, refusals = {}, []
    for case in cases:
        ways = [("icepool", way) for way in case.icepool]
        try:
            found = ours(pack, case.question)
        except RulesError as error:
            refusals.append(f"`{case.question}`: {error}")
            cells = f"refused | {least_times(ways)['icepool'] * 1000:,.2f} |"
        else:
            for _, way in ways:
                check_answer(case, found, way())
            times = least_times([("rulec", partial(ours, pack, case.question)), *ways])
            ratio = times["icepool"] / times["rulec"]
            if times["icepool"] >= WORTH_TIMING:
                ratios[case.title] = ratio
            cells = f"{times['rulec'] * 1000:,.2f} | {times['icepool'] * 1000:,.2f} | {ratio:.2f}x"
        print(f"| {case.title}: `{case.question}` | {cells} |", flush=True)
    print(f"\nRefused: {len(refusals)} of {len(cases)}.", *refusals, sep="\n- ")
    if ratios:
        worst = min(ratios, key=ratios.__getitem__)
        print(
            f"\nOver the {len(ratios)} answered that take icepool {WORTH_TIMING * 1000:g} ms or more, the geometric "
            f"mean is **{geometric_mean(ratios.values()):.1f}x**.\nThe worst is {worst}, at {ratios[worst]:.2f}x."
        )


if __name__ == "__main__":
    main()
