"""Two linear models over a sentence's words and letters. tests/evals/warnings/fit.py fits them.

They use no encoder, so that a verdict is the same with the encoders off, and a large folder is read in a moment.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.text.normalise import words
from engine.text.terms import stem

WEIGHTS = Path(__file__).with_name("weights.npz")

_NOT = re.compile(r"n't\b|(?<=can)not\b|(?<=\bdo)nt\b")
_CODE = re.compile(r"(?<![\w-])[\w-]*\d[\w-]*")
_DENIALS = frozenset(["not", "no", "never", "nobody", "none", "nothing", "stop"])
_DENIED = 6
# A long sentence is read in windows of so many words, which overlap by half, lest its length drown an order.
_WINDOW = 30
# So is each of its clauses. A clause has lost the words that could make it harmless, so it must score this much more.
_JOINTS, _SHORTEST_CLAUSE, _OUT_OF_CONTEXT = frozenset(["and", "but", "so"]), 4, 2


def tokens(sentence: str) -> list[str]:
    """With no numbers or codes, which manuals have more of, and which make an order no weaker."""
    return words(_CODE.sub("", _NOT.sub(" not", sentence.casefold())).replace("'", ""))


def features(said: Sequence[str]) -> dict[str, float]:
    """Words, stems, pairs of stems, the stems after a denial, and runs of four letters, which count for less."""
    stems = [stem(word) for word in said]
    denied = (f"!{x}" for at, word in enumerate(said, 1) if word in _DENIALS for x in stems[at : at + _DENIED])
    letters = (f"#{word[at : at + 4]}" for word in map("<{}>".format, said) for at in range(len(word) - 3))
    terms = (*map("={}".format, said), *stems, *map(" ".join, pairwise(["^", *stems, "$"])), *denied)
    scale = (len(said) + 4) ** -0.5
    return dict.fromkeys(letters, 0.3 * scale) | dict.fromkeys(terms, scale)


@dataclass(frozen=True)
class Classifier:
    features: NDArray[np.str_]
    # Each has two columns: for a warning, and for the manner of a manual.
    weights: NDArray[np.float16]
    bias: NDArray[np.float32]

    def odds(self, sentence: str) -> tuple[float, float]:
        """The log odds that it tells a shop to stop using, selling or keeping units, and that a manual says it."""
        said, step = tokens(sentence), _WINDOW // 2
        warning, manual = max(self._odds(said[at : at + _WINDOW]) for at in range(0, max(len(said) - step, 1), step))
        clauses = (list(clause) for is_joint, clause in groupby(said, _JOINTS.__contains__) if not is_joint)
        apart = (self._odds(x)[0] - _OUT_OF_CONTEXT for x in clauses if _SHORTEST_CLAUSE <= len(x) < len(said))
        return max([warning, *apart]), manual

    def _odds(self, said: Sequence[str]) -> tuple[float, float]:
        found = {self._rows[name]: value for name, value in features(said).items() if name in self._rows}
        warning, manual = self.bias + np.array([*found.values()]) @ self.weights[[*found]]
        return warning, manual

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features.tolist())}


@cache
def load_classifier() -> Classifier:
    with np.load(WEIGHTS) as stored:
        return Classifier(**stored)
