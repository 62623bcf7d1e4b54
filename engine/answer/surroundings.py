"""A section as sentences and rows, so that a quote can grow around the piece that matched."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.documents.model import Block
from engine.search.pieces import Piece
from engine.text.sentences import sentence_spans

_NEAR_ROWS = 30


@dataclass(frozen=True)
class Sentence:
    """The characters from `start` to `end` of a block's text or, of a table, the rows."""

    block: Block
    start: int
    end: int

    @property
    def text(self) -> str:
        if self.block.table:
            return "\n".join(map(self.block.table.row_text, range(self.start, self.end)))
        return self.block.text[self.start : self.end]


def sentences_near(piece: Piece) -> list[Sentence]:
    found: list[Sentence] = []
    for block in piece.blocks_around:
        if block.table:
            centre = piece.row or 0 if block is piece.block else 0
            rows = range(max(centre - _NEAR_ROWS, 0), min(centre + _NEAR_ROWS, len(block.table.rows)))
            found += [Sentence(block, row, row + 1) for row in rows]
        elif block.kind != "navigation":
            first, last = piece.span_near(block)
            found += [Sentence(block, first + a, first + b) for a, b in sentence_spans(block.text[first:last])]
    return found


def places_of(piece: Piece, sentences: Sequence[Sentence]) -> list[int]:
    start, end = (piece.start, piece.end) if piece.row is None else (piece.row, piece.row + 1)
    return [n for n, s in enumerate(sentences) if s.block is piece.block and start < s.end and s.start < end]


def grown(sentences: Sequence[Sentence], first: int, last: int, room: int) -> tuple[int, int]:
    """As many neighbours as fit. A remedy follows its symptom, so twice as much is taken after as before."""
    left = room - length(sentences[first : last + 1])
    for share_before in (left // 3, left):
        while first > 0 and (size := length(sentences[first - 1 : first])) <= min(share_before, left):
            first, share_before, left = first - 1, share_before - size, left - size
        while last + 1 < len(sentences) and (size := length(sentences[last + 1 : last + 2])) <= left:
            last, left = last + 1, left - size
    return first, last


def length(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.text) + 1 for sentence in sentences)


def joined(sentences: Sequence[Sentence]) -> str:
    spans: dict[int, Sentence] = {}
    for sentence in sentences:
        start = spans.get(id(sentence.block), sentence).start
        spans[id(sentence.block)] = Sentence(sentence.block, start, sentence.end)
    return "\n".join(span.text for span in spans.values())


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 2].rpartition(" ")[0] + " …"
