"""The one door to the documents."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.documents.access import Groups
from engine.documents.library import Library
from engine.documents.model import Block, Document, Section
from engine.search.products import Products
from engine.text.identifiers import identifier_pattern
from engine.text.normalise import normalise, words


@dataclass(frozen=True)
class Hit:
    """A section that matched, with its best piece: a part of a block, or a table row with its headers."""

    document: Document
    section: Section
    block: Block
    piece: str
    score: float
    row: int | None = None


class View:
    """What one set of groups may read. Nothing in it depends on the documents that they may not, but for safety."""

    def __init__(self, library: Library, groups: Groups) -> None:
        self.groups = groups
        readable = [document for document in library.documents if document.access.allows(groups)]
        self.documents = tuple(d for d in readable if d.id.casefold() not in library.superseded)
        # For `compare` alone.
        self.superseded = tuple(d for d in readable if d.id.casefold() in library.superseded)
        self.products = Products(library.products, self.documents)
        self._by_id = {document.id.casefold(): document for document in self.documents}
        current = [notice for notice in library.notices if notice.document.casefold() not in library.superseded]
        self.notices = tuple(notice for notice in current if self.document(notice.document))
        # These may turn a clear verdict into unknown, and must decide nothing else.
        self.hidden_notices = tuple(notice for notice in current if not self.document(notice.document))
        self.has_unread_files = bool(library.unread_files)
        self.skills = tuple(skill for skill in library.skills if skill.access.allows(groups))
        self.ingested = library.ingested

    def document(self, document_id: str) -> Document | None:
        """None for a missing, forbidden or superseded document alike."""
        return self._by_id.get(document_id.casefold())

    def mentions(self, identifier: str) -> list[tuple[Document, Section]]:
        """Every section that holds this identifier, however it is typed."""
        pattern = identifier_pattern(identifier)
        return [(d, s) for d in self.documents for s in d.sections if pattern.search(normalise(s.text))]

    def knows_word(self, word: str) -> bool:
        return any(word.casefold() in words(s.text) for d in self.documents for s in d.sections)

    def search(self, query: str, products: Sequence[str] = (), limit: int = 5) -> list[Hit]:
        """The best sections, best first, from documents that apply to any of `products`. Blocks: call off the loop."""
        wanted = set(words(query))
        hits = [
            Hit(d, s, s.blocks[0], s.text, len(wanted & set(words(f"{s.heading} {s.text}"))))
            for d in self.documents
            if not products or not self.products.of(d) or set(products) & set(self.products.of(d))
            for s in d.sections
        ]
        return sorted((hit for hit in hits if hit.score), key=lambda hit: -hit.score)[:limit]
