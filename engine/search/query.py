"""A question as search understands it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.documents.model import Document
from engine.search.pieces import Piece
from engine.search.products import Products
from engine.search.reading import Reading
from engine.search.spelling import mended
from engine.search.terms import TOKEN, stem
from engine.search.topics import RELATED, Topic, topics_of
from engine.search.values import Value
from engine.search.wants import IDENTIFIER, Wants, wants
from engine.text.identifiers import identifier_key
from engine.text.normalise import fold, normalise
from engine.text.quantities import Quantity, quantities

# Of a long message, the start sets the scene and the end asks.
_WORDS_AT_EACH_END = 50
_LONGEST_WORD = 80
_RANGE_AND_NUMBER = re.compile(r"\b([^\W\d_]{3,}) (\d+[a-z]{0,2})(?![\w.,/-]\w)\b", re.IGNORECASE)
_PLAIN_WORD = re.compile(r"(?<![\w-])(?<![Hh]ow )[^\W\d_]+(?![\w-])")


@dataclass(frozen=True)
class Query:
    # With its spelling mended, for the embedder.
    text: str
    # Without the products' names, which would make the reranker take every passage about them for an answer.
    subject: str
    topics: tuple[Topic, ...]
    wants: Wants
    # The identifiers, as typed, that no readable document holds.
    unknown: tuple[str, ...]
    quantities: tuple[Quantity, ...]
    # Those that it names by their ids.
    documents: tuple[Document, ...]
    products: tuple[str, ...]
    all_products: Products

    @cached_property
    def things(self) -> list[Topic]:
        """The topics that say what the question is about."""
        return [topic for topic in self.topics if not topic.is_a_measure]

    def is_answered_by(self, value: Value) -> bool:
        """Whether it is of the kind wanted. A name that the question gives, or a product's, is not what it asks for."""
        if value.kinds.isdisjoint({IDENTIFIER} if self.wants.choice else self.wants.kinds):
            return False
        if not value.kinds.isdisjoint(self.wants.never):
            return False
        given = (*self.all_products.named_in(value.text), *(topic.word for topic in self.topics if topic.is_identifier))
        return identifier_key(value.text) not in map(identifier_key, given)

    def kinds_of(self, piece: Piece) -> set[str]:
        """The terms for the kind of product that the piece, or the question, is about."""
        return self.all_products.kinds(self.products or self.all_products.of(piece.document))

    def is_for_others(self, text: str) -> bool:
        """Whether a row, header or sentence names products, but none that is asked about."""
        named = self.all_products.named_in(normalise(text)) if self.products else ()
        return bool(named) and set(named).isdisjoint(self.products)


def understand(question: str, reading: Reading, products: Sequence[str] = ()) -> Query:
    """The names of `products` and the ids of documents are no topics: they only say where to look."""
    words = [word[:_LONGEST_WORD] for word in normalise(question).split()]
    del words[_WORDS_AT_EACH_END:-_WORDS_AT_EACH_END]
    text = _PLAIN_WORD.sub(lambda word: _mended(word[0], reading), " ".join(words))
    rest = reading.products.without(products, text, "it")
    documents = [document for token in TOKEN.findall(rest) if (document := reading.document_called(token))]
    rest = TOKEN.sub(lambda token: "," if reading.document_called(token[0]) else token[0], rest)
    wanted = wants(fold(rest))
    topics = topics_of(rest, reading, wanted)
    return Query(
        text=text,
        subject=reading.products.without(products, text).lstrip(": "),
        topics=topics,
        wants=wanted,
        unknown=(
            *_unknown_models(rest, reading),
            *(topic.word for topic in topics if topic.is_identifier and not reading.knows(topic.word)),
        ),
        quantities=tuple(quantities(rest)),
        documents=tuple(documents),
        products=tuple(products),
        all_products=reading.products,
    )


def _unknown_models(text: str, reading: Reading) -> list[str]:
    """Such as "Atlas 30" where the range has only an Atlas 20. In "Atlas 30 amp fuse" the number is a quantity."""
    measured = {quantity.start for quantity in quantities(text) if quantity.kind != "count"}
    return [
        match[0]
        for match in _RANGE_AND_NUMBER.finditer(text)
        if reading.products.range_of(match[1]) and match.start(2) not in measured
        if not (reading.products.named_in(match[0]) or reading.knows(match[0]))
    ]


def _mended(word: str, reading: Reading) -> str:
    folded = word.casefold()
    better = folded if stem(folded) in RELATED else mended(folded, reading)
    return word if better == folded else better
