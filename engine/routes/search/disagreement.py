"""When two current documents give different values for one thing, both are shown with their dates."""

from dataclasses import replace

from engine.answer.excerpt import excerpt
from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import headline
from engine.routes.search.comparison import gist, likeness, stated_values
from engine.routes.search.support import may_answer
from engine.search.query import Query
from engine.search.ranking import Match, Ranking

_REACH = 4.0
_ALIKE = 0.3
_LONGEST_EACH = 1100
_DISAGREE = Fact((headline("Two current documents disagree. Check with a supervisor which one holds."),))


def disagreement(best: Match, ranking: Ranking) -> Findings | None:
    query = ranking.query
    others: dict[str, Match] = {}
    for match in ranking.matches:
        if match.piece.document is not best.piece.document and match.score >= best.score - _REACH:
            others.setdefault(match.piece.document.id, match)
    rival = next((match for match in others.values() if _contradicts(match, best, query)), None)
    if rival is None:
        return None
    both = [excerpt(match.piece, query).evidence for match in (best, rival)]
    if any(len(evidence) != 1 or len(evidence[0].quote) > _LONGEST_EACH for evidence in both):
        return None
    return Findings("answered", "search", (_DISAGREE,), tuple(_dated(evidence[0]) for evidence in both))


def _contradicts(match: Match, best: Match, query: Query) -> bool:
    same_scope = (
        bool(query.products) or not (match.products and best.products) or set(match.products) & set(best.products)
    )
    if not (same_scope and may_answer(match, query)) or match.fit.missing or best.fit.missing:
        return False
    ours, theirs = stated_values(best, query), stated_values(match, query)
    if not (ours and theirs and ours.isdisjoint(theirs)):
        return False
    return likeness(gist(best, query), gist(match, query)) >= _ALIKE


def _dated(evidence: Evidence) -> Evidence:
    document = evidence.document
    source = f"{document.title}, {f'dated {document.date}' if document.date else 'undated'}"
    return replace(evidence, lead=f"{evidence.lead} ({source})" if evidence.lead else source)
