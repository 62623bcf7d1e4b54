"""Whether a match answers the question, or only comes nearest to it."""

import math
from dataclasses import dataclass
from itertools import pairwise

from engine.answer.rows import alike_rows
from engine.search.english import OPPOSITES
from engine.search.query import Query
from engine.search.ranking import Match, Ranking
from engine.search.terms import stem, terms
from engine.search.topics import Topic
from engine.search.wants import measure_of

# How far below the best match one may lie and still answer, when the best lacks the value asked for.
_REACH = 2.0

# Log odds that a passage answers although it lacks some of the question's words.
_PRIOR = -5.6
_EACH_SIGN = 0.6
_EACH_LACKING = -0.4
_NAME_LACKING = -1.0
_STANDING = 0.9
_RELEVANCE = 0.13
# A terse question means every word, and a chatty one does not. This weighs the log of its length.
_CHATTINESS = 1.4
_MOST_COUNTED = 3
_SURE = 1.5
# With keywords alone, the signs for and against are simply counted.
_KEYWORD_PRIOR = -3.0


@dataclass(frozen=True)
class Answer:
    match: Match
    is_sure: bool


def best_answer(ranking: Ranking) -> Answer | None:
    near = (match for match in ranking.matches if match.score >= ranking.matches[0].score - _REACH)
    able = [match for match in near if may_answer(match, ranking.query)]
    if not able or ranking.query.unknown:
        return None
    # Words that only set the scene do not outweigh those that ask.
    has_scene = any(topic.is_aside for topic in ranking.query.topics)
    best = next((match for match in able if has_scene and all(t.is_aside for t in match.fit.missing)), able[0])
    if (odds := _odds(best, ranking)) <= 0:
        return None
    return Answer(best, odds >= _SURE)


def may_answer(match: Match, query: Query) -> bool:
    """The tests that need no judgement: the value wanted, the things named, and the right product."""
    if query.wants.kinds and not match.fit.has_value:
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
    return not named or any(topic.worth_in(_context(match)) for topic in named)


def _is_the_opposite(match: Match, query: Query) -> bool:
    """Whether it is about the rear one, say, and the question about the front one."""
    sides = [first for first, second in pairwise(query.topics) if first.word in OPPOSITES and second.is_joined]
    present = set(terms(match.piece.passage)) if sides else set()
    return any(stem(OPPOSITES[side.word]) in present and not side.worth_in(present) for side in sides)


def _context(match: Match) -> set[str]:
    """The terms of the piece and of its section's text, but not of a table's other rows."""
    piece = match.piece
    around = (block.text[slice(*piece.span_near(block))] for block in piece.blocks_around)
    return set(terms("\n".join([piece.passage, *around])))


def _odds(match: Match, ranking: Ranking) -> float:
    query, context = ranking.query, _context(match)
    kinds = query.kinds_of(match.piece) - context
    topics = [topic for topic in query.topics if not topic.is_filler and not topic.worth_in(kinds)]
    held = [topic for topic in topics if topic.worth_in(context)]
    lacking = [t for t in topics if t not in held and not (t.is_optional or t.is_aside or _unit_says(t, match, query))]
    if not lacking:
        return math.inf if held else 0
    if match.piece.row is not None and len(alike_rows(match.piece, query)) > 2:
        # Several rows fit alike, and the word that would pick one is in none of them.
        return 0
    if any(topic.is_strange_subject for topic in lacking):
        return 0
    named = [topic for topic in held if not topic.is_optional]
    signs = len(named) + bool(named and query.wants.is_a_measure)
    lacks_a_name = any(_is_a_name(*pair) for pair in pairwise(query.topics) if all(t in lacking for t in pair))
    mostly_held = sum(not topic.is_aside for topic in named) >= _MOST_COUNTED * len(lacking)
    if not lacks_a_name and (mostly_held or any(map(_pins_down, named))):
        # A word that qualifies one that is held may make it another thing.
        qualifies = any(a in lacking and b in named and b.is_joined for a, b in pairwise(query.topics))
        return _SURE / 2 if qualifies else _SURE
    if 2 * signs < len(lacking):
        return 0
    chattiness = _CHATTINESS * math.log(len(query.text.split()))
    if (relevance := ranking.relevance(match)) is None:
        return 0 if lacks_a_name or signs < 2 else signs - len(lacking) + chattiness + _KEYWORD_PRIOR
    odds = _PRIOR + _RELEVANCE * relevance + _STANDING * match.standing + chattiness
    odds += _EACH_SIGN * min(signs, _MOST_COUNTED) + _EACH_LACKING * min(len(lacking), _MOST_COUNTED)
    return odds + _NAME_LACKING * lacks_a_name


def _unit_says(topic: Topic, match: Match, query: Query) -> bool:
    """A sentence need not say "torque" when it gives newton metres. Millimetres may be any length, so they do not."""
    kinds = measure_of(topic.word)
    return match.piece.row is None and match.fit.has_value and bool(kinds & query.wants.kinds) and kinds != {"length"}


def _pins_down(topic: Topic) -> bool:
    return topic.is_identifier or topic.is_code


def _is_a_name(first: Topic, second: Topic) -> bool:
    """Whether two words may name one thing, as "drain valve" does and "stopped suddenly" does not."""
    words = (first.word, second.word)
    return second.is_joined and all(len(word) > 3 and not word.endswith(("ed", "ing", "ly")) for word in words)
