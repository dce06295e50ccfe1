"""`rulec odds`."""

from __future__ import annotations

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from rulec.cli.common import ExpressionCommand, Lets, let_option, pack_for_questions, pack_option, terminal
from rulec.messages import _

if TYPE_CHECKING:
    from rulec.charts.questions import Sampling
    from rulec.charts.terminal import Terminal
    from rulec.odds.budget import Progress
    from rulec.play.kept import Kept
    from rulec.project.compile import Compiled

MAX_SAMPLES = 10_000_000
_ROWS_IN_TEXT = 40
_JOINING_WORDS = ("+", "-", "*", "/", "==", "roll", "pool", "draw", "with")
_PLAYS: dict[bool, tuple[Literal["usual", "best"] | None, ...]] = {False: (None,), True: ("usual", "best")}
_SECONDS_BEFORE_PROGRESS = 0.5
_SECONDS_BETWEEN_PROGRESS = 0.1


def _svg_path(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    # In `--plot game.rules`, the picture's name was forgotten: the rules must not be overwritten.
    if path and path.suffix.lower() != ".svg":
        raise click.BadParameter("the chart is an SVG picture, so its name must end in .svg")
    return path


@click.command("odds", cls=ExpressionCommand)
@click.argument("expressions", nargs=-1, required=True, metavar="EXPR...")
@pack_option
@let_option
@click.option(
    "--for",
    "variables",
    multiple=True,
    metavar="NAME=VALUES",
    help="Sweep a variable over a range (0..6), a list (5,7,9), a choice or a catalogue. Repeat it for a grid.",
)
@click.option("--best", is_flag=True, help="Also answer each decision so as to make the result highest, and say how.")
@click.option("--format", type=click.Choice(["text", "markdown", "csv", "json"]), help="How to print. Default: text.")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_svg_path,
    metavar="FILE.svg",
    help="Also draw it.",
)
@click.option("--all", "every", is_flag=True, help="List every outcome, however many there are.")
@click.option(
    "--samples",
    type=click.IntRange(1, MAX_SAMPLES),
    metavar="N",
    help="Estimate from N rolls, with a margin of error, what is too large to work out.",
)
@click.option("--seed", type=int, metavar="N", help="Make the samples repeatable.")
def command(
    expressions: tuple[str, ...],
    path: Path | None,
    lets: Lets,
    variables: tuple[str, ...],
    best: bool,
    format: str | None,
    as_json: bool,
    plot: Path | None,
    every: bool,
    samples: int | None,
    seed: int | None,
) -> None:
    """Work out the exact odds of an expression, or compare several.

    \b
      rulec odds 4d6kh3 3d6
      rulec odds 'attack(sword, ac: 14) with blinded'
      rulec odds 'skill_roll(rank, tn)' --for rank=0..6 --for tn=2..9
    """
    if as_json and format not in (None, "json"):
        raise click.UsageError(f"--json and --format {format} ask for different things.")
    if seed is not None and not samples:
        raise click.UsageError("--seed needs --samples: exact odds roll no dice.")
    if best and samples:
        raise click.UsageError("--best is worked out exactly, so it does not go with --samples.")
    if any(text.strip() in _JOINING_WORDS for text in expressions):
        whole = " ".join(text.strip() for text in expressions)
        raise click.UsageError(f"Each argument is one expression, so quote one that has spaces: {whole!r}")
    format = "json" if as_json else format or "text"

    from rulec.charts.questions import Sampling

    sampling = Sampling(samples, int.from_bytes(os.urandom(3)) if seed is None else seed) if samples else None
    compiled = pack_for_questions(path)
    with _refusing_the_too_large(sampling, best):
        if variables:
            text = _sweep(compiled, lets, expressions, variables, sampling, best, format, plot)
        else:
            text = _distributions(
                compiled, lets, expressions, sampling, best, format, plot, None if every else _ROWS_IN_TEXT
            )
    click.echo(text, nl=False)


def odds_in_play(compiled: Compiled, text: str, names: Mapping[str, Kept], as_json: bool) -> str:
    with _refusing_the_too_large(None, False, "`rulec odds --samples 100000` can estimate it"):
        return _distributions(
            compiled, [], [text], None, False, "json" if as_json else "text", None, _ROWS_IN_TEXT, names
        )


def _distributions(
    compiled: Compiled,
    lets: Lets,
    expressions: Sequence[str],
    sampling: Sampling | None,
    best: bool,
    format: str,
    plot: Path | None,
    most_rows: int | None,
    names: Mapping[str, Kept] = {},
) -> str:
    from rulec.charts.questions import Question

    types = {name: kept.type for name, kept in names.items()}
    questions = [
        Question(compiled, text, sampling, types, lets, play=play) for text in expressions for play in _PLAYS[best]
    ]
    sections: Iterable[tuple[str, list[str]]] = ()
    with _progress("Sampling: {:,} of {:,}" if sampling else "Working: {:,} steps of at most {:,}") as progress:
        if best:
            from rulec.charts.best_play import Comparison, strategy_sections

            compared = [
                Comparison(*pair, progress=progress) for pair in zip(questions[::2], questions[1::2], strict=True)
            ]
            answers = [answer for each in compared for answer in each.answers]
            sections = strategy_sections(compared, most_rows)
        else:
            answers = [question.answer([kept.value for kept in names.values()], progress) for question in questions]
    if plot:
        from rulec.charts.svg import answers_svg

        _write(plot, answers_svg(compiled.pack, answers, sampling))
    if format == "json":
        from rulec.charts.data import answers_json, best_json

        return best_json(compared) if best else answers_json(answers, sampling)

    from rulec.charts.series import charts_of

    charts = charts_of(compiled.pack, answers, None if format == "csv" else most_rows)
    if format == "text":
        from rulec.charts.terminal import chart_lines

        screen = terminal()
        lines = list(chart_lines(charts, [answer.text for answer in answers], screen))
        if any(chart.grouped for chart in charts):
            lines += screen.paragraph(_("Some rows hold several outcomes: --all lists each."), dim=True)
        for title, notes in sections:
            lines += ["", *screen.paragraph(title, bold=True)]
            lines += [line for note in notes for line in screen.paragraph(note, "- ")]
        return _page(lines, screen, sampling)

    from rulec.charts import tables

    if format == "csv":
        return tables.charts_csv(charts, sampling)
    figures = tables.markdown([tables.chart_table(chart, len(answers) > 1) for chart in charts], sampling)
    return figures + tables.markdown_notes(sections)


def _sweep(
    compiled: Compiled,
    lets: Lets,
    expressions: Sequence[str],
    texts: Sequence[str],
    sampling: Sampling | None,
    best: bool,
    format: str,
    plot: Path | None,
) -> str:
    from rulec.charts import tables
    from rulec.charts.questions import Question
    from rulec.charts.sweep import BadSweep, read_variables, sweep

    try:
        variables = read_variables(compiled, texts)
        types = {variable.name: variable.type for variable in variables}
        questions = [
            Question(compiled, text, sampling, types, lets, play) for text in expressions for play in _PLAYS[best]
        ]
        with _progress("Working: {:,} of {:,} cells") as progress:
            swept = sweep(compiled.pack, questions, variables, progress)
    except BadSweep as error:
        raise click.BadParameter(str(error), param_hint="'--for'") from None
    if plot:
        from rulec.charts.svg import sweep_svg

        _write(plot, sweep_svg(swept, sampling))
    if format == "json":
        from rulec.charts.data import sweep_json

        return sweep_json(swept, sampling)
    if format == "csv":
        return tables.sweep_csv(swept, sampling)
    if format == "markdown":
        return tables.markdown(tables.sweep_tables(swept), sampling)

    from rulec.charts.terminal import table_lines

    screen = terminal()
    return _page(list(table_lines(tables.sweep_tables(swept), screen)), screen, sampling)


def _page(lines: list[str], terminal: Terminal, sampling: Sampling | None) -> str:
    caution = [*terminal.paragraph(sampling.caution(), fg="yellow"), ""] if sampling else []
    return "\n".join([*caution, *lines, ""])


def _write(path: Path, text: str) -> None:
    from rulec.project.outputs import replace_files

    replace_files({path: text.encode()}, path.parent)


@contextmanager
def _refusing_the_too_large(
    sampling: Sampling | None, best: bool, advice: str = "estimate it: add `--samples 100000`"
) -> Iterator[None]:
    from rulec.diagnostics import Diagnostic, Rejected, Span
    from rulec.odds.budget import TooLarge

    try:
        yield
    except TooLarge as error:
        from rulec.odds.best.refusals import TooLargeToPlay

        # With samples, only a `chance` or `mean` inside the question is still worked out exactly.
        help = "ask for what is inside `chance` or `mean`" if sampling else advice
        if best or isinstance(error, TooLargeToPlay):
            help = "play a smaller game, or write strategies as modifiers and compare their odds"
        raise Rejected([Diagnostic("limit", str(error), Span.of_line("<expression>", 1), help=help)]) from None


@contextmanager
def _progress(pattern: str) -> Iterator[Progress]:
    """Keeps one line up to date on a terminal once the work proves long, and wipes it at the end."""
    due = time.monotonic() + _SECONDS_BEFORE_PROGRESS if sys.stderr.isatty() else float("inf")
    shown = 0

    def report(done: int, total: int) -> None:
        nonlocal due, shown
        if (now := time.monotonic()) >= due:
            line = pattern.format(done, total)[: shutil.get_terminal_size().columns - 1].ljust(shown)
            due, shown = now + _SECONDS_BETWEEN_PROGRESS, len(line)
            click.echo(f"\r{line}", err=True, nl=False)

    try:
        yield report
    finally:
        if shown:
            click.echo(f"\r{' ' * shown}\r", err=True, nl=False)
