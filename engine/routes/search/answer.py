"""A ranking's best match, with the grade that it has earned."""

from dataclasses import dataclass, replace
from functools import cached_property

from engine.answer.excerpt import Excerpt, excerpt
from engine.routes.search.very_thing import is_the_opposite, is_the_very_thing
from engine.search.confidence import Confidence, confidence
from engine.search.ranking import Match, Ranking


@dataclass(frozen=True)
class Answer:
    ranking: Ranking
    confidence: Confidence

    @property
    def match(self) -> Match:
        return self.ranking.matches[0]

    @cached_property
    def is_sure(self) -> bool:
        return self.confidence.grade == "sure" and is_the_very_thing(self.match, self.ranking.query)

    def doubted(self, chance: float) -> "Answer":
        """With this chance that the asker means something else."""
        return replace(self, confidence=replace(self.confidence, right=self.confidence.right * (1 - chance)))

    @cached_property
    def excerpt(self) -> Excerpt:
        return excerpt(self.match.piece, self.ranking.query, is_sure=self.is_sure)


def best_answer(ranking: Ranking) -> Answer | None:
    found = confidence(ranking)
    if found.grade == "not found":
        return None
    # The rear axle's torque must not stand in for the front one's, even as the closest passage.
    misleads = ranking.query.wants.is_a_measure and is_the_opposite(ranking.matches[0].piece, ranking.query)
    return None if misleads else Answer(ranking, found)
