"""Text as hashes of each three words in a row, which recognise it after edits and in another format."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.documents.model import Section

# Sorted, and each once.
Shingles = NDArray[np.uint32]

_WORD = re.compile(r"\w+")
_WORDS = 3
_MIX = np.uint32(0x9E3779B1)


def shingles_of(sections: Iterable[Section]) -> Shingles:
    words = _WORD.findall(" ".join(_texts(sections)).casefold())
    hashes = np.fromiter((zlib.crc32(word.encode()) for word in words), np.uint32, len(words))
    width = min(_WORDS, len(words))
    mixed = np.zeros(len(words) - width + bool(words), np.uint32)
    for offset in range(width):
        mixed = mixed * _MIX + hashes[offset : offset + len(mixed)]
    return np.unique(mixed)


def _texts(sections: Iterable[Section]) -> Iterator[str]:
    """Without headings, since a file's name may stand in for one."""
    for block in (block for section in sections for block in section.blocks):
        yield block.text
        if block.table:
            yield from map(" ".join, (block.table.headers, *block.table.rows))


def union(sets: Iterable[Shingles]) -> Shingles:
    return np.unique(np.concatenate([np.zeros(0, np.uint32), *sets]))


def among(some: Shingles, others: Shingles) -> NDArray[np.bool_]:
    """Which of `some` are in `others`, in time that hardly grows with `others`."""
    return np.asarray(np.searchsorted(others, some, "left") < np.searchsorted(others, some, "right"))


class ShingleIndex:
    """Finds which of many texts share something with another."""

    def __init__(self, sets: Sequence[Shingles]) -> None:
        hashes = np.concatenate([np.zeros(0, np.uint32), *sets])
        order = np.argsort(hashes)
        self._hashes = hashes[order]
        self._owners = np.repeat(np.arange(len(sets)), [len(each) for each in sets])[order]

    def shared(self, shingles: Shingles) -> dict[int, int]:
        """For each text that has some of these, by its place, how many."""
        first = np.searchsorted(self._hashes, shingles, "left")
        counts = np.searchsorted(self._hashes, shingles, "right") - first
        places = np.repeat(first - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        owners, totals = np.unique(self._owners[places], return_counts=True)
        return dict(zip(owners.tolist(), totals.tolist(), strict=True))
