"""The index as one set of readable documents sees it. Every statistic here counts those documents alone."""

import re
import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from weakref import WeakValueDictionary

import numpy as np

from engine.documents.model import Document, Product
from engine.search.abbreviations import Abbreviations
from engine.search.index import Index
from engine.search.keywords import Keywords, Mask, Scores
from engine.search.pieces import Piece
from engine.search.products import Products
from engine.text.identifiers import identifier_key, identifier_pattern
from engine.text.normalise import normalise
from engine.text.terms import runs

_MOST_LONGER = 12
_SHORTEST_OPENING = 5
_CODED_ID = re.compile(r"[A-Z][A-Z\d]*(?:-[A-Z\d]+)+")


def _family(key: str) -> str:
    return re.sub(r"\d+", "9", key)


class Lexicon:
    def __init__(
        self, index: Index, catalogue: Sequence[Product], documents: Sequence[Document], glossary: Mapping[str, str]
    ) -> None:
        self.index = index
        self.products = Products(catalogue, documents)
        self.readable = index.pieces_in(documents)
        self.keywords = Keywords(index.piece_terms, self.readable)
        self._word_frequencies = index.piece_words.frequencies(self.readable)
        self.abbreviations = Abbreviations(
            documents, glossary, set(compress(index.piece_words.terms, self._word_frequencies))
        )
        self._ids = {identifier_key(d.id): d for d in documents if _CODED_ID.fullmatch(d.id)}
        self._words: dict[str, list[str]] = {}
        for word in {*compress(index.piece_words.terms, self._word_frequencies), *self.products.words}:
            if word.isalpha():
                self._words.setdefault(word[0], []).append(word)
        self._identifiers = sorted(term for term in self.keywords.known_terms() if "-" in term)
        self._families = set(_family("\n".join(self._identifiers)).split())
        about: defaultdict[str | None, list[int]] = defaultdict(list)
        # Most pieces of a large folder are rows of a few sheets that are about no product.
        general = index.pieces_in([document for document in documents if self.products.are_none_in(document)])
        for number in np.flatnonzero(self.readable & ~general).tolist():
            for product in self.products.of_piece(index.pieces[number]) or (None,):
                about[product].append(number)
        about[None] += np.flatnonzero(general).tolist()
        self._about = {product: np.array(sorted(numbers), np.int32) for product, numbers in about.items() if numbers}
        self._in_general_pages = index.pieces_in([document for document in documents if not self.products.of(document)])
        self._naming: dict[str, list[int]] = {}

    def about(self, products: Sequence[str | None]) -> Mask:
        """The readable pieces that are about any of these products. None stands for those that are about all."""
        mask = np.zeros_like(self.readable)
        for product in self._about.keys() & set(products):
            mask[self._about[product]] = True
        return mask

    def within_reach(self, products: Sequence[str]) -> Mask:
        """The general pages whole, and each section that names one of these products.

        Discovery takes some parts and programs for products, and their pages speak of the true ones.
        """
        return self._in_general_pages | (self.readable & self.naming(products)[self.index.section_of])

    def naming(self, products: Sequence[str]) -> Mask:
        """For each section, whether it names one of these products."""
        mask = np.zeros(len(self.index.section_starts), np.bool_)
        for product in products:
            if product not in self._naming:
                holding = (self.index.piece_words.holding_all(runs(form)) for form in self.products.spellings(product))
                self._naming[product] = [
                    int(self.index.section_of[number])
                    for number in {number for numbers in holding for number in numbers[self.readable[numbers]].tolist()}
                    if product in self.products.named_in(normalise(self.index.pieces[number].text))
                ]
            mask[self._naming[product]] = True
        return mask

    def best_of_each_product(self, scores: Scores) -> list[int]:
        """For each product, its piece that scores highest."""
        return [int(own[scores[own].argmax()]) for product, own in self._about.items() if product]

    def document_called(self, token: str) -> Document | None:
        """The document whose id this is. A file may be named after a part, which other files mention too."""
        document = self._ids.get(identifier_key(token))
        return None if document and document.id in document.file and self.knows(token) else document

    def word_frequency(self, word: str) -> int:
        """How many pieces hold this folded run of letters or digits."""
        number = self.index.piece_words.terms.get(word)
        return 0 if number is None else int(self._word_frequencies[number])

    def words_opening(self, letter: str) -> list[str]:
        return self._words.get(letter, [])

    def mentions(self, identifier: str) -> Iterator[Piece]:
        """The first piece of each section that holds this identifier, however it is typed."""
        numbers = self.index.piece_words.holding_all(runs(identifier))
        pattern, section = identifier_pattern(identifier), None
        for number in numbers[self.readable[numbers]].tolist():
            piece = self.index.pieces[number]
            if piece.section is not section and pattern.search(normalise(f"{piece.section.heading}\n{piece.text}")):
                section = piece.section
                yield piece

    def identifiers_opening(self, key: str) -> list[str]:
        """The terms of the longer identifiers that open with this one, unless there are too many for it to say much."""
        first, last = (bisect_left(self._identifiers, key + mark) for mark in "-.")
        return self._identifiers[first:last] if last - first <= _MOST_LONGER and len(key) > _SHORTEST_OPENING else []

    def knows_family(self, identifier: str) -> bool:
        """Whether a known identifier differs from this one in its numbers alone."""
        return _family(identifier_key(identifier)) in self._families

    def knows(self, identifier: str) -> bool:
        return self.keywords.frequency(identifier_key(identifier)) > 0 or any(self.mentions(identifier))


class Lexicons:
    """Groups that may read the same documents share one lexicon, for as long as a view holds it."""

    def __init__(self, index: Index, catalogue: Sequence[Product], glossary: Mapping[str, str] | None = None) -> None:
        self._index, self._catalogue, self._glossary = index, catalogue, glossary or {}
        self._made: WeakValueDictionary[tuple[str, ...], Lexicon] = WeakValueDictionary()
        self._making = threading.Lock()

    def of(self, documents: Sequence[Document]) -> Lexicon:
        key = tuple(document.id for document in documents)
        with self._making:
            if (lexicon := self._made.get(key)) is None:
                lexicon = self._made[key] = Lexicon(self._index, self._catalogue, documents, self._glossary)
            return lexicon
