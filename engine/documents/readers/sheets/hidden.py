"""The rows and columns that a sheet's author hid. Rows that a filter hides are only out of sight for a while."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*)>")
_COLUMN = re.compile(rb"<(?:\w+:)?col\b([^>]*)>")
_HIDDEN = re.compile(rb"""\s(?:hidden=["'](?:1|true)|(?:ht|width)=["']0(?:\.0*)?)["']""")
_FILTER = re.compile(rb"<(?:\w+:)?autoFilter\b([^>]*)(?<!/)>(.*?)</(?:\w+:)?autoFilter>", re.DOTALL)
_FILTER_COLUMN = re.compile(rb"<(?:\w+:)?filterColumn\b([^>]*)(?<!/)>(.*?)</(?:\w+:)?filterColumn>", re.DOTALL)
_CHOICE = re.compile(rb'<(?:\w+:)?filter val="([^"]*)"')
_RANGE = re.compile(rb'ref="\$?([A-Z]+)\$?(\d+):\$?[A-Z]+\$?(\d+)"')
_LAST_COLUMN = 16_384


@dataclass(frozen=True)
class Filter:
    """Rows and columns count from 0. `choices` is empty for a column that is filtered by a condition."""

    rows: range
    choices: dict[int, set[str]]

    def may_hide(self, index: int, cells: Sequence[str]) -> bool:
        passes = (column < len(cells) and cells[column].casefold() in shown for column, shown in self.choices.items())
        return index in self.rows and not all(passes)


@dataclass(frozen=True)
class Hidden:
    rows: set[int] = field(default_factory=set)
    columns: set[int] = field(default_factory=set)
    filters: Sequence[Filter] = ()

    def left_out(self, rows: Sequence[Sequence[str]]) -> tuple[list[int], list[int]]:
        """The hidden rows and columns that hold something."""
        filled = (index for index in sorted(self.rows) if index < len(rows) and any(rows[index]))
        width = max(map(len, rows), default=0)
        return (
            [index for index in filled if not any(each.may_hide(index, rows[index]) for each in self.filters)],
            [column for column in sorted(self.columns) if column < width and any(row[column] for row in rows)],
        )


def column_number(letters: bytes) -> int:
    """From 1."""
    return sum((letter - 64) * int(26**place) for place, letter in enumerate(reversed(letters)))


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


def _number(attributes: bytes, name: bytes, default: int) -> int:
    found = re.search(rb"\s" + name + rb"""=["'](\d+)""", attributes)
    return int(found[1]) if found else default


def hidden_in(sheet: bytes, tables: Iterable[bytes]) -> Hidden:
    """From the XML of a sheet and of the tables on it, each of which has its own filter."""
    if not _HIDDEN.search(sheet):
        return Hidden()
    rows: set[int] = set()
    columns: set[int] = set()
    number = 0
    for row in _ROW.finditer(sheet):
        number = _number(row[1], b"r", number + 1)
        if _HIDDEN.search(row[1]):
            rows.add(number - 1)
    for column in filter(_HIDDEN.search, _COLUMN.findall(sheet)):
        columns.update(range(_number(column, b"min", 1) - 1, min(_number(column, b"max", 0), _LAST_COLUMN)))
    # A saved view has a filter of its own, which is not the one in force.
    sheet = re.sub(rb"(?s)<customSheetViews>.*</customSheetViews>", b"", sheet)
    return Hidden(rows, columns, [each for xml in (sheet, *tables) for each in _filters(xml)])


def _filters(xml: bytes) -> Iterator[Filter]:
    for attributes, body in _FILTER.findall(xml):
        if area := _RANGE.search(attributes):
            left = column_number(area[1]) - 1
            choices = {
                left + _number(column, b"colId", 0): {
                    html.unescape(v.decode()).casefold() for v in _CHOICE.findall(rule)
                }
                for column, rule in _FILTER_COLUMN.findall(body)
            }
            yield Filter(range(int(area[2]), int(area[3])), choices)
