"""The ranker: gives each candidate its chance of being the answer, and has the reranker read the likeliest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.search.encoders import Encoders
from engine.search.features import features
from engine.search.fitted import Features, softmax, weighed, weights_of
from engine.search.keywords import Mask
from engine.search.lexicon import Lexicon
from engine.search.matching import Fit, fit
from engine.search.pieces import Piece
from engine.search.query import Query
from engine.search.retrieval import retrieve

# The reranker costs more than all the rest, so it reads few pieces, and none that has next to no chance.
_MOST_RERANKED = 6
_RERANKED_CHARS = 1200
_LEAST_CHANCE = 0.01


@dataclass(frozen=True)
class Match:
    piece: Piece
    # Those that the piece is about; none means all.
    products: tuple[str, ...]
    fit: Fit
    features: Features
    # In log odds against the other matches.
    score: float = 0
    # That this one answers, given that one of them does.
    chance: float = 0
    # The reranker's opinion, if it read the piece: above zero, it takes it for an answer.
    relevance: float | None = None

    def is_anothers(self, query: Query) -> bool:
        return bool(self.products and query.products) and set(self.products).isdisjoint(query.products)


@dataclass(frozen=True)
class Ranking:
    query: Query
    # Best first.
    matches: tuple[Match, ...]
    encoders: Encoders | None


def rank(lexicon: Lexicon, query: Query, allowed: Mask) -> Ranking:
    encoders = lexicon.index.encoders
    if not allowed.any() or not query.topics:
        return Ranking(query, (), encoders)
    found = retrieve(lexicon, query, allowed)
    pieces = [lexicon.index.pieces[number] for number in found.candidates.tolist()]
    fits = [fit(piece, query) for piece in pieces]
    matches = [
        Match(piece, lexicon.products.of_piece(piece), fitting, own)
        for piece, fitting, own in zip(pieces, fits, features(lexicon, query, found, fits), strict=True)
    ]
    matches = ordered(matches, "ranker", encoders)
    if encoders:
        matches = ordered(reranked(matches, query, encoders), "reranker", encoders)
    return Ranking(query, tuple(matches), encoders)


def ordered(matches: Sequence[Match], model: str, encoders: Encoders | None) -> list[Match]:
    weights = weights_of(model, with_encoders=encoders is not None)
    scores = [weighed(match.features, weights) for match in matches]
    scored = (replace(m, score=s, chance=c) for m, s, c in zip(matches, scores, softmax(scores), strict=True))
    return sorted(scored, key=lambda match: -match.score)


def reranked(matches: Sequence[Match], query: Query, encoders: Encoders) -> list[Match]:
    """The matches, with the reranker's opinion among their features. Twins in two manuals are read once."""
    passages: dict[tuple[str, str], str] = {}
    for match in matches:
        has_room = len(passages) < _MOST_RERANKED and sum(map(len, passages.values())) < _RERANKED_CHARS
        if has_room and match.chance >= _LEAST_CHANCE:
            passages.setdefault(_words(match), match.piece.passage)
    opinions = dict(zip(passages, encoders.rerank(query.for_reranker, list(passages.values())), strict=True))
    return [
        replace(
            match,
            relevance=(opinion := opinions.get(_words(match))),
            features=match.features | {"reranked": opinion is not None, "relevance": opinion or 0},
        )
        for match in matches
    ]


def _words(match: Match) -> tuple[str, str]:
    return match.piece.section.heading, match.piece.text
