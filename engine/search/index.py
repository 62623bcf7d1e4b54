"""The heavy arrays over a whole library, built once and shared by every view."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from engine.documents.library import Library
from engine.documents.model import Document
from engine.search.encoders import Encoders, Vectors
from engine.search.keywords import Many, Mask, Numbers, Postings, Scores
from engine.search.long_tables import Rows, Split, by_table
from engine.search.pieces import Piece, path_words, pieces_of, section_openers
from engine.text.terms import runs, terms

# Few enough to stay in the processor's cache, and for BLAS not to start its threads.
_ROWS_AT_ONCE = 512


def _postings(sources: Sequence[Piece | Rows | int], split: Split, earlier: Postings | None) -> Postings:
    def read(source: Piece | Rows | int) -> list[str] | Many | int:
        if isinstance(source, Rows):
            return Many(source.size, partial(source.entries, split))
        return source if isinstance(source, int) else split(source.searchable)

    return Postings(map(read, sources), earlier)


class Index:
    """Pieces are numbered in the order of `documents`."""

    def __init__(self, documents: Sequence[Document], earlier: "Index | None" = None) -> None:
        """A document that is the very object in `earlier` is not read again."""
        self.pieces: list[Piece] = []
        # By id(document), which stays its own while its pieces hold it.
        self._spans: dict[int, range] = {}
        sources: list[Piece | Rows | int] = []
        for document in documents:
            start = len(self.pieces)
            if earlier and (span := earlier._spans.get(id(document))):
                self.pieces += earlier.pieces[span.start : span.stop]
                sources += span
            else:
                self.pieces += pieces_of(document)
                sources += by_table(self.pieces[start:])
            self._spans[id(document)] = range(start, len(self.pieces))
        self.piece_terms: Postings = _postings(sources, terms, earlier.piece_terms if earlier else None)
        self.piece_words: Postings = _postings(sources, runs, earlier.piece_words if earlier else None)
        self.encoders: Encoders | None = None
        self.embedded: Mask = np.array([piece.is_embedded for piece in self.pieces], np.bool_)
        # Sections and documents are numbered in order too, and each is one run of pieces.
        self.section_starts: Numbers = np.array(section_openers(self.pieces), np.int32)
        self.section_sizes: Numbers = np.diff(self.section_starts, append=len(self.pieces)).astype(np.int32)
        self.section_of: Numbers = np.repeat(np.arange(len(self.section_starts), dtype=np.int32), self.section_sizes)
        spans = [span for span in self._spans.values() if span]
        self.document_starts: Numbers = np.array([span.start for span in spans], np.int32)
        openers = (self.pieces[span.start] for span in spans)
        self.name_terms = Postings(terms(f"{p.document.title}\n{path_words(p.document)}") for p in openers)
        self.document_of: Numbers = np.repeat(np.arange(len(spans), dtype=np.int32), [len(span) for span in spans])

    @classmethod
    def of(cls, library: Library, earlier: "Index | None" = None) -> "Index":
        return cls([d for d in library.documents if d.id.casefold() not in library.superseded], earlier)

    def add_vectors(self, encoders: Encoders, vectors: Sequence[bytes]) -> None:
        """`vectors` has one for each embedded piece."""
        self.encoders = encoders
        if vectors:
            self._vectors = np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1)
            self._norms = np.concatenate([np.sqrt((rows * rows).sum(axis=1)) for rows in self._rows()])

    def similarities(self, query: Vectors) -> Scores:
        """The cosine with each piece, or zero where it has no vector.

        Sums of int8 products are exact in float32, so a piece's score does not depend on its place in the array.
        """
        wanted = query.astype(np.float32)
        scores = np.zeros(len(self.pieces), np.float32)
        products = np.concatenate([rows @ wanted for rows in self._rows()])
        scores[self.embedded] = products / (self._norms * np.sqrt(wanted @ wanted))
        return scores

    def pieces_in(self, documents: Sequence[Document]) -> Mask:
        mask = np.zeros(len(self.pieces), np.bool_)
        for document in documents:
            if span := self._spans.get(id(document)):
                mask[span.start : span.stop] = True
        return mask

    def _rows(self) -> Iterator[Scores]:
        for start in range(0, len(self._vectors), _ROWS_AT_ONCE):
            yield self._vectors[start : start + _ROWS_AT_ONCE].astype(np.float32)
