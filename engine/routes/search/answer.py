"""A ranking's best match, with the grade that it has earned."""

from dataclasses import dataclass, replace
from functools import cached_property

from engine.answer.excerpt import Excerpt, excerpt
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
        return self.confidence.grade == "sure"

    @cached_property
    def excerpt(self) -> Excerpt:
        match, query = self.match, self.ranking.query
        found = excerpt(match.piece, query, is_sure=self.is_sure)
        if query.wants.kinds and (match.features["names another thing"] or match.features["is the opposite"]):
            # However likely the passage, a value in bold must be that of the very thing asked.
            return replace(found, evidence=tuple(replace(passage, lead="") for passage in found.evidence))
        return found


def best_answer(ranking: Ranking) -> Answer | None:
    found = confidence(ranking)
    return None if found.grade == "not found" else Answer(ranking, found)
