"""Orders the pieces for a query."""

from dataclasses import dataclass

import numpy as np

from engine.documents.model import Block, Document, Section
from engine.search.keywords import Mask
from engine.search.reading import Reading
from engine.search.terms import terms


@dataclass(frozen=True)
class Hit:
    """A section that matched, with its best piece: a part of a block, or a table row with its headers."""

    document: Document
    section: Section
    block: Block
    piece: str
    score: float
    row: int | None = None


def rank(reading: Reading, query: str, allowed: Mask, limit: int) -> list[Hit]:
    index, numbers = reading.index, np.flatnonzero(allowed)
    wanted = terms(query)
    signals = [reading.piece_keywords.get_scores(wanted), reading.section_keywords.get_scores(wanted)[index.section_of]]
    if not signals[0][numbers].any():
        return []
    if index.encoders:
        signals.append(index.similarities(index.encoders.embed_query(query)))
    total = sum((s[numbers] - s[numbers].mean()) / (s[numbers].std() or 1) for s in signals) + np.zeros(len(numbers))
    hits: dict[int, Hit] = {}
    for place in np.argsort(-total, kind="stable")[:200]:
        piece = index.pieces[numbers[place]]
        if index.encoders or signals[0][numbers[place]]:
            hit = Hit(piece.document, piece.section, piece.block, piece.text, float(total[place]), piece.row)
            hits.setdefault(id(piece.section), hit)
    return list(hits.values())[:limit]
