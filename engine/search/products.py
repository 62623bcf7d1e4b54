"""The products that a reader's documents speak of, and how to spot them in a text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.documents.model import Document, Product
from engine.text.identifiers import identifier_pattern


@dataclass(frozen=True)
class Mention:
    product: str
    start: int
    end: int


class Products:
    def __init__(self, catalogue: Sequence[Product], documents: Sequence[Document]) -> None:
        self.names = tuple(sorted({name for document in documents for name in document.products}))
        aliases = {product.name: product.aliases for product in catalogue}
        self._patterns: list[tuple[str, re.Pattern[str]]] = [
            (name, identifier_pattern(form)) for name in self.names for form in (name, *aliases.get(name, ()))
        ]

    def mentions(self, text: str) -> list[Mention]:
        """Where normalised text names a product, in order. Of overlapping names the longest wins."""
        found = [Mention(name, *match.span()) for name, pattern in self._patterns for match in pattern.finditer(text)]
        kept: list[Mention] = []
        for mention in sorted(found, key=lambda m: (m.start, -m.end)):
            if not kept or mention.start >= kept[-1].end:
                kept.append(mention)
        return kept

    def named_in(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(mention.product for mention in self.mentions(text)))

    def of(self, document: Document) -> tuple[str, ...]:
        """The products that a document applies to; none means all."""
        return document.products
