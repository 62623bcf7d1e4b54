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

SENTENCES = Path(__file__).with_name("sentences.txt")

_MARKED = {r"\[.*?\]": PRODUCT, r"\{.*?\}": SERIAL, r"<.*?>": IDENTIFIER}
# The vectors lie close together, so they are spread until they count as much as the words.
_SPREAD = 6
_COST = 10
# Only for these does the engine ask whether they lean on the thread.
_MAY_STAND_ALONE = ("question", "recall", "records", "tried", "usable")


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


def fit():
    typed, marked, acts, ties = map(np.array, zip(*examples(), strict=True))
    vectors = unit(np.array([load_encoders().embed_query(text) for text in typed.tolist()]))
    for model, labels, rows in (("act", acts, acts != ""), ("tie", ties, np.isin(acts, _MAY_STAND_ALONE))):
        for with_encoders in (True, False):
            points = vectors[rows] if with_encoders else vectors[rows, :0]
            classifier, right = _fitted(marked[rows].tolist(), points, labels[rows])
            np.savez_compressed(weights_file(model, with_encoders=with_encoders), **asdict(classifier))
            print(
                f"{model}, {'with' if with_encoders else 'without'} encoders: {rows.sum()} sentences. "
                f"Left out of the fit, {right:.1%} are read rightly."
            )
    load_classifier.cache_clear()


def _fitted(marked, vectors, labels):
    counter = CountVectorizer(analyzer=features)
    found, centre = counter.fit_transform(marked), vectors.mean(axis=0)
    points = sparse.hstack([found, (vectors - centre) * _SPREAD]).tocsr()
    regression = LogisticRegression(C=_COST, max_iter=500, tol=1e-3)
    left_out = cross_val_predict(regression, points, labels, cv=StratifiedKFold(5, shuffle=True, random_state=0))
    by_feature, by_vector = np.split(regression.fit(points, labels).coef_.T, [found.shape[1]])
    classifier = Classifier(
        labels=regression.classes_,
        bias=(regression.intercept_ - centre @ by_vector * _SPREAD).astype(np.float32),
        features=counter.get_feature_names_out().astype(str),
        feature_weights=by_feature.astype(np.float16),
        vector_weights=(by_vector * _SPREAD).astype(np.float32),
        seen=found.T @ (labels[:, None] == regression.classes_) > 0,
    )
    return classifier, np.mean(left_out == labels)


if __name__ == "__main__":
    with remembered_encoders():
        fit()
