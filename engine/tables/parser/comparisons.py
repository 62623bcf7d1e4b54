"""Every filter that compares an amount with a number, with another column, or with its own average."""

import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations, product

from engine.answer.query import Filter, Test
from engine.tables.columns import TIMES, Column
from engine.tables.english import GRAMMAR
from engine.tables.parser.draft import Clause, Draft
from engine.tables.select import COMPARE
from engine.tables.wording import MILLION, Limit, amount
from engine.text.english import COUNTS
from engine.text.units import unit_named

_NUMBER = re.compile(rf"\d[\d,]*(\.\d+)?k?|{'|'.join(COUNTS)}")
# Each with its test after "at or".
_DIRECTIONS: dict[str, list[Test]] = {"below": ["<", "<="], "above": [">", ">="], "missed": [">"], "met": ["<="]}
_FEW_VALUES, _FEW_COLUMNS = 12, 8


def comparisons(draft: Draft, amounts: Sequence[Column]) -> Iterator[Clause]:
    wording, plain = draft.wording, [column for column in amounts if column.parts == (column,)]
    for limit in wording.limits:
        yield from _of_limit(draft, limit, amounts)
    for place, token in enumerate(wording.tokens):
        if _NUMBER.fullmatch(token.text) and not any(place in limit.places for limit in wording.limits):
            yield from _of_number(draft, range(place, place + 1), f"{amount(token.text):.12g}")
    for name, places in (cue for cue in wording.cues if cue[0] in _DIRECTIONS):
        yield from _of_columns(draft, places, _DIRECTIONS[name][draft.word(places.start) == "at"], plain)
    for place in wording.denials:
        # Customers who "never had a leak" are not those who had something else.
        yield Clause(range(place, place + 1), (Filter(column="", test="<", value="1"),), None, ("none",), role="having")


def _of_limit(draft: Draft, limit: Limit, amounts: Sequence[Column]) -> Iterator[Clause]:
    places = limit.places
    test: Test = "between" if limit.tests[1:] else limit.tests[0][0]
    # The unit stands after the number, or right on it.
    typed = [re.sub(r"^[\d.,]+", "", draft.word(place)) for place in (places.stop, *places[1:])]
    unit = next((unit for word in typed if len(word) > 1 and word not in GRAMMAR and (unit := unit_named(word))), None)
    seconds = unit.size if unit and unit.kind == "duration" else 0
    for column in (*amounts, *draft.sheet.years):
        is_of_other_time = seconds in TIMES.values() and column.seconds not in (0, seconds)
        if is_of_other_time or (seconds if column.is_money else limit.is_money and not draft.mentions(column)):
            continue
        values = [_as_meant(draft, limit, number, column) for _, number in limit.tests]
        signs = ["limit", f"in money:{limit.is_money}:{column.is_money}"]
        signs += [f"in time:{bool(seconds)}:{bool(column.seconds)}"]
        signs += [f"in its unit:{unit and unit in map(unit_named, (column.unit, *column.words))}"]
        signs += [f"at:{sum(each <= float(values[0]) for each in column.spread)}"] if column.parts == (column,) else []
        signs += [f"last:{each.test == test}" for each in draft.earlier if each.column == column.header]
        also = [places.stop] * bool(seconds and column.seconds)
        yield from draft.clauses(places, column, test, values if values[1:] else values[0], signs, also)
    if test in COMPARE:
        of_groups = Filter(column="", test=test, value=f"{limit.tests[0][1]:.12g}")
        yield Clause(places, (of_groups,), None, ("limit",), role="having")


def _as_meant(draft: Draft, limit: Limit, number: float, column: Column) -> str:
    """ "5m" is metres, unless it is of money or the column's figures come near a million."""
    has_an_m = any(word.endswith("m") and amount(word) == number for word in map(draft.word, limit.places))
    is_metres = has_an_m and not (limit.is_money or column.is_money) and column.spread[-1] < MILLION / 10
    return f"{number / MILLION if is_metres else number:.12g}"


def _of_number(draft: Draft, places: range, value: str) -> Iterator[Clause]:
    """ "Bay 3", "one star", and "make that 20k"."""
    for each in draft.earlier:
        if each.test in COMPARE and (column := draft.column(each.column)) and column.is_measure:
            yield from draft.clauses(places, column, each.test, value, ["moved"])
    for column in draft.sheet.of_kind("number"):
        is_near = any(m.places.start - 3 < places.start < m.places.stop + 2 for m in draft.mentions(column))
        is_held = bool(column.rows_with([value]))
        if is_near or (is_held and len(column.values) <= _FEW_VALUES):
            yield from draft.clauses(places, column, "is", value, ["number", f"held:{is_held}"])


def _of_columns(draft: Draft, places: range, test: Test, columns: Sequence[Column]) -> Iterator[Clause]:
    """ "Above average", "below the minimum", "parts cost more than labour"."""
    sheet, ahead = draft.sheet, {*range(places.stop, places.stop + 4)}
    for mean, column in product((span for span in draft.cues("average") if span.start in ahead), columns):
        figure = statistics.fmean([column.numbers[cell] for cell in column.cells if cell in column.numbers] or [0])
        for clause in draft.clauses(places, column, test, f"{round(figure, 4):.12g}", ["the mean"], mean):
            yield replace(clause, remark=f"The average is that of all rows of {sheet.title}.")
    for left, right in permutations(columns, 2):
        named = [match for match in draft.mentions(right) if ahead.intersection(match.places)]
        is_meant = named or right is sheet.threshold or (left.stems & right.stems and len(columns) <= _FEW_COLUMNS)
        if is_meant and (left.is_money, left.seconds) == (right.is_money, right.seconds):
            first, second = (min((m.places.start for m in draft.mentions(c)), default=-1) for c in (left, right))
            signs = ["compared", draft.how_often(left, right), f"order:{first < second}"]
            signs += [f"with the floor:{right is sheet.threshold}", f"alike:{bool(left.stems & right.stems)}"]
            signs += [f"with:{each}" for each in (*right.stems, f"{max((m.strength for m in named), default=0):.1f}")]
            yield from draft.clauses(places, left, test, right.header, signs, [p for m in named for p in m.places])
