"""A query as findings: the result, the readings to choose from, or why nothing was computed."""

from dataclasses import replace

from engine.answer.findings import Fact, Findings, RouteName
from engine.answer.lines import headline, item, note, plain
from engine.answer.query import Filter, QueryError, TableQuery
from engine.search.view import View
from engine.tables.execute import execute
from engine.tables.report import describe, report
from engine.tables.select import find_sheet, nearest
from engine.tables.sheets import Sheet
from engine.text.identifiers import is_identifier

_FEW_VALUES = 200
_SEVERAL_WAYS = "I can read that in more than one way. Which do you mean?"
_ONE_WAY = "I am not sure what you are asking for. Is it this?"


def answer(query: TableQuery, view: View) -> Findings:
    """`query` is from `interpret` or `edit_query`, for the same view."""
    route: RouteName = "list" if query.operation == "list" and not query.problem else "calculate"
    sheet = find_sheet(query, view)
    found = Findings("not_found", route, query=query, consulted=sheet.documents)
    if query.unused:
        return _with_unused(found, query, sheet)
    if query.choices:
        return _asking_back(found, query, view)
    try:
        if query.problem:
            raise QueryError(query.problem)
        result = execute(query, sheet)
    except QueryError as error:
        return replace(found, facts=(Fact((headline("I did not compute this."), plain(str(error)))),))
    fact = report(result, view)
    doubts = [f"I took “{said}” for a value of {name}. Check that it fits." for name, said in query.assumed.items()]
    doubts += [f"I did not use {_quoted(query.left_out)}, so this may not be what you asked."] * bool(query.left_out)
    if doubts:
        fact = replace(fact, lines=(*map(plain, doubts), plain(fact.lines[0].text), *fact.lines[1:]))
    return replace(
        found,
        status="answered",
        facts=(fact,),
        caveats=(Fact(tuple(map(note, query.remarks))),) if query.remarks else (),
        sure=not doubts,
        value=None if route == "list" else result.value,
        query=query.model_copy(update={"digest": result.digest}),
    )


def _quoted(words: tuple[str, ...]) -> str:
    return ", ".join(f"“{word}”" for word in words)


def _asking_back(found: Findings, query: TableQuery, view: View) -> Findings:
    tables = {label: find_sheet(choice, view) for label, choice in query.choices.items()}
    lines = (
        headline(_SEVERAL_WAYS if len(tables) > 1 else _ONE_WAY),
        *(item(f"{label}: {describe(query.choices[label], sheet)}") for label, sheet in tables.items()),
    )
    consulted = tuple(document for sheet in tables.values() for document in sheet.documents)
    return replace(
        found, status="clarify", facts=(Fact(lines),), options=tuple(tables), awaits="detail", consulted=consulted
    )


def _mentioning(query: TableQuery, sheet: Sheet) -> dict[str, TableQuery]:
    """A word in a row's free text need not be what the row is about, so it is looked for there only on request."""
    words = [word for word in query.unused if not word.startswith("mention")]
    choices = {}
    for column in sheet.notes:
        if 0 < len(words) <= 20 - len(query.where) and all(map(column.holding, words)):
            where = [*query.where, *(Filter(column=column.header, test="contains", value=word) for word in words)]
            choices[f"Look in {column.label}"] = query.model_copy(update={"unused": (), "where": where})
    return choices


def _with_unused(found: Findings, query: TableQuery, sheet: Sheet) -> Findings:
    worded = [c for c in sheet.of_kind("text") if not c.holds_identifiers and len(c.values) <= _FEW_VALUES]
    names = [*(column.label for column in sheet.columns), *(value for column in worded for value in column.values)]
    if strange := tuple(word for word in query.unused if word not in map(str.casefold, names)):
        lines = [headline(f"I cannot match {_quoted(strange)} to a column or value of {sheet.title}.")]
    else:
        lines = [headline(f"I cannot fit {_quoted(query.unused)} and the rest into one query on {sheet.title}.")]
    # A near miss of an identifier is another thing, not another spelling.
    if guesses := [near for word in strange if not is_identifier(word) for near in nearest(word, names, 75)]:
        lines.append(plain(f"Did you mean {' or '.join(dict.fromkeys(guesses))}?"))
    columns = ", ".join(column.label for column in sheet.columns)
    lines.append(note(f"I gave no result, since leaving that out could change it. The columns are: {columns}."))
    without = query.model_copy(update={"unused": (), "left_out": (*query.unused, *query.left_out)})
    choices = {} if query.problem else _mentioning(query, sheet) | {"Leave that out": without}
    offered = query.model_copy(update={"choices": choices})
    return replace(found, facts=(Fact(tuple(lines)),), options=tuple(choices), query=offered)
