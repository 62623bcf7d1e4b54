"""How likely the best match is to answer, and how likely it is that nothing does. The grade follows from those."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from engine.search.fitted import Features, softmax, weighed, weights_of
from engine.search.ranking import Match, Ranking
from engine.search.terms import terms
from engine.search.topics import ASKS, Topic

Grade = Literal["sure", "closest", "not found"]

SURE = 0.8
NOT_FOUND = 0.35

_MOST_COUNTED = 3


@dataclass(frozen=True)
class Confidence:
    """Two of three chances that add up to one. The third is that another passage answers."""

    right: float
    unanswerable: float

    @property
    def grade(self) -> Grade:
        if self.right >= SURE:
            return "sure"
        return "not found" if self.unanswerable >= NOT_FOUND else "closest"


def confidence(ranking: Ranking) -> Confidence:
    if not ranking.matches or ranking.query.unknown_models:
        return Confidence(0, 1)
    found, with_encoders = signs(ranking), ranking.encoders is not None
    odds = [weighed(found, weights_of(name, with_encoders=with_encoders)) for name in ("right", "unanswerable")]
    right, unanswerable, _ = softmax([*odds, 0])
    return Confidence(right, unanswerable)


def signs(ranking: Ranking) -> Features:
    query, best = ranking.query, ranking.matches[0]
    own, wants = best.features, query.wants
    context = _context(best)
    lacking = [topic for topic in best.fit.missing if not topic.worth_in(context) and not topic.is_aside]
    strange = [topic for topic in query.needed if topic.is_strange]
    found = {
        "always": 1,
        "odds": _log_odds(best.chance),
        "odds of section": _log_odds(sum(m.chance for m in ranking.matches if _is_as_good(m, best))),
        "cover": own["cover"],
        "cover near": own["cover near"],
        "cover of sentence": own["cover of sentence"],
        "cover of document": own["cover of document"],
        "best cover": max(match.features["cover near"] for match in ranking.matches),
        "holds all": own["holds all"],
        "phrasing": own["phrasing"],
        "label asked": own["label asked"],
        "heading asked": own["heading asked"],
        "names another thing": own["names another thing"],
        "is the opposite": own["is the opposite"],
        "lacking": min(len(lacking), _MOST_COUNTED),
        "lacks a name": any(_is_a_name(*pair) for pair in pairwise(query.topics) if all(t in lacking for t in pair)),
        "lacks a qualifier": any(
            a in lacking and b in best.fit.held and b.is_joined for a, b in pairwise(query.topics)
        ),
        "lacks a head": any(a in best.fit.held and b in lacking and b.is_joined for a, b in pairwise(query.topics)),
        "lacks a measure": any(topic.is_a_measure for topic in lacking),
        "lacks an identifier": own["lacks an identifier"],
        "holds an identifier": any(topic.is_identifier or topic.is_code for topic in best.fit.held),
        "unknown identifier": bool(query.unknown),
        "strange": len(strange) / max(len(query.needed), 1),
        "length": math.log(len(query.needed) + 1),
        "chatty": math.log(len(query.text.split()) / len(query.topics)),
        "asks": ASKS.search(query.text) is not None,
        "strange words": min(len(strange), 2),
        "follows up": query.subject is not None,
        "wants steps": wants.steps,
        "wants a value": bool(wants.kinds),
        "lacks the value": bool(wants.kinds) and not best.fit.has_value,
        "lacks such a value": bool(wants.kinds) and not best.fit.has_kind,
        "lacking, for a value": bool(wants.kinds) * (1 - own["cover"]),
        "lacking, in a row": own["row"] * (1 - own["cover"]),
        "row": own["row"],
        "record": own["record"],
        "alike rows": own["alike rows"],
        "size of section": own["size of section"],
        "general, for a product": bool(query.products) and not best.products,
    }
    if ranking.encoders is None:
        return found
    return found | {
        "relevance": ranking.relevance(best),
        "best relevance": max((m.relevance for m in ranking.matches if m.relevance is not None), default=0),
        "meaning": own["meaning"],
        "best cosine": ranking.best_cosine,
    }


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.01) / (1.01 - chance))


def _is_as_good(match: Match, best: Match) -> bool:
    return match.piece.section is best.piece.section or match.piece.text == best.piece.text


def _context(match: Match) -> set[str]:
    """The terms of the text around the piece, but not of a table's other rows."""
    piece = match.piece
    return set(terms("\n".join(block.text[slice(*piece.span_near(block))] for block in piece.blocks_around)))


def _is_a_name(first: Topic, second: Topic) -> bool:
    """Whether two words may name one thing, as "drain valve" does and "stopped suddenly" does not."""
    words = (first.word, second.word)
    return second.is_joined and all(len(word) > 3 and not word.endswith(("ed", "ing", "ly")) for word in words)
