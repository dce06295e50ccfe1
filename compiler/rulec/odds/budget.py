"""Limits on the steps and memory of one question, and the errors for one that has no exact answer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from traceback import clear_frames

from rulec.ir.nodes import Ref
from rulec.odds.collector import only_the_young
from rulec.runtime import limits
from rulec.runtime.errors import LimitExceeded, RulesError
from rulec.runtime.values.amounts import Quantity
from rulec.runtime.values.compound import FilledRow, Per
from rulec.runtime.values.dice import Dice
from rulec.runtime.values.numbers import sized

MAX_STATES = 1_000_000
"""Different states, or outcomes, at any one point of a question."""
MAX_STEPS = 20_000_000
"""Steps of work in one question. A step takes one state through one outcome; long numbers and states count for more."""
MAX_BITS = 2_000_000_000
"""Bits in all the states and weights at any one point."""
BITS_PER_STEP = 1_500
WORD_BITS = 24
"""What a word of a state counts for. It is not 64, as states share many of their parts."""
WORDS_PER_STEP = 8
"""Python keeps no hash of a tuple, so each look-up goes through all the words of a state."""
STEPS_PER_WORK, LITTLE_WORK = 2 / 3, 100
"""The price of what the runtime counts as work, and how much of it may be left to pay later."""
REPORT_EVERY = 200_000
LARGE = 1_000_000
"""The steps from which the garbage collector is held back."""

Progress = Callable[[int, int], None]
"""Told, now and then, the steps done and the most that are allowed."""


class TooLarge(LimitExceeded):
    """The question is past the budget for exact odds."""

    placed = False
    """Whether it names a line."""


class NotExact(RulesError):
    """`chance` or `mean` could only be given approximately."""


class NeverEnds(RulesError):
    """A loop, or tables that roll on each other, may go on for ever."""

    function: Ref | None = None
    """The lowered function that holds the loop."""


class Budget:
    """The work that one question may still do."""

    __slots__ = ("collect_again", "done", "for_work", "limit", "most", "next_check", "progress", "unpaid", "work_left")

    def __init__(self, limit: int = MAX_STEPS, progress: Progress | None = None) -> None:
        self.done = 0
        self.most = limit
        self.limit = limit
        """Less than the `most` while something is being tried."""
        self.progress = progress
        self.unpaid = 0
        """The steps that were last refused, and so not taken."""
        self.next_check = min(limit, REPORT_EVERY)
        self.work_left: int | None = None
        """The runtime's own count when its work was last paid for, while states are being pushed."""
        self.collect_again: Callable[[], object] | None = None
        self.for_work = 0
        """The steps that were paid for that work."""

    @property
    def left(self) -> int:
        return self.limit - self.done

    def spend(self, steps: int, what: str, bits: int = 0) -> None:
        """Pays in advance for steps on weights of so many bits."""
        self.done += steps + steps * bits // BITS_PER_STEP
        if self.done > self.next_check:
            if self.done > self.limit:
                self.unpaid = steps + steps * bits // BITS_PER_STEP
                raise self.refusal(what)
            self.next_check = min(self.limit, self.done + REPORT_EVERY)
            if self.done > LARGE and self.work_left is not None and not self.collect_again:
                self.collect_again = only_the_young()
            if self.progress:
                self.progress(self.done, self.limit)

    def pay_for_work(self, what: str) -> None:
        """Pays for the loops and calls of pure code, which the runtime counts as they run."""
        if self.work_left is not None and (work := self.work_left - limits.budget.left) > LITTLE_WORK:
            self.work_left -= work
            self.for_work += (steps := int(work * STEPS_PER_WORK))
            # Those who try a way reckon its steps without these, which therefore only count against the whole.
            self.limit = min(self.most, self.limit + steps)
            self.spend(steps, what)

    @contextmanager
    def pushing(self) -> Iterator[None]:
        """Around all the pushing of a question's states, which takes the place of the runtime's limit on one run."""
        before = limits.budget.left, limits.budget.paid
        limits.budget.left, limits.budget.paid, self.work_left = self.limit, None, self.limit
        try:
            yield
        except TooLarge as refusal:
            # The frames hold the states, for as long as the caller keeps the error.
            error: BaseException | None = refusal
            while isinstance(error, TooLarge):
                clear_frames(error.__traceback__)
                error = error.__context__
            raise
        finally:
            if self.collect_again:
                self.collect_again()
            self.work_left = self.collect_again = None
            limits.budget.left, limits.budget.paid = before

    def refusal(self, what: str) -> TooLarge:
        return TooLarge(f"{what} takes more than the limit of {self.limit:,} steps for exact odds")

    @contextmanager
    def trying(self, steps: int) -> Iterator[None]:
        """Gives up on some work, and goes on after it, if it takes more than so many steps."""
        limit, allowed = self.limit - self.for_work, min(self.limit, self.done + steps)
        self.limit, self.next_check = allowed, min(allowed, self.next_check)
        try:
            yield
        except TooLarge:
            self.done = min(self.done, self.limit)
        finally:
            self.limit = min(self.most, limit + self.for_work)

    def hold(self, states: int, what: str, bits: int = 0) -> None:
        """Refuses more states than fit in memory."""
        if states > MAX_STATES:
            raise TooLarge(f"{what} has more than the limit of {MAX_STATES:,} states for exact odds")
        if states * bits > MAX_BITS:
            raise TooLarge(f"the exact odds of {what} fill more than the limit of {MAX_BITS // 8_000_000} MB")


def bulk(value: object) -> tuple[int, int]:
    """Roughly, the steps that a state takes to make and look up beyond a small one's, and the bits that it fills."""
    words, slow = _bulk(value)
    return max(0, words // WORDS_PER_STEP - 1) + slow, words * WORD_BITS


def _bulk(value: object) -> tuple[int, int]:
    if type(value) is int:
        # A number that doubles on every turn would fill the memory long before the steps ran out.
        return 1 + int(sized(value)).bit_length() // 64, 0
    if isinstance(value, tuple):
        some = [_bulk(part) for part in value[:: len(value) // 16 + 1]] or [(0, 0)]
        words, slow = (sum(column) * len(value) // len(some) for column in zip(*some, strict=True))
        return words + 4, slow
    if type(value) is bytes:
        return 4 + len(value) // 8, 0
    if type(value) is Fraction:
        return 8, 10
    # These are hashed by Python code.
    if type(value) is Dice:
        # Dice of many kinds are mostly sums that were made for this state.
        return (1, 1) if (kinds := len(value.terms)) < 4 else (30 * kinds, 16 * kinds)
    if type(value) is Quantity:
        return 8, 4 + 2 * _bulk(value.amount)[1]
    if type(value) is Per or isinstance(value, FilledRow):
        words, slow = _bulk(value.amounts if isinstance(value, Per) else value._identity)
        return words + 16, slow + 1
    # Most texts are shared, and the runtime counts the making of long ones as work.
    return 1, 0
