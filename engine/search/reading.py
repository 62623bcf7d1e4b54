"""The index as one set of readable documents sees it. Every statistic here counts those documents alone."""

import re
import threading
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from weakref import WeakValueDictionary

import numpy as np

from engine.documents.model import Document, Product, Section
from engine.search.index import Index
from engine.search.keywords import Keywords, Mask, Scores
from engine.search.products import Products
from engine.search.terms import runs
from engine.text.identifiers import identifier_key, identifier_pattern
from engine.text.normalise import normalise


class Reading:
    def __init__(self, index: Index, catalogue: Sequence[Product], documents: Sequence[Document]) -> None:
        self.index = index
        self.products = Products(catalogue, documents)
        self.readable = index.pieces_in(documents)
        self._sections = self.readable[index.starts[:-1]]
        self.keywords = Keywords(index.piece_terms, self.readable)
        self._word_frequencies = index.section_words.frequencies(self._sections)
        self._ids = {identifier_key(d.id): d for d in documents if re.fullmatch(r"[A-Z][A-Z\d]*(?:-[A-Z\d]+)+", d.id)}
        self._words: dict[str, list[str]] = {}
        for word in compress(index.section_words.terms, self._word_frequencies):
            self._words.setdefault(word[0], []).append(word)
        about: defaultdict[str | None, list[int]] = defaultdict(list)
        for number in np.flatnonzero(self.readable).tolist():
            for product in self.products.of_piece(index.pieces[number]) or (None,):
                about[product].append(number)
        self._about = {product: np.array(numbers, np.int32) for product, numbers in about.items()}

    def about(self, products: Sequence[str | None]) -> Mask:
        """The readable pieces that are about any of these products. None stands for those that are about all."""
        mask = np.zeros_like(self.readable)
        for product in self._about.keys() & set(products):
            mask[self._about[product]] = True
        return mask

    def best_of_each_product(self, scores: Scores) -> list[int]:
        """For each product, its piece that scores highest."""
        return [int(own[scores[own].argmax()]) for product, own in self._about.items() if product]

    def document_called(self, token: str) -> Document | None:
        """The document whose id this is. An id that only repeats a file's name may be an ordinary word."""
        return self._ids.get(identifier_key(token))

    def word_frequency(self, word: str) -> int:
        """How many sections hold this folded run of letters or digits."""
        number = self.index.section_words.terms.get(word)
        return 0 if number is None else int(self._word_frequencies[number])

    def words_opening(self, letter: str) -> list[str]:
        return self._words.get(letter, [])

    def mentions(self, identifier: str) -> list[tuple[Document, Section]]:
        numbers = self.index.section_words.holding_all(runs(identifier))
        pieces = [self.index.pieces[start] for start in self.index.starts[numbers[self._sections[numbers]]]]
        pattern = identifier_pattern(identifier)
        return [
            (piece.document, piece.section)
            for piece in pieces
            if pattern.search(normalise(f"{piece.section.heading}\n{piece.section.text}"))
        ]


class Readings:
    """Groups that may read the same documents share one reading, for as long as a view holds it."""

    def __init__(self, index: Index, catalogue: Sequence[Product]) -> None:
        self._index, self._catalogue = index, catalogue
        self._made: WeakValueDictionary[tuple[str, ...], Reading] = WeakValueDictionary()
        self._making = threading.Lock()

    def of(self, documents: Sequence[Document]) -> Reading:
        key = tuple(document.id for document in documents)
        with self._making:
            if (reading := self._made.get(key)) is None:
                reading = self._made[key] = Reading(self._index, self._catalogue, documents)
            return reading
