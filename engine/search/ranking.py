"""Orders the pieces for a query: keywords and vectors pick candidates, and a closer look orders those."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.search.encoders import Encoders
from engine.search.keywords import Keywords, Mask, Scores
from engine.search.matching import Fit, fit
from engine.search.pieces import Piece
from engine.search.query import Query
from engine.search.reading import Reading
from engine.search.topics import Topic

_CANDIDATES = 30
_MOST_PRODUCTS = 25

# A score reads as log odds. The embedder's cosines lie close together, hence the large weight of meaning.
_KEYWORDS = 2.2
_MEANING = 60.0
_PARAPHRASE = 2.0
_COVER = 3.5
_PHRASING = 2.0
_VALUE = 3.0
_FORM = 1.5
_OWN_PRODUCT = 2.5
_RECORD = -2.0
_NAMING = 1.5
_POINTER = -1.0
_RERANKER = 0.25
# The reranker costs more than all the rest, so it only settles a close call.
_CLOSE_CALL = 0.5

_USUAL_COSINE = 0.77
_USUAL_DEVIATION = 0.022
_USUAL_WEIGHT = 30
_USUAL_STANDING = 4

_ONLY_POINTS = re.compile(r"(?:please )?(?:refer to|see|for more (?:information|details))\b.{0,140}", re.IGNORECASE)


@dataclass(frozen=True)
class Match:
    piece: Piece
    # Those that the piece is about; none means all.
    products: tuple[str, ...]
    fit: Fit
    score: float
    # By how many standard deviations it is nearer in meaning than the average piece.
    standing: float


@dataclass(frozen=True)
class Ranking:
    query: Query
    # Best first.
    matches: tuple[Match, ...]
    encoders: Encoders | None

    def relevance(self, match: Match) -> float | None:
        """The reranker's second opinion: above zero, it takes the piece for an answer. None with keywords alone."""
        return self.encoders.rerank(self.query.subject, [match.piece.passage])[0] if self.encoders else None


def rank(reading: Reading, query: Query, allowed: Mask) -> Ranking:
    index = reading.index
    encoders = index.encoders
    keywords = np.where(allowed, _keyword_scores(reading.keywords, query.topics), 0)
    if not allowed.any() or (query.unknown and not keywords.any()):
        return Ranking(query, (), encoders)
    keywords /= keywords.max() or 1
    meaning = _meaning(reading, query, allowed, keywords)
    rough = _KEYWORDS * keywords + _MEANING * meaning
    mean, deviation = _spread(meaning[allowed & index.embedded])
    numbers = _candidates(reading, query, np.where(allowed, rough, -np.inf))
    found = [
        _match(index.pieces[n], float(rough[n]), (float(meaning[n]) - mean) / deviation, query, reading)
        for n in numbers
    ]
    matches = _discount_alike_rows([match for match in found if match.fit.held or encoders])
    if matches and encoders and not query.wants.kinds:
        # The fewer of the question's words the best piece holds, the more its meaning must tell.
        weight = _PARAPHRASE * (1 - max(matches, key=lambda match: match.score).fit.cover)
        matches = [replace(match, score=match.score + weight * match.standing) for match in matches]
    matches.sort(key=lambda match: -match.score)
    return Ranking(query, tuple(_settle(matches, query, encoders) if encoders else matches), encoders)


def _match(piece: Piece, rough: float, standing: float, query: Query, reading: Reading) -> Match:
    products, found = reading.products.of_piece(piece), fit(piece, query)
    score = rough + _COVER * found.cover + _PHRASING * found.phrasing + _NAMING * found.naming
    score += (_VALUE if query.wants.kinds else _FORM) * found.has_value
    score += _FORM * (query.wants.steps and any(block.kind == "steps" for block in piece.blocks_around))
    score += _OWN_PRODUCT * bool(query.products and products)
    score += _RECORD * (piece.is_record and not any(topic.is_identifier for topic in found.held))
    return Match(piece, products, found, score + _POINTER * bool(_ONLY_POINTS.fullmatch(piece.text)), standing)


def _discount_alike_rows(matches: list[Match]) -> list[Match]:
    """Of five rows that the question cannot tell apart, each has a fifth of the chance."""
    keys = [(id(match.piece.block), *(topic.word for topic in match.fit.held)) for match in matches]
    alike = Counter(key for key, match in zip(keys, matches, strict=True) if match.piece.row is not None)
    return [replace(m, score=m.score - math.log(alike[key] or 1)) for key, m in zip(keys, matches, strict=True)]


def _settle(matches: list[Match], query: Query, encoders: Encoders) -> list[Match]:
    if len(matches) < 2:
        return matches
    first, second, *rest = matches
    lead = first.score - second.score
    if lead > _CLOSE_CALL or first.piece.section is second.piece.section or first.piece.text == second.piece.text:
        return matches
    for_first, for_second = encoders.rerank(query.subject, [first.piece.passage, second.piece.passage])
    if _RERANKER * (for_second - for_first) <= lead:
        return matches
    return [replace(second, score=first.score), replace(first, score=second.score), *rest]


def _meaning(reading: Reading, query: Query, allowed: Mask, keywords: Scores) -> Scores:
    index = reading.index
    embedded = allowed & index.embedded
    if not index.encoders:
        return np.zeros_like(keywords)
    if not embedded.any():
        return _USUAL_COSINE + _USUAL_STANDING * _USUAL_DEVIATION * keywords
    scores = index.similarities(index.encoders.embed_query(query.text))
    # A row with no vector stands among the others where its keywords put it.
    lowest, highest = scores[embedded].min(), scores[embedded].max()
    return np.where(index.embedded, scores, lowest + (highest - lowest) * keywords)


def _spread(cosines: Scores) -> tuple[float, float]:
    """Their mean and standard deviation. A few pieces say little, so it starts from what is usual."""
    count = len(cosines) + _USUAL_WEIGHT
    mean = (float(cosines.sum(dtype=np.float64)) + _USUAL_WEIGHT * _USUAL_COSINE) / count
    squares = float(np.square(cosines - mean).sum(dtype=np.float64)) + _USUAL_WEIGHT * _USUAL_DEVIATION**2
    return mean, math.sqrt(squares / count)


def _candidates(reading: Reading, query: Query, rough: Scores) -> list[int]:
    """The best pieces and, when no product is named, the best of each product. Ties go to the earlier piece."""
    count = min(_CANDIDATES, len(rough))
    floor = np.partition(rough, -count)[-count]
    above = np.flatnonzero((rough >= floor) & np.isfinite(rough))
    best: list[int] = above[np.argsort(-rough[above], kind="stable")[:count]].tolist()
    if not query.products:
        own = [number for number in reading.best_of_each_product(rough) if np.isfinite(rough[number])]
        best += sorted(own, key=lambda number: (-rough[number], number))[:_MOST_PRODUCTS]
    return list(dict.fromkeys(best))


def _keyword_scores(keywords: Keywords, topics: Sequence[Topic]) -> Scores:
    """Each topic counts once, by the best of its terms. A related word never counts for more than the word asked."""
    plain = [topic for topic in topics if list(topic.terms.values()) == [1]]
    total = keywords.get_scores(term for topic in plain for term in topic.terms)
    for topic in (topic for topic in topics if topic not in plain):
        best = np.zeros_like(total)
        for term, worth in topic.terms.items():
            passages, scores = keywords.term_scores(term)
            weight = worth * min(1, topic.rarity / keywords.rarity(term))
            best[passages] = np.maximum(best[passages], scores * weight)
        total += best
    return total
