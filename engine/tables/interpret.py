"""Picks the table that a question is about, and reads the question as one query on it."""

import datetime
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from weakref import ReferenceType, ref

from engine.answer.findings import Question
from engine.answer.query import Query, QueryError
from engine.search.view import View
from engine.tables.draft import Draft
from engine.tables.english import GRAMMAR, SAME_STEM, likeness
from engine.tables.filters import add_filters
from engine.tables.matching import Match
from engine.tables.operations import build_query
from engine.tables.periods import UnclearPeriod
from engine.tables.select import select
from engine.tables.sheets import Sheet, sheets
from engine.tables.wording import LONGEST_QUESTION, Wording, read_wording
from engine.text.identifiers import is_identifier

_FIGURES = ("count", "sum", "average", "median", "percent", "rate", "highest", "lowest")
_CLOSE = 0.3
_HOW_TO = r"how (?:do|to|can|should|shud|would|does|often)|why|where (?:do|can|to)"
# What suits one machine is in its own documents. A table of parts would list those of every machine.
_WHAT_SUITS = (
    r"(?:does|will|would) (?:it|this|that|the|an?)(?: [\w-]+){0,3} (?:take|use|need|require)"
    r"|(?:which|what) (?:\w+ )?\w*[^\Ws] (?:do|should) i (?:need|order|use|fit|get|buy)"
    r"|(?:fits?|go(?:es)? (?:in|on|with)) (?:it|this one|that one)"
)


@dataclass(frozen=True)
class Reading:
    """With a `problem` or `unknown` words there is no query to run, and the reply says why."""

    sheet: Sheet
    query: Query | None
    is_list: bool
    problem: str
    unknown: tuple[str, ...]
    remarks: tuple[str, ...]
    fit: float
    names_table: bool
    # Other tables that fit the question as well.
    rivals: tuple[Sheet, ...] = ()


def interpret(question: Question, view: View) -> Reading | None:
    """None unless the question clearly asks for rows or a figure from a table that the reader can see."""
    return _interpret(question, ref(view), datetime.date.today())


@lru_cache(maxsize=8)
def _interpret(question: Question, viewed: ReferenceType[View], today: datetime.date) -> Reading | None:
    view = viewed()
    assert view is not None
    wording = read_wording(question, view)
    if len(wording.tokens) > LONGEST_QUESTION or wording.says(_HOW_TO):
        return None
    found = [
        r for sheet in sheets(view) if _is_relevant(sheet, wording, view) and (r := _read(wording, sheet, view, today))
    ]
    if not found:
        return None
    best = max(found, key=lambda reading: (_rank(reading), reading.sheet.date or datetime.date.min))
    own = set(best.sheet.sources)
    rivals = tuple(r.sheet for r in found if _is_close(r, best) and own.isdisjoint(r.sheet.sources))
    if rivals and not best.sheet.is_data:
        return None
    return replace(best, rivals=rivals)


def _rank(reading: Reading) -> tuple[int, bool, float, bool, int]:
    sheet = reading.sheet
    return -len(reading.unknown), not reading.problem, round(reading.fit, 1), sheet.is_data, len(sheet.sources)


def _is_close(reading: Reading, best: Reading) -> bool:
    return _rank(reading)[:2] == _rank(best)[:2] and best.fit - reading.fit < _CLOSE


def _is_relevant(sheet: Sheet, wording: Wording, view: View) -> bool:
    if sheet.is_data:
        declared = {product for document in sheet.documents for product in document.products}
        return not (declared and wording.products) or not declared.isdisjoint(wording.products)
    about = view.products.of(sheet.documents[0])
    if not wording.cues or (about and wording.products and set(about).isdisjoint(wording.products)):
        return False
    names = {*sheet.title_words, *(word for column in sheet.columns for word in column.words)}
    return any(likeness(token.text, name) for token in wording.tokens if token.text not in GRAMMAR for name in names)


def _read(wording: Wording, sheet: Sheet, view: View, today: datetime.date) -> Reading | None:
    draft = Draft(wording, sheet, view)
    query, problem = None, ""
    try:
        add_filters(draft, today)
        if not (query := build_query(draft)):
            return None
    except (QueryError, UnclearPeriod) as error:
        problem = str(error)
        draft.use(place for match, _ in draft.columns() for place in match.places)
        draft.use(place for _, span in wording.periods for place in span)
    unknown, aside = draft.unplaced()
    if query and query.where and _is_a_word_for_rows(draft, unknown):
        draft.remarks.append(f"I took “{unknown.pop()}” to mean the rows of {sheet.title}.")
    if not (query or problem or unknown) or not _is_about(draft, query, unknown):
        return None
    if aside:
        draft.remarks.append(f"Not used as a filter: {', '.join(aside)}.")
    is_list = query is not None and query.operation == "list"
    fit = sum(
        len(match.places) * (1.2 if draft.names_rows(match.places[0]) else match.strength) for match in draft.matches
    )
    fit += bool(query and query.group_by and draft.cue("group"))
    remarks = tuple(dict.fromkeys(draft.remarks))
    return Reading(sheet, query, is_list, problem, tuple(unknown), remarks, fit, draft.names_table)


def _is_a_word_for_rows(draft: Draft, unknown: list[str]) -> bool:
    """The "parcels" of "which parcels are late". A word that some document holds may be a kind of row instead."""
    if len(unknown) != 1 or not draft.sheet.is_data or draft.names_table or draft.view.knows_word(unknown[0]):
        return False
    is_asked_for = draft.wording.says(rf"(?:which|list|all|any)(?: the)? {re.escape(unknown[0])}")
    return is_asked_for and unknown[0].endswith("s") and _names_category(draft)


def _is_about(draft: Draft, query: Query | None, unknown: list[str]) -> bool:
    """Whether this is a question for the table at all. When unsure it is not, and search gets it."""
    if query and _is_look_up(draft, query):
        return False
    if not draft.sheet.is_data:
        return query is not None and not unknown and _spans_rows(draft, query)
    if draft.wording.says(_WHAT_SUITS) and not draft.cue(*_FIGURES):
        return False
    if _asks_of_the_product_itself(draft):
        return False
    if unknown:
        return _is_surely_about(draft, unknown)
    if draft.wording.says("those|these|them|it") and not (query and query.where):
        return False
    if draft.names_table or any(m.column and not m.values for m in draft.matches) or draft.cue("none", "low"):
        return True
    if query and query.operation == "count" and len(query.where) > 1:
        return True
    counts_stock = bool(query and query.where and draft.sheet.stock and query.operation == "sum")
    return counts_stock or _names_category(draft) or (draft.wording.says("list") and bool(draft.filters))


def _asks_of_the_product_itself(draft: Draft) -> bool:
    """ "For how long, on the AB-1?" says nothing of records, though they have a column of hours."""
    wording = draft.wording
    is_bare = all(token.product or token.text in GRAMMAR or token.text == "long" for token in wording.tokens)
    return is_bare and wording.says("how long")


def _is_surely_about(draft: Draft, unknown: list[str]) -> bool:
    """Whether it is worth saying that some words match nothing, where search might have an answer."""
    if not (draft.cue(*_FIGURES) or draft.wording.says("list|all|every|which")):
        return False
    if draft.cue(*_FIGURES) and _names_category(draft):
        return len(unknown) <= 3
    if draft.cue("average", "median", "sum") and draft.names_table:
        return len(unknown) <= 2
    # A word that prose holds may be what the question is really about.
    strange = all(is_identifier(word) or not draft.view.knows_word(word) for word in unknown)
    counted = any(_is_subject(draft, span.stop) for name, span in draft.cues if name != "group")
    return counted and len(unknown) <= (3 if strange else 1)


def _names_category(draft: Draft) -> bool:
    """Whether it names a value, such as a branch or a status, that only files of records hold."""
    data = {document.id for sheet in sheets(draft.view) if sheet.is_data for document in sheet.documents}
    return any(
        all(document.id in data for document, _ in draft.view.mentions(match.values[0]))
        for match in draft.matches
        if match.values and (match.strength >= SAME_STEM or _names_person(match, draft))
        if match.column and not match.column.holds_identifiers
    )


def _names_person(match: Match, draft: Draft) -> bool:
    """Whether it is one word of a proper name, such as a first name."""
    word = draft.wording.word(match.places[0])
    return all(value.istitle() and word.removesuffix("s") in value.lower() for value in match.values)


def _is_subject(draft: Draft, start: int) -> bool:
    """Whether the phrase that starts here is the table's rows, in the plural: "how many urgent orders"."""
    for place in range(start, start + 4):
        word = draft.wording.word(place)
        if draft.names_rows(place) and word.endswith("s"):
            match = draft.at(place)
            return match is not None and (match.column is None or match.column.is_unique)
        if word in GRAMMAR - {"the", "of", "all", "me"}:
            break
    return False


def _is_look_up(draft: Draft, query: Query) -> bool:
    """One row, named by its identifier."""
    keys = [
        m
        for m in draft.matches
        if len(m.values) == 1 and m.column and m.column.is_unique and m.column.holds_identifiers
    ]
    return len(keys) == 1 and keys[0].column is draft.sheet.columns[0] and all(f.test != "is_not" for f in query.where)


def _spans_rows(draft: Draft, query: Query) -> bool:
    """Amid prose, "how many", "max" and "total" mostly ask for one stated value, which is for search to find."""
    wording, sheet = draft.wording, draft.sheet
    plural = any(wording.word(m.places[-1]).endswith("s") and not m.values for m in draft.matches)
    narrowed = any(m.values and m.column and m.column.index == 0 for m in draft.matches)
    try:
        rows = len(select(sheet, query.where, range(len(sheet.grid.rows))))
    except QueryError:
        return False
    if query.operation == "list":
        explicit = wording.says("list|all|every")
        return (plural or explicit) and (explicit or bool(query.where)) and (rows > 1 or not narrowed)
    if query.operation in ("count", "distinct", "percent"):
        return plural and (bool(query.where or query.share) or draft.names_table) and not (narrowed and rows == 1)
    named = any(m.column and m.column.header in (query.column, query.per) for m in draft.matches)
    if query.operation in ("min", "max"):
        return rows > 1 and (
            wording.says("which|any|all") or (named and not wording.says("max|min|maximum|minimum|most"))
        )
    return rows > 1 and named and bool(draft.cue("sum", "average", "median", "rate", "percent", "group"))
