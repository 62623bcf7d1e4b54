"""Sections as a model is shown them: whole where they are short, else the parts around what matched."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.answer.findings import Evidence
from engine.answer.surroundings import grown, joined, places_of, sentences_near
from engine.search.pieces import Piece
from engine.search.view import View
from engine.tables.sheets import sheets
from engine.text.identifiers import identifier_pattern, identifiers

# In characters: the first sections get the most room.
_ROOMS = (2600, 2000, 1600, 1200)
_LEAST_ROOM = 500
_MOST_PLACES = 3


def passages(pieces: Iterable[Piece], asked: str, view: View, most: int, budget: int) -> list[Evidence]:
    """Of the first sections that these pieces are in. A twin of an earlier passage takes neither place nor room."""
    sections: dict[int, list[Piece]] = {}
    named = list(map(identifier_pattern, identifiers(view.products.without(view.products.names, asked))))
    # The record of a look-alike number is another's, and showing it would vouch for that number.
    files = {document.id for sheet in sheets(view) if named and sheet.is_data for document in sheet.documents}
    for piece in pieces:
        if piece.document.id not in files or any(pattern.search(piece.text) for pattern in named):
            sections.setdefault(id(piece.section), []).append(piece)
    found: list[Evidence] = []
    rooms: dict[str, int] = {}
    for own in sections.values():
        seen = {passage.quote for passage in found}
        if len(seen) >= most or budget < _LEAST_ROOM:
            break
        room = rooms.setdefault(own[0].text, min(_ROOMS[min(len(seen), len(_ROOMS) - 1)], budget))
        own = own[:_MOST_PLACES]
        words = _rows(own) if own[0].document.id in files else _around(own, room)
        passage = Evidence(own[0].document, own[0].section, words, page=own[0].page)
        budget -= 0 if passage.quote in seen else len(passage.quote)
        found.append(with_products(passage, view))
    return found


def with_products(passage: Evidence, view: View) -> Evidence:
    return replace(passage, products=view.products.of(passage.document))


def _rows(pieces: Sequence[Piece]) -> str:
    return "\n".join([*(piece.text[: _ROOMS[-1]] for piece in pieces), "…"])


def _around(pieces: Sequence[Piece], room: int) -> str:
    blocks = [block for block in pieces[0].section.blocks if block.kind != "navigation"]
    if sum(len(block.table.rows) * 10 if block.table else len(block.text) for block in blocks) <= room:
        whole = "\n".join(block.full_text for block in blocks)
        if len(whole) <= room:
            return whole
    if pieces[0].is_record:
        return _rows(pieces)
    parts: dict[tuple[int, int], str] = {}
    for piece in pieces:
        if not any(piece.text in part for part in parts.values()):
            sentences = sentences_near(piece)
            own = places_of(piece, sentences)
            share = room // 4 if parts else room if len(pieces) == 1 else room * 2 // 3
            first, last = grown(sentences, own[0], own[-1], share)
            parts[piece.place, piece.row or piece.start] = joined(sentences[first : last + 1])
    lines = (line for _, part in sorted(parts.items()) for line in [*part.split("\n"), "…"])
    kept: list[str] = []
    for line in lines:
        if line not in kept or len(line) < 20:
            kept.append(line)
    return "\n".join(kept)
