"""Fits the weights of search, stage by stage: ranker, reranker, confidence, and "Which product?"."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from engine.routes.search.which_product import answers_by_product, rivalry
from engine.search import fitted
from engine.search.confidence import signs
from engine.search.ranking import ordered, reranked
from tests.evals.choice import Choice, fit_choices

_RANKER_PENALTY = 12
_CONFIDENCE_PENALTY = 10
_WHICH_PRODUCT_PENALTY = 2
_USUAL_SET = 90
# Models wrote all the other sets, so this one must not be drowned by them.
_WRITTEN_BY_PEOPLE = {"tv": 1.5}


@contextmanager
def using(weights):
    """Makes search use these weights, whichever encoders it has."""
    with patch.object(fitted, "shipped", lambda: {"encoders": weights, "keywords": weights}):
        yield


def fit_search(examples):
    examples = [example for example in examples if example.ranking.matches]
    sizes = Counter(example.set_name for example in examples)
    # A large set counts for more than a small one, but not in proportion.
    worth = {name: min(1, (_USUAL_SET / size) ** 0.5) for name, size in sizes.items()}
    worth |= _WRITTEN_BY_PEOPLE
    weights = {}
    with using(weights):
        weights["ranker"] = _fit_ranker(examples, worth, without={"reranked", "relevance"})
        examples = [_ranked(example, "ranker") for example in examples]
        if examples[0].ranking.encoders:
            examples = [
                _with_matches(e, reranked(e.ranking.matches, e.ranking.query, e.ranking.encoders)) for e in examples
            ]
            weights["reranker"] = _fit_ranker(examples, worth)
            examples = [_ranked(example, "reranker") for example in examples]
        weights |= _fit_confidence(examples, worth)
        weights["which product"] = _fit_which_product(examples)
    return weights


def _with_matches(example, matches):
    return replace(example, ranking=replace(example.ranking, matches=tuple(matches)))


def _ranked(example, model):
    return _with_matches(example, ordered(example.ranking.matches, model, example.ranking.encoders))


def _fit_ranker(examples, worth, without=frozenset()):
    choices = []
    for example in (example for example in examples if example.closest):
        matches = example.ranking.matches
        rows = [{name: value for name, value in match.features.items() if name not in without} for match in matches]
        for right in (example.closest, example.exact or example.closest):
            choices.append(Choice(rows, [id(match.piece) in right for match in matches], worth[example.set_name] / 2))
    return fit_choices(choices, _RANKER_PENALTY)


def _fit_confidence(examples, worth):
    outcomes, choices = ("right", "unanswerable"), []
    for example in (example for example in examples if not example.ranking.query.unknown_models):
        found = signs(example.ranking)
        rows = [{f"{outcome}/{name}": value for name, value in found.items()} for outcome in outcomes]
        is_right = id(example.ranking.matches[0].piece) in example.sure
        right = {"answered": [is_right, False, not is_right], "clarify": [True, False, True]}
        choices.append(Choice([*rows, {}], right.get(example.expects, [False, True, False]), worth[example.set_name]))
    both = fit_choices(choices, _CONFIDENCE_PENALTY)
    return {one: {key.partition("/")[2]: w for key, w in both.items() if key.startswith(f"{one}/")} for one in outcomes}


def _fit_which_product(examples):
    answerable = [example for example in examples if example.expects in ("answered", "clarify")]
    found = [(rivalry(answers_by_product(e.ranking), e.ranking), e.expects == "clarify") for e in answerable]
    return fit_choices([Choice([row, {}], [asks, not asks]) for row, asks in found if row], _WHICH_PRODUCT_PENALTY)
