"""Random loops whose turns roll several times, and mix what they roll with their state in every way."""

from itertools import count

PRELUDE = """
record foe (hp: int, guard: 0..9, mark: int? = none, blade: dice = d2)

table luck roll d3
  | Roll | Gain | Most: int | Fatal |
  | 1    | 0    | -         | no    |
  | 2    | {d2} | 2         | no    |
  | 3    | 2    | -         | yes   |

steps swing (sides: 1..3)
  return roll die(sides) if roll d2 == 2 else 0

steps fussy (n: int)
  require n != 3, "fussy"
  return n

steps guard_of (who: foe)
  return who.guard

steps attack_of (who: foe)
  return roll who.blade + guard_of(who)

steps wound (changes who: foe, amount: int)
  if amount <= 0
    return false
  faces = pool 2d2
  who.hp = max(-2, who.hp - amount - faces[1])
  if faces[2] == 1
    who.guard = max(0, who.guard - 1)
  return who.hp <= 0

steps spend (changes tokens: int)
  if tokens > 1 and roll d2 == 1
    tokens -= roll d2
  return tokens
"""
NUMBERS = ("a", "b", "c", "e.hp")
START = [
    "a = 2",
    "b = 0",
    "c = 1",
    "flag = false",
    "seen = []",
    "e = foe(5, 1)",
    "best = first(seen + [1] where it > 3)",
]
RESULTS = [*NUMBERS, "e.guard", "1 if flag else 0", "sum(seen)", "first(seen) otherwise 9", "best otherwise 7"]
ROLLS = ["roll d2", "roll d3", "roll d2 - 1", "swing(2)", "roll [0, 1, 1]", "attack_of(e)", "roll die(clamp(c, 1, 2))"]


class Turns:
    def __init__(self, random):
        self.random, self.names, self.rolls = random, count(), 0
        self.read = random.sample(RESULTS, random.choice((1, 2, 3)))

    def program(self):
        """The text of `steps play (turns)`."""
        choice = self.random.choice
        head, first = choice(
            [(["for n in 1..turns"], ["n"]), (["repeat turns"], []), (["t = 0", "while t < turns", "  t += 1"], [])]
        )
        turn = self.block(first, 2, choice((2, 3, 4)))
        end = choice([[], [], ["last = pool 2d2", "b += count(last where it > a)"]])
        return (
            "\n  ".join([f"{PRELUDE}\nsteps play (turns: int)", *START, *head, *indented(turn), *end, self.returns([])])
            + "\n"
        )

    def returns(self, known):
        return f"return [{', '.join([self.number(known) if known else '0', *self.read])}]"

    def block(self, known, depth, size):
        known, lines = list(known), []
        for at in range(size):
            lines += self.statement(known, depth, depth == 2 and not at)
        return lines

    def number(self, known):
        choice = self.random.choice
        one, other = (
            choice([*known[-3:], *known[-3:], *known[-1:], *NUMBERS[:3], "2", "guard_of(e)"]) for _ in range(2)
        )
        forms = [f"({one} + {other})", f"({one} - {other})", f"min({one}, {other})", f"(3 if {one} > {other} else 1)"]
        rare = [f"fussy({one})", f"floor(6 / ({one} - 4))", f"(2 * {one})", f"[1, 0, 2, 1][{one}]"]
        return choice(rare) if self.random.random() < 0.06 else choice([one, one, one, one, *forms])

    def test(self, known):
        choice = self.random.choice
        one, other = (
            f"{self.number(known)} {choice(('>', '==', '<='))} {choice((1, 2, self.number(known)))}" for _ in range(2)
        )
        rolled = [f"{one} {choice(('and', 'or'))} roll d2 < {self.number(known)}"] * (2 * (self.rolls < 4))
        return choice([one, one, one, f"{one} and {other}", f"{one} or not flag", "flag", "e.hp > 2", *rolled])

    def statement(self, known, depth, first):
        choice, name, target = self.random.choice, f"v{next(self.names)}", self.random.choice(NUMBERS)
        kinds = (
            ["change"] * 4
            + ["let", "other"]
            + ["if"] * 4 * bool(depth)
            + ["roll", "roll", "roll", "rich"] * (self.rolls < 4)
        )
        kind = choice(("roll", "roll", "rich")) if first else choice(kinds)
        self.rolls += kind in ("roll", "rich")
        value = self.number(known)
        if kind in ("roll", "let"):
            known.append(name)
            return [f"{name} = {choice(ROLLS) if kind == 'roll' else value}"]
        if kind == "change":
            forms = [
                f"+= {value}",
                f"-= {value}",
                f"= max(0, {target} - {value})",
                f"= clamp({value} + {target}, -1, 6)",
            ]
            others = [f"= {value}", f"= remainder({target} + {value}, 4)", f"= max({target}, {value})"]
            return [f"{target} {choice(forms * 2 + others)}"]
        if kind == "other":
            return choice(
                [
                    ["flag = true"],
                    [f"flag = {self.test(known)}"],
                    [f"seen += [{value}]"],
                    [f"best = {value}"],
                    [f'require {value} != 4, "four"'],
                    [f"if best != none and best + {value} > 2", f"  {target} += best"],
                    [f"for {name} in 1..min(2, {value})", f"  {target} += {name}"],
                    *[[f"{known[-1]} += {value}"] for _ in known[-1:] if known[-1].startswith("v")],
                ]
            )
        if kind == "rich":
            return self.rich(name, target, value, known)
        leave = choice([[], [], [], ["stop"], [self.returns(known)]])
        lines = [
            f"if {self.test(known)}",
            *indented(self.block(known, depth - 1, choice((1, 2)) - bool(leave)) + leave),
        ]
        return lines + choice([[], ["else", *indented(self.block(known, depth - 1, 1))]])

    def rich(self, name, target, value, known):
        choice = self.random.choice
        inner = self.block([*known, f"k{name}"], 1, choice((1, 2)))
        lines = choice(
            [
                [f"p{name} = pool 2d3", f"{name} = count(p{name} where it > {value}) + p{name}[1] * p{name}[2] - 2"],
                [f"p{name} = pool 2d2", f"{name} = 0", f"for k{name} in p{name}", *indented(inner)],
                [f"p{name} = pool 2d2", f"seen += p{name} where it not in seen", f"{name} = p{name}[2]"],
                [f"{name} = 1", f"repeat {choice(('roll d2', 'min(c, 2)'))}", f"  k{name} = roll d2", *indented(inner)],
                [f"{name} = 0", f"while {name} < 2", f"  k{name} = roll d2", f"  {name} += k{name}", *indented(inner)],
                [f"r{name} = roll luck", f"{name} = r{name}.gain", f"if r{name}.fatal", "  stop"],
                [
                    f"r{name} = roll luck",
                    f"{name} = r{name}.gain",
                    f"if r{name}.most != none and {target} > r{name}.most",
                    f"  {target} = r{name}.most + 1",
                ],
                [f"{name} = 1 if wound(e, {value}) else 0"],
                [f"{name} = spend({choice('abc')})"],
                [f"{name} = 0", f"{target} {choice(('=', '+='))} roll d2"],
            ]
        )
        known.append(name)
        return lines


def indented(lines):
    return [f"  {line}" for line in lines]
