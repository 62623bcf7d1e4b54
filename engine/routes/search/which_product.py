"""Asks "Which product?" only when the answer differs by product, and offers just those."""

from collections import defaultdict

from engine.answer.findings import Findings
from engine.answer.stock import WHICH_PRODUCT
from engine.routes.search.comparison import give_one_value, read_alike, stated_values
from engine.routes.search.support import may_answer
from engine.search.query import Query
from engine.search.ranking import Match, Ranking
from engine.text.normalise import fold, normalise

# How far below the best match another product's may lie, and how far a general answer must lead to stand alone.
_RIVAL = 4.0
_GENERAL_LEAD = 1.5
_MOST_LISTED = 8


def answers_by_product(best: Match, ranking: Ranking) -> dict[str, Match]:
    """Each product's own answer to a question that names none. Empty when a general answer stands."""
    kinds = ranking.query.kinds_of(best.piece)
    named = {topic.word for topic in best.fit.held if topic.is_identifier or topic.worth_in(kinds)}
    answers: dict[str, Match] = {}
    for match in ranking.matches:
        is_close = match.score >= best.score - _RIVAL and 2 * match.fit.cover >= best.fit.cover
        is_rival = match is best or is_close or match.fit.cover >= best.fit.cover > 0
        if is_rival and named <= {topic.word for topic in match.fit.held} and may_answer(match, ranking.query):
            for product in match.products:
                answers.setdefault(product, match)
    close = {
        id(match)
        for match in answers.values()
        if match.score >= best.score - (_RIVAL if match.fit.has_value > best.fit.has_value else _GENERAL_LEAD)
    }
    return answers if best.products or len(close) > 1 else {}


def which_product(answers: dict[str, Match], query: Query) -> Findings | None:
    matches = list(answers.values())
    is_alike = all(_say_the_same(matches[0], other, query) for other in matches[1:])
    if is_alike and not any(_differs_by_column(match, query) for match in matches):
        return None
    documents = tuple(match.piece.document for match in matches)
    options = tuple(sorted(answers))
    return Findings("clarify", "search", (WHICH_PRODUCT,), awaits="product", options=options, consulted=documents)


def scope_of(best: Match, answers: dict[str, Match], query: Query) -> str:
    """Says which products an answer holds for, since the asker named none."""
    if not (best.products and answers) or len(answers) > _MOST_LISTED:
        return ""
    everyone = listed(sorted(answers))
    if all(read_alike(best, other, query) for other in answers.values()):
        return f"This is {'the same ' if len(answers) > len(best.products) else ''}for {everyone}."
    return f"The value asked for is the same for {everyone}. The quoted words are for {listed(sorted(best.products))}."


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _differs_by_column(match: Match, query: Query) -> bool:
    """Whether it is a row with a column for each product, and their cells differ."""
    table, row = match.piece.block.table, match.piece.row
    if table is None or row is None:
        return False
    cells: defaultdict[str, list[str]] = defaultdict(list)
    for header, cell in zip(table.headers, table.rows[row], strict=True):
        for product in query.all_products.named_in(normalise(header)):
            cells[product].append(fold(cell))
    return len(set(map(tuple, cells.values()))) > 1


def _say_the_same(first: Match, second: Match, query: Query) -> bool:
    if query.wants.kinds and stated_values(first, query):
        return give_one_value(first, second, query)
    return read_alike(first, second, query)
