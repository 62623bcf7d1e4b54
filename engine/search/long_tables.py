"""Reads a long table for the index by column, so that a header or a cell that repeats is split into terms once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, filterfalse, groupby
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from engine.search.keywords import Numbers
from engine.search.pieces import Piece

_LONG = 500

Split = Callable[[str], list[str]]


@dataclass(frozen=True)
class Rows:
    """Stands for the pieces of all the rows of one table, in order."""

    first: Piece
    size: int

    @cached_property
    def _fields(self) -> list[tuple[list[str], Numbers]]:
        """The headings, each header and each column: its different texts, and which of them each row has."""
        table = self.first.block.table
        assert table is not None
        fields = [([self.first.searchable.replace(f": {self.first.text}", ":", 1)], np.zeros(self.size, np.int32))]
        for index, header in enumerate(table.headers):
            column = list(map(itemgetter(index), table.rows))
            different = dict(zip(dict.fromkeys(["", *column]), count(), strict=False))
            cells = np.fromiter(map(different.__getitem__, column), np.int32, self.size)
            # A row's text has no header for an empty cell.
            fields += [(list(different), cells), (["", header], np.minimum(cells, 1))]
        return fields

    def entries(self, split: Split, names: dict[str, int]) -> Numbers:
        """Three rows: term, row and count, as `split` would give for each piece. New terms join `names`."""
        keys = np.concatenate([_keys(texts, text_of_row, split, names) for texts, text_of_row in self._fields])
        keys.sort()
        starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
        entries = np.empty((3, len(starts)), np.int32)
        entries[1::-1] = keys[starts].view("<i4").reshape(-1, 2).T
        entries[2] = np.diff(starts, append=len(keys))
        return entries


def _keys(texts: Sequence[str], text_of_row: Numbers, split: Split, names: dict[str, int]) -> NDArray[np.int64]:
    """For each term of each row, the term's number in the upper half and the row's in the lower."""
    flat: list[str] = []
    ends = [0]
    for text in texts:
        flat += split(text)
        ends.append(len(flat))
    names.update(zip(filterfalse(names.__contains__, flat), count(len(names)), strict=False))
    terms = np.fromiter(map(names.__getitem__, flat), np.int64, len(flat)) << 32
    counts = np.diff(ends)[text_of_row]
    places = np.repeat(np.array(ends)[text_of_row] - (np.cumsum(counts) - counts), counts)
    places += np.arange(len(places))
    keys: NDArray[np.int64] = terms[places]
    keys |= np.repeat(np.arange(len(text_of_row), dtype=np.int32), counts)
    return keys


def by_table(pieces: Sequence[Piece]) -> Iterator[Piece | Rows]:
    for _, group in groupby(pieces, lambda piece: (id(piece.section), piece.place)):
        first, *rest = group
        yield from [Rows(first, len(rest) + 1)] if first.row is not None and len(rest) >= _LONG else [first, *rest]
