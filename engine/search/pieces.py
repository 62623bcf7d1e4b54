"""Cuts documents into the small pieces that are searched: a few sentences, or a table row with its headers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.documents.model import Block, Document, Section
from engine.text.identifiers import is_identifier
from engine.text.sentences import sentence_spans

_PIECE_CHARS = 350
_LABELLED = re.compile(r"^[^:\n]{1,50}: .{1,60}$", re.MULTILINE)
# A longer table is data. Keywords and identifiers find its rows, and vectors would only cost time.
_EMBEDDED_ROWS = 150
_FEW_ROWS = 20
_NEAR_BLOCKS = 20
_NEAR_CHARS = 4000


@dataclass(frozen=True, slots=True)
class Piece:
    """Either `row` of the block's table, or the characters from `start` to `end` of its text."""

    document: Document
    section: Section
    # The block's place in the section.
    place: int
    start: int = 0
    end: int = 0
    row: int | None = None

    @property
    def block(self) -> Block:
        return self.section.blocks[self.place]

    @property
    def page(self) -> int | None:
        table = self.block.table
        return table.row_pages[self.row] if table and table.row_pages and self.row is not None else self.block.page

    @property
    def blocks_around(self) -> tuple[Block, ...]:
        """Its section's blocks or, in a very long section, those near it."""
        return self.section.blocks[max(self.place - _NEAR_BLOCKS, 0) : self.place + _NEAR_BLOCKS + 1]

    def span_near(self, block: Block) -> tuple[int, int]:
        """The characters of a block around it that are near enough to read with it."""
        return (max(self.start - _NEAR_CHARS, 0), self.end + _NEAR_CHARS) if block is self.block else (0, _NEAR_CHARS)

    @property
    def text(self) -> str:
        if self.block.table and self.row is not None:
            return self.block.table.row_text(self.row)
        return self.block.full_text[self.start : self.end]

    @property
    def label(self) -> str:
        """A row's first cell, or else the section's heading."""
        table = self.block.table
        return table.rows[self.row][0] if table and self.row is not None else self.section.heading

    @property
    def headings(self) -> tuple[str, ...]:
        """What the piece stands under, from the document's title down."""
        caption = (self.block.table.caption,) if self.block.table and self.block.table.caption else ()
        title = () if self.document.title.casefold() in self.section.path[0].casefold() else (self.document.title,)
        return (*title, *self.section.path, *caption)

    @property
    def passage(self) -> str:
        """The piece as the encoders read it."""
        return f"{' > '.join(self.headings)}: {self.text}"

    @property
    def searchable(self) -> str:
        """The piece as keywords find it: also by its file's path, and by what the document's index calls it."""
        return "\n".join([self.passage, *self.section.listed_as, path_words(self.document)])

    @property
    def is_filed(self) -> bool:
        """Whether it is a row that opens with an identifier."""
        table = self.block.table
        return bool(table and is_identifier(table.rows[self.row or 0][0].partition(" ")[0]))

    @property
    def is_record(self) -> bool:
        """Whether it is one of many rows that are filed by an identifier, such as an order."""
        return bool(self.block.table and len(self.block.table.rows) > _FEW_ROWS and self.is_filed)

    @property
    def is_embedded(self) -> bool:
        return self.block.table is None or len(self.block.table.rows) <= _EMBEDDED_ROWS


def pieces_of(document: Document) -> Iterator[Piece]:
    for section in document.sections:
        for place, block in enumerate(section.blocks):
            if block.table:
                yield from (Piece(document, section, place, row=row) for row in range(len(block.table.rows)))
            elif block.kind != "navigation":
                spans = labelled_items(block) or _spans(block.text)
                yield from (Piece(document, section, place, start, end) for start, end in spans)


def path_words(document: Document) -> str:
    return document.file.rpartition(".")[0].replace("/", " ").replace("_", " ")


def section_openers(pieces: Sequence[Piece]) -> list[int]:
    """The number of each section's first piece."""
    return [n for n, piece in enumerate(pieces) if not n or piece.section is not pieces[n - 1].section]


def labelled_items(block: Block) -> list[tuple[int, int]]:
    """A list of labels with their values is a table in all but form."""
    items = [match.span() for match in _LABELLED.finditer(block.text)] if block.kind == "list" else []
    return items if len(items) > block.text.count("\n") else []


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Runs of whole sentences, each as long as fits."""
    start = end = None
    for begin, finish in sentence_spans(text):
        if start is not None and end is not None and finish - start > _PIECE_CHARS:
            yield start, end
            start = None
        start, end = begin if start is None else start, finish
    if start is not None and end is not None:
        yield start, end
