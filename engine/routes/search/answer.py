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

    @property
    def is_sure(self) -> bool:
        return self.confidence.grade == "sure" and not is_the_opposite(self.match.piece, self.ranking.query)

    def doubted(self, chance: float) -> "Answer":
        """With this chance that the asker means another product."""
        return replace(self, confidence=replace(self.confidence, right=self.confidence.right * (1 - chance)))

    @cached_property
    def excerpt(self) -> Excerpt:
        match, query = self.match, self.ranking.query
        found = excerpt(match.piece, query, is_sure=self.is_sure)
        if query.wants.kinds and not is_the_very_thing(match, query):
            return replace(found, evidence=tuple(replace(passage, lead="") for passage in found.evidence))
        return found


def best_answer(ranking: Ranking) -> Answer | None:
    found = confidence(ranking)
    return None if found.grade == "not found" else Answer(ranking, found)
