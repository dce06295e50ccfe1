"""Figures of a list, such as `count(log where it == 1)`, that can stand for the list in a state.

That of two lists joined follows from that of each. So lists that have the same figure still do, however they grow.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any

from rulec.backends.python.names import local_name
from rulec.backends.python.program import Program
from rulec.ir import nodes as ir
from rulec.ir import walk
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.odds.analysis.trees import normal_form, substituted
from rulec.runtime.errors import RulesError

Scope = Mapping[str, Any]
ITEMS = ir.Local(ir.OPAQUE, "%items")
"""Stands for the list in a fold's formula."""
_MOST_STAGES = 3
"""A loop that filters a list would otherwise make ever longer formulas."""


class Fold:
    def __init__(self, folds: Folds, formula: ir.Expr, stages: int) -> None:
        self._folds, self._formula, self._stages = folds, formula, stages
        self.names = sorted(walk.free_names(formula) - {ITEMS.name})
        """The other variables that it reads. It means nothing before one of them is set."""

    def after(self, stage: ir.Expr) -> Fold | None:
        """The same figure of what a filter or map makes of `ITEMS`."""
        if self._stages == _MOST_STAGES:
            return None
        return self._folds.of(substituted(self._formula, {ITEMS.name: stage}), self._stages + 1)

    def given(self, arguments: Mapping[str, ir.Expr]) -> Fold:
        """In a caller's terms."""
        return self._folds.of(substituted(self._formula, arguments), self._stages)

    def __call__(self, items: tuple[Any, ...], scope: Scope) -> Hashable:
        """None if it fails. It is worked out ahead of the tests that guard it, such as those against none."""
        run, others = self._run, [scope[name] for name in self.names]
        try:
            return run(items, *others)
        except (RulesError, TypeError, AttributeError, LookupError):
            return None

    @cached_property
    def _run(self) -> Callable[..., Hashable]:
        program, parameters = self._folds.program, ", ".join(map(local_name, [ITEMS.name, *self.names]))
        made: dict[str, Callable[..., Hashable]] = {}
        exec(f"def _f({parameters}): return {program.python(self._formula)}", program.namespace, made)
        return made["_f"]


class Folds:
    """Makes one fold for each formula, so that equal demands compare equal."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._made: dict[str, Fold] = {}
        self.sum, self.count = (self.of(apply("int", op, ITEMS)) for op in (Op.SUM, Op.COUNT))

    def of(self, formula: ir.Expr, stages: int = 0) -> Fold:
        formula = normal_form(formula)
        return self._made.setdefault(repr(formula), Fold(self, formula, stages))
