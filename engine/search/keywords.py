"""BM25 as rank-bm25 defines it, scored from postings that all readers share."""

import math
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int32]
Scores = NDArray[np.float32]

_NOWHERE: Numbers = np.empty(0, np.int32)


class Many(NamedTuple):
    """A run of passages that are read together. Given the terms' numbers, `entries` adds to them and fills a table."""

    size: int
    entries: Callable[[dict[str, int]], Numbers]


class Postings:
    """For each term, the passages that hold it and how often."""

    def __init__(self, passages: Iterable[Sequence[str] | int | Many], earlier: "Postings | None" = None) -> None:
        """Each passage is its terms, or its number in `earlier`, which saves reading it again."""
        names = dict(earlier.terms) if earlier else {}
        moved = np.full(len(earlier.lengths) if earlier else 0, -1, np.int32)
        entries, size = array("i"), 0
        tables: list[Numbers] = []
        for passage in passages:
            if isinstance(passage, Many):
                tables.append(passage.entries(names))
                tables[-1][1] += size
            elif isinstance(passage, int):
                moved[passage] = size
            else:
                for term, count in Counter(passage).items():
                    entries.extend((names.setdefault(term, len(names)), size, count))
            size += passage.size if isinstance(passage, Many) else 1
        tables += [np.frombuffer(entries, np.int32).reshape(-1, 3).T, *([earlier._entries(moved)] if earlier else [])]
        terms, numbers, counts = np.hstack(tables)
        keys = np.left_shift(terms, 32, dtype=np.int64)
        keys |= numbers
        order = np.argsort(keys, kind="stable")
        del tables, keys
        held = np.bincount(terms, minlength=len(names))
        self.terms: dict[str, int] = dict(zip(compress(names, held.tolist()), range(len(held)), strict=False))
        self.lengths: Numbers = np.bincount(numbers, counts, size).astype(np.int32)
        self._starts = np.append(0, np.cumsum(held[held > 0]))
        self._passages: Numbers = numbers[order]
        self._counts: Scores = counts[order].astype(np.float32)

    def holding(self, term: str) -> Numbers:
        return self._passages[self._span(term)]

    def counts(self, term: str) -> Scores:
        return self._counts[self._span(term)]

    def holding_all(self, terms: Iterable[str]) -> Numbers:
        lists = sorted(map(self.holding, terms), key=len) or [_NOWHERE]
        return reduce(lambda some, more: some[np.isin(some, more, assume_unique=True)], lists)

    def frequencies(self, readable: Mask) -> Numbers:
        """For each of `terms`, how many readable passages hold it."""
        return np.add.reduceat(readable[self._passages], self._starts[:-1], dtype=np.int32)

    def _entries(self, moved: Numbers) -> Numbers:
        """Three rows: term, new passage number and count. A passage that moved to -1 is left out."""
        terms = np.repeat(np.arange(len(self.terms), dtype=np.int32), np.diff(self._starts))
        entries = np.stack([terms, moved[self._passages], self._counts.astype(np.int32)])
        return entries.compress(entries[1] >= 0, axis=1)

    def _span(self, term: str) -> slice:
        number = self.terms.get(term)
        return slice(0) if number is None else slice(self._starts[number], self._starts[number + 1])


class Keywords(BM25Okapi):  # type: ignore[misc]
    """Scores the readable passages as if no others existed. The others score zero."""

    def __init__(self, postings: Postings, readable: Mask, k1: float = 1.2, b: float = 0.75) -> None:
        # The stock constructor would copy the corpus for each reader, and divides by zero on an empty one.
        self.k1, self.b = k1, b
        self.corpus_size = int(readable.sum())
        self.avgdl = max(int(postings.lengths[readable].sum()), 1) / max(self.corpus_size, 1)
        self._postings = postings
        self._frequencies = postings.frequencies(readable)
        self._damping = np.where(readable, k1 * (1 - b + b * postings.lengths / self.avgdl), np.inf).astype(np.float32)

    def frequency(self, term: str) -> int:
        number = self._postings.terms.get(term)
        return 0 if number is None else int(self._frequencies[number])

    def known_terms(self) -> Iterable[str]:
        return compress(self._postings.terms, self._frequencies)

    def rarity(self, term: str) -> float:
        """Lucene's idf. The stock one is zero or negative for a word in half the passages."""
        frequency = self.frequency(term)
        return math.log1p((self.corpus_size - frequency + 0.5) / (frequency + 0.5))

    def get_scores(self, query: Iterable[str]) -> Scores:
        scores = np.zeros(len(self._damping), np.float32)
        for term in query:
            np.add.at(scores, *self.term_scores(term))
        return scores

    def term_scores(self, term: str) -> tuple[NDArray[np.intp], Scores]:
        passages, counts = self._postings.holding(term).astype(np.intp), self._postings.counts(term)
        return passages, counts * np.float32(self.rarity(term) * (self.k1 + 1)) / (
            counts + self._damping.take(passages)
        )
