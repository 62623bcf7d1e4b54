"""Whether two passages say the same."""

import re
from collections.abc import Iterable, Sequence

from engine.answer.excerpt import excerpt
from engine.search.matching import answering_sentence, weight_in
from engine.search.query import Query
from engine.search.ranking import Match
from engine.search.values import Value, row_values, values_in
from engine.text.conditions import conditions
from engine.text.identifiers import identifier_key
from engine.text.normalise import fold, normalise
from engine.text.sentences import sentence_spans
from engine.text.terms import terms

_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|(?:(?<!\w)-)?\d+(?:[.,/]\d+)*|[<>≤≥+]")
_NUMBER = re.compile(r"\d+(?:[.,/]\d+)*")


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
    return _spelled(asked, match)


def stated_numbers(match: Match, query: Query) -> frozenset[str]:
    """Manuals space and abbreviate their units differently."""
    return frozenset(number for value in stated_values(match, query) for number in _NUMBER.findall(value))


def _spelled(values: Iterable[Value], match: Match) -> frozenset[str]:
    names = set(map(identifier_key, match.products))
    return frozenset(fold(value.text).replace(" ", "") for value in values if identifier_key(value.text) not in names)


def give_one_value(first: Match, second: Match, query: Query) -> bool:
    """Whether the value asked for is the same, and so are its limits, conditions and exceptions."""
    return _value_in_full(first, query) == _value_in_full(second, query)


def _value_in_full(match: Match, query: Query) -> tuple[frozenset[str], ...]:
    quoted, stated = _quoted(match, query), stated_values(match, query)
    alternatives = _spelled((value for value in values_in(quoted) if query.is_answered_by(value)), match)
    # By number alone: one table has its unit in the cell, another in the header.
    numbers = frozenset(word for text in stated | alternatives for word in _NUMBER.findall(text))
    return stated, numbers, conditions(f"{match.piece.section.heading}. {quoted}")


def read_alike(first: Match, second: Match, query: Query) -> bool:
    """Whether all that would be quoted is the same but for the products' names. One word can reverse a step."""
    return first is second or _wording(first, query) == _wording(second, query)


def _wording(match: Match, query: Query) -> tuple[list[str], frozenset[str]]:
    return _WORD_OR_NUMBER.findall(fold(_quoted(match, query))), conditions(match.piece.section.heading)


def _quoted(match: Match, query: Query) -> str:
    quoted = normalise("\n".join(evidence.quote for evidence in excerpt(match.piece, query).evidence))
    return query.all_products.without(match.products, quoted)


def likeness(first: str, second: str) -> float:
    """The share of their words that two texts have in common, numbers apart."""
    some, others = ({term for term in terms(text) if term.isalpha()} for text in (first, second))
    return len(some & others) / max(len(some | others), 1)
