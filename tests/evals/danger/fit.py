"""Fits the classifier of emergencies, and writes its weights: python -m tests.evals.danger.fit"""

from dataclasses import asdict

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from engine.desk.danger.classifier import WEIGHTS, Classifier, load_classifier, terms_of, unit
from engine.search.models import load_encoders
from tests.evals.danger.examples import CALM, generated, written

# A message calls from the machine's own boundary, and gets the button within a third of the margin below it.
_CALL, _DOUBT = 0.0, -1 / 3
# The kernel's width, against the variance of the vectors, and the cost of a sentence on the wrong side.
_GAMMA, _COST = 0.8, 5
# What each term that two sentences share adds to the kernel.
_PER_TERM = 0.015


def fit():
    singles = written()
    examples = singles | {text: label for text, label in generated().items() if text not in singles}
    encoders = load_encoders()
    vectors = np.array([encoders.embed_query(text) for text in examples])
    points, labels = unit(vectors), np.array(list(examples.values()))
    is_report = labels != CALM
    gamma = _GAMMA / float(points.var(axis=0).sum())
    counter = CountVectorizer(analyzer=terms_of, dtype=np.float32)
    terms = counter.fit_transform(examples)
    kernel = rbf_kernel(points, gamma=gamma) + _PER_TERM * (terms @ terms.T).toarray()
    machine = SVC(C=_COST, kernel="precomputed").fit(kernel, is_report)
    scores, reports = _left_out_scores(kernel, is_report, len(singles)), is_report[: len(singles)]
    naming = LogisticRegression(C=300, max_iter=2000).fit(points[is_report], labels[is_report])
    term_weights = _PER_TERM * (terms[machine.support_].T @ machine.dual_coef_[0])
    classifier = Classifier(
        support=vectors[machine.support_],
        weights=machine.dual_coef_[0].astype(np.float32),
        bias=machine.intercept_[0],
        gamma=gamma,
        terms=counter.get_feature_names_out()[term_weights != 0].astype(str),
        term_weights=term_weights[term_weights != 0].astype(np.float32),
        doubt=_DOUBT,
        call=_CALL,
        hazards=naming.classes_,
        hazard_weights=naming.coef_.astype(np.float32),
        hazard_bias=naming.intercept_.astype(np.float32),
    )
    np.savez_compressed(WEIGHTS, **asdict(classifier))
    load_classifier.cache_clear()
    print(
        f"danger: {len(singles):,} written and {len(examples) - len(singles):,} generated sentences. Left out of the "
        f"fit, {np.mean(scores[reports] >= _CALL):.1%} of the written reports call, "
        f"and {np.mean(scores[~reports] >= _CALL):.1%} of the calm ones."
    )


def _left_out_scores(kernel, is_report, count):
    """Of the first `count` sentences. A generated one is never left out: its near twins would stay in."""
    scores = np.zeros(count)
    for kept, left_out in StratifiedKFold(10, shuffle=True, random_state=0).split(scores, is_report[:count]):
        rows = np.r_[kept, count : len(is_report)]
        machine = SVC(C=_COST, kernel="precomputed").fit(kernel[np.ix_(rows, rows)], is_report[rows])
        scores[left_out] = machine.decision_function(kernel[np.ix_(left_out, rows)])
    return scores


if __name__ == "__main__":
    fit()
