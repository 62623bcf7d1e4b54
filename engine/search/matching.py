"""A close look at one piece: which of the question's topics it holds, and whether it has the value wanted."""

import math
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from engine.search.pieces import Piece
from engine.search.query import Query
from engine.search.topics import Topic
from engine.search.values import Value, row_values, spans_value, values_in
from engine.text.sentences import sentence_spans
from engine.text.terms import term_list, term_set


@dataclass(frozen=True)
class Fit:
    held: tuple[Topic, ...]
    missing: tuple[Topic, ...]
    # The share of the topics that it holds, the rare ones counting for more.
    cover: float
    # The share of neighbouring topics that are neighbours in it too.
    phrasing: float
    has_value: bool
    # It has a value of the kind wanted, though perhaps that of something else.
    has_kind: bool
    # For a table row, the share of its first cell that the question names.
    naming: float


def fit(piece: Piece, query: Query) -> Fit:
    ordered = list(term_list(piece.searchable))
    table, row = piece.block.table, piece.row
    label = term_list(table.rows[row][0]) if table and row is not None else ()
    is_wanted = query.wants.kinds or query.wants.choice
    values: Sequence[Value]
    if table and row is not None:
        values = row_values(piece) if is_wanted or query.quantities else ()
        # The row for "80 to 94 kg" holds the topic 88.
        for quantity in query.quantities:
            if any(spans_value(value, quantity) for value in values):
                ordered += term_list(quantity.text)
    else:
        values = values_in(answering_sentence(piece, query)) if is_wanted else ()
    present, neighbours = {*ordered, *query.kinds_of(piece)}, set(pairwise(ordered))
    needed = query.needed
    pairs = [_are_neighbours(first, second, neighbours) for first, second in pairwise(needed)]
    return Fit(
        held=tuple(topic for topic in query.topics if topic.worth_in(present)),
        missing=tuple(topic for topic in needed if not topic.worth_in(present)),
        cover=cover_of(present, query),
        phrasing=sum(pairs) / max(len(pairs), 1),
        has_value=any(query.is_answered_by(value) for value in values),
        has_kind=any(map(query.is_answered_by, values if table or not is_wanted else values_in(piece.text))),
        naming=sum(any(term in topic.terms for topic in query.topics) for term in label) / max(len(label), 1),
    )


def answering_sentence(piece: Piece, query: Query) -> str:
    """The sentence that gives a value of the kind wanted for something that the question names. Empty if none does."""
    text, headed, kinds = piece.text, term_set(" ".join(piece.headings)), query.kinds_of(piece)
    things = [topic for topic in query.things if not topic.worth_in(kinds)]
    # What is asked about may be named only where the scene is set, but the product itself needs no naming.
    is_the_product = all(topic.is_aside for topic in things) and bool(query.products or len(things) < len(query.things))
    best, most, earlier, previous_end = "", -1.0, frozenset[str](), 0
    for start, end in sentence_spans(text):
        own = term_set(text[start:end])
        # A sentence may lean on the one before it, but an item of a list stands alone.
        if piece.block.kind in ("list", "steps") and "\n" in text[previous_end:start]:
            earlier = frozenset()
        weight = weight_in(own, query.topics)
        is_about_it = not things or weight_in(own | earlier | headed, things) > 0 or (is_the_product and weight > 0)
        if is_about_it and weight > most and _answers(text[start:end], text, query):
            best, most = text[start:end], weight
        earlier, previous_end = own, end
    return best


def _answers(sentence: str, text: str, query: Query) -> bool:
    """Where a text gives a line to each product, only the line of the one asked about answers."""
    has_value = any(map(query.is_answered_by, values_in(sentence)))
    return has_value and (not query.is_for_others(sentence) or query.is_for_others(text))


def cover_of(present: Set[str], query: Query) -> float:
    """The share of the topics that are present, the rare ones counting for more."""
    return weight_in(present, query.needed) / query.weight


def weight_in(present: Set[str], topics: Iterable[Topic]) -> float:
    return math.fsum(topic.rarity * topic.worth_in(present) for topic in topics)


def _are_neighbours(first: Topic, second: Topic, neighbours: set[tuple[str, str]]) -> bool:
    return any((a, b) in neighbours or (b, a) in neighbours for a in first.terms for b in second.terms)
