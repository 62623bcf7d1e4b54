"""Which of a thread's earlier words still hold for a follow-up."""

from dataclasses import replace

from engine.answer.request import Request
from engine.search.pieces import Piece
from engine.search.ranking import Ranking
from engine.search.subject import Subject
from engine.search.topics import Topic
from engine.search.view import View
from engine.text.english import FILLER
from engine.text.terms import TOKEN, term_set


def without_replaced_words(request: Request, view: View) -> Request:
    """After "lowest temperature of the valve", "and the motor?" replaces the valve and keeps the rest.

    Words are dropped only if that brings a row or a section which the new words label.
    """
    ranking = view.rank(request.text, request.products, subject=request.subject)
    if not (request.subject and ranking.matches and _own(ranking)):
        return request
    best = ranking.matches[0]
    is_heeded = _is_said_in(f"{_label(best.piece)} {best.piece.text}", ranking)
    if ranking.query.wants.choice and not is_heeded:
        # "Which pump does it have?" must not get a passage with no pump.
        return replace(request, subject=None)
    if is_heeded and best.piece.row is None:
        return request
    lacking = (t.word for t in best.fit.missing if t.is_earlier and not (t.is_a_measure or t.is_identifier))
    fewer = _without(" ".join(lacking) if is_heeded else _label(best.piece), request.subject)
    then = [match.piece for match in view.rank(request.text, request.products, subject=fewer).matches[:1]]
    is_better = any(_is_said_in(_label(piece), ranking) and (piece is best.piece or not is_heeded) for piece in then)
    return replace(request, subject=fewer) if is_better else request


def _label(piece: Piece) -> str:
    table = piece.block.table
    return table.rows[piece.row][0] if table and piece.row is not None else piece.section.heading


def _without(dropped: str, subject: Subject) -> Subject:
    kept = TOKEN.sub(lambda word: word[0] if term_set(dropped).isdisjoint(term_set(word[0])) else "", subject.words)
    return subject.model_copy(update={"words": " ".join(kept.split())})


def _is_said_in(text: str, ranking: Ranking) -> bool:
    return any(topic.worth_in(term_set(text)) for topic in _own(ranking))


def _own(ranking: Ranking) -> list[Topic]:
    return [t for t in ranking.query.topics if not (t.is_earlier or t.is_strange or t.word in FILLER)]
