"""Three linear models over a message's query vector, words and signs. tests/evals/requests/fit.py fits them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.search.encoders import Vectors
from engine.text.english import FILLER, STOP_WORDS
from engine.text.normalise import words

# What the message does. A `question` is for whichever route can read it.
Act = Literal[
    "question",
    "recall",
    # Of the thread's part or record: its price, its stock, or something else that a table holds.
    "price",
    "stock",
    "records",
    # The next step.
    "onward",
    "tools",
    "warnings",
    "tried",
    "usable",
    "detail",
    "correction",
    "greeting",
    "thanks",
    "agreement",
    "chatter",
    # Words that only lead up to a question: "by the way", "yikes".
    "opener",
]
# It stands alone, leans on the thread, leaves the thread's product behind, or goes back to an earlier subject.
Tie = Literal["new", "follows", "other", "back"]

PRODUCT, SERIAL, IDENTIFIER = "xproduct", "xserial", "xidentifier"
MARKS = frozenset([PRODUCT, SERIAL, IDENTIFIER])

# As much as the check for an emergency reads, so that its vector serves again.
READ = 800
_MOST_COUNTED = 4


def weights_file(model: str, *, with_encoders: bool) -> Path:
    return Path(__file__).with_name("weights") / f"{model}-{'encoders' if with_encoders else 'keywords'}.npz"


def tokens(text: str) -> list[str]:
    return words(text.replace("'", ""))


def own_words(marked: str) -> list[str]:
    """Those that say what it is about."""
    return [word for word in tokens(marked) if not (word in STOP_WORDS or word in FILLER or word in MARKS)]


def features(marked: str) -> set[str]:
    """`marked` has PRODUCT, SERIAL and IDENTIFIER in the place of each."""
    said = [re.sub(r".*\d.*", "9", word) for word in tokens(marked)]
    count = min(len(own_words(marked)), _MOST_COUNTED)
    signs = [f"own words: {count}", *(f"more words than: {fewer}" for fewer in range(count))]
    signs += [f"{mark} and own words: {min(count, 2)}" for mark in MARKS.intersection(said)]
    signs += ["question mark"] * ("?" in marked) + ["at sign"] * ("@" in marked)
    return {*said, *map(" ".join, pairwise(["^", *said, "$"])), *signs}


def unit(vectors: Vectors) -> NDArray[np.float32]:
    floats: NDArray[np.float32] = vectors.astype(np.float32)
    return floats / np.linalg.norm(floats, axis=-1, keepdims=True)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Classifier:
    """Each table of weights has a column for each label."""

    labels: NDArray[np.str_]
    bias: NDArray[np.float32]
    features: NDArray[np.str_]
    feature_weights: NDArray[np.float16]
    vector_weights: NDArray[np.float32]
    # Whether a feature is common in the training sentences with this label.
    seen: NDArray[np.bool_]

    def chances(self, found: Iterable[str], vector: Vectors | None) -> dict[str, float]:
        rows = sorted(self._rows[feature] for feature in found if feature in self._rows)
        scores = self.bias + self.feature_weights[rows].sum(axis=0, dtype=np.float32)
        if vector is not None:
            scores = scores + unit(vector) @ self.vector_weights
        odds = np.exp(scores - scores.max())
        return dict(zip(self.labels.tolist(), (odds / odds.sum()).tolist(), strict=True))

    def is_usual(self, word: str, labels: Collection[str]) -> bool:
        """Whether people say the word in such messages, as "typo" in a correction."""
        return word in self._rows and bool(self.seen[self._rows[word], np.isin(self.labels, list(labels))].any())

    @cached_property
    def usual_words(self) -> list[str]:
        return [word for word in self.features[self.seen.any(axis=1)].tolist() if word.isalpha() and word not in MARKS]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features.tolist())}


@cache
def load_classifier(model: Literal["act", "tie", "intent"], *, with_encoders: bool) -> Classifier:
    with np.load(weights_file(model, with_encoders=with_encoders)) as stored:
        return Classifier(**stored)
