"""A document as the audit reads it: all of it, in one alphabet, line by line."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

from engine.documents.model import Document, Section, Table
from engine.documents.notice import Passage
from engine.recalls.reading.statements import statements
from engine.recalls.reading.tokens import unglued
from engine.text.normalise import normalise

# Up to this length a document is a letter or a bulletin, and all of it is about what it names.
SHORT = 6000
LONGEST_QUOTE = 400
# Anything longer is a list.
LONGEST_STATEMENT = 2000

_LATIN = str.maketrans("АВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEKMHOPCTXABEZHIKMNOPTX")
# Chinese, Japanese and Thai set no space around a code.
_UNSPACED = re.compile(r"(?<=[\u0e00-\uffff])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?=[\u0e00-\u0eff\u3000-\uffff])")
_PLURAL = re.compile(r"(?<=[A-Z]-\d\d)s\b|(?<=[A-Z\d-]\d\d\d)s\b")
_CODE = re.compile(r"[A-ZА-ЯΑ-Ω]+(?=[- ]?\d)|[^\D0-9]")


@dataclass(frozen=True)
class Line:
    """A heading, a statement or a table row. The cells of a row are joined by tabs; row -1 is the headers."""

    section: Section
    text: str
    table: Table | None = None
    row: int = -1
    # Where words had run into codes, the statement as it is written.
    written: str = ""
    is_heading: bool = False

    @property
    def quote(self) -> str:
        if self.table is None:
            return self.written or self.text
        return self.table.row_text(self.row) if self.row >= 0 else " · ".join(self.table.headers)

    @property
    def passage(self) -> Passage:
        return Passage(section=self.section.number, quote=self.quote[:LONGEST_QUOTE])


class Text:
    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def name(self) -> str:
        """Its path and title, with spaces between the words."""
        return normalise(f"{re.sub(r'[/_]', ' ', self.document.file.rpartition('.')[0])} : {self.document.title}")

    @cached_property
    def whole(self) -> str:
        sections = (text for section in self.document.sections for text in (*section.path, section.text))
        return _plain("\n".join([self.name, *self.document.products, *sections]))

    @cached_property
    def prose(self) -> str:
        return normalise("\n".join(b.text for b in self.document.blocks if b.kind not in ("code", "navigation")))

    @property
    def is_short(self) -> bool:
        return len(self.whole) <= SHORT

    @cached_property
    def lines(self) -> list[Line]:
        return list(self._lines())

    def _lines(self) -> Iterator[Line]:
        headings = {self.document.title}
        for index, section in enumerate(self.document.sections):
            if not index:
                yield Line(section, _plain(self.document.title), is_heading=True)
            yield from (Line(section, _plain(text), is_heading=True) for text in section.path if text not in headings)
            headings.update(section.path)
            for block in section.blocks:
                if (table := block.table) is None:
                    yield from (Line(section, unglued(_plain(text)), written=text) for text in statements(block))
                    continue
                yield Line(section, _plain(table.caption))
                for row, cells in enumerate((table.headers, *table.rows), -1):
                    text = "\t".join(_plain(cell).replace("\n", " ") for cell in cells)
                    yield Line(section, text, table, row)


_TEXTS: WeakValueDictionary[int, Text] = WeakValueDictionary()


def text_of(document: Document) -> Text:
    """Shared by the document's identity, for as long as any view's audit holds it."""
    return _TEXTS.setdefault(id(document), Text(document))


def _plain(text: str) -> str:
    """A code typed on a Greek or Cyrillic keyboard, or with other digits, looks the same on a label."""

    def latin(code: re.Match[str]) -> str:
        return str(unicodedata.decimal(code[0])) if code[0].isdecimal() else code[0].translate(_LATIN)

    text = _PLURAL.sub("", normalise(text))
    return text if text.isascii() else _UNSPACED.sub(" ", _CODE.sub(latin, text))
