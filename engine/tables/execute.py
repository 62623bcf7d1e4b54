"""Runs a query."""

import datetime
import hashlib
import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.answer.query import Filter, Period, Query, QueryError
from engine.tables.cells import is_blank
from engine.tables.columns import Column
from engine.tables.select import COMPARE, find_column, select
from engine.tables.sheets import Sheet
from engine.text.counting import first_few

_STATISTICS: dict[str, Callable[[list[float]], float]] = {
    "sum": math.fsum,
    "average": statistics.fmean,
    "median": statistics.median,
    "min": min,
    "max": max,
}
BLANK = "(blank)"


@dataclass(frozen=True)
class Figure:
    """What was computed over some rows; None where no cell could be used. A ratio keeps its two `terms`."""

    value: float | None
    rows: Sequence[int]
    terms: tuple[float, float] | None = None


@dataclass(frozen=True)
class Gap:
    """Rows whose cell in this column is blank or cannot be read. They are left out, or else in a share's whole."""

    column: Column
    rows: Sequence[int]
    is_counted: bool = False


@dataclass(frozen=True)
class Result:
    query: Query
    sheet: Sheet
    column: Column | None
    per: Column | None
    overall: Figure
    # The rows to show: those listed, or those that hold the minimum or maximum.
    shown: Sequence[int]
    groups: Sequence[tuple[str, Figure]]
    gaps: Sequence[Gap]

    @cached_property
    def leaders(self) -> list[str]:
        """The first group, and those that tie with it."""
        return [name for name, figure in self.groups if figure.value == self.groups[0][1].value]

    @property
    def value(self) -> float | None:
        figures = [figure.value for _, figure in self.groups]
        if self.query.difference:
            return None if len(figures) != 2 or None in figures else abs(figures[0] - figures[1])  # type: ignore[operator]
        return figures[0] if figures and self.query.order else self.overall.value

    @property
    def outcome(self) -> Hashable:
        """The same for queries that give the same answer. For "which", that is the same leader."""
        query, rows = self.query, self.sheet.grid.rows
        if query.operation == "list":
            return frozenset(map(rows.__getitem__, self.shown))
        if query.order and not query.limit:
            return frozenset(rows[row] for name, group in self.groups if name in self.leaders for row in group.rows)
        return self.overall.value, tuple(group.value for _, group in self.groups[: query.limit])

    @property
    def digest(self) -> str:
        """Changes when any cell of the matching rows does."""
        cells = ("\0".join(map(column.cells.__getitem__, self.overall.rows)) for column in self.sheet.columns)
        return hashlib.sha256("\n".join(cells).encode(errors="replace")).hexdigest()[:16]


def execute(query: Query, sheet: Sheet) -> Result:
    column, per, by = check(query, sheet)
    rows = matching_rows(query, sheet)
    unit = sheet.unit_of(column) if column and query.operation in _STATISTICS else None
    if unit and len(names := [name for name, _ in _grouped(rows, unit, None) if name != BLANK]) > 1:
        raise QueryError(f"These rows differ in {unit.label}: {first_few(names)}. Please name one.")
    shared = [find_column(each.column, sheet) for each in query.share if not each.test.endswith("blank")]
    # With neither yes nor no, a row is no part of the whole. A job with no date of completion is.
    gaps = [_gap(each, rows) for each in shared if each.kind == "flag"]
    if unanswered := {row for gap in gaps for row in gap.rows}:
        rows = [row for row in rows if row not in unanswered]
    gaps += [Gap(c, [row for row in rows if is_blank(c.cells[row])], True) for c in shared if c.kind != "flag"]
    counted = set(select(sheet, query.share, rows)) if query.share else set()

    def figure(some: Sequence[int]) -> Figure:
        return _figure(query, some, column, per, counted)

    groups = [(name, figure(some)) for name, some in _grouped(rows, by, query.period)] if by else []
    if by and (query.having or query.difference):
        seen = {name.casefold() for name, _ in groups}
        groups += [(name, figure([])) for name in _candidates(query, sheet, by) if name.casefold() not in seen]
    if by and (query.order or by.kind != "date"):
        sign = 1 if query.order == "lowest" else -1
        groups.sort(key=lambda group: (group[1].value is None, group[0] == BLANK, sign * (group[1].value or 0)))
    overall = figure(rows)
    if having := query.having:
        known = (group for group in groups if group[0] != BLANK)
        groups = [g for g in known if g[1].value is not None and COMPARE[having.test](g[1].value, having.value)]
        rows = sorted(row for _, group in groups for row in group.rows)
        overall = Figure(len(groups), rows)
    used = [c for c in (column, per) if c and (query.operation not in ("list", "count", "distinct") or query.order)]
    gaps += [*(_gap(c, rows) for c in used if c.kind in ("number", "date")), *_undecided(query, sheet, rows)]
    gaps += [Gap(link.column, [row for row, at in enumerate(link.rows) if at is None]) for link in sheet.links]
    shown = _shown(query, column, overall)
    return Result(query, sheet, column, per, overall, shown, groups, [gap for gap in gaps if gap.rows])


def _candidates(query: Query, sheet: Sheet, by: Column) -> list[str]:
    """Every group, also one with no rows: a customer with no jobs has fewer than two."""
    home, key = next(((link.other, link.key) for link in sheet.links if link.column is by), (sheet, by))

    def describes(test: Filter) -> bool:
        # A customer has one town, so a filter on the town leaves customers out. One on the status does not.
        return len(set(zip(by.cells, find_column(test.column, sheet).cells, strict=True))) == len(set(by.cells))

    rows = select(home, list(filter(describes, query.where)), range(len(key.cells)))
    return [name for name, _ in _grouped(rows, key, query.period) if name != BLANK]


def matching_rows(query: Query, sheet: Sheet) -> Sequence[int]:
    rows = select(sheet, query.where, range(len(sheet.grid.rows)))
    return sorted({row for each in query.either for row in select(sheet, [each], rows)}) if query.either else rows


def check(query: Query, sheet: Sheet) -> tuple[Column | None, Column | None, Column | None]:
    """Its `column`, `per` and `group_by`. Raises QueryError if it cannot be run."""
    column, per, by = (find_column(n, sheet) if n else None for n in (query.column, query.per, query.group_by))
    needed = [column] if query.operation in _STATISTICS or (query.operation in ("rate", "percent") and column) else []
    if any(each is None or each.kind != "number" for each in needed) or (query.operation == "rate" and not per):
        numeric = ", ".join(each.header for each in sheet.measures) or "none"
        which = "`column` and `per`" if query.operation == "rate" else "`column`"
        raise QueryError(f"{query.operation} needs numbers in {which}. The columns of numbers are: {numeric}.")
    if query.operation == "sum" and column and not column.is_measure:
        raise QueryError(f"{column.label} is no amount, so it has no total.")
    if query.operation == "sum" and column and all(part.via for part in column.parts):
        raise QueryError(f"A total of {column.label} would count it again for each row of {sheet.title}.")
    if (query.having or query.difference) and not query.group_by:
        raise QueryError("having and difference need `group_by`.")
    if query.operation == "distinct" and column is None:
        raise QueryError("distinct needs a `column`.")
    if query.operation == "percent" and not query.share:
        raise QueryError("percent needs `share`: the filters of the rows that count.")
    tests = (each for each in (*query.where, *query.either, *query.share) if not each.test.endswith("blank"))
    read = filter(None, [*needed, per, *(find_column(each.column, sheet) for each in tests)])
    for each in (part for whole in read for part in whole.parts if part.kind in ("number", "date")):
        if each.doubt and len(each.readings) < len(each.values):
            raise QueryError(f"The column {each.label} of {sheet.title} can be read in two ways: {each.doubt}")
    return column, per, by


def _figure(query: Query, rows: Sequence[int], column: Column | None, per: Column | None, counted: set[int]) -> Figure:
    if query.operation == "percent":
        part, whole = (_size(some, column) for some in ([row for row in rows if row in counted], rows))
        return Figure(100 * part / whole if whole else None, rows, (part, whole))
    if query.operation == "rate" and per and (column is None or per.kind != "number"):
        # So much for each technician, or for each month.
        above = _size(rows, column)
        below = float(sum(name != BLANK for name, _ in _grouped(rows, per, query.period)))
        return Figure(above / below if below else None, rows, (above, below))
    if column is None or query.operation in ("list", "count"):
        return Figure(len(rows), rows)
    if query.operation == "distinct":
        return Figure(sum(name != BLANK for name, _ in _grouped(rows, column, None)), rows)
    cells, numbers = column.cells, column.numbers
    if query.operation == "rate" and per:
        both = [row for row in rows if cells[row] in numbers and per.cells[row] in per.numbers]
        above, below = (math.fsum(c.numbers[c.cells[row]] for row in both) for c in (column, per))
        scale = 100 if is_proportion(column, per) else 1
        return Figure(scale * above / below if below else None, rows, (above, below))
    found = [numbers[cells[row]] for row in rows if cells[row] in numbers]
    is_known = found or (not rows and query.operation == "sum")
    return Figure(round(_STATISTICS[query.operation](found), 9) if is_known else None, rows)


def _size(rows: Sequence[int], column: Column | None) -> float:
    return math.fsum(column.numbers.get(column.cells[row], 0) for row in rows) if column else len(rows)


def is_proportion(part: Column, whole: Column) -> bool:
    """Whether one column counts some of the other, so that their ratio is a percentage."""
    pairs = zip(map(part.numbers.get, part.cells), map(whole.numbers.get, whole.cells), strict=True)
    alike = whole.kind == "number" and part.unit == whole.unit and part.is_money == whole.is_money
    return alike and all(a <= b for a, b in pairs if a is not None and b is not None)


def _grouped(rows: Sequence[int], by: Column, period: Period | None) -> list[tuple[str, list[int]]]:
    by_cell: defaultdict[str, list[int]] = defaultdict(list)
    for row in rows:
        by_cell[by.cells[row]].append(row)
    groups: dict[str, tuple[str, list[int]]] = {}
    for cell, some in by_cell.items():
        name = BLANK if is_blank(cell) else cell
        if by.kind == "date" and cell in by.readings:
            name = _period_name(by.readings[cell], period)
        groups.setdefault(name.casefold(), (name, []))[1].extend(some)
    return sorted(groups.values())


def _period_name(date: datetime.date, period: Period | None) -> str:
    if period == "quarter":
        return f"{date.year} Q{(date.month + 2) // 3}"
    return date.strftime({"year": "%Y", "month": "%Y-%m", "week": "%G week %V"}.get(period or "", "%Y-%m-%d"))


def _shown(query: Query, column: Column | None, overall: Figure) -> Sequence[int]:
    rows = overall.rows
    if query.operation in ("min", "max") and column and overall.value is not None:
        return [row for row in rows if column.numbers.get(column.cells[row]) == overall.value]
    if query.operation != "list":
        return []
    if query.order and column and column.kind in ("number", "date"):
        read, cells = column.readings, column.cells
        known = (row for row in rows if cells[row] in read)
        rows = sorted(known, key=lambda row: read[cells[row]], reverse=query.order != "lowest")
    return rows[: query.limit]


def _gap(column: Column, rows: Sequence[int]) -> Gap:
    read, cells = column.readings, column.cells
    return Gap(column, [row for row in rows if cells[row] not in read])


def _undecided(query: Query, sheet: Sheet, passed: Sequence[int]) -> list[Gap]:
    """The rows that pass every other filter, but whose number, date or yes or no cannot be tested."""
    gaps = []
    for name in dict.fromkeys(each.column for each in (*query.where, *query.either) if not each.test.endswith("blank")):
        column = find_column(name, sheet)
        if column.kind != "text":
            others = [each for each in query.where if each.column != name]
            unread = sorted(set(_gap(column, range(len(column.cells))).rows).difference(passed))
            gaps.append(Gap(column, rows := select(sheet, others, unread)))
            if rows and not passed and rows == select(sheet, others, range(len(column.cells))):
                # Open jobs have no time to close, so it proves nothing that none took over 30 days.
                raise QueryError(f"None of these rows has a readable {column.label}.")
    return gaps
