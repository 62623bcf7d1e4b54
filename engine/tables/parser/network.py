"""A few small networks that give each piece of a reading its cost. tests/evals/tables/fit.py fits them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.tables.parser.candidates import OTHERS, Candidates, Floats
from engine.tables.parser.signs import Signs
from engine.text.terms import stem

FILE = Path(__file__).with_name("network.npz")
_DEAREST = 60


@dataclass(frozen=True)
class Chances:
    """They add up to 1."""

    others: dict[str, float]
    # For each table, by selection and action.
    readings: list[Floats]
    # For each table, the cost of leaving out each word.
    words: list[Floats]


@dataclass(frozen=True)
class Network:
    # In UTF-8, one on each line.
    signs: NDArray[np.uint8]
    # By sign, network and hidden unit, in steps of `step`.
    vectors: NDArray[np.int8]
    step: NDArray[np.float32]
    output: Floats

    @cached_property
    def rows(self) -> dict[str, int]:
        return {sign: row for row, sign in enumerate(self.signs.tobytes().decode().split("\n"))}

    def knows(self, word: str) -> bool:
        return f"word:{stem(word)}" in self.rows

    def chances(self, tables: Sequence[Candidates]) -> Chances:
        """The mean of what the networks say, so that it is low where they disagree."""
        pieces, odds = list(map(self._costs, tables)), []
        for own in zip(*pieces, strict=True):
            costs = [own[0][: len(OTHERS)], *(t.layout.costs(each) for t, each in zip(tables, own, strict=True))]
            least = min(each.min() for each in costs)
            # Only what cannot be has no chance at all.
            powers = [np.exp(np.maximum(least - each, -_DEAREST)) * np.isfinite(each) for each in costs]
            total = sum(map(np.sum, powers))
            odds.append([each / total for each in powers])
        others, *readings = (np.mean(each, axis=0) for each in zip(*odds, strict=True))
        words = [table.layout.split(costs.mean(axis=0))[1] for table, costs in zip(tables, pieces, strict=True)]
        return Chances(dict(zip(OTHERS, others.tolist(), strict=True)), readings, words)

    def _costs(self, table: Candidates) -> Floats:
        """By network and piece. No cost is below 0, so one doubtful piece makes the whole reading doubtful."""

        @cache
        def vector(signs: Signs) -> Floats:
            rows = [self.rows[sign] for sign in signs if sign in self.rows]
            return np.asarray(self.vectors[rows].sum(axis=0, dtype=np.float32))

        items = np.array([sum(map(vector, item), vector(())) for item in table.items]) * self.step
        hidden = np.maximum(items[table.layout.pieces].sum(axis=1), 0)
        return np.asarray(np.logaddexp(0, np.einsum("pnh,nh->np", hidden, self.output)), np.float32)


@cache
def load_network() -> Network:
    with np.load(FILE) as stored:
        return Network(**stored)
