"""Which of a thread's earlier words still hold for a follow-up."""

from dataclasses import replace

from engine.answer.request import Request
from engine.search.confidence import confidence
from engine.search.ranking import Ranking
from engine.search.subject import Subject
from engine.search.view import View
from engine.text.english import FILLER
from engine.text.terms import TOKEN, term_set


def without_replaced_words(request: Request, view: View) -> Request:
    """After "lowest temperature of the valve", "and the motor?" replaces the valve and keeps the rest."""
    ranking = view.rank(request.text, request.products, subject=request.subject)
    if not (subject := request.subject) or not ranking.matches:
        return request
    best = ranking.matches[0]
    piece, table = best.piece, best.piece.block.table
    label = table.rows[piece.row][0] if table and piece.row is not None else piece.section.heading
    if _heeds(ranking):
        # The new words name another row, which lacks the words that they replace.
        lacking = " ".join(topic.word for topic in best.fit.missing if topic.is_earlier and not topic.is_a_measure)
        is_another_row = piece.row is not None and _is_said_in(label, ranking)
        return replace(request, subject=_without(lacking, subject)) if is_another_row else request
    # The earlier words bring a passage with none of the new ones, so those that label it must go, or else all.
    is_repeated = (piece.document.id, piece.section.number) == (subject.document, subject.section)
    may_go_alone = ranking.query.wants.choice or (is_repeated and confidence(ranking).grade != "sure")
    for dropped in (label, subject.words)[: 1 + may_go_alone]:
        if _heeds(view.rank(request.text, request.products, subject=(fewer := _without(dropped, subject)))):
            return replace(request, subject=fewer)
    return request


def _without(dropped: str, subject: Subject) -> Subject:
    kept = TOKEN.sub(lambda word: word[0] if term_set(dropped).isdisjoint(term_set(word[0])) else "", subject.words)
    return subject.model_copy(update={"words": " ".join(kept.split())})


def _heeds(ranking: Ranking) -> bool:
    """A heading stands over all the rows of a table, so it says nothing of one."""
    best = [match.piece for match in ranking.matches[:1]]
    return _is_said_in(" ".join(f"{p.section.heading * (p.row is None)} {p.text}" for p in best), ranking)


def _is_said_in(text: str, ranking: Ranking) -> bool:
    """Whether the text has one of the follow-up's own words, if there are any."""
    own = [t for t in ranking.query.topics if not (t.is_earlier or t.is_strange or t.word in FILLER)]
    return not own or any(topic.worth_in(term_set(text)) for topic in own)
