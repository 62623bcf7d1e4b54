"""Answers from a table: the value with its row, column and unit."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from engine.answer.findings import Evidence
from engine.answer.prose import QUALIFIES
from engine.answer.surroundings import clipped
from engine.search.matching import fit, weight_in
from engine.search.pieces import Piece
from engine.search.query import Query
from engine.search.values import cell_value
from engine.search.wants import AMOUNT
from engine.text.english import FILLER
from engine.text.terms import term_set, terms

_NEIGHBOURS = 60
_LONGEST_LEAD = 120
_SHORT_NOTE = 160
_LONGEST_NOTE = 400
_LONGEST_ROW = 1500
_BRACKETS = re.compile(r" \(([^)]+)\)$")
_KEY = re.compile(r"(?:#|key|item|ref|pos|position|no)\W*(?:no\.?)?", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"[¹²³⁴⁵†‡*]|\([1-9a-e]\)|\[\^?[1-9a-e]\]")
_MOST_FOOTNOTES = 5


def alike_rows(piece: Piece, query: Query) -> list[Piece]:
    """The row, and then those near it that the question fits just as well."""
    assert piece.block.table and piece.row is not None
    own = fit(piece, query)
    near = range(max(piece.row - _NEIGHBOURS, 0), min(piece.row + _NEIGHBOURS, len(piece.block.table.rows)))
    alike = [piece]
    for row in (replace(piece, row=number) for number in near if number != piece.row):
        present = term_set(row.searchable)
        if all(topic.worth_in(present) for topic in own.held) and not query.is_for_others(row.text):
            other = fit(row, query)
            is_named_less = own.naming == 1 > other.naming
            if other.cover >= own.cover and other.phrasing >= own.phrasing and other.has_value >= own.has_value:
                alike += [] if is_named_less else [row]
    return alike


def row_evidence(rows: Sequence[Piece], query: Query) -> Evidence:
    first = rows[0]
    notes = dict.fromkeys([*_notes(first, query), *_footnotes(rows)])
    quote = "\n".join([*(clipped(row.text, _LONGEST_ROW) for row in rows), *notes])
    lead = _lead(first, query) if len(rows) == 1 else ""
    return Evidence(first.document, first.section, quote, lead, first.page)


def _lead(piece: Piece, query: Query) -> str:
    """The one cell that is asked for, after its row's label. Empty if several may be."""
    table = piece.block.table
    assert table and piece.row is not None
    cells = table.rows[piece.row]
    columns = [column for column in range(1, len(cells)) if cells[column]]
    columns = [column for column in columns if not query.is_for_others(table.headers[column])]
    if query.wants.kinds:
        columns = [column for column in columns if query.is_answered_by(cell_value(piece, column))]
    columns = [column for column in columns if not _picks_the_row(cells[column], query)]
    asked = [topic for topic in query.topics if not topic.is_aside and not topic.worth_in(set(terms(cells[0])))]
    weights = {column: weight_in(set(terms(table.headers[column])), asked) for column in columns}
    best = [column for column in columns if weights[column] == max(weights.values())]
    if len(best) != 1 or not (weights[best[0]] or query.wants.kinds or len(cells) == 2):
        return ""
    header, value = table.headers[best[0]], cell_value(piece, best[0])
    # The value has taken the header's unit.
    header = _BRACKETS.sub(lambda unit: "" if value.text.endswith(f" {unit[1]}") else unit[0], header)
    is_plain = len(cells) == 2 and (value.kinds - {AMOUNT, "count"} or not value.kinds)
    # A row's number in a drawing is no name for it.
    label = (
        cells[1]
        if cells[0].isdigit() and best[0] > 1 and cells[1][:1].isalpha() and _KEY.fullmatch(table.headers[0])
        else cells[0]
    )
    lead = f"{label}: {value.text}" if is_plain or not header else f"{label} · {header}: {value.text}"
    return lead if len(lead) <= _LONGEST_LEAD and label else ""


def _picks_the_row(cell: str, query: Query) -> bool:
    """Whether the question gives this cell: a value's two ends, or any word of a description."""
    own = terms(cell)
    given = [any(term in topic.terms for topic in query.topics if topic.word not in FILLER) for term in own]
    return all(given[:1] + given[-1:]) if query.wants.kinds else any(given)


def _notes(piece: Piece, query: Query) -> list[str]:
    """Of the text next to the table: the warnings, and whatever qualifies the row or bears on the question."""
    blocks, place = piece.section.blocks, piece.place
    missing = fit(piece, query).missing

    def matters(text: str) -> bool:
        if _FOOTNOTE_MARK.match(text):
            return False
        bears = len(text) <= _SHORT_NOTE and weight_in(set(terms(text)), missing) > 0
        return bears or QUALIFIES.search(text) is not None

    near = [*blocks[max(place - 1, 0) : place], *blocks[place + 1 : place + 2]]
    near = [block for block in near if len(block.text) <= _LONGEST_NOTE]
    return [b.text for b in near if b.kind == "warning" or (b.kind == "paragraph" and matters(b.text))]


def _footnotes(rows: Sequence[Piece]) -> list[str]:
    """The notes under the table that these rows, or their headers, point to."""
    marks = {mark for row in rows for mark in _FOOTNOTE_MARK.findall(row.text)}
    place = rows[0].place + 1
    below = takewhile(lambda block: not block.table, rows[0].section.blocks[place : place + _MOST_FOOTNOTES])
    found = []
    for number, block in enumerate(below):
        # Markdown and Word take a line that starts with a star, or with "(1)", for an item of a list.
        is_misread = number == 0 and (
            (block.kind == "list" and "*" in marks) or (block.kind == "steps" and "(1)" in marks)
        )
        is_marked = _FOOTNOTE_MARK.match(block.text) and not marks.isdisjoint(_FOOTNOTE_MARK.findall(block.text))
        if is_misread or is_marked:
            found.append(clipped(block.text, _LONGEST_NOTE))
    return found
