"""The fitted weights of search. `python -m tests.evals fit` writes weights.json."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

Features = dict[str, float]
Weights = Mapping[str, float]

FILE = Path(__file__).with_name("weights.json")


@cache
def shipped() -> dict[str, dict[str, dict[str, float]]]:
    weights: dict[str, dict[str, dict[str, float]]] = json.loads(FILE.read_text("utf-8"))
    return weights


def weights_of(model: str, *, with_encoders: bool) -> Weights:
    return shipped()["encoders" if with_encoders else "keywords"][model]


def weighed(features: Features, weights: Weights) -> float:
    return math.fsum(weight * features[name] for name, weight in weights.items())


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores, default=0)
    powers = [math.exp(score - top) for score in scores]
    total = math.fsum(powers)
    return [power / total for power in powers]
