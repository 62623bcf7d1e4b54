"""The tables that a reader may query, each with its source."""

import datetime
import re
import weakref
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from engine.answer.findings import Evidence
from engine.documents.model import Document, Section, Table
from engine.search.view import View
from engine.tables.columns import NAMING, Column, Row
from engine.tables.english import GRAMMAR, QUANTITY, STOCK, name_words, stem_set

_TOTAL = re.compile(r"(?:grand |sub-? ?)?totals?:?|sum:?|.{1,30} (?:sub-?)?total:?|(?:sub-?)?total .{1,30}", re.I)
_DATA_FILES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_STOCK, _QUANTITY = stem_set(STOCK) - stem_set("shelf left spare"), stem_set(QUANTITY)
_THRESHOLD = stem_set("min minimum reorder safety max maximum target par")


class Grid:
    """The rows of one or more tables with the same headers, without their total rows."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.rows: list[Row] = []
        # For each row, its table's place in `tables` and its own place there.
        self.origins: list[tuple[int, int]] = []
        for number, table in enumerate(tables):
            kept = [index for index, row in enumerate(table.rows) if not _is_total(row)]
            self.rows += map(table.rows.__getitem__, kept)
            self.origins += ((number, index) for index in kept)
        self.total_rows = sum(len(table.rows) for table in tables) - len(self.rows)
        doubts = {index: doubt for table in tables for index, doubt in table.doubts.items()}
        self.columns = [Column(self.rows, i, header, doubts.get(i, "")) for i, header in enumerate(tables[0].headers)]


def _is_total(row: Row) -> bool:
    first = row[0] or next(filter(None, row), "")
    if not ("total" in (lower := first.lower()) or lower.startswith("sum")) or not _TOTAL.fullmatch(first):
        return False
    return sum(bool(re.match(r"[^\W\d_]", cell)) for cell in row) == 1


_grids: dict[int, Grid] = {}


def _grid(table: Table) -> Grid:
    """Shared by every view for as long as the table lives. A table cannot be hashed, so its id is the key."""
    if id(table) not in _grids:
        _grids[id(table)] = Grid([table])
        weakref.finalize(table, _grids.pop, id(table), None)
    return _grids[id(table)]


@dataclass(frozen=True, eq=False)
class Source:
    document: Document
    section: Section
    table: Table
    page: int | None


@dataclass(eq=False)
class Sheet:
    """A table, or several that continue each other, such as one for each year. `name` is what `query` takes."""

    name: str
    sources: tuple[Source, ...]

    @cached_property
    def grid(self) -> Grid:
        return _grid(self.sources[0].table) if len(self.sources) == 1 else Grid([s.table for s in self.sources])

    @property
    def columns(self) -> list[Column]:
        return self.grid.columns

    @property
    def documents(self) -> tuple[Document, ...]:
        return tuple({source.document.id: source.document for source in self.sources}.values())

    @property
    def is_data(self) -> bool:
        """Whether it is a file of records, and not a table amid prose."""
        return self.sources[0].document.file.lower().endswith(_DATA_FILES)

    @cached_property
    def title(self) -> str:
        return " + ".join(dict.fromkeys(map(_title, self.sources)))

    @cached_property
    def title_words(self) -> frozenset[str]:
        """What the table and its rows are called: a first column "order_id" says that they are orders."""
        names = [
            name
            for s in self.sources
            for name in (s.document.title, PurePosixPath(s.document.file).stem, *s.section.path, s.table.caption)
        ]
        first = self.columns[0]
        if not NAMING.isdisjoint(first.words) and first.is_unique:
            names += [word for word in first.words if word not in NAMING]
        return frozenset(word for name in names for word in name_words(name)) - GRAMMAR

    def of_kind(self, kind: str) -> list[Column]:
        return [column for column in self.columns if column.kind == kind]

    @cached_property
    def quantity(self) -> Column | None:
        """The column that says how many things a row stands for."""
        counted = [c for c in self.of_kind("number") if not c.is_money and c.stems.isdisjoint(_THRESHOLD)]
        return next((c for stems in (_STOCK, _QUANTITY) for c in counted if c.stems & stems), None)

    @property
    def stock(self) -> Column | None:
        named = stem_set(" ".join(self.title_words))
        return self.quantity if self.quantity and _STOCK & (named | self.quantity.stems) else None

    @property
    def threshold(self) -> Column | None:
        """The level below which stock is low."""
        return next((c for c in self.of_kind("number") if c.stems & stem_set("min minimum reorder safety par")), None)

    @property
    def date(self) -> datetime.date | None:
        return max((document.date for document in self.documents if document.date), default=None)

    def evidence(self, rows: Sequence[int], most: int = 5) -> tuple[Evidence, ...]:
        """A citation for each table that holds some of these rows, quoting the first; with none, the headers."""
        places: defaultdict[int, list[int]] = defaultdict(list)
        for number, index in map(self.grid.origins.__getitem__, rows):
            places[number].append(index)
        cited = []
        for number in places or range(len(self.sources)):
            source, first = self.sources[number], places.get(number, [])[:most]
            table = source.table
            quote = "\n".join(map(table.row_text, first)) or " · ".join(filter(None, table.headers))
            page = table.row_pages[first[0]] if first and table.row_pages else source.page
            cited.append(Evidence(source.document, source.section, quote, page=page))
        return tuple(cited)


def _title(source: Source) -> str:
    title = source.document.title
    return title if len(source.document.sections) == 1 else f"{title} › {source.section.heading}"


_catalogues: weakref.WeakKeyDictionary[View, list[Sheet]] = weakref.WeakKeyDictionary()


def sheets(view: View) -> list[Sheet]:
    if view not in _catalogues:
        single = [sheet for document in view.documents for sheet in _sheets_of(document)]
        _catalogues[view] = [*_joined(single), *single]
    return _catalogues[view]


def _sheets_of(document: Document) -> list[Sheet]:
    sources = [
        Source(document, section, block.table, block.page)
        for section in document.sections
        for block in section.blocks
        if block.table and block.table.rows and any(block.table.headers)
    ]
    names = [document.id] if len(sources) == 1 else [f"{document.id}/{n + 1}" for n in range(len(sources))]
    return [Sheet(name, (source,)) for name, source in zip(names, sources, strict=True)]


def _joined(single: Sequence[Sheet]) -> list[Sheet]:
    """Tables with the same headers are one, unless they repeat rows, as two snapshots of the same things do."""
    alike: defaultdict[object, list[Sheet]] = defaultdict(list)
    for sheet in single:
        source = sheet.sources[0]
        headers = tuple(tuple(name_words(header)) for header in source.table.headers)
        alike[headers, source.document.products if sheet.is_data else source.document.id].append(sheet)
    return [
        Sheet("+".join(sheet.name for sheet in group), tuple(sheet.sources[0] for sheet in group))
        for group in alike.values()
        if len(group) > 1 and _are_disjoint([sheet.columns[0] for sheet in group])
    ]


def _are_disjoint(firsts: Sequence[Column]) -> bool:
    return len({value for column in firsts for value in column.values}) == sum(len(c.values) for c in firsts)
