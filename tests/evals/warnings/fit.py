"""Fits the classifier of warnings in documents, and writes its weights: python -m tests.evals.warnings.fit"""

import sys
from collections import Counter
from dataclasses import asdict

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from engine.recalls.audit.classifier import WEIGHTS, Classifier, features, load_classifier, tokens
from tests.evals.sets import find_sets
from tests.evals.warnings.examples import calm_pages, generated, written

# Beside a written sentence: what one from a frame counts for, what all folders do, and the most for a line of one.
_GENERATED, _FOLDERS, _LINE = 0.15, 15000, 0.4
_COST = 20
_LONGEST = 30
# Of the manuals' own words, only those that so many folders share are kept.
_FEWEST_FOLDERS = 12


def fit(sets):
    own, made, pages = written(), generated(), calm_pages(sets, left_out=False)
    if not pages.keys() - sets.keys():
        sys.exit("The real manuals are missing. Run: python -m tests.evals fetch")
    folders = [{tuple(tokens(x.text)[:_LONGEST]) for text in texts for x in text.lines} for texts in pages.values()]
    real = {line: min(_FOLDERS / len(folders) / len(said), _LINE) for said in folders for line in sorted(said)}
    rows = [features(tokens(sentence)) for sentence in (*own, *made)]
    shared = Counter(name for said in folders for name in features([*set().union(*said)]) if name.isalpha())
    kept = {name for name, count in Counter(name for row in rows for name in row).items() if count > 1}
    kept |= {name for name, count in shared.items() if count >= _FEWEST_FOLDERS}
    vectoriser = DictVectorizer().fit([dict.fromkeys(kept, 1)])
    points = vectoriser.transform([*rows, *map(features, real)])
    warns = np.array([*own.values(), *made.values(), *[False] * len(real)])
    counts = np.array([*[1] * len(own), *[_GENERATED] * len(made), *real.values()])
    _report(points, warns, counts, len(own))
    models = [_fitted(points, labels, counts) for labels in (warns, np.arange(len(warns)) >= len(rows))]
    classifier = Classifier(
        features=vectoriser.get_feature_names_out().astype(str),
        weights=np.column_stack([model.coef_[0] for model in models]).astype(np.float16),
        bias=np.array([model.intercept_[0] for model in models], np.float32),
    )
    np.savez_compressed(WEIGHTS, **asdict(classifier))
    load_classifier.cache_clear()
    print(f"Fitted on {len(own)} written sentences, {len(made)} from frames, and {len(real)} of {len(pages)} folders.")


def _fitted(points, labels, counts):
    regression = LogisticRegression(C=_COST, solver="newton-cg", tol=1e-5)
    return regression.fit(points, labels, sample_weight=counts)


def _report(points, warns, counts, written_count):
    """The written sentences come first, and only they are left out in turn."""
    odds, labels = np.zeros(written_count), warns[:written_count]
    for _, out in StratifiedKFold(5, shuffle=True, random_state=0).split(odds, labels):
        rest = np.setdiff1d(np.arange(len(warns)), out)
        odds[out] = _fitted(points[rest], warns[rest], counts[rest]).decision_function(points[out])
    for least in (-2, -1, 0, 1, 2):
        caught, held = (np.mean(odds[labels == label] >= least) for label in (True, False))
        print(f"Left out of the fit, from log odds of {least}: {caught:.0%} of warnings, {held:.0%} of calm sentences")


if __name__ == "__main__":
    fit(find_sets())
