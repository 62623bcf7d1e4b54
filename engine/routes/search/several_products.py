"""A question that names several products gets each one's own answer."""

from engine.answer.excerpt import excerpt
from engine.answer.findings import Evidence, Fact, Findings, Question
from engine.answer.lines import note
from engine.routes.search.support import best_answer
from engine.routes.search.which_product import listed
from engine.search.view import View

_MOST_SECTIONS = 4
_ROOM = 2000


def for_each_product(question: Question, view: View) -> Findings | None:
    """None if it names fewer than two, or if the answers are none or too long for one reply."""
    if not 1 < len(question.products) <= _MOST_SECTIONS:
        return None
    evidence: dict[tuple[str, str], Evidence] = {}
    lacking = []
    for product in question.products:
        others = [name for name in question.products if name != product]
        ranking = view.rank(view.products.without(others, question.text), [product])
        answer = best_answer(ranking)
        found = excerpt(answer.match.piece, ranking.query) if answer else None
        if found and not found.omission:
            evidence |= {(passage.label, passage.quote): passage for passage in found.evidence}
        else:
            lacking.append(product)
    if not 0 < len(evidence) <= _MOST_SECTIONS or sum(len(quote) for _, quote in evidence) > _ROOM:
        return None
    caveats = (Fact((note(f"This does not answer for {listed(lacking)}."),)),) if lacking else ()
    return Findings("answered", "search", evidence=tuple(evidence.values()), caveats=caveats)
