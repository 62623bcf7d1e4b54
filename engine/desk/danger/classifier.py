"""A support-vector machine over a text's query vector and its words. tests/evals/danger/fit.py fits it."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray

from engine.desk.danger.alarm import Hazard
from engine.search.encoders import Vectors
from engine.text.normalise import words
from engine.text.terms import stem

WEIGHTS = Path(__file__).with_name("weights.npz")
_NAMED = 0.75

Floats = NDArray[np.float32]


def unit(vectors: Vectors) -> Floats:
    floats = vectors.astype(np.float32)
    return cast(Floats, floats / np.linalg.norm(floats, axis=-1, keepdims=True))


def terms_of(text: str) -> set[str]:
    """Its stems and their pairs. A vector alone lets one telling word, such as "ambulance", count for too little."""
    stems = [stem(word) for word in words(text.replace("'", ""))]
    return {*stems, *map(" ".join, pairwise(stems))}


@dataclass(frozen=True)
class Classifier:
    support: Vectors
    weights: Floats
    bias: float
    gamma: float
    terms: NDArray[np.str_]
    term_weights: Floats
    # The scores from which a message gets the button, and from which it calls.
    doubt: float
    call: float
    # A linear model that names the hazard, with a row for each.
    hazards: NDArray[np.str_]
    hazard_weights: Floats
    hazard_bias: Floats

    def score(self, text: str, vector: Vectors) -> float:
        squared_distances = 2 - 2 * np.einsum("ij,j->i", self._support, unit(vector))
        by_meaning = float((np.exp(-self.gamma * squared_distances) * self.weights).sum())
        return by_meaning + math.fsum(self._weight_of.get(term, 0) for term in terms_of(text)) + self.bias

    def hazard(self, vector: Vectors) -> Hazard:
        """It is named only when likely, since the step for the wrong hazard may do harm."""
        odds = np.exp(self.hazard_weights @ unit(vector) + self.hazard_bias)
        return cast(Hazard, str(self.hazards[odds.argmax()])) if odds.max() > _NAMED * odds.sum() else "other"

    @cached_property
    def _support(self) -> Floats:
        return unit(self.support)

    @cached_property
    def _weight_of(self) -> dict[str, float]:
        return dict(zip(self.terms.tolist(), self.term_weights.tolist(), strict=True))


@cache
def load_classifier() -> Classifier:
    with np.load(WEIGHTS) as stored:
        return Classifier(**{name: array if array.ndim else array.item() for name, array in stored.items()})
