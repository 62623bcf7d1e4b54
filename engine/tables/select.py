"""Finds a query's table and columns, and the rows that pass its filters."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rapidfuzz import fuzz, process

from engine.answer.query import Filter, Query, QueryError
from engine.search.view import View
from engine.tables.cells import date_of, is_blank, measure
from engine.tables.columns import NO, TIMES, YES, Column, Computed, Converted
from engine.tables.english import name_words
from engine.tables.sheets import Sheet, sheets
from engine.text.normalise import fold

COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MOST_NAMED = 12
_MOST_OPERATORS = 5


def nearest(word: str, names: Iterable[str], cutoff: int = 70) -> list[str]:
    found = process.extract(word, list(dict.fromkeys(names)), scorer=fuzz.ratio, processor=fold, score_cutoff=cutoff)
    return [name for name, _, _ in found[:3]]


def find_sheet(query: Query, view: View) -> Sheet:
    sheet = _named_sheet(query.table, view)
    for name in query.join:
        if not (link := sheet.link_to(_named_sheet(name, view))):
            raise QueryError(f"No single column of {sheet.name} holds the keys of {name}.")
        sheet = sheet.joined(link)
    return sheet


def _named_sheet(name: str, view: View) -> Sheet:
    every, wanted = sheets(view), fold(name)
    named = [sheet for sheet in every if wanted == fold(sheet.name)][:1]
    named = named or [sheet for sheet in every if len(sheet.sources) == 1 and wanted in _other_names(sheet)]
    if len(named) == 1:
        return named[0]
    offered = sorted(named or every, key=lambda sheet: (not sheet.is_data, -fuzz.ratio(wanted, fold(sheet.name))))
    choices = "; ".join(f"{sheet.name} ({_headers(sheet)})" for sheet in offered[:_MOST_NAMED])
    raise QueryError(f"{name!r} names no single table. The tables are: {choices or 'none'}.")


def _other_names(sheet: Sheet) -> list[str]:
    document, section = sheet.documents[0], sheet.sources[0].section
    return [fold(name) for name in (document.id, document.title, document.file, f"{document.id}#{section.number}")]


def _headers(sheet: Sheet) -> str:
    return ", ".join(column.header for column in sheet.columns)


def find_column(name: str, sheet: Sheet) -> Column:
    if len(re.findall(" [-+*] ", name)) <= _MOST_OPERATORS and (column := _expression(name, sheet)):
        return column
    guess = "".join(f" Did you mean {near!r}?" for near in nearest(name, (c.header for c in sheet.columns), 55)[:1])
    raise QueryError(f"{sheet.name} has no column {name!r}.{guess} Its columns are: {_headers(sheet)}.")


def _expression(name: str, sheet: Sheet) -> Column | None:
    every = [*sheet.columns, *sheet.durations]
    if column := next((column for column in every if column.header == name), None):
        return column
    source, _, unit = name.rpartition(" in ")
    if unit in TIMES and (column := _expression(source, sheet)) and column.seconds:
        return Converted(column, unit)
    for sign in sorted(re.finditer(" ([-+*]) ", name), key=lambda sign: (sign[1] == "*", -sign.start())):
        if (left := _expression(name[: sign.start()], sheet)) and (right := _expression(name[sign.end() :], sheet)):
            is_a_span = (left.kind, sign[1], right.kind) == ("date", "-", "date")
            if not (is_a_span or (left.is_measure and right.is_measure)):
                raise QueryError(f"{name} cannot be computed: {left.header} and {right.header} are not both amounts.")
            return Computed(left, sign[1], right)
    return next((column for column in sheet.columns if name_words(column.header) == name_words(name)), None)


def select(sheet: Sheet, filters: Sequence[Filter], rows: Sequence[int]) -> Sequence[int]:
    for each in filters:
        column = find_column(each.column, sheet)
        cells = column.cells
        other = next((c for c in sheet.columns if c.header == each.value and c.kind == column.kind), None)
        if other and each.test in COMPARE:
            left, right, compare = column.readings, other.readings, COMPARE[each.test]
            pairs = ((row, left.get(cells[row]), right.get(other.cells[row])) for row in rows)
            rows = [row for row, a, b in pairs if a is not None and b is not None and compare(a, b)]
        else:
            passing = _passing(column, each)
            rows = [row for row in rows if cells[row] in passing]
    return rows


def _passing(column: Column, test: Filter) -> set[str]:
    if test.test == "blank":
        return set(filter(is_blank, column.cells))
    if test.test == "not_blank":
        return set(column.values)
    if test.test == "contains":
        return {value for wanted in test.values for value in column.holding(wanted)}
    if test.test.endswith("between"):
        ends = [_typed(column, value) for value in test.values]
        if not ends or len(ends) % 2:
            raise QueryError("between needs a first and a last value.")
        spans, is_wanted = list(zip(ends[::2], ends[1::2], strict=True)), test.test == "between"
        return {cell for cell, at in column.readings.items() if any(a <= at <= b for a, b in spans) == is_wanted}
    if test.test in COMPARE:
        limit = _typed(column, test.values[0] if test.values else "")
        return {cell for cell, reading in column.readings.items() if COMPARE[test.test](reading, limit)}
    equal = {value for wanted in test.values for value in _equal(column, wanted)}
    return equal if test.test == "is" else set(column.cells) - equal


def _equal(column: Column, wanted: str) -> list[str]:
    if column.kind != "text":
        typed = _typed(column, wanted)
        return [cell for cell, reading in column.readings.items() if reading == typed]
    return column.equal_to(wanted) or (numbered if len(numbered := column.numbered(wanted)) == 1 else [])


def _typed(column: Column, text: str) -> Any:
    if column.kind == "date" and (date := date_of(text)):
        return date
    if column.kind == "number" and (read := measure(text)):
        return read[0]
    if column.kind == "flag" and text.lower() in YES | NO:
        return text.lower() in YES
    raise QueryError(f"{column.header} holds {column.kind} cells, which cannot be compared with {text!r}.")
