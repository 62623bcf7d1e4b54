"""A query's result in words: the figure or the rows, then how they were reached."""

from collections.abc import Sequence

from engine.answer.findings import Fact
from engine.answer.lines import Line, headline, item, note, plain
from engine.answer.query import Filter
from engine.search.view import View
from engine.tables.cells import CURRENCIES, is_blank
from engine.tables.columns import Column
from engine.tables.execute import Figure, Gap, Result, is_proportion
from engine.tables.select import find_column
from engine.tables.sheets import Sheet

MOST_ROWS = 1000
_MOST_NAMED = 8
_TESTS = {"is_not": "is not", "blank": "is blank", "not_blank": "is filled in"}
_NUMBER_TESTS = {"<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least"}
_DATE_TESTS = {"<": "is before", "<=": "is on or before", ">": "is after", ">=": "is on or after"}
_NAMES = {"sum": "Total", "average": "Average", "median": "Median", "min": "Lowest", "max": "Highest"}


def counted(count: int, noun: str = "row") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def report(result: Result, view: View, most: int = MOST_ROWS) -> Fact:
    query, sheet, rows = result.query, result.sheet, result.overall.rows
    entries = len(result.groups[: query.limit]) or len(result.shown)
    lines = [headline(_headline(result)), *_items(result, most)]
    if entries > most:
        lines.append(plain(f"Only the first {most:,} of {entries:,} are shown. Add a filter to see the others."))
    where = f", where {conditions(query.where, sheet)}" if query.where else ", with no filter"
    lines.append(note(f"{len(rows):,} of {counted(len(sheet.grid.rows))} of {sheet.title}{where}. {age(sheet, view)}"))
    lines += [note(_gap(gap, sheet)) for gap in result.gaps]
    if sheet.grid.total_rows:
        lines.append(note(f"Not counted: {counted(sheet.grid.total_rows, 'total row')} of the table itself."))
    return Fact(tuple(lines), sheet.evidence(result.shown if len(sheet.sources) == 1 and result.shown else rows))


def age(sheet: Sheet, view: View) -> str:
    if sheet.date:
        return f"Data of {sheet.date}."
    return f"Data as loaded on {view.ingested}." if view.ingested else "The data is undated."


def conditions(filters: Sequence[Filter], sheet: Sheet) -> str:
    return " and ".join(_condition(each, find_column(each.column, sheet)) for each in filters)


def _condition(test: Filter, column: Column) -> str:
    verb = (_TESTS | (_DATE_TESTS if column.kind == "date" else _NUMBER_TESTS)).get(test.test, test.test)
    return f"{column.label} {verb} {_some(test.values, ' or ')}".strip()


def _some(names: Sequence[str], joiner: str) -> str:
    more = [f"{len(names) - _MOST_NAMED:,} more"] if len(names) > _MOST_NAMED else []
    return joiner.join([*names[:_MOST_NAMED], *more])


def _headline(result: Result) -> str:
    query, overall = result.query, result.overall
    if not overall.rows and query.operation != "count":
        return "No row matches."
    if result.groups and query.group_by:
        by = query.period or find_column(query.group_by, result.sheet).label
        if query.order:
            best = result.groups[0][1]
            leaders = _some([name for name, figure in result.groups if figure.value == best.value], ", ")
            return f"{_subject(result)}, {query.order} by {by}: {leaders} with {_figure(best, result)}"
        return f"{_subject(result)} by {by}: {counted(len(result.groups), 'group')}, {_figure(overall, result)} overall"
    if query.operation == "list":
        if query.order and result.column:
            return f"{counted(len(result.shown))}, {query.order} {result.column.label} first"
        return f"{counted(len(overall.rows))} in {result.sheet.title}"
    return f"{_subject(result)}: {_figure(overall, result)}"


def _subject(result: Result) -> str:
    operation, label = result.query.operation, result.column.label if result.column else ""
    if operation == "percent":
        return f"Share where {conditions(result.query.share, result.sheet)}"
    if operation == "rate" and result.per:
        return f"Pooled rate of {label} to {result.per.label}"
    if operation == "distinct":
        return f"Different values of {label}"
    return f"{_NAMES[operation]} {label}" if operation in _NAMES else "Count"


def _figure(figure: Figure, result: Result) -> str:
    if figure.value is None:
        return "no figure"
    column, per = result.column, result.per
    if figure.terms:
        above, below = map(number_text, figure.terms)
        if column and per and not is_proportion(column, per):
            return f"{number_text(figure.value)} ({above} ÷ {below})"
        return f"{number_text(figure.value)}% ({above} of {below})"
    if column is None or result.query.operation not in _NAMES:
        return number_text(figure.value)
    text = f"{figure.value:,.2f}" if column.is_money and abs(figure.value) >= 1 else number_text(figure.value)
    return f"{column.unit}{text}" if column.unit in CURRENCIES else f"{text} {column.unit}"


def number_text(number: float) -> str:
    return f"{number:,.{2 if abs(number) >= 1 else 6}f}".rstrip("0").rstrip(".")


def _items(result: Result, most: int) -> list[Line]:
    query, sheet, rows = result.query, result.sheet, result.overall.rows
    if result.groups:
        groups = result.groups[: query.limit][:most]
        return [item(f"{name}: {_figure(figure, result)}") for name, figure in groups]
    # A figure from a few rows is easiest to check with those rows in sight.
    shown = result.shown or (rows if len(rows) <= _MOST_NAMED and query.operation != "percent" else [])
    return [item(row_line(sheet, row, result.column)) for row in shown[:most]]


def row_line(sheet: Sheet, row: int, first: Column | None = None) -> str:
    """The row's name, then `first`, then its other cells."""
    cells = sheet.grid.rows[row]
    name, *others = sheet.columns
    others.sort(key=lambda column: column is not first)
    rest = " · ".join(f"{column.label}: {cells[column.index]}" for column in others if cells[column.index])
    return " — ".join(filter(None, [cells[name.index], rest]))


def _gap(gap: Gap, sheet: Sheet) -> str:
    def named(row: int) -> str:
        cells, cell = sheet.grid.rows[row], gap.column.cells[row]
        name = " ".join(cells[: 1 if sheet.columns[0].is_unique else 2]).strip()
        return f"{name} ({'blank' if is_blank(cell) else f'“{cell}”'})"

    names = ", ".join(map(named, gap.rows[:_MOST_NAMED])) + (", …" if len(gap.rows) > _MOST_NAMED else "")
    return f"Left out: {counted(len(gap.rows))} with no readable {gap.column.label}: {names}."
