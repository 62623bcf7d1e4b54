"""When two current documents give different values for one thing, both are shown with their dates."""

import re
from dataclasses import replace

from engine.answer.excerpt import excerpt
from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import headline
from engine.routes.search.answer import Answer
from engine.routes.search.comparison import gist, likeness, stated_values
from engine.routes.search.very_thing import is_the_very_thing
from engine.search.query import Query
from engine.search.ranking import Match
from engine.text.terms import terms

_REACH = 4.0
_ALIKE = 0.3
_LONGEST_EACH = 1100
_DISAGREE = Fact((headline("Two current documents disagree. Check with a supervisor which one holds."),))
_DIFFER = Fact((headline("The documents give different values. Check which one is about yours."),))


def disagreement(answer: Answer) -> Findings | None:
    best, ranking, query = answer.match, answer.ranking, answer.ranking.query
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
    # Two data sheets that each say only "Mass" are about two things.
    opening = _DIFFER if _leans_on_title(best, query) and _leans_on_title(rival, query) else _DISAGREE
    # The two share the chance that one would have had, so it says little here.
    is_sure = is_the_very_thing(best, query)
    return Findings("answered", "search", (opening,), tuple(_dated(evidence[0]) for evidence in both), sure=is_sure)


def _contradicts(match: Match, best: Match, query: Query) -> bool:
    is_for_others = match.products and best.products and set(match.products).isdisjoint(best.products)
    if is_for_others or not match.fit.has_value or match.fit.missing or best.fit.missing:
        return False
    if best.products and not match.products and match.piece.is_filed and not any(t.is_identifier for t in query.topics):
        # A parts list has the like of it for every product.
        return False
    if _is_called_by_title(best, query) and not _is_called_by_title(match, query):
        return False
    ours, theirs = stated_values(best, query), stated_values(match, query)
    # The same value in another unit is no contradiction.
    if not ours.isdisjoint(theirs) or _units(ours).isdisjoint(_units(theirs)):
        return False
    return likeness(gist(best, query), gist(match, query)) >= _ALIKE


def _units(values: frozenset[str]) -> set[str]:
    return {re.sub(r"[\d.,+-]", "", value) for value in values}


def _is_called_by_title(match: Match, query: Query) -> bool:
    """Whether the document is about the very thing asked about, which the passage itself need not name."""
    title = set(terms(match.piece.document.title))
    return _leans_on_title(match, query) and title <= {term for topic in query.topics for term in topic.terms}


def _leans_on_title(match: Match, query: Query) -> bool:
    own = set(terms(match.piece.text))
    return not all(topic.worth_in(own) for topic in query.things if not topic.is_aside)


def _dated(evidence: Evidence) -> Evidence:
    document = evidence.document
    source = f"{document.title}, {f'dated {document.date}' if document.date else 'undated'}"
    return replace(evidence, lead=f"{evidence.lead} ({source})" if evidence.lead else source)
