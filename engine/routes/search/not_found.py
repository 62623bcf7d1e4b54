"""The reply when nothing answers: what is unknown, and where the asker might look."""

import re

from engine.answer.findings import Fact, Findings
from engine.answer.lines import Line, item, plain
from engine.answer.stock import NOT_FOUND
from engine.search.pieces import Piece
from engine.search.query import Query
from engine.search.ranking import Ranking
from engine.search.view import View
from engine.text.identifiers import identifier_key, shape

_NEAREST = 3
_MOST_UNKNOWN = 3
_LONGEST_NAME = 40
_LONGEST_PLAIN = 12
_PLACE_OF_A_NAME = re.compile(r"\b(?:on|for|of|does) (?:the|an?|my|our|this) ([A-Za-z]{3,})\b ?(\w*)")
_OPENING_NAME = re.compile(r"^([A-Za-z]{3,})(?::|(?: \S+){1,3}$)")


def not_found(ranking: Ranking, view: View) -> Findings:
    lines = _unknown(ranking.query, view)
    if not lines and names_unknown_product(ranking, view):
        lines = [plain("The product or part that you name is unknown: none of them mentions it.")]
    sections: dict[int, Piece] = {}
    worded = [match for match in ranking.matches if any(not topic.is_filler for topic in match.fit.held)]
    for match in worded or ranking.matches:
        sections.setdefault(id(match.piece.section), match.piece)
    nearest = list(sections.values())[:_NEAREST]
    if nearest:
        lines += [plain("The nearest sections are:"), *(item(_place(piece)) for piece in nearest)]
    facts = (NOT_FOUND, Fact(tuple(lines))) if lines else (NOT_FOUND,)
    return Findings("not_found", "search", facts=facts, consulted=tuple(piece.document for piece in nearest))


def names_unknown_product(ranking: Ranking, view: View) -> bool:
    """Whether a word that no readable document has stands where a product's name would."""
    query = ranking.query
    if not view.products.names:
        return False
    depends_on_product = not query.products and any(match.products for match in ranking.matches[:1])
    # In "for a firmware update" the strange word only qualifies the next one.
    things = {topic.word for topic in query.things if topic.is_joined}
    placed = _PLACE_OF_A_NAME.findall(query.text)
    # A story has many a plain noun after "on the", and a side remark may too.
    asides = {topic.word for topic in query.topics if topic.is_aside}
    may_be_plain = depends_on_product and len(query.text.split()) <= _LONGEST_PLAIN
    names = [
        name
        for name, after in placed
        if name.istitle() or (may_be_plain and after.lower() not in things and name not in asides)
    ]
    names += _OPENING_NAME.findall(query.text) if depends_on_product else []
    strange = {topic.word for topic in query.topics if len(topic.terms) == 1 and not topic.is_optional}
    strange -= view.products.words
    return any(
        name.casefold() in strange and not view.knows_word(name) and not _is_held(name, ranking) for name in names
    )


def _is_held(word: str, ranking: Ranking) -> bool:
    return any(topic.word == word.casefold() for match in ranking.matches for topic in match.fit.held)


def _unknown(query: Query, view: View) -> list[Line]:
    product_shapes = {shape(identifier_key(name)) for name in view.products.names}
    return [
        plain(f"{name} is unknown: none of them has a product or anything else of that name.")
        if shape(identifier_key(name)) in product_shapes
        else plain(f"{name} is unknown: none of them mentions it.")
        for name in query.unknown[:_MOST_UNKNOWN]
        if len(name) <= _LONGEST_NAME
    ]


def _place(piece: Piece) -> str:
    title, heading = piece.document.title, piece.section.heading
    return title if heading == title else f"{title}: {heading}"
