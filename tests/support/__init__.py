"""Compiling rules that a test writes inline."""

from textwrap import dedent

from msgspec import to_builtins

from rulec.check.question import check_question
from rulec.odds.engine import distribution
from rulec.pack.model import Pack
from rulec.project.compile import compile_sources
from rulec.syntax.lines.source import source_of


def compiled(text):
    return compile_sources(Pack.empty("game"), [source_of("game.rules", dedent(text))])


def built(text):
    result = compiled(text)
    assert not result.diagnostics, "\n".join(f"{d.span.line}: {d.code}: {d.message}" for d in result.diagnostics)
    return result


def odds(game, question):
    return distribution(game.program, check_question(game.pack, question))


def codes(text):
    return [found.code for found in compiled(text).diagnostics]


def meaning(pack):
    """A pack as plain data, less where each thing was written."""

    def placeless(data):
        if isinstance(data, dict):
            return {key: placeless(value) for key, value in data.items() if not is_place(key, value)}
        return [placeless(item) for item in data] if isinstance(data, (list, tuple)) else data

    def is_place(key, value):
        return (key, type(value)) in (("line", int), ("file", str))

    return placeless(to_builtins(pack))
