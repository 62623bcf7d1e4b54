"""Whether a question is one for a table at all. When unsure it is not, and search gets it."""

import re

from engine.answer.query import QueryError, TableQuery
from engine.search.view import View
from engine.tables.draft import Draft
from engine.tables.english import GRAMMAR, SAME_STEM, likeness
from engine.tables.execute import matching_rows
from engine.tables.matching import Match
from engine.tables.sheets import Sheet, sheets
from engine.tables.wording import Wording
from engine.text.identifiers import is_identifier

FIGURES = ("count", "sum", "average", "median", "percent", "rate", "highest", "lowest")
_HOW_TO = r"how (?:do|to|can|should|shud|would|does|often)|why|where (?:do|can|to)"
# What suits one machine is in its own documents. A table of parts would list those of every machine.
_WHAT_SUITS = (
    r"(?:does|will|would) (?:it|this|that|the|an?)(?: [\w-]+){0,3} (?:take|use|need|require)"
    r"|(?:which|what) (?:\w+ )?\w*[^\Ws] (?:do|should) i (?:need|order|use|fit|get|buy)"
    r"|(?:fits?|go(?:es)? (?:in|on|with)) (?:it|this one|that one)"
)


def is_relevant(sheet: Sheet, wording: Wording, view: View) -> bool:
    if wording.says(_HOW_TO):
        return False
    if sheet.is_data:
        declared = {product for document in sheet.documents for product in document.products}
        return not (declared and wording.products) or not declared.isdisjoint(wording.products)
    about = view.products.of(sheet.documents[0])
    if not wording.cues or (about and wording.products and set(about).isdisjoint(wording.products)):
        return False
    names = {*sheet.title_words, *(word for column in sheet.columns for word in column.words)}
    return any(likeness(token.text, name) for token in wording.tokens if token.text not in GRAMMAR for name in names)


def is_about(draft: Draft, query: TableQuery) -> bool:
    wording, is_filtered = draft.wording, bool(query.where or query.either)
    if not (draft.operation or query.problem) or is_look_up(draft):
        return False
    if not draft.sheet.is_data:
        return not (query.problem or query.unused or draft.forks) and _spans_rows(draft, query)
    # "For how long, on the AB-1?" says nothing of records, though they have a column of hours.
    is_bare = all(token.product or token.text in GRAMMAR or token.text == "long" for token in wording.tokens)
    if (wording.says(_WHAT_SUITS) and not draft.cue(*FIGURES)) or (is_bare and wording.says("how long")):
        return False
    if query.problem and not (draft.naming or draft.cue("count", "sum", "average", "percent", "much")):
        return False
    if query.unused:
        return _is_surely_about(draft, query.unused)
    if wording.says("those|these|them|it") and not is_filtered:
        return False
    if not any(name != "list" for name, _ in draft.cues) and draft.operation == "sum" and not draft.having:
        # A bare "weight of the AB-1" asks for a stated value.
        is_dated = bool(wording.periods) or wording.says("we|our|weve")
        is_named = bool(draft.naming) and (is_filtered or wording.says("worth|value"))
        return is_named or is_dated or _names_category(draft) or (is_filtered and bool(draft.sheet.stock))
    if draft.naming or any(m.column and not m.values for m in draft.matches) or draft.cue("none", "low"):
        return True
    names_records = any(each.column == draft.sheet.columns[0].header and len(each.values) > 1 for each in query.where)
    if draft.tests(draft.sheet.stock) or names_records or (query.operation == "count" and len(query.where) > 1):
        return True
    counts_stock = is_filtered and draft.sheet.stock is not None and query.operation == "sum"
    return counts_stock or _names_category(draft) or (wording.says("list") and is_filtered)


def word_for_rows(draft: Draft, unused: list[str]) -> bool:
    """The "parcels" of "which parcels are late". A word that some document holds may be a kind of row instead."""
    if len(unused) != 1 or not draft.sheet.is_data or draft.naming or draft.view.knows_word(unused[0]):
        return False
    is_asked_for = draft.wording.says(rf"(?:which|list|all|any)(?: the)? {re.escape(unused[0])}")
    return is_asked_for and unused[0].endswith("s") and _names_category(draft)


def is_look_up(draft: Draft) -> bool:
    """One row, named by its identifier."""
    key = draft.sheet.columns[0]
    named = [match for match in draft.matches if match.values and match.column is key]
    is_one = len(named) == 1 and len(named[0].values) == 1 and key.is_unique and key.holds_identifiers
    return is_one and all(each.test != "is_not" for _, each in draft.filters)


def _is_surely_about(draft: Draft, unused: tuple[str, ...]) -> bool:
    """Whether it is worth saying that some words match nothing, where search might have an answer."""
    if not (draft.cue(*FIGURES) or draft.wording.says("list|all|every|which|how much")):
        return False
    if draft.cue(*FIGURES, "much") and _names_category(draft):
        return len(unused) <= 3
    if draft.cue("average", "median", "sum") and draft.naming:
        return len(unused) <= 2
    # A word that prose holds may be what the question is really about.
    strange = all(is_identifier(word) or not draft.view.knows_word(word) for word in unused)
    counted = any(_is_subject(draft, span.stop) for name, span in draft.cues if name != "group")
    return counted and len(unused) <= (3 if strange else 1)


def _names_category(draft: Draft) -> bool:
    """Whether it names a value, such as a branch or a status, that only files of records hold."""
    data = {document.id for sheet in sheets(draft.view) if sheet.is_data for document in sheet.documents}
    return any(
        all(document.id in data for document, _ in draft.view.mentions(match.values[0]))
        for match in draft.matches
        if match.values and (match.strength >= SAME_STEM or _is_part_of_name(match, draft))
        if match.column and not (match.column.holds_identifiers and (match.column.is_unique or draft.unplaced()[0]))
    )


def _is_part_of_name(match: Match, draft: Draft) -> bool:
    """Whether it is a first name, or the last word of what a thing is called."""
    word = draft.wording.word(match.places[0]).removesuffix("s")
    is_kind = all(value.endswith(f" {word}") for value in match.values) and not draft.unplaced()[0]
    return is_kind or all(value.istitle() and word in value.lower() for value in match.values)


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


def _spans_rows(draft: Draft, query: TableQuery) -> bool:
    """Amid prose, "how many", "max" and "total" mostly ask for one stated value, which is for search to find."""
    wording = draft.wording
    plural = any(wording.word(m.places[-1]).endswith("s") and not m.values for m in draft.matches)
    narrowed = any(m.values and m.column and m.column.index == 0 for m in draft.matches)
    is_filtered = bool(query.where or query.either or query.share)
    try:
        rows = len(matching_rows(query, draft.sheet))
    except QueryError:
        return False
    if query.operation == "list":
        explicit = wording.says("list|all|every")
        return (plural or explicit) and (explicit or is_filtered) and (rows > 1 or not narrowed)
    if query.operation in ("count", "distinct", "percent"):
        return plural and (is_filtered or bool(draft.naming)) and not (narrowed and rows == 1)
    named = any(m.column and m.column.header in (query.column, query.per) for m in draft.matches)
    if query.operation in ("min", "max"):
        is_stated = wording.says("max|min|maximum|minimum|most")
        return rows > 1 and (wording.says("which|any|all") or (named and not is_stated))
    return rows > 1 and named and bool(draft.cue("sum", "average", "median", "rate", "percent", "group"))
