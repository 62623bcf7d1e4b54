"""The retrievers, which score every piece by keywords and by meaning, and the joiner, which picks the candidates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from engine.search.keywords import Mask, Numbers, Scores
from engine.search.lexicon import Lexicon
from engine.search.query import Query
from engine.search.topics import Topic

_CANDIDATES = 40
_MOST_PRODUCTS = 25
# Reciprocal rank fusion's constant, and how deep it reads each retriever's list.
_FUSION = 10
_DEPTH = 100
_NAMED = 0.5

# What the embedder's cosines are like, for a reader with too few pieces to tell.
_USUAL_COSINE = 0.77
_USUAL_DEVIATION = 0.022
_USUAL_WEIGHT = 30
_USUAL_BEST = 3.0


@dataclass(frozen=True)
class Retrieved:
    """Scores are by the index's numbers of pieces or sections. What the reader may not search scores zero."""

    candidates: Numbers
    # For each topic, its worth in each piece.
    held: Scores
    keywords: Scores
    section_keywords: Scores
    # By how many standard deviations a piece is nearer in meaning than the average one.
    meaning: Scores


def retrieve(lexicon: Lexicon, query: Query, allowed: Mask) -> Retrieved:
    index = lexicon.index
    held, keywords, section_keywords = _by_keywords(lexicon, query.topics, allowed)
    meaning = _by_meaning(lexicon, query, allowed, keywords)
    # Within a section that matches as a whole, the pieces that match come first.
    by_section = (section_keywords[index.section_of] + keywords / 2) * allowed
    # Meaning is one retriever against two of keywords, so it has two votes.
    lists = [keywords, by_section, meaning, meaning] if index.encoders else [keywords, by_section]
    if query.subject:
        # The thread's earlier words must not crowd out the new ones.
        lists.append(_by_keywords(lexicon, [topic for topic in query.topics if not topic.is_earlier], allowed)[1])
    named = _named(lexicon, query.topics, held)
    fused = np.zeros(len(allowed), np.float32)
    scopes = [allowed, allowed & (named[index.document_of] > _NAMED)] if named.max() > _NAMED else [allowed]
    if query.products:
        # Many general pages must not crowd out the product's own few.
        scopes.append(allowed & lexicon.about(query.products))
    for scores, scope in product(lists, scopes):
        best = _best(scores, scope if scores is meaning else scope & (scores > 0), _DEPTH)
        fused[best] += 1 / (_FUSION + np.arange(len(best)))
    candidates = _best(fused, fused > 0, _CANDIDATES).tolist()
    if len(query.products) != 1:
        # "Which product?" needs each product's own answer.
        rough = np.where(allowed, fused + keywords / _DEPTH, 0)
        own = [number for number in lexicon.best_of_each_product(rough) if rough[number] > 0]
        candidates += sorted(own, key=lambda number: (-rough[number], number))[:_MOST_PRODUCTS]
    numbers = np.array(list(dict.fromkeys(candidates)), np.int32)
    return Retrieved(numbers, held, keywords, section_keywords, meaning)


def _best(scores: Scores, among: Mask, count: int) -> Numbers:
    """Best first. Ties go to the earlier piece, so that forbidden pieces change no order."""
    numbers = np.flatnonzero(among)
    if len(numbers) > count:
        numbers = numbers[scores[numbers] >= np.partition(scores[numbers], -count)[-count]]
    return numbers[np.argsort(-scores[numbers], kind="stable")[:count]].astype(np.int32)


def _by_keywords(lexicon: Lexicon, topics: Sequence[Topic], allowed: Mask) -> tuple[Scores, Scores, Scores]:
    """Each topic counts once, by the best of its terms. A related word never counts for more than the word asked."""
    index, keywords = lexicon.index, lexicon.keywords
    held = np.zeros((len(topics), len(allowed)), np.float32)
    pieces, sections = np.zeros(len(allowed), np.float32), np.zeros(len(index.section_starts), np.float32)
    for worths, topic in zip(held, topics, strict=True):
        best = np.zeros_like(pieces)
        for term, worth in topic.terms.items():
            numbers, scores = keywords.term_scores(term)
            best[numbers] = np.maximum(best[numbers], scores * worth * min(1, topic.rarity / keywords.rarity(term)))
            worths[numbers] = np.maximum(worths[numbers], worth)
        worths *= allowed
        pieces += best * allowed
        # BM25 again, with a section as the text and its pieces as the words.
        counts = np.add.reduceat(worths, index.section_starts)
        sections += topic.rarity * counts / (counts + 0.6 + 0.1 * index.section_sizes)
    return held, pieces / (pieces.max() or 1), sections / (sections.max() or 1)


def _named(lexicon: Lexicon, topics: Sequence[Topic], held: Scores) -> Scores:
    """A word of a title or a path names its documents as far as the others do without it."""
    index = lexicon.index
    named = np.zeros(len(index.document_starts), np.float32)
    for topic, worths in zip(topics, held, strict=True):
        has_it = np.zeros(len(named), np.bool_)
        for term in (term for term, worth in topic.terms.items() if worth == 1):
            has_it[index.name_terms.holding(term)] = True
        if has_it.any() and (count := np.count_nonzero(worths)):
            named += has_it * np.float32(np.count_nonzero(worths[has_it[index.document_of]]) / count) ** 2
    return named


def _by_meaning(lexicon: Lexicon, query: Query, allowed: Mask, keywords: Scores) -> Scores:
    index = lexicon.index
    embedded = allowed & index.embedded
    if not index.encoders:
        return np.zeros_like(keywords)
    cosines = index.similarities(index.encoders.embed_query(query.for_embedder)) if embedded.any() else keywords
    meaning = _standardised(cosines, embedded)
    # A row with no vector stands among the others where its keywords put it.
    return np.where(allowed & ~index.embedded, keywords * max(float(meaning.max()), _USUAL_BEST), meaning)


def _standardised(cosines: Scores, among: Mask) -> Scores:
    own = cosines[among].astype(np.float64)
    count = len(own) + _USUAL_WEIGHT
    mean = (own.sum() + _USUAL_WEIGHT * _USUAL_COSINE) / count
    deviation = math.sqrt((np.square(own - mean).sum() + _USUAL_WEIGHT * _USUAL_DEVIATION**2) / count)
    return np.where(among, (cosines - np.float32(mean)) / np.float32(deviation), np.float32(0))
