"""Finds the tables among a sheet's rows, and the titles and notes around them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.documents.model import Block, Table
from engine.documents.readers.grid import Row, is_year, table_block
from engine.documents.readers.parts import paragraph
from engine.documents.readers.sheets.columns import with_plain_values
from engine.text.dates import date_readings

_VALUE = re.compile(r"[-+($€£ ]*\d[\d.,' ]*[)%$€£ ]*")
_TOTAL = re.compile(r"(?:grand |sub-? ?)?totals?(?: \(.*\))?:?|sum:?", re.IGNORECASE)
_UNIT = re.compile(r"[$€£%]|[(\[][^\d()]{1,8}[)\]]|[a-zµ°]{1,3}(?:/[a-z]{1,3})?|USD|EUR|GBP|Nm|[VAW]")
# A line drawn under the header or above a total, or dashes for "no unit".
_RULE = re.compile(r"[-–—=_`~+ ]*")
_SAMPLE_ROWS = 100


def read_sheet(rows: Sequence[Row], point_is_usual: bool = True) -> tuple[list[Block], list[str]]:
    """The sheet's blocks, and warnings. `point_is_usual`: 1.234 is a fraction unless other cells say otherwise."""
    blocks: list[Block] = []
    warnings: list[str] = []
    for start, end in pairwise([0, *_later_tables(rows), len(rows)]):
        for block in _blocks(rows[start:end], start, warnings):
            if block.table:
                table = with_plain_values(block.table, point_is_usual)
                warnings += [f"column {table.headers[i] or i + 1}: {why}" for i, why in table.doubts.items()]
                blocks.append(Block(kind="table", table=table))
            elif block.text:
                blocks.append(block)
    return blocks, warnings


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell) or any(date_readings(cell)))


def _is_names(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    values = [cell for cell in cells if _is_value(cell) and not is_year(cell)]
    # Months or sizes may head the columns of a matrix, whose corner is empty.
    return not values or (len(cells) > 2 and not row[0] and row[1] == cells[0] == values[0] and values == cells)


def _later_tables(rows: Sequence[Row]) -> Iterator[int]:
    """Where a further table starts: after an empty row, new names stand over two or more columns or values."""
    header = rows[top] if (top := _header_index(rows)) is not None else None
    for index in range((top or 0) + 3, len(rows) - 1):
        if any(rows[index - 1]) or not any(rows[index]):
            continue
        at = index + (_filled(rows[index]) == 1)
        row, below = rows[at], next((row for row in rows[at + 1 : at + 3] if any(row)), [])
        if row == header or _filled(row) < max(2, _filled(below)) or any(c.isdigit() for cell in row for c in cell[:1]):
            continue
        # A row of data with "n/a" for its figure looks the same, but it fills the same columns as the header.
        other_columns = header is not None and _extent(row) != _extent(header)
        over_values = sum(bool(name) and _is_value(cell) for name, cell in zip(row, below, strict=False))
        if _is_names(row) and over_values and (other_columns or at > index or over_values > 1):
            header = row
            yield index


def _extent(row: Row) -> int:
    return max((index + 1 for index, cell in enumerate(row) if cell), default=0)


def _header_index(rows: Sequence[Row]) -> int | None:
    """The first row that is about as wide as the table. What is above it is a title."""
    sample = [index for index, row in enumerate(rows) if any(row)][:_SAMPLE_ROWS]
    if not sample:
        return None
    widths = sorted(_filled(rows[index]) for index in sample[:12])
    width = widths[-1] if len(widths) < 4 else widths[-2]
    wide = [index for index in sample if _filled(rows[index]) > width * 0.6]
    for index, following in pairwise(wide[:6]):
        is_preamble = any(cell.endswith(":") for cell in rows[index]) or not _is_names(rows[index])
        narrower = _filled(rows[index]) < _filled(rows[following])
        if not (is_preamble and narrower) and not (narrower and following > index + 1 and _is_names(rows[following])):
            return index
    return wide[0]


def _blocks(rows: Sequence[Row], offset: int, warnings: list[str]) -> Iterator[Block]:
    if (top := _header_index(rows)) is None:
        return
    header = rows[top]
    if _filled(header) == 1 and any(row and len(max(row, key=len)) > 60 for row in rows):
        yield paragraph("\n".join(_line(row) for row in rows if any(row)))
        return
    depth = _header_depth(rows[top : top + 2])
    body = [row for row in rows[top + depth : _notes_start(rows, top)] if row != header or not depth]
    body = [row for row in body if not all(map(_RULE.fullmatch, row))]
    if long := [i for i in range(top, len(rows)) if any(rows[i][len(header) :])]:
        warnings.append(f"row {offset + long[0] + 1} has more cells than the header; quote cells that hold a separator")
    # A total among the rows would be counted twice in any sum.
    totals = [row for row in body if _is_total(row)]
    caption = " · ".join(_line(row) for row in rows[:top] if any(row))
    heads = [["" if _RULE.fullmatch(cell) else cell for cell in row] for row in rows[top + 1 : top + depth]]
    yield table_block(
        [header, *heads] if depth else [], [row for row in body if not _is_total(row)] if totals else body, caption
    )
    for row in totals:
        names = ["" if _TOTAL.fullmatch(cell) else name for name, cell in zip(header, row, strict=False)]
        yield paragraph(Table(headers=tuple(names), rows=(tuple(row[: len(names)]),)).row_text(0))
    yield paragraph("\n".join(_line(row) for row in rows[_notes_start(rows, top) :] if any(row)))


def _header_depth(rows: Sequence[Row]) -> int:
    first = rows[0]
    if not _is_names(first) or (_filled(first) == 2 and _line(first).split(": ")[0] + ":" in first):
        return 0
    units = [cell for cell in rows[-1] if not _RULE.fullmatch(cell)]
    if len(rows) > 1 and units and all(map(_UNIT.fullmatch, units)) and _RULE.fullmatch(rows[1][0]):
        return 2
    has_merged_cells = any(left and left == right for left, right in pairwise(first))
    return 2 if has_merged_cells and len(rows) > 1 and _is_names(rows[1]) else 1


def _is_total(row: Row) -> bool:
    return bool(_TOTAL.fullmatch(next(filter(None, row)))) and any(map(_is_value, row))


def _notes_start(rows: Sequence[Row], top: int) -> int:
    """Notes are the closing rows that hold one sentence each."""
    end = len(rows)
    while _filled(rows[top]) > 1 and end > top + 1 and _filled(rows[end - 1]) < 2:
        text = _line(rows[end - 1])
        if text and text.count(" ") < 2 and text[0] not in "#*(" and ":" not in text:
            break
        end -= 1
    return end


def _line(row: Row) -> str:
    return " ".join(filter(None, row))
