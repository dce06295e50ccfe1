"""Forward substitution: what is worked out only for a roll is left to that roll, and so stands in no state."""

from __future__ import annotations

from itertools import takewhile

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.walk import children, free_names, rebuilt
from rulec.odds.analysis.fallibility import may_fail
from rulec.odds.analysis.live_names import NO_NAMES, Names, blocks_changed, live_along
from rulec.odds.analysis.trees import Body, Source, is_among, summary_in


def forwarded(body: Body, varying: Names, after: Names = NO_NAMES, at_break: Names = NO_NAMES) -> Body:
    """Only if what it is worked out from is kept anyway, or is not `varying`."""
    result: Body = []
    for statement, live in zip(body, live_along(body, after, at_break)[1:], strict=True):
        while isinstance(statement, ir.Sample) and result and type(let := result[-1]) is ir.Let:
            widens = type(let.value) is not ir.Local and not free_names(let) & varying <= live
            if let.name in live or widens or not (given := _given(statement, let)):
                break
            statement = given
            result.pop()
        result.append(
            blocks_changed(statement, lambda *block: forwarded(block[0], varying, *block[1:]), live, at_break)
        )
    return result


def _given(sample: ir.Sample[Source], let: ir.Let) -> ir.Sample[Source] | None:
    """With the value in place of the variable, if that is one of its arguments and is read nowhere else in it.

    Of two things that may fail, the first must stay the first.
    """
    summary = summary_in(sample)
    source = summary.pool if summary else sample.source
    reading = [
        part
        for tree in (source, *(summary.readers if summary else ()))
        for part in children(tree)
        if let.name in free_names(part)
    ]
    if len(reading) != 1 or not is_among(reading[0], {let.name}) or reading[0] not in children(source):
        return None
    earlier = takewhile(lambda part: part is not reading[0], children(source))
    if may_fail(let.value) and any(map(may_fail, earlier)):
        return None
    source = rebuilt(source, lambda part: let.value if part is reading[0] else part)
    return replace(sample, source=replace(summary, pool=source) if summary else source)
