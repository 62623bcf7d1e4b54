"""Whether two passages say the same."""

import re
from collections.abc import Sequence

from engine.answer.excerpt import excerpt
from engine.search.matching import answering_sentence, weight_in
from engine.search.query import Query
from engine.search.ranking import Match
from engine.search.terms import terms
from engine.search.values import Value, row_values, values_in
from engine.text.identifiers import identifier_key
from engine.text.normalise import fold, normalise
from engine.text.sentences import sentence_spans

_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|(?:(?<!\w)-)?\d+(?:[.,/]\d+)*|[<>≤≥+]")


def gist(match: Match, query: Query) -> str:
    """The row, or the sentence that fits the question best."""
    text = match.piece.text
    if match.piece.row is not None:
        return text
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    return answering_sentence(match.piece, query) or max(
        sentences, key=lambda s: weight_in(set(terms(s)), query.topics)
    )


def stated_values(match: Match, query: Query) -> frozenset[str]:
    """The numbers and identifiers that answer, without the names of products."""
    piece = match.piece
    values: Sequence[Value]
    values = row_values(piece) if piece.block.table and piece.row is not None else values_in(gist(match, query))
    asked = [value for value in values if (query.is_answered_by(value) if query.wants.kinds else value.kinds)]
    names = set(map(identifier_key, match.products))
    return frozenset(fold(value.text).replace(" ", "") for value in asked if identifier_key(value.text) not in names)


def read_alike(first: Match, second: Match, query: Query) -> bool:
    """Whether all that would be quoted is the same but for the products' names. One word can reverse a step."""
    return first is second or _quoted_words(first, query) == _quoted_words(second, query)


def _quoted_words(match: Match, query: Query) -> list[str]:
    quoted = normalise("\n".join(evidence.quote for evidence in excerpt(match.piece, query).evidence))
    return _WORD_OR_NUMBER.findall(fold(query.all_products.without(match.products, quoted)))


def likeness(first: str, second: str) -> float:
    """The share of their words that two texts have in common, numbers apart."""
    some, others = ({term for term in terms(text) if term.isalpha()} for text in (first, second))
    return len(some & others) / max(len(some | others), 1)
