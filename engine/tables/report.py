"""A query's result in words: the figure or the rows, then how they were reached."""

import re

from engine.answer.findings import Fact
from engine.answer.lines import Line, headline, item, note, plain
from engine.answer.query import FIGURE_NAMES, Filter, Query
from engine.search.view import View
from engine.tables.cells import CURRENCIES, is_blank
from engine.tables.columns import Column
from engine.tables.execute import Figure, Gap, Result, is_proportion
from engine.tables.select import find_column
from engine.tables.sheets import Sheet
from engine.text.counting import counted, first_few

MOST_ROWS = 1000
_MOST_NAMED = 8
_TESTS = {
    "is_not": "is not",
    "blank": "is blank",
    "not_blank": "is filled in",
    "between": "is",
    "not_between": "is not",
}
_NUMBER_TESTS = {"<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least"}
_DATE_TESTS = {"<": "is before", "<=": "is on or before", ">": "is after", ">=": "is on or after"}


def report(result: Result, view: View, most: int = MOST_ROWS) -> Fact:
    query, sheet, rows = result.query, result.sheet, result.overall.rows
    entries = len(result.groups[: query.limit]) or len(result.shown)
    lines = [headline(_headline(result)), *_items(result, most)]
    if entries > most:
        lines.append(plain(f"Only the first {most:,} of {entries:,} are shown. Add a filter to see the others."))
    joins = "".join(f", joined to {link.other.title} by {link.column.label}" for link in sheet.links)
    every = counted(len(sheet.grid.rows), "row")
    lines.append(note(f"{len(rows):,} of {every} of {sheet.title}{joins}. {age(sheet, view)}"))
    lines += [note(_gap(gap, sheet, query.operation == "list")) for gap in result.gaps]
    if sheet.grid.total_rows:
        lines.append(note(f"Not counted: {counted(sheet.grid.total_rows, 'total row')} of the table itself."))
    return Fact(tuple(lines), sheet.evidence(result.shown if len(sheet.sources) == 1 and result.shown else rows))


def age(sheet: Sheet, view: View) -> str:
    if sheet.date:
        return f"Data of {sheet.date}."
    return f"Data as loaded on {view.ingested}." if view.ingested else "The data is undated."


def conditions(query: Query, sheet: Sheet) -> str:
    """ " where …", or nothing."""
    said = [condition(each, sheet) for each in query.where]
    said += ["either " + " or ".join(condition(each, sheet) for each in query.either)] if query.either else []
    return f" where {' and '.join(said)}" if said else ""


def condition(test: Filter, sheet: Sheet) -> str:
    column = find_column(test.column, sheet)
    verb = (_TESTS | (_DATE_TESTS if column.kind == "date" else _NUMBER_TESTS)).get(test.test, test.test)
    values = list({value.casefold(): value for value in test.values}.values())
    if test.test.endswith("between"):
        spans = zip(test.values[::2], test.values[1::2], strict=True)
        values = [first if first == last else f"from {first} to {last}" for first, last in spans]
    more = [f"{len(values) - _MOST_NAMED:,} more"] if len(values) > _MOST_NAMED else []
    return f"{column.label} {verb} {' or '.join([*values[:_MOST_NAMED], *more])}".strip()


def describe(query: Query, sheet: Sheet) -> str:
    """What the query computes, in words."""
    column, per, by = (find_column(name, sheet) if name else None for name in (query.column, query.per, query.group_by))
    label = column.label if column else "rows"
    subject = f"{FIGURE_NAMES.get(query.operation, '')} {label}"
    subject = re.sub("^Total(?= total)", "Sum of", subject, flags=re.IGNORECASE)
    if query.operation in ("list", "count"):
        subject = "Rows" if query.operation == "list" else "Number of rows"
    elif query.operation == "percent":
        subject = f"Share where {' and '.join(condition(each, sheet) for each in query.share)}, of the {label}"
    elif per:
        pooled, mean = f"Pooled rate of {label} to {per.label}", f"Average {label} per {query.period or per.label}"
        subject = pooled if per.kind == "number" else mean
    text = f"{subject} in {sheet.title}{conditions(query, sheet)}"
    if by and query.having:
        limit = f"{_NUMBER_TESTS[query.having.test]} {number_text(query.having.value)}"
        return f"{text}, for each {by.label} where that {limit}"
    if by:
        return f"{text}, {f'{query.order} ' if query.order else ''}by {query.period or by.label}"
    if query.order and column and column.kind == "date":
        return f"{text}, {'latest' if query.order == 'highest' else 'earliest'} {label} first"
    return f"{text}, {query.order} {label} first" if query.order and column else text


def _headline(result: Result) -> str:
    query, overall = result.query, result.overall
    text = describe(query, result.sheet)
    if query.having:
        return f"{text}: {len(result.groups):,} found"
    if not overall.rows and query.operation != "count":
        return f"No rows in {result.sheet.title}{conditions(query, result.sheet)}"
    if result.groups and query.order:
        return f"{text}: {first_few(result.leaders, _MOST_NAMED)} with {_figure(result.groups[0][1], result)}"
    if query.difference and result.value is not None:
        (more, _), (less, _) = result.groups
        if not result.value:
            return f"{text}: no difference"
        return f"{text}: {more} is ahead of {less} by {_figure(Figure(result.value, ()), result)}"
    if result.groups:
        return f"{text}: {counted(len(result.groups), 'group')}, {_figure(overall, result)} overall"
    if query.operation == "list":
        return counted(len(result.shown), "row") + text.removeprefix("Rows")
    return f"{text}: {_figure(overall, result)}"


def _figure(figure: Figure, result: Result) -> str:
    if figure.value is None:
        return "no figure"
    column, per = result.column, result.per
    if figure.terms:
        above, below = map(number_text, figure.terms)
        if per and not (column and is_proportion(column, per)):
            return f"{number_text(figure.value)} ({above} ÷ {below})"
        return f"{number_text(figure.value)}% ({above} of {below})"
    if column is None or result.query.operation in ("list", "count", "distinct"):
        return number_text(figure.value)
    text = f"{figure.value:,.2f}" if column.is_money and abs(figure.value) >= 1 else number_text(figure.value)
    unit = column.unit
    return f"{unit}{text}".replace(f"{unit}-", f"-{unit}") if unit in CURRENCIES else f"{text} {unit}"


def number_text(number: float) -> str:
    return f"{number:,.{2 if abs(number) >= 1 else 6}f}".rstrip("0").rstrip(".")


def _items(result: Result, most: int) -> list[Line]:
    query, sheet, rows = result.query, result.sheet, result.overall.rows
    if result.groups:
        groups = result.groups[: query.limit][:most]
        lines = [item(f"{name}: {_figure(figure, result)}") for name, figure in groups]
        for link in (link for link in sheet.links if link.column.header == query.group_by):
            # A key means little by itself, so each group comes with the rest of its own row.
            found = (link.key.row_of.get(name.lower()) for name, _ in groups)
            abouts = ("" if at is None else row_line(link.other, at).partition(" — ")[2] for at in found)
            lines = [item(" — ".join(filter(None, pair))) for pair in zip((x.text for x in lines), abouts, strict=True)]
        return lines
    # A figure from a few rows is easiest to check with those rows in sight.
    shown = result.shown or (rows if len(rows) <= _MOST_NAMED and query.operation != "percent" else [])
    return [item(row_line(sheet, row, result.column)) for row in shown[:most]]


def row_line(sheet: Sheet, row: int, first: Column | None = None) -> str:
    """The row's name, then `first`, then its other cells."""
    name, *others = shown_columns(sheet, first)
    others.sort(key=lambda column: column is not first)
    rest = " · ".join(f"{column.label}: {column.cells[row]}" for column in others if column.cells[row])
    return " — ".join(filter(None, [name.cells[row], rest]))


def shown_columns(sheet: Sheet, computed: Column | None) -> list[Column]:
    return [*sheet.columns, *([computed] if computed and computed not in sheet.columns else [])]


def _gap(gap: Gap, sheet: Sheet, is_list: bool) -> str:
    def named(row: int) -> str:
        cells, cell = sheet.grid.rows[row], gap.column.cells[row]
        name = " ".join(cells[: 1 if sheet.columns[0].is_unique else 2]).strip()
        return f"{name} ({'blank' if is_blank(cell) else f'“{cell}”'})"

    if gap.is_counted:
        return f"The whole includes {counted(len(gap.rows), 'row')} with no {gap.column.label}."
    if is_list and all(is_blank(gap.column.cells[row]) for row in gap.rows):
        # Their names could be taken for part of the list.
        return f"Left out: {counted(len(gap.rows), 'row')} with no {gap.column.label}."
    names = ", ".join(map(named, gap.rows[:_MOST_NAMED])) + (", …" if len(gap.rows) > _MOST_NAMED else "")
    if link := next((link for link in sheet.links if link.column is gap.column), None):
        return f"Not found in {link.other.title}: {counted(len(gap.rows), 'row')}: {names}."
    return f"Left out: {counted(len(gap.rows), 'row')} with no readable {gap.column.label}: {names}."
