"""From the piece that matched to what the asker should read."""

from dataclasses import dataclass, replace

from engine.answer.findings import Evidence
from engine.answer.procedure import procedure
from engine.answer.prose import prose_evidence
from engine.answer.rows import alike_rows, row_evidence
from engine.search.pieces import Piece
from engine.search.query import Query

_MOST_ROWS = 12
_ROWS_CHARS = 1500


@dataclass(frozen=True)
class Excerpt:
    evidence: tuple[Evidence, ...]
    # What had to be left out, for a note.
    omission: str = ""


def excerpt(piece: Piece, query: Query) -> Excerpt:
    if piece.document.quoted_whole:
        return Excerpt((replace(prose_evidence(piece, query), quote=piece.section.text),))
    if piece.row is not None:
        return _rows(piece, query)
    evidence, is_whole = procedure(piece, query)
    if evidence:
        return Excerpt(
            evidence, "" if is_whole else "This is only the start. Read it all in the source before you begin."
        )
    return Excerpt((prose_evidence(piece, query),))


def _rows(piece: Piece, query: Query) -> Excerpt:
    rows = alike_rows(piece, query)
    shown: list[Piece] = []
    room = _ROWS_CHARS
    for row in rows[:_MOST_ROWS]:
        room -= len(row.text)
        if room >= 0 or not shown:
            shown.append(row)
    shown.sort(key=lambda row: row.row or 0)
    omission = "More rows match. The source has them all." if len(shown) < len(rows) else ""
    return Excerpt((row_evidence(shown, query),), omission)
