"""Random rules that keep a list in a loop, and loops that count."""

from random import Random

PRELUDE = """
unit coin: sp, gp = 10 sp
record entry (n: int, pay: coin, luck: int? = none)

table finds roll d2
  | Roll | N     | Pay        |
  | 1    | {1d2} | 1 gp       |
  | 2    | 0     | {n * 5} sp |

steps sure (n: int)
  require n != 2, "Two"
  return n
"""

_ROWS = ["sum([x.n for x in LOG])", "sum([x.pay for x in LOG where x.n < bar])", "max([x.pay for x in LOG])"]
_ROWS += ["LOG[count(LOG)].pay", "count(LOG where it.n > 0)", "sum([x.pay for x in LOG])"]
KINDS = {
    "int": (
        ["v", "v - 1", "3 - v", "count(log)", "2"],
        [
            *["sum(LOG)", "max(LOG)", "min(LOG where it > 1)", "LOG[count(LOG)]", "first(LOG where it > 1)"],
            *["count(LOG where it >= bar)", "any([x == 1 for x in LOG])", "all([x < 2 for x in LOG where x > 0])"],
            *["2 in LOG", "bar in LOG", "sum([x / 2 for x in LOG])", "sum([sure(x) for x in LOG])"],
            *["sum([4 / x for x in LOG])", "count(LOG where it > score)", "max([x * 2 for x in LOG where x != bar])"],
            *["(count(LOG where it > over) if over != none else 9)", "sum(highest(LOG, 2))", "LOG == []"],
            *["max(LOG + [1])", "min([bar] + (LOG where it > 1) + LOG)", "max(LOG + old)"],
            "count([y for y in [x - 1 for x in LOG where x > 0] where y > 0])",
        ],
    ),
    "int?": (
        ["(v if v > 1 else none)", "(none if v > 1 else 3)"],
        ["sum([x for x in LOG where x != none])", "LOG[count(LOG)]", "first(LOG)", "count(LOG where it == none)"],
    ),
    "coin": (
        ["(1 gp if v == 1 else 10 sp)", "(v - 1) * 1 gp", "(v - 1) * 10 sp", "(-1 gp if v == 1 else 1 gp)"],
        [
            "sum(LOG)",
            "max(LOG)",
            "min(LOG)",
            "LOG[count(LOG)]",
            "sum(LOG where it > 0 sp)",
            "1 gp in LOG",
            "max([1 gp] + LOG)",
        ],
    ),
    "entry": (
        ["entry(v, v * 1 gp)", "entry(v - 1, 10 sp, v)", "entry(2, 0 gp)"],
        [*_ROWS, "sum([x.luck for x in LOG where x.luck != none])", "max([x.luck otherwise 0 for x in LOG])"],
    ),
    "finds": (["roll finds"], _ROWS),
}
"""For each type of item: how one is made, and what is read of a list of them."""

_HELPERS = [
    ["log += [ITEM]"],
    ["if count(log) > 1", "  return 1", "log += [ITEM]"],
    ["for k in 1..2", "  log += [ITEM]", "  if v == k", "    return k", "v += 1"],
    ["while v > 0", "  log += [ITEM]", "  if count(log) > v", "    return count(log)"],
    ["v = roll d2", 'require v + count(log) < 4, "Full"', "log += [ITEM]"],
    ["for j in 1..2", "  for k in 1..2", "    if j + k > v + 1", "      return j", "  log += [ITEM]"],
    ["if v == 1", "  log = [ITEM]"],
]
_LOOPS = [
    (["repeat turns"], None),
    (["repeat 3"], None),
    (["for i in 1..turns"], None),
    (["i = 1", "while i <= turns"], "i += 1"),
    (["i = bar - 1", "while turns > i"], "i = 1 + i"),
    (["i = turns", "while i > 0"], "i -= 1"),
    (["i = 3", "while bar <= i"], "i -= 1"),
    (["i = 5", "while i < turns"], "i += 1"),
    (["i = 0", "while i < turns and score < 3"], "i += 1"),
    (["while count(log) < turns"], "log += [ITEM]"),
]


def random_log(seed):
    """Rules with the steps `main(turns, bar, over)`, which give a text, so that symbols are compared too."""
    random = Random(seed)
    pick = random.choice
    items, reads = KINDS[kind := pick(["int", "int", *KINDS])]
    head, step = pick(_LOOPS)
    counter = "i" if "i " in head[0] else "score"

    def read(name="log"):
        return pick(reads).replace("LOG", name)

    def statement():
        safe = [["log += [ITEM]"], ["if v == 2", "  log += [ITEM]"], ["score += note(log, v)"]]
        other = [
            ["log += [ITEM, ITEM]" if kind != "finds" else "log = log + [ITEM]"],
            ["log += [ITEM for k in 1..v]" if kind != "finds" else "relay(log, v)"],
            ["relay(log, v)"],
            ["log = longer(log, v)"],
            ["if v == 2", "  stop"],
            ["if v == 2 and score > 0", f'  return "{{{read()}}} {{{counter}}}"'],
            ["if count(log) > 0", f'  seen = "{{{read()}}}"'],
            [f'require v + {counter} != 4, "At {{{counter}}}"'],
            [f"score += v * {counter}"],
            ["score += size(log)"],
            ["if v == 1", "  old = log"],
            ["if v == 1", "  bar += 1"] if "bar" not in head[-1] else ["score += 1"],
            ["if v == 1", "  log = old"] if "log" not in head[-1] else ["score += 1"],
        ]
        return pick(safe if random.random() < 0.45 else other)

    turn = [statement() for _ in range(random.randint(1, 2 if kind == "finds" else 3))]
    if step:
        turn.insert(random.randint(0, len(turn)), [step])
    starts = [["log = start"], ["log = []"], ["log = []"], ["log = []", "log = [ITEM]"], ["log = []", "note(log, 2)"]]
    ends = [["kept = log"], ["kept = log + [ITEM]"], ["kept = log where true"], ["kept = old if v == 1 else log"]]
    end = pick([[], [], *ends])
    shown = [read(pick(["log", "kept" if end else "log", "old"])) for _ in range(random.randint(1, 3))]
    shown += ["score", "seen"] + ["i"] * (head[0].startswith("i =") and random.random() < 0.5)
    given, start = pick([("log", [])] + [("start", x) for x in starts + [["log = pool 2d2"]] * (kind == "int")])
    main = [
        *["v = 1", "score = 0", 'seen = ""', f"old = {given}", *start],
        *["if turns > 5", "  log += [ITEM]", *head, "  v = roll d2"],
        *[f"  {line}" for lines in turn for line in lines],
        *end,
        *pick([[], ["if count(log) < 2", '  return "few"'], ["if score > 1", '  return "high"']]),
        'return "' + " ".join([f"{{{each}}}" for each in shown]) + '"',
    ]
    usual = pick(["[]", {"int": "[2, 0]", "coin": "[0 gp, 10 sp]"}.get(kind, "[]")])
    steps = {
        f"note (changes log: list of {kind}, v: int)": [*pick(_HELPERS), "return 0"],
        f"relay (changes log: list of {kind}, v: int)": ["note(log, 3 - v)"],
        f"longer (log: list of {kind}, v: int)": ["return log + [ITEM]"],
        f"size (log: list of {kind})": ["return count(log)"],
        f"main (turns: 0..9, bar: int, over: int?, {given}: list of {kind} = {usual})": main,
    }
    text = "".join(f"\nsteps {name}\n" + "".join(f"  {line}\n" for line in lines) for name, lines in steps.items())
    first, *rest = text.split("ITEM")
    return PRELUDE + first + "".join(pick(items) + part for part in rest)
