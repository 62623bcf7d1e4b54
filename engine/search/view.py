"""The one door to the documents."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from engine.documents.access import Groups
from engine.documents.library import Library
from engine.documents.model import Block, Document, Section
from engine.search.index import Index
from engine.search.lexicon import Lexicons
from engine.search.query import Query, following, understand
from engine.search.ranking import Ranking, rank
from engine.search.subject import Subject
from engine.text.terms import runs

_KEPT_RANKINGS = 4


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

    def __init__(self, library: Library, groups: Groups, lexicons: Lexicons | None = None) -> None:
        """Without the cache's `lexicons` it builds an index of its own, of keywords alone."""
        self.groups = groups
        readable = [document for document in library.documents if document.access.allows(groups)]
        self.documents = tuple(d for d in readable if d.id.casefold() not in library.superseded)
        # Supervisors' answers. Search leaves them out, since the desk matches them by their questions.
        self.kept = tuple(document for document in self.documents if document.quoted_whole)
        # For `compare` alone.
        self.superseded = tuple(d for d in readable if d.id.casefold() in library.superseded)
        self._lexicon = (lexicons or Lexicons(Index.of(library), library.products, dict(library.glossary))).of(
            self.documents
        )
        self.products = self._lexicon.products
        self._rankings: dict[object, Ranking] = {}
        self._by_id = {document.id.casefold(): document for document in self.documents}
        current = [notice for notice in library.notices if notice.document.casefold() not in library.superseded]
        self.notices = tuple(notice for notice in current if self.document(notice.document))
        # These may turn a clear verdict into unknown, and must decide nothing else.
        self.hidden_notices = tuple(notice for notice in current if not self.document(notice.document))
        self.hidden_documents = tuple(
            d for d in library.documents if d.id.casefold() not in library.superseded and not self.document(d.id)
        )
        self.doubts, self.settled, self.fingerprints = library.doubts, frozenset(library.settled), library.fingerprints
        self.has_unread_files = not self.settled.issuperset(library.unread_files)
        self.skills = tuple(skill for skill in library.skills if skill.access.allows(groups))
        self.ingested = library.ingested

    def document(self, document_id: str) -> Document | None:
        """None for a missing, forbidden or superseded document alike."""
        return self._by_id.get(document_id.casefold())

    def mentions(self, identifier: str) -> list[tuple[Document, Section]]:
        """Every section that holds this identifier, however it is typed."""
        return [(piece.document, piece.section) for piece in self._lexicon.mentions(identifier)]

    def sections_with(self, letter: str, is_wanted: Callable[[str], bool]) -> Iterator[tuple[Document, Section]]:
        """The section of each piece that holds a wanted word, of the words that open with this letter."""
        lexicon = self._lexicon
        for word in sorted(filter(is_wanted, lexicon.words_opening(letter))):
            numbers = lexicon.index.piece_words.holding_all([word])
            for number in numbers[lexicon.readable[numbers]].tolist():
                yield lexicon.index.pieces[number].document, lexicon.index.pieces[number].section

    def knows_word(self, word: str) -> bool:
        """Whether a document has the word, in the singular or the plural."""
        if len(parts := runs(word)) != 1:
            return any(self._lexicon.mentions(word))
        return any(map(self._lexicon.word_frequency, (parts[0], parts[0].removesuffix("s"), f"{parts[0]}s")))

    def search(
        self, query: str, products: Sequence[str] = (), limit: int = 5, documents: Collection[str] | None = None
    ) -> list[Hit]:
        """The best sections, best first. Blocks: call it off the loop.

        They come from what applies to any of `products`, and from the documents with these ids if any are given.
        """
        hits: dict[int, Hit] = {}
        ranking = self.rank(query, products, documents)
        for match in () if ranking.query.unknown_models else ranking.matches:
            piece = match.piece
            hit = Hit(piece.document, piece.section, piece.block, piece.text, match.score, piece.row)
            hits.setdefault(id(piece.section), hit)
        return list(hits.values())[:limit]

    def understand(self, question: str, products: Sequence[str] = ()) -> Query:
        return understand(question, self._lexicon, products)

    def rank(
        self,
        question: str,
        products: Sequence[str] = (),
        documents: Collection[str] | None = None,
        subject: Subject | None = None,
        reaches: bool = False,
    ) -> Ranking:
        """The pieces behind `search`, with how each fits the question. Who `reaches` may get another product's."""
        reaches = reaches and bool(products) and all(map(self.products.is_discovered, products))
        key = (question, tuple(products), None if documents is None else tuple(documents), subject, reaches)
        # Routes try one question in turn.
        if (ranking := self._rankings.get(key)) is None:
            ranking = self._rank(*key)
            self._rankings = dict([*self._rankings.items(), (key, ranking)][-_KEPT_RANKINGS:])
        return ranking

    def _rank(
        self,
        question: str,
        products: Sequence[str],
        documents: Collection[str] | None,
        subject: Subject | None,
        reaches: bool,
    ) -> Ranking:
        lexicon = self._lexicon
        query = self.understand(question, products)
        query = following(query, subject, lexicon) if subject else query
        allowed = lexicon.about([None, *products]) if products else lexicon.readable
        allowed = allowed | lexicon.within_reach(products) if reaches else allowed
        if documents is not None:
            allowed = allowed & lexicon.index.pieces_in([d for d in map(self.document, documents) if d])
        elif query.documents:
            allowed = allowed & lexicon.index.pieces_in(query.documents)
        elif self.kept:
            allowed = allowed & ~lexicon.index.pieces_in(self.kept)
        return rank(lexicon, query, allowed)
