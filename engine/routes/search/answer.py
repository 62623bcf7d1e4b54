"""A ranking's best match, with the grade that it has earned."""

from dataclasses import dataclass, replace
from functools import cached_property

from engine.answer.excerpt import Excerpt, excerpt
from engine.routes.search.very_thing import is_the_opposite, is_the_very_thing
from engine.search.confidence import NOT_FOUND, SURE, Confidence, confidence, lacking_near
from engine.search.query import Query
from engine.search.ranking import Match, Ranking
from engine.text.terms import term_set


@dataclass(frozen=True)
class Answer:
    ranking: Ranking
    confidence: Confidence

    @property
    def match(self) -> Match:
        return self.ranking.matches[0]

    @cached_property
    def is_sure(self) -> bool:
        query = self.ranking.query
        # A passage that only the thread's earlier words found is no sure answer to "and the fork?".
        asked = query.things if query.wants.kinds else query.needed
        own = [topic for topic in asked if query.subject and not topic.is_earlier]
        piece = self.match.piece
        present = term_set(piece.searchable if piece.row is None else piece.text)
        is_beside = bool(own) and not any(topic.worth_in(present) for topic in own)
        return self.confidence.right >= SURE and not is_beside and is_the_very_thing(self.match, query)

    def doubted(self, chance: float) -> "Answer":
        """With this chance that the asker means something else."""
        return replace(self, confidence=replace(self.confidence, right=self.confidence.right * (1 - chance)))

    @cached_property
    def excerpt(self) -> Excerpt:
        return excerpt(self.match.piece, self.ranking.query, is_sure=self.is_sure)


def best_answer(ranking: Ranking, refusal: float = NOT_FOUND) -> Answer | None:
    """None if the chance that nothing answers reaches `refusal`."""
    found = confidence(ranking)
    if found.unanswerable >= refusal:
        return None
    return None if _misleads(ranking.matches[0], ranking.query) else Answer(ranking, found)


def _misleads(best: Match, query: Query) -> bool:
    """Whether it would be taken for the answer, even as the closest passage."""
    if query.unknown and best.piece.is_record:
        return True
    if not query.wants.is_a_measure:
        return False
    # A claim's cost is not the part's price, and the latch's gap is not the spring's length.
    is_of_another = best.piece.is_record or (best.fit.has_kind and not best.fit.has_value)
    lacks_the_word = any(topic.is_a_measure for topic in lacking_near(best))
    # Nor is the rear axle's torque the front one's.
    return (is_of_another and lacks_the_word) or is_the_opposite(best.piece, query)
