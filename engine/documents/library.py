"""Everything that ingestion read, before any reader's access is applied."""

import datetime
from dataclasses import dataclass, field
from functools import cached_property

from engine.documents.access import NO_ONE, Access
from engine.documents.doubt import Doubt
from engine.documents.model import Document, Product
from engine.documents.notice import Notice
from engine.documents.skill import Skill


@dataclass(frozen=True)
class Library:
    documents: tuple[Document, ...] = ()
    # Those of corpus.toml. One that only front matter names exists just for that document's readers.
    products: tuple[Product, ...] = ()
    # Short words with what they stand for, from corpus.toml.
    glossary: tuple[tuple[str, str], ...] = ()
    notices: tuple[Notice, ...] = ()
    skills: tuple[Skill, ...] = ()
    # Files that should have been documents but could not be read, in whole or in part. Any may be a recall notice.
    unread_files: tuple[str, ...] = ()
    # The files that a person must look at before they can be ruled out as recalls, and those that one has.
    doubts: tuple[Doubt, ...] = ()
    settled: tuple[str, ...] = ()
    # Of each file's content.
    fingerprints: dict[str, str] = field(default_factory=dict)
    # Who may know of each file that gave no document, once a decision has taken it out of `doubts`.
    unread_access: dict[str, Access] = field(default_factory=dict)
    ingested: datetime.date | None = None

    def document_of(self, file: str) -> Document | None:
        """None if it gave no text."""
        return next((document for document in self.documents if document.file == file and document.sections), None)

    def access_of(self, file: str) -> Access:
        """For a file that a person has decided on."""
        return own.access if (own := self.document_of(file)) else self.unread_access.get(file, NO_ONE)

    @property
    def current(self) -> list[Document]:
        """The documents that have text, and are not withdrawn."""
        return [d for d in self.documents if d.sections and d.id.casefold() not in self.superseded]

    @cached_property
    def superseded(self) -> frozenset[str]:
        """The folded ids of withdrawn documents."""
        return frozenset(old.casefold() for document in self.documents for old in document.supersedes)
