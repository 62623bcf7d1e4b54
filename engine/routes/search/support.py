"""Whether a match answers the question, or only comes nearest to it."""

import math
from dataclasses import dataclass
from itertools import pairwise

from engine.answer.rows import alike_rows
from engine.routes.search.signs import Overlap, context_of, signs
from engine.search.english import OPPOSITES
from engine.search.query import Query
from engine.search.ranking import Match, Ranking
from engine.search.terms import stem, terms
from engine.search.wants import measure_of
from engine.text.normalise import fold

# How far below the best match one may lie and still answer, when the best lacks the value asked for.
_REACH = 2.0

# The log odds that a passage answers although it lacks some of the question's words. The weights come from a logistic
# regression on the dealer, robots and tv sets of docs/figures.md, and on model-labelled sets from six more trades.
_PRIOR = -3.5
_WEIGHTS = {
    "standing": 0.79,
    "relevance": 0.11,
    "lead": 0.36,
    "mostly held": 0.59,
    "lacks a name": -0.73,
    "lacks a measure": -0.5,
    "strange words": -0.3,
    "length": 1.02,
    "asks": -0.54,
    "wants a value": -0.24,
    "wants steps": -1.19,
    "is a row": -1.38,
    "is a record": -0.28,
}
_SURE = 1.5
# With keywords alone, the words for and against are simply counted. A terse question means every word, and a chatty
# one does not, so the log of its length counts too.
_KEYWORD_PRIOR = -3.0
_CHATTINESS = 1.4

_OF_FAULTS = frozenset(terms("fault error alarm message diagnostic meaning cause condition"))


@dataclass(frozen=True)
class Answer:
    match: Match
    is_sure: bool


def best_answer(ranking: Ranking) -> Answer | None:
    if (best := likeliest(ranking)) is None or (odds := _odds(best, ranking)) <= 0:
        return None
    return Answer(best, odds >= _SURE)


def likeliest(ranking: Ranking) -> Match | None:
    near = (match for match in ranking.matches if match.score >= ranking.matches[0].score - _REACH)
    able = [match for match in near if may_answer(match, ranking.query)]
    if not able or ranking.query.unknown:
        return None
    # Words that only set the scene do not outweigh those that ask.
    has_scene = any(topic.is_aside for topic in ranking.query.topics)
    return next((match for match in able if has_scene and all(t.is_aside for t in match.fit.missing)), able[0])


def may_answer(match: Match, query: Query) -> bool:
    """The tests that need no judgement: the value wanted, the things named, and the right product."""
    # A row whose label is just what was asked answers in any unit.
    if query.wants.kinds and not match.fit.has_value and not _is_the_row_asked(match, query):
        return False
    if query.products and not match.products and not query.things:
        # The product's own weight is in its own documents. Another document gives the weight of something else.
        return not query.wants.kinds
    if _is_the_opposite(match, query):
        return False
    named = [topic for topic in query.topics if topic.is_identifier]
    if query.products and not match.products and match.piece.is_record and not named:
        # Nothing says that this part or order belongs to the product.
        return False
    return not named or any(topic.worth_in(context_of(match)) for topic in named)


def _is_the_row_asked(match: Match, query: Query) -> bool:
    table, row = match.piece.block.table, match.piece.row
    if table is None or row is None or match.fit.naming < 1 or not query.wants.is_a_measure:
        return False
    label, *cells = table.rows[row]
    return bool(measure_of(fold(label)) & query.wants.kinds) and any(cell[:1].isdigit() for cell in cells)


def _is_the_opposite(match: Match, query: Query) -> bool:
    """Whether it is about the rear one, say, and the question about the front one."""
    sides = [first for first, second in pairwise(query.topics) if first.word in OPPOSITES and second.is_joined]
    present = set(terms(match.piece.passage)) if sides else set()
    return any(stem(OPPOSITES[side.word]) in present and not side.worth_in(present) for side in sides)


def _odds(match: Match, ranking: Ranking) -> float:
    query = ranking.query
    overlap = Overlap.of(match, query)
    if (certain := _plain_odds(match, overlap)) is not None:
        return certain
    if (relevance := ranking.relevance(match)) is None:
        return _counted_odds(overlap)
    found = signs(match, overlap, ranking, relevance)
    return _PRIOR + sum(weight * found[name] for name, weight in _WEIGHTS.items())


def _plain_odds(match: Match, overlap: Overlap) -> float | None:
    """None where it takes judgement."""
    if not overlap.lacking and not overlap.lacking_aside:
        return math.inf if overlap.held or (overlap.names_the_kind and match.fit.has_value) else 0
    asked = [topic for topic in overlap.held if not topic.is_aside]
    if overlap.query.wants.is_a_measure and not asked and overlap.query.products and not overlap.lacking:
        # "How wide is it, will it fit the bench" is not answered by any length that stands near a bench.
        return 0
    if not overlap.lacking and match.fit.has_value and any(not topic.is_a_measure for topic in asked):
        return _SURE
    if overlap.lacking and match.piece.row is not None and len(alike_rows(match.piece, overlap.query)) > 2:
        # Several rows fit alike, and the word that would pick one is in none of them.
        return 0
    if any(topic.is_strange and topic.is_subject for topic in overlap.lacking):
        return 0
    is_thin = len(overlap.named) == 1 and not overlap.is_pinned_down
    if is_thin and overlap.lacks_a_qualifier and any(topic.is_strange for topic in overlap.lacking):
        # All that it holds of "paint code" is "code".
        return 0
    return _SURE if overlap.is_pinned_down and not overlap.query.wants.kinds and _explains_a_code(match) else None


def _explains_a_code(match: Match) -> bool:
    """However a fault code is told, the row that it heads answers."""
    table = match.piece.block.table
    labels = " ".join([*match.piece.headings, *table.headers]) if table else ""
    return match.fit.naming > 0 and not _OF_FAULTS.isdisjoint(terms(labels))


def _counted_odds(overlap: Overlap) -> float:
    query, lacking = overlap.query, len(overlap.lacking)
    if not lacking:
        return math.inf if overlap.held else 0
    if overlap.is_mostly_held or overlap.is_pinned_down:
        return _SURE / 2 if overlap.lacks_a_qualifier else _SURE
    held = len(overlap.named) + bool(overlap.named and query.wants.is_a_measure)
    if overlap.lacks_a_name or held < 2 or 2 * held < lacking:
        return 0
    return held - lacking + _CHATTINESS * math.log(len(query.text.split())) + _KEYWORD_PRIOR
