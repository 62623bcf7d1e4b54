"""What speaks for and against a passage being the answer."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from engine.search.query import Query
from engine.search.ranking import Match, Ranking
from engine.search.terms import terms
from engine.search.topics import ASKS, Topic
from engine.search.wants import measure_of

_MOST_COUNTED = 3
_WIDEST_LEAD = 4.0
# A passage is no rival if it opens with the same words, or is about another product.
_OPENING = 60


def context_of(match: Match) -> set[str]:
    """The terms of the piece and of its section's text, but not of a table's other rows."""
    piece = match.piece
    around = (block.text[slice(*piece.span_near(block))] for block in piece.blocks_around)
    return set(terms("\n".join([piece.passage, *around])))


@dataclass(frozen=True)
class Overlap:
    """The question's words that a passage holds and lacks."""

    query: Query
    held: list[Topic]
    lacking: list[Topic]
    # Those of the clauses that only set the scene.
    lacking_aside: list[Topic]
    names_the_kind: bool

    @classmethod
    def of(cls, match: Match, query: Query) -> "Overlap":
        context = context_of(match)
        kinds = query.kinds_of(match.piece) - context
        topics = [topic for topic in query.topics if not topic.is_filler and not topic.worth_in(kinds)]
        held = [topic for topic in topics if topic.worth_in(context) or topic in match.fit.held]
        absent = [t for t in topics if t not in held and not (t.is_optional or _unit_says(t, match, query))]
        lacking, aside = [t for t in absent if not t.is_aside], [t for t in absent if t.is_aside]
        return cls(query, held, lacking, aside, any(topic.worth_in(kinds) for topic in query.topics))

    @cached_property
    def named(self) -> list[Topic]:
        return [topic for topic in self.held if not topic.is_optional]

    @cached_property
    def lacks_a_name(self) -> bool:
        return any(_is_a_name(*pair) for pair in pairwise(self.query.topics) if all(t in self.lacking for t in pair))

    @property
    def is_pinned_down(self) -> bool:
        return not self.lacks_a_name and any(topic.is_identifier or topic.is_code for topic in self.named)

    @property
    def is_mostly_held(self) -> bool:
        asked = sum(not topic.is_aside for topic in self.named)
        return not self.lacks_a_name and asked >= _MOST_COUNTED * len(self.lacking)

    @property
    def lacks_a_qualifier(self) -> bool:
        """A word that qualifies one that is held may make it another thing."""
        return any(a in self.lacking and b in self.named and b.is_joined for a, b in pairwise(self.query.topics))


def signs(match: Match, overlap: Overlap, ranking: Ranking, relevance: float) -> dict[str, float]:
    query, piece, lacking = ranking.query, match.piece, overlap.lacking
    rivals = (
        other.score
        for other in ranking.matches
        if other.piece.section is not piece.section and other.piece.text[:_OPENING] != piece.text[:_OPENING]
        if not (match.products and other.products and set(match.products).isdisjoint(other.products))
    )
    return {
        "standing": match.standing,
        "relevance": relevance,
        "lead": min(match.score - max(rivals, default=-math.inf), _WIDEST_LEAD),
        "mostly held": overlap.is_mostly_held,
        "lacks a name": overlap.lacks_a_name,
        "lacks a measure": any(topic.is_a_measure for topic in lacking),
        "strange words": min(sum(topic.is_strange for topic in lacking), _MOST_COUNTED),
        "length": math.log(len(query.text.split())),
        "asks": ASKS.search(query.text) is not None,
        "wants a value": bool(query.wants.kinds),
        "wants steps": query.wants.steps,
        "is a row": piece.row is not None,
        "is a record": piece.is_record,
    }


def _unit_says(topic: Topic, match: Match, query: Query) -> bool:
    """A sentence need not say "torque" when it gives newton metres. Millimetres may be any length, so they do not."""
    kinds = measure_of(topic.word)
    return match.piece.row is None and match.fit.has_value and bool(kinds & query.wants.kinds) and kinds != {"length"}


def _is_a_name(first: Topic, second: Topic) -> bool:
    """Whether two words may name one thing, as "drain valve" does and "stopped suddenly" does not."""
    words = (first.word, second.word)
    return second.is_joined and all(len(word) > 3 and not word.endswith(("ed", "ing", "ly")) for word in words)
