"""Reads a question as one query on a table, as a few to choose from, or as one that cannot be answered."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from weakref import ReferenceType, ref

from engine.answer.query import QueryError, TableQuery
from engine.answer.request import Request
from engine.search.view import View
from engine.tables.execute import execute, matching_rows
from engine.tables.parser.readings import Reading, likeliest
from engine.tables.parser.settling import settle
from engine.tables.parser.tables import drafts
from engine.tables.scope import is_about, is_look_up, is_relevant
from engine.tables.sheets import Sheet, sheets
from engine.tables.wording import RANKS, TOTALS, Wording, read_wording, wordings

_INNER = re.compile(
    r"(?:(?<= of )|(?<= for ))the (\w+ (?:\w+ )?(?:with|that|who|which) .*\b(?:most|least|best|worst|\w+est)\b.*)"
)


def interpret(question: Request, view: View) -> Reading | None:
    """None unless the question asks for rows or a figure from a table that the reader can see."""
    reading = _read_alone(question.text, question.products, ref(view), datetime.date.today())
    return reading if reading and is_about(reading, question.table_chance) else None


@lru_cache(maxsize=8)
def _read_alone(
    text: str, products: tuple[str, ...], viewed: ReferenceType[View], today: datetime.date
) -> Reading | None:
    view = viewed()
    assert view is not None
    said = wordings(Request(text, products), view)
    tables = [sheet for sheet in sheets(view) if said and is_relevant(sheet, said[0], view)]
    if tables and (inner := _INNER.search(said[0].text)) and any(at.start < 4 for at in said[0].cued(*TOTALS)):
        return _with_inner_question(inner, tables, view, today)
    return read(said, tables, view, today) if tables else None


def read(
    said: Sequence[Wording], tables: Sequence[Sheet], view: View, today: datetime.date, last: TableQuery | None = None
) -> Reading:
    """Of several spellings of the question, the one that can be read most surely."""
    found = (likeliest(drafts(wording, tables, view, today, last)) for wording in said)
    return settle(max(found, key=lambda readings: readings[0].chance))


def _with_inner_question(inner: re.Match[str], tables: Sequence[Sheet], view: View, today: datetime.date) -> Reading:
    """In "the average bill of the fitter with the most jobs", the fitter is found first and takes its place."""
    first = read([read_wording(Request(f"which {inner[1]}"), view)], tables, view, today)
    names = [] if first.has_faults or first.query.choices else execute(first.query, first.sheet).leaders
    if len(names) != 1:
        problem = f"I found no single {inner[1].rstrip('?!. ')}. Please ask for that first."
        return replace(first, query=first.query.model_copy(update={"problem": problem, "choices": {}}))
    outer = read([read_wording(Request(inner.string[: inner.start()] + names[0]), view)], tables, view, today)
    query = outer.query.doubting(first.query.left_out, first.query.assumed)
    remarks = (*outer.query.remarks, f"The {inner[1].rstrip('?!. ')} is {names[0]}.")
    return replace(outer, query=query.model_copy(update={"remarks": remarks}))


def asked_figure(question: Request, view: View) -> TableQuery | None:
    """The query, or the refusal, for a figure or list of several records, however unlikely a table seemed at first."""
    reading = _read_alone(question.text, question.products, ref(view), datetime.date.today())
    if not reading or not reading.sheet.is_data or is_look_up(reading):
        return None
    query, draft = reading.query, reading.draft
    is_total = bool(draft.cues(*TOTALS))
    if reading.has_faults:
        return query if is_total or (query.problem and query.operation == "sum") else None
    is_of_many = draft.cues(*RANKS) or any(map(draft.at, draft.wording.plurals))
    if query.choices and not (is_total or is_of_many):
        return None
    try:
        return query if len(matching_rows(query, reading.sheet)) != 1 else None
    except QueryError:
        return query
