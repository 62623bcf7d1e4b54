"""Reads a long table for the index by column, so that a header or a cell that repeats is split into terms once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, filterfalse, groupby
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from engine.search.pieces import Piece

_LONG = 500

Split = Callable[[str], list[str]]


@dataclass(frozen=True)
class Rows:
    """Stands for the pieces of all the rows of one table, in order."""

    first: Piece
    size: int

    def entries(self, split: Split, names: dict[str, int]) -> NDArray[np.int32]:
        """Three rows: term, row and count, as `split` would give for each piece. New terms join `names`."""
        table, rows = self.first.block.table, np.arange(self.size)
        assert table is not None
        keys = []

        def add(texts: Sequence[str], text_of_row: NDArray[np.int64], held: NDArray[np.int64]) -> None:
            flat, ends = [], [0]
            for text in texts:
                flat += split(text)
                ends.append(len(flat))
            names.update(zip(filterfalse(names.__contains__, flat), count(len(names)), strict=False))
            terms, sizes = np.fromiter(map(names.__getitem__, flat), np.int64, len(flat)), np.diff(ends)
            counts = sizes[text_of_row]
            offsets = np.repeat((np.cumsum(sizes) - sizes)[text_of_row] - (np.cumsum(counts) - counts), counts)
            keys.append(terms[offsets + np.arange(len(offsets))] << 32 | np.repeat(held, counts))

        add([self.first.searchable.replace(f": {self.first.text}", ":", 1)], np.zeros_like(rows), rows)
        for index, header in enumerate(table.headers):
            column = list(map(itemgetter(index), table.rows))
            different = dict(zip(dict.fromkeys(["", *column]), count(), strict=False))
            cells = np.fromiter(map(different.__getitem__, column), np.int64, len(column))
            add(list(different), cells, rows)
            add([header], cells[cells > 0] * 0, rows[cells > 0])
        found, counts = np.unique(np.concatenate(keys), return_counts=True)
        return np.array([found >> 32, found & 0xFFFFFFFF, counts], np.int32)


def by_table(pieces: Sequence[Piece]) -> Iterator[Piece | Rows]:
    for _, group in groupby(pieces, lambda piece: (id(piece.section), piece.place)):
        first, *rest = group
        yield from [Rows(first, len(rest) + 1)] if first.row is not None and len(rest) >= _LONG else [first, *rest]
