"""Random steps that nest loops, calls and chance within each other, with so few dice that every run can be made."""

from itertools import count
from random import Random

PRELUDE = """
choice side: left, right
record pair (low: int, high: int)

table luck roll d3
  | Roll | Gain |
  | 1-2  | 1    |
  | 3    | {d2} |

deck cards
  | Card | Count | Rank |
  | A    | 3     | 1    |
  | B    | 2     | 2    |
  | C    | 1     | 3    |
"""
STARTS = {
    "total": "0",
    "other": "1",
    "top": "0",
    "flag": "false",
    "log": "[1]",
    "slots": "[0, 0]",
    "tally": "0 per side",
    "both": "pair(0, 1)",
}
READS = {
    "total": ["total"],
    "other": ["other"],
    "top": ["top"],
    "flag": ["(2 if flag else 1)"],
    "log": ["sum(log)", "count(log)", "max(log)", "log[count(log)]", "count(log where it == 2)"],
    "slots": ["slots[1]", "max(slots)", "slots[2]"],
    "tally": ["tally[left]", "sum(tally)"],
    "both": ["both.low", "both.high"],
}
SOURCES = [
    # A list of numbers, the bits of chance in it, and about how long it is.
    ("pool 2d2", 2, 2),
    ("pool 2d3", 3, 2),
    ("pool 3d2", 3, 3),
    ("pool (roll d2)d2", 2.5, 2),
    ("pool (d2 + d3)", 2.5, 2),
    ("highest(pool 3d2, 2)", 3, 2),
    ("highest(pool 2d3, 2)", 3, 2),
    ("lowest(pool 3d2, 2)", 3, 2),
    ("[found.height for found in sets(pool 3d2)]", 3, 1),
    ("[found.width for found in sets(pool 2d2)]", 2, 1),
    ("(pool 3d2 where it > 1)", 3, 2),
    ("(pool 2d3 where it != 2)", 3, 1.5),
    ("[card.rank for card in draw 2 from cards]", 3, 2),
    ("(draw 2 from [1, 2, 2])", 2.5, 2),
    ("(draw 2 from [1, 2])", 1, 2),
    ("(draw 3 from [1, 2, 2])", 2.5, 3),
    ("(roll 2 from [1, 2])", 2, 2),
    ("((draw 2 from [1, 2]) sorted by it > 2)", 1, 2),
    ("[card.rank for card in (draw 2 from cards) sorted by it.rank > 2]", 3, 2),
    ("(pool 2d2 until sum(it) > 2)", 3, 2),
    ("[2, 2]", 0, 2),
    ("[2, 2, 1]", 0, 3),
    ("[2, 1, 2]", 0, 3),
    ("(1..2)", 0, 2),
    ("(roll 2 from d2)", 2, 2),
    ("[row.gain for row in roll 2 from luck]", 4, 2),
    ("(1..roll d2)", 1, 1.5),
    ("((roll d2)..2)", 1, 1.5),
    ("(pool 2d3 sorted by remainder(it, 2))", 3, 2),
    ("((roll 2 from d3) sorted by it > 1)", 3, 2),
    ("([1, 2] sorted by roll d2)", 2, 2),
    ("(pool 2d2 - [roll d2])", 3, 1.5),
]
ROLLS = [
    *[("roll d2", 1)] * 6,
    ("roll d3", 1.6),
    ("roll [1, 2, 2]", 1.6),
    ("(roll luck).gain", 2),
    ("(draw cards).rank", 1.6),
    ("highest(pool 2d2)", 2),
    ("(pool 2d2)[1]", 2),
    ("count(pool 2d2 where it > 1)", 2),
]
LIST_READS = [
    "({0} + [1])[1]",
    "({0} + [1, 1])[2]",
    "({0}[1] if count({0}) > 0 else 1)",
    "(first({0}) otherwise 1)",
    "(first({0} sorted by it > 2) otherwise 1)",
    "max({0} + [1])",
]
KINDS = [*["for"] * 4, *["while"] * 3, "repeat", "named", "shared", "retry", "if", "value", "let", "changes"]


def lists_in(known):
    """A list is known by its sum."""
    return [each[4:-1] for each in known if each.startswith("sum(")]


def indented(lines):
    return [f"  {line}" for line in lines]


class NestingWriter:
    """`times` is how often the code being written will run, and `known` the numbers that it can read."""

    def __init__(self, seed, most_bits=10):
        self.random, self.most_bits = Random(seed), most_bits
        self.own, self.ending = [], ""

    def program(self):
        depth = self.random.choice([2, 2, 3])
        while True:
            self.bits, self.helpers, self.names = 0, [], count(1)
            # Most short cuts are for loops that only accumulate, so many programs must do nothing else.
            self.wild = self.random.choice([0, 0, 0.1, 0.3])
            self.dice = self.random.choice([0.1, 0.3, 0.5])
            self.kinds = self._one(KINDS, ["for", "while"], ["for", "shared", "repeat"], self.random.sample(KINDS, 3))
            main = self._steps("main", [], depth, 1, None)
            if 2.5 <= self.bits <= self.most_bits:
                return "\n".join([PRELUDE, *self.helpers, main])

    def _one(self, *options):
        return self.random.choice(options)

    def _now(self, chance):
        return self.random.random() < chance

    def _name(self, stem):
        return f"{stem}_{next(self.names)}"

    def _steps(self, name, known, depth, times, gives):
        outer = self.own, self.ending
        self.own = self.random.sample([*STARTS, "total", "total", "log"], self._one(1, 1, 2, 2, 3))
        self.own = list(dict.fromkeys(self.own))
        one, two = self._read(), self._read()
        whole = ", ".join(f"{each}: {each if self._now(0.6) else self._one(*READS[each])}" for each in self.own)
        ends = {"int": one, "list": f"[{one}, {two}]", "pair": f"pair({one}, {two})", "changes": one}
        self.ending = f"return {ends[gives] if gives else self._one(whole, whole, one)}"
        body = [f"{each} = {STARTS[each]}" for each in self.own]
        if gives and self._now(0.2):
            body.append(f'require {self._test(known, times)}, "{name}"')
        if not gives and self._now(0.3):
            body.append(f"base = {self._roll(known, times)}")
            known = [*known, "base"]
        body += self._block(known, depth, times, False)
        if gives == "changes":
            body.append(self._one(f"held += {two}", f"held = max(held, {two})"))
        parameters = ["changes held: int"] * (gives == "changes") + ["given: int"]
        parameters += [f"{each}: list of int" for each in lists_in(known)]
        heading = f" ({', '.join(parameters)})" if gives else ""
        text = "\n".join([f"steps {name}{heading}", *indented([*body, self.ending]), ""])
        self.own, self.ending = outer
        return text

    def _call(self, known, depth, times, gives, held=""):
        name, handed = self._name("helper"), self._now(0.3)
        self.helpers.append(self._steps(name, ["sum(faces)"] * handed + ["given"], depth, times, gives))
        return f"{name}({held}{self._plain(known)}{f', {self._source(known, 0, times)[0]}' if handed else ''})"

    def _read(self):
        return self._one(*READS[self._one(*self.own)])

    def _plain(self, known):
        if self._now(self.wild):
            return self._read()
        if lists_in(known) and self._now(0.4):
            return self._one(*LIST_READS).format(self._one(*lists_in(known)))
        return self._one(*known, *known[-1:] * 2, self._one("1", "2"))

    def _roll(self, known, times):
        text, bits = self._one(*ROLLS)
        self.bits += bits * times
        if self._now(0.1):
            return f"roll die(clamp({self._plain(known)}, 1, 2))"
        if self._now(0.03):
            return f"(roll d4 until it > {self._one('1', f'min(1, {self._plain(known)})')})"
        return text

    def _number(self, known, depth, times):
        if depth > 0:
            match self._one("int", "list", "pair", "each", "each"):
                case "int":
                    return self._call(known, depth - 1, times, "int")
                case "list":
                    return f"{self._one('sum', 'max')}({self._call(known, depth - 1, times, 'list')})"
                case "pair":
                    return f"{self._call(known, depth - 1, times, 'pair')}.{self._one('low', 'high')}"
            reading = self._one("sum({})", "max({} + [0])", "count({} where it > 1)", "({} + [0])[1]")
            return reading.format(self._comprehension(known, depth, times)[0])
        if not self._now(self.dice):
            return self._plain(known)
        roll, plain = self._roll(known, times), self._plain(known)
        return self._one(roll, roll, f"({roll} + {plain})", f"({roll} * {plain})", f"({roll} if {plain} > 1 else 0)")

    def _test(self, known, times):
        return f"{self._number(known, 0, times)} {self._one('> 1', '== 1', '< 3', f'>= {self._plain(known)}')}"

    def _comprehension(self, known, depth, times):
        (source, size), item = self._source(known, 0, times), self._name("item")
        known, times = [*known, item], times * size
        test = f" where {self._test(known, times)}" if self._now(0.2) else ""
        return f"[{self._number(known, depth - 1, times)} for {item} in {source}{test}]", size

    def _source(self, known, depth, times):
        if lists_in(known) and self._now(0.5):
            items = self._one(*lists_in(known))
            return self._one(items, items, f"highest({items}, 2)", f"({items} where it > 1)"), 2
        if depth > 0 and self._now(0.1):
            return self._comprehension(known, 1, times)
        if depth > 0 and self._now(0.05):
            return self._call(known, 0, times, "list"), 2
        if known and self._now(0.2):
            plain = self._plain(known)
            text, bits, size = self._one(
                (f"pool (clamp({plain}, 0, 2))d2", 1.5, 1.5),
                (f"[{plain}, {plain}]", 0, 2),
                (f"(1..min(2, {plain}))", 0, 1.5),
                (f"(pool 2d2 where it >= {plain})", 2, 1.5),
            )
        else:
            text, bits, size = self._one(*SOURCES)
        self.bits += bits * times
        return text, size

    def _gain(self, known, depth, times):
        name, value = self._one(*self.own), self._number(known, depth, times)
        match name:
            case "total" | "other":
                return f"{name} {self._one('=', '-=') if self._now(self.wild) else '+='} {value}"
            case "top":
                return f"top = max(top, {value})"
            case "flag":
                return self._one(f"flag = flag or {value} > 1", f"flag = {value} > 1 or flag", f"flag = {value} > 1")
            case "log":
                return self._one(*[f"log += [{value}]"] * 3, f"log += [{value}, 1]", f"log = [{value}] + log")
            case "slots":
                return f"slots[clamp({self._number(known, 0, times)}, 1, 2)] {self._one('+=', '+=', '=')} {value}"
            case "tally":
                return f"tally[left if {self._test(known, times)} else right] += {value}"
        return f"both.{self._one('low', 'high')} += {value}"

    def _block(self, known, depth, times, looping):
        parts = [self._nested(known, depth, times, looping) if depth else [self._gain(known, 0, times)]]
        if self._now(0.3):
            parts.append(self._nested(known, 1, times, looping) if self._now(0.3) else [self._gain(known, 0, times)])
        if self._now(0.02):
            parts.append(["shuffle cards"])
        if self._now(self.wild):
            leave = self._one(*["stop"] * 3 * looping, self.ending, 'require false, "out"')
            parts.append([f"if {self._test(known, times)}", f"  {leave}"])
        self.random.shuffle(parts)
        return [line for part in parts for line in part]

    def _nested(self, known, depth, times, looping):
        def inside(known, turns, looping=True):
            return indented(self._block(known, depth - 1, times * turns, looping))

        name = self._name("n")
        match self._one(*self.kinds):
            case "for":
                source, size = self._source(known, depth, times)
                return [f"for {name} in {source}", *inside([*known, name], size)]
            case "named":
                (source, size), items = self._source(known, depth, times), self._name("items")
                known = [*known, self._one(f"count({items})", f"sum({items})"), name]
                if self._now(0.5):
                    after = [self._gain([f"sum({items})"], 0, times)] if self._now(0.3) else []
                    return [f"{items} = {source}", f"for {name} in {items}", *inside(known, size), *after]
                body = [*inside([*known, f"{items}[{name}]"], size)]
                if self._now(0.5):
                    body.append(f"  {items}[{name}] += {self._number(known, 0, times * size)}")
                return [f"{items} = {source}", f"for {name} in 1..count({items})", *body]
            case "shared":
                # Dice that are rolled once, and read on each turn of what follows.
                items = self._name("items")
                first = f"{items} = {self._source(known, depth, times)[0]}"
                deeper = depth - bool(lists_in(known))
                return [first, *self._block([f"sum({items})", *known], deeper, times, looping)]
            case "retry":
                first, again = self._one(self._plain(known), "roll d2"), self._one("roll d4", "highest(pool 2d2)")
                again = f"2 if roll d4 > min(3, {self._plain(known)}) else 1" if self._now(0.4) else again
                self.bits += 3 * times
                loop = [f"{name} = {first}", f"while {name} == 1", f"  {name} = {again}"]
                loop += [f'  require {self._test([*known, name], times)}, "tried"'] if self._now(0.2) else []
                return [*loop, *self._block([*known, name], depth - 1, times, looping)]
            case "repeat":
                turns = self._one("2", f"clamp({self._roll(known, times)}, 0, 2)")
                return [f"repeat {turns}", *inside(known, 2)]
            case "if":
                lines = [f"if {self._test(known, times)}", *inside(known, 0.7, looping)]
                return [*lines, "else", f"  {self._gain(known, 0, times / 2)}"] if self._now(0.4) else lines
            case "value":
                return [self._gain(known, depth, times)]
            case "let":
                first = f"{name} = {self._number(known, depth, times)}"
                return [first, *self._block([*known, name], self._one(0, 1), times, looping)]
            case "changes":
                places = {"total": "total", "other": "other", "slots": "slots[2]", "both": "both.low"}
                held = self._one(name, *[places[each] for each in self.own if each in places])
                call = self._call(known, depth - 1, times, "changes", f"{held}, ")
                return [f"{name} = 1", call, self._gain([*known, name], 0, times)]
        return self._while(name, known, inside, times)

    def _while(self, name, known, inside, times):
        """Each ends within three turns."""
        start, within = f"{name} = clamp({self._number(known, 0, times)}, 0, 2)", [*known, name]
        self.bits += 1.5 * times
        match self._one("down", "down", "down", "luck", "broken", "again", "pool"):
            case "down":
                test, step = f"{name} > 0", [f"  {name} -= roll d2"]
            case "luck":
                test, step = f"{name} < 3 and roll d2 == 1", [f"  {name} += 1"]
            case "broken":
                test, step = "true", [f"  {name} += roll d2", f"  if {name} > 2", "    stop"]
            case "again":
                face = self._name("face")
                start, within = f"{name} = 0\n{face} = {self._plain(known)}", [*within, face]
                test, step = f"{name} < 2 and {face} < 2", [f"  {face} = roll d2", f"  {name} += 1"]
            case _:
                self.bits += 3 * times
                faces = self._name("faces")
                start, within = f"{name} = 0\n{faces} = pool 2d2", [*within, f"sum({faces})"]
                again = f"  {faces} = ({faces} where it > 1) + pool (count({faces} where it == 1))d2"
                test, step = f"{name} < 2 and 1 in {faces}", [again, f"  {name} += 1"]
        body = inside(within, 1.5)
        after = [self._gain(within, 0, times)] if self._now(0.2) else []
        return [*start.split("\n"), f"while {test}", *self._one(body + step, step + body), *after]
