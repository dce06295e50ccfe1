"""Past each limit comes one `limit` that names it, and up to it all works."""

import re
import sys
from importlib import import_module

import pytest

from rulec.ir import effort
from support import built, compiled
from support.promises import builds, keeps_promises
from support.shell import ROOT, run, write

PAGE = """
    syntax.limits FILE_BYTES LINE_CHARACTERS DIGITS EXPRESSION_DEPTH BLOCK_DEPTH
    backends.python.writer MAX_LOOPS MAX_BLOCKS MAX_BRANCHES
    check.limits NAMES
    pack.limits KEYS
    check.limits CHAIN_DEPTH TYPE_PARTS REPEATED
    runtime.limits MAX_DICE MAX_TERMS MAX_SIDES MAX_EXPLOSIONS MAX_DIGITS MAX_ITEMS MAX_TEXT MAX_WORK
    check.expressions.infer MOST_WORK
    pack.analysis.coverage MOST_WORK
    prove.expectations MAX_CASES MAX_REASONING
    pack.analysis.range_flow MOST_TURNS
    odds.budget MAX_STATES MAX_BITS MAX_STEPS
    ir.effort MAX_EFFORT
    charts.sweep MAX_CELLS
    cli.odds MAX_SAMPLES
    project.manifest MANIFEST_CHARACTERS MANIFEST_DEPTH
    project.bases MOST_BASES
    pack.limits PACK_BYTES TREE_DEPTH TYPE_DEPTH
    project.targets TEMPLATE_SECONDS
    publish.sandbox MEMORY_BYTES OUTPUT_CHARACTERS
    importers.formats.archive UNPACKED_BYTES
    importers.model MOST_CELLS
    importers.formats.data DEPTH MOST_VALUES
    importers.formats.html MARKUP_DEPTH
    importers.formats.outline MOST_SPANNED
    importers.formats.generators BRACKET_DEPTH
    importers.formats.datasworn MOST_ROLLS
"""


def test_the_page_gives_the_figures_of_the_code():
    rows = re.findall(r"\| ([\d,]+) ?(\w*) \|$", (ROOT / "docs/limits.md").read_text(encoding="utf-8"), re.MULTILINE)
    stated = [int(figure.replace(",", "")) * {"MiB": 2**20, "MB": 8 * 10**6}.get(unit, 1) for figure, unit in rows]
    modules = map(str.split, PAGE.strip().splitlines())
    assert stated == [getattr(import_module(f"rulec.{module}"), name) for module, *names in modules for name in names]


def each(count, line, between=""):
    return between.join(line.replace("#", str(n)).replace("^", str(n + 1)) for n in range(count))


def example(*lines):
    return 'example "x"\n' + "".join(f"  {line}\n" for line in "\n".join(lines).splitlines())


def branches(count, test):
    return "steps f (n: int)\n  if n < 0\n    n = 0\n" + each(count, f"  else if {test} == #\n    n = 1\n")


def rolled(dice):
    return f"table t roll {dice}\n| Roll | R |\n| any | a |\n"


MEMBERS = f"choice c: {each(3000, 'm#', ', ')}\n"
PAST = {
    "brackets": ("stat a = " + "(" * 5000 + "1" + ")" * 5000, "60 deep"),
    "a long sum": ("stat a = 1" + " + 1" * 100, "60 deep"),
    "a long line": (f'stat a = "{"a" * 100_000}"', "100,000 characters"),
    "a long number": ("stat a = " + "9" * 5000, "100 digits"),
    "dice": (rolled("999999999d999999999"), "10,000 dice"),
    "sides": (rolled("d9999999999"), "1,000,000,000 sides"),
    "an endless loop": (example("while true", "  x = 1"), "1,000,000 turns"),
    "squaring": (example("x = 2", "while true", "  x = x * x"), "2,000 digits"),
    "a vast range": (example("x = 1..999999999999"), "100,000 items"),
    "lists of lists": (example("a = 1..100000", "b = [a for k in a]"), "100,000 items"),
    "a doubled text": (example('x = "a"', "repeat 30", "  x += x"), "1,000,000 characters"),
    "adding long pers": (MEMBERS + example("a = 0 per c", "while true", "  a = a + a"), "1,000,000 turns"),
    "pers of pers": (MEMBERS + "stat a = (0 per c) per c", "100,000 values"),
    "per cells": (MEMBERS + "table t\n| N | R: int per c |\n" + each(700, "| n# | m# 1 |\n"), "2,000,000"),
    "dittos": (f"table t\n| N | R |\n| a | {'{1} ' * 20_000}|\n" + each(5000, '| n# | " |\n'), "2,000,000"),
    "doubled stats": ("stat s0 = 1\n" + each(40, "stat s^ = (a: s#, b: s#)\n"), "2,000 parts"),
    "doubled records": ("record r0 (a: int)\n" + each(40, "record r^ (a: r#, b: r#)\n"), "2,000 parts"),
    "doubled variables": (example("v0 = 1", each(40, "v^ = (a: v#, b: v#)\n")), "2,000 parts"),
    "wrapped variables": (example("v0 = 1", each(600, "v^ = [v#]\n")), "limit of 60"),
    "doubled defaults": (
        "stat s = 1\nmodifier m0\n  s += 1\n" + each(40, "modifier m^ (a: list of modifier = [m#, m#])\n  s += 1\n"),
        "2,000 parts",
    ),
    "units": ("unit u: u0" + each(60, f", u^ = {'9' * 90} u#"), "2,000 digits"),
    "variables": (example(each(1001, "v# = 1\n")), "1,000 variables"),
    "parameters": (f"stat s ({each(1001, 'p#: int', ', ')}) = 1", "1,000 parameters"),
    "columns": (f"table t\n|{each(1001, ' C# |')}\n|{' a |' * 1001}", "1,000 columns"),
    "keys": (f"table t by {each(51, 'k#: bool', ', ')}\n|{' K |' * 52}\n|{' any |' * 52}", "50 keys"),
    "branches": (branches(400, "n"), "400 branches"),
    "branches that roll": (branches(90, "roll d6"), "90 blocks"),
    "loops": ("steps f\n  return " + "[" * 19 + "roll d6" + " for k in 1..1]" * 19, "18 loops"),
    "loops in a cell": (
        rolled("d2").replace("a |", "{" + "[" * 19 + "1d6" + " for k in 1..1]" * 19 + "} |"),
        "18 loops",
    ),
    "odds": (example('x = chance("{pool 100d100}" == "1")'), "for exact odds|MB"),
}


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit(name):
    text, words = PAST[name]
    (found,) = compiled(text).diagnostics
    assert found.code == "limit" and re.search(words, found.message)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_many_long_lists_are_refused_within_a_gibibyte(here):
    import resource

    write({"a.rules": example("a = 1..99999", "b = [a + [k] for k in a]")})
    _, out, _ = run("check", "a.rules", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)))
    assert "1,000,000 turns" in out


@pytest.mark.parametrize("text", [branches(399, "n"), branches(85, "roll d6")], ids=["plain", "rolling"])
def test_what_check_passes_builds(text):
    builds(built(text))


LINKS = {
    "stats": ("stat s# = s^ + 1\n", "stat s# = 1\n"),
    "steps": ("steps s#\n  if true\n    return max(1, s^() + 1)\n  return 0\n", "steps s#\n  return 1\n"),
    "tables": (
        "table s# roll d1\n| Roll | R |\n| 1 | {(roll s^).r} |\n",
        "table s# roll d1\n| Roll | R |\n| 1 | 1 |\n",
    ),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("kind", LINKS)
def test_the_limit_on_chains_is_the_same_in_any_order(kind, order):
    def chain(length):
        link, last = LINKS[kind]
        return "".join([*each(length - 1, link, "\0").split("\0"), last.replace("#", str(length - 1))][::order])

    assert keeps_promises(chain(100))
    (found,) = compiled(chain(101)).diagnostics
    assert found.code == "limit" and "100 declarations" in found.message


TOGETHER = {
    "examples": example("x = 0", "repeat 9000", "  x += 1") * 500,
    "odds in a loop": example("for k in 1..100000", "  x = chance(roll d6 > k)"),
    "an expect": "table t by k: 1..100000\n| K | R |\n| any | 1 |\n  expect k > 0\n",
    "untils": each(300, "steps f# (a: 1..40)\n  return roll d20 + a until it * it > 9\n"),
}


@pytest.mark.parametrize("name", TOGETHER)
def test_all_proofs_share_a_limit(name, monkeypatch):
    monkeypatch.setattr(effort, "MAX_EFFORT", 50_000)
    result = compiled(TOGETHER[name])
    (found,) = result.diagnostics
    assert found.code == "limit" and "50,000 steps together" in found.message
    result.program.effort.spend(10**9)


ENTRY = "entry e^ in c\n  | Cost | {1 + #} |\n  table r roll d1\n    | Roll | X |\n    | 1 | {1d4} {see c.e^} |\n"
JOBS = {
    "entries": lambda n: "table c\n| Name | Cost | R: table |\n" + each(n, ENTRY),
    "lookups": lambda n: f"table c by k: 0..{n}\n| K | V: int |\n| 0 | 1 |\n" + each(n, "| ^ | {c[#].v} |\n"),
    "columns of dice": lambda n: (
        "table c\n| N | D |\n" + each(n, "| n# | d^ |\n") + each(n, "steps s# (x: c)\n  return roll x.d\n")
    ),
    "unknown names": lambda n: each(n, "stat stat_# = stat_x#\n"),
    "repeated names": lambda n: each(n, "stat s# = 1\n") * 2,
    "several keys": lambda n: (
        f"table t by a: 0..{n - 1}, b: bool\n| A | B | R |\n" + each(n, "| # | yes | 1 |\n| # | no | 2 |\n")
    ),
}


@pytest.mark.parametrize("name", JOBS)
def test_work_grows_no_faster_than_the_job(name):
    def calls(size):
        count = 0

        def note(*_):
            nonlocal count
            count += 1

        text = JOBS[name](size)
        sys.setprofile(note)
        try:
            compiled(text)
        finally:
            sys.setprofile(None)
        return count

    compiled(JOBS[name](2))
    assert 7 * calls(100) > calls(600)
