"""A document after reading: sections of blocks. All text is plain, as a reader would see it, with no markup."""

import datetime
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, ConfigDict

from engine.documents.access import Access, Rule


class Record(BaseModel):
    """An immutable value that is stored as JSON."""

    model_config = ConfigDict(frozen=True)


class Table(Record):
    """Every row is as long as `headers`, and none is empty. A header is "" where the file gives none.

    In sheets and delimited files, cells that are numbers or dates beyond doubt are spelled 1234.5 and 2026-03-01.
    """

    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    caption: str = ""
    row_pages: tuple[int, ...] = ()
    # Column index to the reason why its numbers or dates can be read in two ways; such cells stay as written.
    doubts: dict[int, str] = {}

    def row_text(self, index: int) -> str:
        """One row with its headers, on one line."""
        cells = zip(self.headers, self.rows[index], strict=True)
        return " · ".join(f"{header}: {cell}" if header else cell for header, cell in cells if cell)


class Block(Record):
    """A list holds one item a line, opening with "- " or "1. "; nested items are indented by two spaces.

    `navigation` only says where things are, as a menu, an index or a table of contents does. It is never an answer.
    """

    kind: Literal["paragraph", "list", "steps", "warning", "code", "table", "navigation"]
    text: str = ""
    table: Table | None = None
    page: int | None = None
    # Recognised in a picture, so any character of it may be wrong.
    by_ocr: bool = False
    # The path of that picture, if it is a file of its own.
    picture: str = ""

    @property
    def full_text(self) -> str:
        if self.table is None:
            return self.text
        rows = map(self.table.row_text, range(len(self.table.rows)))
        return "\n".join(filter(None, [self.table.caption, *rows]))

    def lines(self) -> Iterator[tuple[str, int | None]]:
        """The lines of `full_text`, each with its page, without building a large table's whole text."""
        if (table := self.table) is None:
            yield from ((line, self.page) for line in self.text.split("\n"))
            return
        if table.caption or not table.rows:
            yield table.caption, self.page
        for row in range(len(table.rows)):
            yield table.row_text(row), table.row_pages[row] if table.row_pages else self.page


class Link(Record):
    """`target` is a file's path from the folder's root, with any #fragment, or an outside URL."""

    text: str
    target: str


class Section(Record):
    """`number` counts from 1 and skips headings with no text of their own. `path` ends in the section's heading."""

    number: int
    path: tuple[str, ...]
    blocks: tuple[Block, ...]
    links: tuple[Link, ...] = ()
    # The words of the index rows that point here. Search finds the section by them, as by its heading.
    listed_as: tuple[str, ...] = ()
    # What follows the # in a link to it.
    anchor: str = ""

    @property
    def heading(self) -> str:
        return self.path[-1]

    @property
    def page(self) -> int | None:
        return self.blocks[0].page if self.blocks else None

    @property
    def by_ocr(self) -> bool:
        return any(block.by_ocr for block in self.blocks)

    @property
    def text(self) -> str:
        return "\n".join(block.full_text for block in self.blocks)

    @property
    def tables(self) -> list[Table]:
        return [block.table for block in self.blocks if block.table]

    def has(self, kind: str) -> bool:
        return any(block.kind == kind for block in self.blocks)


class UnreadPart(Record):
    """Something that a person would see in the file, and that gave no text. `place` is such as "page 3"."""

    kind: Literal["picture", "page", "attachment", "form field", "header or footer", "sheet", "slide", "hidden cells"]
    place: str = ""
    # For a picture or an object that is a file of its own: its path from the folder's root.
    file: str = ""
    awaits_ocr: bool = False


class Figure(Record):
    """A picture that can be shown: on a `page` of a PDF, or in a `file` of its own, which has this `digest`."""

    # "3-2" for "Figure 3-2".
    label: str = ""
    caption: str = ""
    nearby: str = ""
    section: int = 0
    page: int | None = None
    file: str = ""
    digest: str = ""


class Coverage(Record):
    """How many words the file holds, by a count apart from its reading; and how many of them were lost, and where."""

    words: int = 0
    lost: int = 0
    gaps: tuple[tuple[str, int], ...] = ()
    has_failed: bool = False


class Document(Record):
    id: str
    file: str
    title: str
    access: Access
    sections: tuple[Section, ...]
    # From front matter and corpus.toml alone. With none, it applies to the products that it names, or to all.
    products: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    date: datetime.date | None = None
    url: str | None = None
    # For one that comes from no file: the ids of documents whose access, as it is at any time, also applies to it.
    rests_on: tuple[str, ...] = ()
    quoted_whole: bool = False
    # For a kept answer: the passages that it corrects, each as a document's id and the words quoted from it.
    corrects: tuple[tuple[str, str], ...] = ()
    # Where `access` came from.
    rules: tuple[Rule, ...] = ()
    unread_parts: tuple[UnreadPart, ...] = ()
    coverage: Coverage = Coverage()
    figures: tuple[Figure, ...] = ()

    @property
    def by_ocr(self) -> bool:
        return any(section.by_ocr for section in self.sections)

    @property
    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]

    @property
    def text(self) -> str:
        """With its title and headings."""
        return "\n".join([self.title, *(text for section in self.sections for text in (*section.path, section.text))])

    def section(self, number: int) -> Section | None:
        return next((section for section in self.sections if section.number == number), None)


class Product(Record):
    name: str
    aliases: tuple[str, ...] = ()
    short_names: tuple[str, ...] = ()
    # Set where it is known by its paths alone, as a discovered product is: the files that are about it.
    files: tuple[str, ...] | None = None
