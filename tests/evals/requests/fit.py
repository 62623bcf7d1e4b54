"""Fits the classifiers that read a message, and writes their weights: python -m tests.evals.requests.fit"""

import re
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from engine.request.classifier import (
    IDENTIFIER,
    PRODUCT,
    SERIAL,
    Classifier,
    features,
    load_classifier,
    unit,
    weights_file,
)
from engine.search.models import load_encoders
from tests.evals.memo import remembered_encoders
from tests.evals.sets import find_sets

SENTENCES = Path(__file__).with_name("sentences.txt")
INTENTS = Path(__file__).with_name("intents.txt")

_MARKED = {r"\[.*?\]": PRODUCT, r"\{.*?\}": SERIAL, r"<.*?>": IDENTIFIER}
# The vectors lie close together, so they are spread until they count as much as the words.
_SPREAD = 6
_COST = 10
_FEW_SENTENCES = 80
# Only for these does the engine ask whether they lean on the thread.
_MAY_STAND_ALONE = ("question", "recall", "price", "stock", "records", "onward", "tried", "usable", "detail")
# These sets show what the intent does with questions that it has not seen.
_LEFT_OUT = ("pools", "trikdis", "minisplits", "gym", "ice")
_OF_ANY_INTENT = ("recall", "chain", "compare", "access", "superseded", "unanswerable", "smalltalk", "followup")


def examples():
    """Each sentence as typed and as marked, with its act and its tie."""
    for line in SENTENCES.read_text("utf-8").splitlines():
        if line.startswith("== "):
            _, act, tie = line.split()
        elif line and not line.startswith("#"):
            marked = line
            for pattern, mark in _MARKED.items():
                marked = re.sub(pattern, mark, marked)
            yield re.sub(r"[][{}<>]", "", line), marked, act, tie


def intents():
    """Each message, twice since nothing is marked in it, with its intent."""
    for line in INTENTS.read_text("utf-8").splitlines():
        if line.startswith("== "):
            intent = line.split()[1]
        elif line and not line.startswith("#"):
            yield line, line, intent
    for case in (case for name, found in find_sets().items() if name not in _LEFT_OUT for case in found.cases):
        if case.kind not in _OF_ANY_INTENT:
            yield case.turns[0].say, case.turns[0].say, "table" if case.kind in ("list", "calculate") else "search"


def fit():
    read = list(examples())
    training = {
        "act": [(typed, marked, act) for typed, marked, act, _ in read],
        "tie": [(typed, marked, tie) for typed, marked, act, tie in read if act in _MAY_STAND_ALONE],
        "intent": list(intents()),
    }
    for model, rows in training.items():
        typed, marked, labels = zip(*rows, strict=True)
        vectors = unit(np.array([load_encoders().embed_query(text) for text in typed]))
        for with_encoders in (True, False):
            classifier, right = _fitted(
                marked, vectors if with_encoders else vectors[:, :0], np.array(labels), is_skewed=model == "intent"
            )
            np.savez_compressed(weights_file(model, with_encoders=with_encoders), **asdict(classifier))
            print(
                f"{model}, {'with' if with_encoders else 'without'} encoders: {len(rows)} sentences. "
                f"Left out of the fit, {right:.1%} are read rightly."
            )
    load_classifier.cache_clear()


def _fitted(marked, vectors, labels, *, is_skewed):
    counter = CountVectorizer(analyzer=features)
    found, centre = counter.fit_transform(marked), vectors.mean(axis=0)
    points = sparse.hstack([found, (vectors - centre) * _SPREAD]).tocsr()
    regression = LogisticRegression(C=_COST, max_iter=500, tol=1e-3, class_weight="balanced" if is_skewed else None)
    left_out = cross_val_predict(regression, points, labels, cv=StratifiedKFold(5, shuffle=True, random_state=0))
    by_feature, by_vector = np.split(regression.fit(points, labels).coef_.T, [found.shape[1]])
    has_label = labels[:, None] == regression.classes_
    classifier = Classifier(
        labels=regression.classes_,
        bias=(regression.intercept_ - centre @ by_vector * _SPREAD).astype(np.float32),
        features=counter.get_feature_names_out().astype(str),
        feature_weights=by_feature.astype(np.float16),
        vector_weights=(by_vector * _SPREAD).astype(np.float32),
        seen=_usual(found.T @ has_label, has_label.sum(axis=0)),
    )
    return classifier, np.mean(left_out == labels)


def _usual(counts, sizes):
    """A word of the trade, such as "fuse", is no commoner in a correction than in the plain questions."""
    shares = counts / sizes
    is_telling = (shares >= 2 * shares[:, [sizes.argmax()]]) | (sizes == sizes.max())
    return (counts >= 1 + (sizes > _FEW_SENTENCES)) & is_telling


if __name__ == "__main__":
    with remembered_encoders():
        fit()
