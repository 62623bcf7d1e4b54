"""The tables that a reader may query, each with its source."""

import datetime
import math
import re
import weakref
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import combinations
from pathlib import PurePosixPath

from engine.answer.findings import Evidence
from engine.documents.model import Document, Section, Table
from engine.search.view import View
from engine.tables.columns import NAMING, Column, Computed, Row
from engine.tables.english import GRAMMAR, QUANTITY, STOCK, name_words, stem_set

_TOTAL = re.compile(r"(?:grand |sub-? ?)?totals?:?|sum:?|.{1,30} (?:sub-?)?total:?|(?:sub-?)?total .{1,30}", re.I)
_DATA_FILES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_STOCK, _QUANTITY = stem_set(STOCK) - stem_set("shelf left spare"), stem_set(QUANTITY)
_DEADLINE = stem_set("due expiry expires expiration next eta until deadline promised expected target scheduled")
_FLOOR = stem_set("min minimum reorder safety par")
_INITIALS = {"wo": "work order", "ro": "repair order", "po": "purchase order", "sr": "service request"}
_UNIT_HEADER = r"uom|u per m|units? of \w+|(?:base|stock|quantity|qty) unit"
_ORDERS = stem_set("order invoice job ticket claim wo ro po")
_MOST_KINDS = 50
QUOTED_ROWS = 5
_SENTENCE = 7
_THRESHOLD = _FLOOR | stem_set("max maximum target")


def is_records(document: Document) -> bool:
    """Whether it is a file of records, and not prose that may hold tables."""
    return document.file.lower().endswith(_DATA_FILES)


class Grid:
    """The rows of one or more tables with the same headers, without their total rows."""

    def __init__(self, tables: Sequence[Table]) -> None:
        # For each row, the number of its table and its place there.
        self.origins = [(n, at) for n, t in enumerate(tables) for at, row in enumerate(t.rows) if not _is_total(row)]
        self.rows = [tables[number].rows[at] for number, at in self.origins]
        self.total_rows = sum(len(table.rows) for table in tables) - len(self.rows)
        doubts = {index: doubt for table in tables for index, doubt in table.doubts.items()}
        given = tables[0].headers
        # A query names a column by its header, so one that is there twice gets a number.
        headers = enumerate(f"{h} {given[:n].count(h) + 1}" if h and h in given[:n] else h for n, h in enumerate(given))
        self.columns = [Column(partial(_cells, self.rows, i), i, header, doubts.get(i, "")) for i, header in headers]


def _cells(rows: Sequence[Row], index: int) -> list[str]:
    return [row[index] for row in rows]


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

    @property
    def names(self) -> tuple[str, ...]:
        return self.document.title, PurePosixPath(self.document.file).stem, *self.section.path, self.table.caption


@dataclass(frozen=True, eq=False)
class Link:
    """Each cell of `column` names one row of `other`, by its `key`."""

    column: Column
    other: "Sheet"
    key: Column

    @cached_property
    def rows(self) -> list[int | None]:
        return [self.key.row_of.get(cell.lower()) for cell in self.column.cells]

    def cells(self, column: Column) -> list[str]:
        return ["" if row is None else column.cells[row] for row in self.rows]


@dataclass(eq=False)
class Sheet:
    """A table, or several that continue each other, such as one for each year. `name` is what `query` takes."""

    name: str
    sources: tuple[Source, ...]
    # The tables whose columns are joined on.
    links: tuple[Link, ...] = ()
    # The same, before the last of them was joined.
    narrower: "Sheet | None" = None
    _joins: dict["Sheet", "Sheet"] = field(default_factory=dict, init=False)
    _links: dict["Sheet", Link | None] = field(default_factory=dict, init=False)

    @cached_property
    def grid(self) -> Grid:
        return _grid(self.sources[0].table) if len(self.sources) == 1 else Grid([s.table for s in self.sources])

    @cached_property
    def columns(self) -> list[Column]:
        columns = list((self.narrower or self.grid).columns)
        for link in self.links[-1:]:
            for theirs in (column for column in link.other.columns if column is not link.key):
                is_taken = any(column.words == theirs.words for column in columns)
                header = f"{link.other.title} {theirs.header}" if is_taken else theirs.header
                columns.append(Column(partial(link.cells, theirs), len(columns), header, theirs.doubt))
                columns[-1].via = link.column
        return columns

    @cached_property
    def durations(self) -> list[Column]:
        """The days from each of the first few columns of dates to each that follows it."""
        dated = [column for column in self.grid.columns if column.kind == "date"][:4]
        return [Computed(end, "-", start) for start, end in combinations(dated, 2)]

    def link_to(self, other: "Sheet") -> Link | None:
        """None unless exactly one column points there. Its own columns go before those that were joined on."""
        if other not in self._links:
            found = {link.column: link for link in _links(self, other)}
            nearer = self.narrower and self.narrower.link_to(other)
            self._links[other] = nearer or (found.popitem()[1] if len(found) == 1 else None)
        return self._links[other]

    def joined(self, link: Link) -> "Sheet":
        return self._joins.setdefault(link.other, replace(self, links=(*self.links, link), narrower=self))

    @property
    def documents(self) -> tuple[Document, ...]:
        sources = (*self.sources, *(source for link in self.links for source in link.other.sources))
        return tuple({source.document.id: source.document for source in sources}.values())

    @property
    def is_data(self) -> bool:
        return is_records(self.sources[0].document)

    @cached_property
    def is_pick_lists(self) -> bool:
        """Whether its columns are lists of their own, such as a workbook's menus, so that a row means nothing."""
        columns = [column for column in self.grid.columns if any(column.cells[:1])]
        is_ragged = len(self.grid.rows) < _MOST_KINDS and len({column.filled for column in columns}) > 2
        return is_ragged and all(column.is_unique and all(column.cells[: column.filled]) for column in columns)

    @cached_property
    def title(self) -> str:
        return " + ".join(dict.fromkeys(map(_title, self.sources)))

    @cached_property
    def title_words(self) -> frozenset[str]:
        """What the table and its rows are called: a first column "order_id" says that they are orders."""
        # Of several tables, a word that only one has in its name does not name them all.
        common = set.intersection(*({*name_words(" ".join(source.names))} for source in self.sources))
        names = [" ".join(filter(common.__contains__, name_words(name))) for name in self.sources[0].names]
        first = self.columns[0]
        # A part may have a row for each bin.
        is_key = first.is_unique or any(column.stems & _STOCK for column in self.grid.columns)
        if (not NAMING.isdisjoint(first.words) or (self.is_data and first.holds_identifiers)) and is_key:
            names += [word for word in first.words if word not in NAMING]
        if self.is_data:
            names += [re.sub(r"(?i)(?<=[a-z]{4})(?=orders?\b)", " ", name) for name in names]
            names += [_INITIALS.get(word, "") for name in names for word in name_words(name)]
            titles = (filter(str.isalpha, name_words(name)) for name in (*names, first.header))
            names += [initials for title in titles if len(initials := "".join(word[0] for word in title)) > 1]
        return frozenset(word for name in names for word in name_words(name)) - GRAMMAR

    @cached_property
    def modifiers(self) -> list[str]:
        """The "lift" of "Lift outages 2024"."""
        words = [word for word in name_words(self.sources[0].document.title) if word.isalpha()]
        return words[: max((place for place, word in enumerate(words) if word.endswith("s")), default=0)]

    def of_kind(self, kind: str) -> list[Column]:
        return [column for column in self.columns if column.kind == kind]

    @cached_property
    def notes(self) -> list[Column]:
        """Sentences, in which any word turns up and one thing has many wordings."""
        return [c for c in self.of_kind("text") if self.is_data and c.is_freehand and c.wordiness > _SENTENCE]

    @cached_property
    def measures(self) -> list[Column]:
        return [column for column in self.columns if column.is_measure]

    @cached_property
    def deadline(self) -> Column | None:
        return next((column for column in self.of_kind("date") if column.stems & _DEADLINE), None)

    @cached_property
    def endings(self) -> list[Column]:
        """The dates that stay blank until a row is finished."""
        return [c for c in self.of_kind("date")[1:] if c.has_blanks and not (c.via or c.stems & _DEADLINE)]

    def repeated_key(self) -> Column | None:
        """The column that names each row's order, where one of them has several rows."""
        named = (c for c in self.grid.columns if c.stems & _ORDERS and c.stems <= _ORDERS | NAMING | {"work"})
        return next((c for c in named if c.kind == "text" and len(c.values) < 0.99 * c.filled), None)

    @cached_property
    def years(self) -> list[Column]:
        return [column for column in self.of_kind("number") if not column.is_measure]

    @cached_property
    def quantity(self) -> Column | None:
        """The column that says how many things a row stands for."""
        amounts = (c for c in self.grid.columns if c.is_measure and not (c.is_money or c.is_level))
        counts = [column for column in amounts if not (column.stems & _THRESHOLD or "per" in column.words)]
        # "Qty 1" and "Qty 2" are each of a part, and not of the row. So is a quantity that is mostly 0.
        pieces = [c for c in counts if c.stems & _QUANTITY and not c.words[-1].isdigit()]
        pieces = [c for c in pieces if 2 * sum(c.numbers.get(cell) == 0 for cell in c.cells) <= c.filled]
        return next(iter([c for c in counts if c.stems & _STOCK] or pieces), None)

    @cached_property
    def total(self) -> Column | None:
        """The amount that is the sum of others, or a price times the quantity."""
        money = [column for column in self.grid.columns if column.is_money][:6]
        for column in money:
            others = [each for each in money if each is not column]
            sums = (column.follows_from(some, sum, 0.02) for size in (2, 3) for some in combinations(others, size))
            if any(sums) or any(
                column.follows_from((c, self.quantity), math.prod, 0.5) for c in others if self.quantity
            ):
                return column
        return None

    def unit_of(self, amount: Column) -> Column | None:
        """The column that gives each row's currency, or the unit of its quantity."""
        pattern = "currency( code)?" if amount.is_money else _UNIT_HEADER if amount is self.quantity else None
        return next((c for c in self.of_kind("text") if pattern and re.fullmatch(pattern, " ".join(c.words))), None)

    @cached_property
    def stock(self) -> Column | None:
        named = stem_set(" ".join(self.title_words))
        return self.quantity if self.quantity and _STOCK & (named | self.quantity.stems) else None

    @cached_property
    def threshold(self) -> Column | None:
        """The level below which stock is low."""
        return next((c for c in self.of_kind("number") if c.stems & _FLOOR and not c.seconds), None)

    @property
    def date(self) -> datetime.date | None:
        return max((document.date for document in self.documents if document.date), default=None)

    def evidence(self, rows: Sequence[int], most: int = QUOTED_ROWS) -> tuple[Evidence, ...]:
        """A citation for each table that holds some of these rows, quoting the first; with none, the headers."""
        places: defaultdict[int, list[int]] = defaultdict(list)
        for number, place in map(self.grid.origins.__getitem__, rows):
            places[number].append(place)
        cited = []
        for number in sorted(places) or range(len(self.sources)):
            source, first = self.sources[number], places[number][:most]
            table = source.table
            quote = "\n".join(map(table.row_text, first)) or " · ".join(filter(None, table.headers))
            page = table.row_pages[first[0]] if first and table.row_pages else source.page
            cited.append(Evidence(source.document, source.section, quote, page=page))
        for link in self.links:
            cited += link.other.evidence(sorted({at for row in rows[:most] if (at := link.rows[row]) is not None}))
        return tuple(cited)


def _links(sheet: Sheet, other: Sheet) -> Iterator[Link]:
    if not (sheet.is_data and other.is_data and set(sheet.sources).isdisjoint(other.sources)):
        return
    for key in other.columns[1::-1]:
        for column in sheet.columns if key.kind == "text" and key.is_unique else []:
            sample = column.sample[:20]
            # Any two columns of small numbers have some in common.
            is_named = bool(column.stems & (key.stems | stem_set(" ".join(other.title_words))) - NAMING)
            found = sum(value.lower() in key.row_of for value in sample if is_named or not value.isdecimal())
            if 2 * found > len(sample):
                yield Link(column, other, key)


def _title(source: Source) -> str:
    title = source.document.title
    return title if len(source.document.sections) == 1 else f"{title} › {source.section.heading}"


_catalogues: weakref.WeakKeyDictionary[View, list[Sheet]] = weakref.WeakKeyDictionary()


def sheets(view: View) -> list[Sheet]:
    if view not in _catalogues:
        single = [sheet for document in view.documents for sheet in _sheets_of(document)]
        _catalogues[view] = [*_stacked(single), *single]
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


def _stacked(single: Sequence[Sheet]) -> list[Sheet]:
    """Tables with the same headers are one, unless they repeat rows, as two snapshots of the same things do."""
    alike: defaultdict[object, list[Sheet]] = defaultdict(list)
    for sheet in single:
        source = sheet.sources[0]
        headers = tuple(tuple(name_words(header)) for header in source.table.headers)
        alike[headers, source.document.products if sheet.is_data else source.document.id].append(sheet)
    return [
        Sheet("+".join(sheet.name for sheet in group), tuple(sheet.sources[0] for sheet in group))
        for group in alike.values()
        if len(group) > 1 and len(firsts := [v for sheet in group for v in sheet.columns[0].values]) == len(set(firsts))
    ]
