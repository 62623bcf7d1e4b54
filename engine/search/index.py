"""The heavy arrays over a whole library, built once and shared by every view."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.documents.library import Library
from engine.documents.model import Document
from engine.search.encoders import Encoders, Vectors
from engine.search.keywords import Mask, Postings, Scores
from engine.search.pieces import Piece, pieces_of
from engine.search.terms import runs, terms

# Few enough to stay in the processor's cache, and for BLAS not to start its threads.
_ROWS_AT_ONCE = 512


class Index:
    """Pieces are numbered in the order of `documents`."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.pieces: list[Piece] = []
        self._counts: list[int] = []
        for document in documents:
            pieces = list(pieces_of(document))
            self.pieces += pieces
            self._counts.append(len(pieces))
        self.piece_terms = Postings(terms(piece.passage) for piece in self.pieces)
        self.piece_words = Postings(runs(piece.passage) for piece in self.pieces)
        self.encoders: Encoders | None = None
        self.embedded: Mask = np.array([piece.is_embedded for piece in self.pieces], np.bool_)

    @classmethod
    def of(cls, library: Library) -> "Index":
        return cls([document for document in library.documents if document.id.casefold() not in library.superseded])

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
        wanted = set(map(id, documents))
        return np.repeat(np.array([id(document) in wanted for document in self.documents], np.bool_), self._counts)

    def _rows(self) -> Iterator[Scores]:
        for start in range(0, len(self._vectors), _ROWS_AT_ONCE):
            yield self._vectors[start : start + _ROWS_AT_ONCE].astype(np.float32)
