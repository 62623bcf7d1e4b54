"""A follow-up edits the last query. It is never joined to the last question's words and read again."""

import datetime
import re
from itertools import zip_longest

from engine.answer.query import Filter, QueryError, TableQuery
from engine.answer.request import Request
from engine.search.view import View
from engine.tables.buttons import labelled
from engine.tables.english import is_small, name_words
from engine.tables.execute import check, matching_rows
from engine.tables.interpret import read
from engine.tables.scope import follows
from engine.tables.select import find_sheet
from engine.tables.sheets import Sheet, sheets
from engine.tables.wording import wordings
from engine.text.english import number_of
from engine.text.normalise import fold

_DECLINING = re.compile(r"(?:no|nope|nah|neither|none)(?: of (?:those|these|them)| thanks)?\W*")


def edit_query(last: TableQuery, words: str, view: View) -> TableQuery | None:
    """The query that these words make of the last one, or None if they are no follow-up to it.

    After "list rejected claims", "what is their total cost?" gives the sum over the same rows, and "how many claims
    did Riverside make?" gives None. The words of a button give the reading that it stood for. Pass the result to
    `engine.tables.answer.answer`. Blocks: call it off the loop.
    """
    try:
        if chosen := _chosen(last, words):
            find_sheet(chosen, view)
            return chosen
        if _DECLINING.fullmatch(fold(words)) or not (said := wordings(Request(words), view)):
            return None
        if not last.problem:
            # Its columns may have gone since.
            check(last, find_sheet(last, view))
        reading = read(said, within_reach(last, view), view, datetime.date.today(), last)
    except QueryError:
        return None
    if not follows(reading):
        return None
    if last.choices and not last.unused:
        return _with_each_edited(last, words, view)
    # What could not be read of the last question is still unread.
    faults = {"unused": (*last.unused, *reading.query.unused), "problem": last.problem or reading.query.problem}
    if any(faults.values()):
        return reading.query.model_copy(update=faults | {"choices": {}})
    return reading.query.doubting(last.left_out, {})


def about_part(query: TableQuery, part: str, view: View) -> TableQuery | None:
    """The query for the thread's part alone, as "qty in Hull" is after its price. None if no row of it has the part."""
    if query.unused or query.problem:
        return None
    if query.choices:
        kept = labelled([q for each in query.choices.values() if (q := about_part(each, part, view))], view)
        first = next(iter(kept.values()), None)
        return first.model_copy(update={"choices": kept}) if first else None
    sheet = find_sheet(query, view)
    for column in (column for column in sheet.columns if column.holds_identifiers):
        narrower = query.model_copy(update={"where": [*query.where, Filter(column=column.header, value=part)]})
        if column.equal_to(part) and matching_rows(narrower, sheet):
            return narrower
    return None


def _with_each_edited(last: TableQuery, words: str, view: View) -> TableQuery:
    """While a choice is pending, each reading takes the edit. One that replaces the doubtful filter may settle it."""
    edited = [edit_query(query, words, view) or query for query in last.choices.values()]
    # Each reading's likeliest edit goes before the others.
    ranked = zip_longest(*(query.choices.values() or [query] for query in edited))
    choices = labelled([query for queries in ranked for query in queries if query], view)
    first = next(iter(choices.values()))
    is_settled = len(choices) == 1 < len(edited) and not edited[0].choices
    return first if is_settled or first.unused or first.problem else first.model_copy(update={"choices": choices})


def within_reach(last: TableQuery, view: View) -> list[Sheet]:
    """The last table, and each that points to it and so can take over its filters."""
    sheet = find_sheet(last, view)
    tested = {each.column for each in (*last.where, *last.either, *last.share)} | {last.group_by, last.column}
    links = [(other, link) for other in sheets(view) if not sheet.links and (link := other.link_to(sheet))]
    pointing = [other.joined(link) for other, link in links if tested.isdisjoint(c.header for c in other.columns)]
    return [sheet, *pointing]


def _chosen(last: TableQuery, words: str) -> TableQuery | None:
    """By a button's own words, by some that only one button has, or by its place."""
    options = list(last.choices.values())
    said = {word for word in name_words(words) if not is_small(word)}
    fitting = [query for label, query in last.choices.items() if fold(label) == fold(words)]
    fitting = fitting or [query for label, query in last.choices.items() if said and said <= set(name_words(label))]
    fitting = fitting or [query for place, query in enumerate(options, 1) if set(map(number_of, said)) == {place}]
    return fitting[0] if len(fitting) == 1 else None
