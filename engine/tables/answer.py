"""A question's reading as findings: the result, or why nothing was computed."""

from engine.answer.findings import Fact, Findings, RouteName
from engine.answer.lines import headline, note, plain
from engine.answer.query import QueryError
from engine.search.view import View
from engine.tables.execute import execute
from engine.tables.interpret import Reading
from engine.tables.report import report
from engine.tables.select import nearest
from engine.tables.sheets import Sheet
from engine.text.identifiers import is_identifier

_FEW_VALUES = 200


def answer(reading: Reading, view: View) -> Findings:
    route: RouteName = "list" if reading.is_list else "calculate"
    sheet = reading.sheet
    if reading.unknown:
        return Findings("not_found", route, facts=(_unknown_words(reading),), consulted=sheet.documents)
    try:
        if reading.query is None:
            raise QueryError(reading.problem)
        result = execute(reading.query, sheet)
    except QueryError as error:
        fact = Fact((headline("I did not compute this."), plain(str(error))))
        return Findings("not_found", route, facts=(fact,), consulted=sheet.documents)
    remarks = [
        *reading.remarks,
        *(f"{rival.title} fits the question too, and is not included." for rival in reading.rivals),
    ]
    value = result.groups[0][1].value if result.groups and reading.query.order else result.overall.value
    return Findings(
        "answered",
        route,
        facts=(report(result, view),),
        caveats=(Fact(tuple(map(note, remarks))),) if remarks else (),
        value=None if reading.is_list else value,
        consulted=tuple(document for each in (sheet, *reading.rivals) for document in each.documents),
    )


def _unknown_words(reading: Reading) -> Fact:
    sheet = reading.sheet
    words = ", ".join(f"“{word}”" for word in reading.unknown)
    lines = [headline(f"I cannot match {words} to a column or value of {sheet.title}.")]
    # A near miss of an identifier is another thing, not another spelling.
    guesses = [near for word in reading.unknown if not is_identifier(word) for near in nearest(word, _names(sheet), 60)]
    if guesses:
        lines.append(plain(f"Did you mean {' or '.join(dict.fromkeys(guesses))}?"))
    columns = ", ".join(column.label for column in sheet.columns)
    lines.append(note(f"I gave no result, since leaving that out could change it. The columns are: {columns}."))
    return Fact(tuple(lines))


def _names(sheet: Sheet) -> list[str]:
    worded = [c for c in sheet.of_kind("text") if not c.holds_identifiers and len(c.values) <= _FEW_VALUES]
    return [*(column.label for column in sheet.columns), *(value for column in worded for value in column.values)]
