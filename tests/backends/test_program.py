"""A pack as running Python, compiled as it is reached."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rulec.backends.python.program import Program
from rulec.check.question import check_question
from rulec.runtime.errors import LimitExceeded
from support import built

GAME = """
table used roll d2
  | Roll | Gift: modifier | Stock: int per gear |
  | 1-2  | lucky          | Rope 2              |
table unused roll d2
  | Roll | Result |
  | 1-2  | {1d6}  |
table gear
  | Item | Cost   |
  | Rope | {luck} |
stat luck = 1
modifier lucky
  luck += 1
"""


def answer(program, text):
    return program.compile(check_question(program.pack, text))(None)


def test_only_what_is_reached_is_compiled():
    program = Program(built(GAME).pack)
    assert answer(program, "(luck with (roll used).gift) + (roll used).stock[rope]") == 4
    assert not any("unused" in name for name in program.namespace)
    assert 1 <= program.module.unused.roll().result <= 6


def test_a_catalogue_ignores_modifiers():
    assert answer(Program(built(GAME).pack), "gear.rope.cost with lucky") == 1


def test_threads_share_a_program():
    program = Program(built(GAME).pack)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: answer(program, "luck with (roll used).gift"), range(40))) == {2}


def test_calls_nested_too_deep_are_past_a_limit():
    table = "table t{} by k: bool\n  | K | V: int |\n  | any | {} |\n"
    chain = "".join(table.format(n, f"{{t{n - 1}[k].v + 1}}") for n in range(1, 1200))
    calls = "steps shallow\n  return t100[true].v\nsteps deep\n  return t1199[true].v\n"
    module = built(table.format(0, 0) + chain + calls).program.module
    assert module.shallow() == 100
    with pytest.raises(LimitExceeded, match="nested"):
        module.deep()


def test_each_call_from_outside_starts_with_the_whole_limit():
    module = built("steps spin (turns: int)\n  repeat turns\n    x = 1\n  return turns\n").program.module
    with pytest.raises(LimitExceeded):
        module.spin(10**9)
    assert [module.spin(600_000), module.spin(600_000)] == [600_000, 600_000]


def test_a_row_is_compiled_only_when_it_comes_up():
    program = Program(built("table t by n: 1..2\n  | N | V |\n  | 1 | {n + 4} |\n  | 2 | {n + 7} |").pack)
    assert answer(program, "t[2].v") == answer(program, "t[2].v") == 9
    assert [name for name in program.definitions.written if "row" in name] == ["_t__row1"]


def test_questions_leave_nothing_behind():
    program = Program(built(GAME).pack)
    questions = [program.compile(check_question(program.pack, f"luck + {n}")) for n in range(3)]
    size = len(program.namespace), len(program.lowered.lowering.questions)
    assert [answer(program, f"luck + {n}") for n in range(50)] == list(range(1, 51))
    assert [question(None) for question in questions] == [1, 2, 3]
    assert len(program.namespace) == size[0]
    assert len(program.lowered.lowering.questions) == size[1]


def test_equal_modifiers_are_equal_however_many_were_made_between():
    game = "unit length: m, km = 1000 m\nstat x = 0\nmodifier far (n: int, by: length)\n  x += n"
    far = built(game).program.module.far
    first = far(1, "1 km")
    assert len({far(n, "1 km") for n in range(2000)}) == 2000
    assert first == far(1, "1 km") != far(1, "1000 m")
