"""A question in two parts gets a second passage, where the first leaves one of the parts open."""

import re

from engine.answer.findings import Evidence
from engine.answer.request import Request
from engine.routes.search.answer import Answer, best_answer
from engine.search.matching import cover_of
from engine.search.query import Query
from engine.search.terms import terms
from engine.search.values import values_in
from engine.search.view import View

_JOINT = re.compile(r"[,;?]? (?:and also|and|also|plus|[&+]) |[?;] (?=\w)", re.IGNORECASE)
_LONGEST_QUESTION = 30
_ROOM = 2500
_LEAST_CHANCE = 0.3
_LEAST_COVER = 0.7


def second_part(question: Request, first: Answer, view: View) -> Answer | None:
    joints, shown = list(_JOINT.finditer(question.text)), first.excerpt.evidence
    if not joints or len(question.text.split()) > _LONGEST_QUESTION or first.excerpt.rest:
        return None
    halves = question.text[: joints[-1].start()], question.text[joints[-1].end() :]
    queries = [view.understand(half, question.products) for half in halves]
    if not all(query.needed or query.wants.kinds for query in queries):
        return None
    covers = [_cover(query, shown) for query in queries]
    if min(covers) >= _LEAST_COVER:
        return None
    open_half = covers.index(min(covers))
    # "Pump price, and is it waterproof?" names its subject once.
    subject = [topic.word for topic in queries[1 - open_half].things] if len(queries[open_half].things) < 2 else []
    products = question.products or first.match.products
    second = best_answer(view.rank(" ".join([*subject, halves[open_half]]), products))
    if second is None or second.confidence.right < _LEAST_CHANCE or second.excerpt.rest:
        return None
    is_new = not any(second.match.piece.text in passage.quote for passage in shown)
    return second if is_new and _size(shown) + _size(second.excerpt.evidence) <= _ROOM else None


def _cover(query: Query, shown: tuple[Evidence, ...]) -> float:
    """How much of the half's words the quote holds. None, if it lacks the kind of value asked for."""
    quoted = "\n".join(f"{passage.document.title} {passage.section.heading}\n{passage.quote}" for passage in shown)
    if query.wants.is_a_measure and not any(map(query.is_answered_by, values_in(quoted))):
        return 0
    return cover_of(set(terms(quoted)), query) if query.needed else 1


def _size(evidence: tuple[Evidence, ...]) -> int:
    return sum(len(passage.quote) + 4 * passage.quote.count("\n") + 150 for passage in evidence)
