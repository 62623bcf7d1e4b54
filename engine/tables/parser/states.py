"""Every filter that a word for a state could stand for: out of stock, running low, still open, or late."""

from collections.abc import Iterator
from itertools import product

from engine.tables.columns import Column
from engine.tables.english import CLOSED, ENDED
from engine.tables.parser.draft import Clause, Draft
from engine.text.terms import stem

_OF_A_FLAG = ("late", "on time", "overdue", "missed", "met", "unended")
_FEW = 12


def states(draft: Draft) -> Iterator[Clause]:
    sheet, outs = draft.sheet, (range(place, place + 1) for place in draft.wording.places("out"))
    for places, column in product(dict.fromkeys([*draft.cues("none"), *outs]), sheet.measures):
        if column is sheet.quantity or column in draft.headers:
            yield from draft.clauses(places, column, "is", "0", ["none"])
    if (stock := sheet.quantity) and (floor := sheet.threshold):
        for places in draft.cues("low"):
            yield from draft.clauses(places, stock, "<", floor.header, ["low"], draft.naming(floor))
            yield from draft.clauses(places, stock, "<=", floor.header, ["low"], draft.naming(floor))
    # "Open" and "outstanding" may be every state but the last ones.
    for places, column in product(draft.cues("unended"), (c for c in sheet.of_kind("text") if len(c.values) <= _FEW)):
        for sort, last in {"closed": CLOSED, "ended": ENDED}.items():
            if over := [value for value in column.values if stem(value.lower()) in last]:
                signs = [f"all but the {sort}", f"{min(len(column.values) - len(over), 4)} states"]
                yield from draft.clauses(places, column, "is_not", over, signs)
    # "Late" may be a yes under "Delayed", or a no under "On time".
    for places, column, answer in product(draft.cues(*_OF_A_FLAG), sheet.of_kind("flag")[:4], ("yes", "no")):
        if not any(places.start in match.places for match in draft.mentions(column)):
            yield from draft.clauses(places, column, "is", answer, ["a state", *flag_signs(draft, column, answer)])


def flag_signs(draft: Draft, column: Column, answer: str) -> Iterator[str]:
    for name in ("", *(name for name, _ in draft.wording.cues if name in _OF_A_FLAG)):
        yield from (f"flag:{answer}:{name}:{word}" for word in ("", *column.stems))
