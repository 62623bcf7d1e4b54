"""Finds the tables among a sheet's rows, and the titles and notes around them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.documents.model import Block, Table
from engine.documents.readers.grid import Row, is_year, table_block
from engine.documents.readers.parts import paragraph
from engine.documents.readers.sheets.cells import UNIT, has_unit, is_figure, is_value, names_units
from engine.documents.readers.sheets.columns import with_plain_values
from engine.documents.readers.sheets.neighbours import side_by_side

_TOTAL = re.compile(r"(?:grand |sub-? ?)?totals?(?: \(.*\))?:?|sum:?", re.IGNORECASE)
# A line drawn under the header or above a total, or dashes for "no unit".
_RULE = re.compile(r"[-–—=_`~+ ]*")
# What people write in place of a figure.
_NO_VALUE = re.compile(
    r"\W*$|(?:n/?a|n\.a|tb[acd]|none|nil|no|not|unknown|see|as|per|on|call|ask|free|varies|hand|finger|poa|dry)\b",
    re.IGNORECASE,
)
_SAMPLE_ROWS = 100


def read_sheet(rows: Sequence[Row], point_is_usual: bool = True) -> tuple[list[Block], list[str]]:
    """The sheet's blocks, and warnings. `point_is_usual`: 1.234 is a fraction unless other cells say otherwise."""
    blocks: list[Block] = []
    warnings: list[str] = []
    for start, own in _tables(rows):
        for block in _blocks(own, start, warnings):
            if block.table:
                table = with_plain_values(block.table, point_is_usual)
                warnings += [f"column {table.headers[i] or i + 1}: {why}" for i, why in table.doubts.items()]
                blocks.append(Block(kind="table", table=table))
            elif block.text:
                blocks.append(block)
    return blocks, warnings


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _tables(rows: Sequence[Row]) -> Iterator[tuple[int, Sequence[Row]]]:
    """Each table's rows, with the number of rows above them."""
    for side in side_by_side(rows):
        for start, end in pairwise([0, *_later_tables(side), len(side)]):
            yield from ((start, own) for own in side_by_side(side[start:end]))


def _is_names(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    values = [cell for cell in cells if is_figure(cell) and not is_year(cell)]
    # Months or sizes may head the columns of a matrix, whose corner is empty.
    return not values or (len(cells) > 2 and not row[0] and row[1] == cells[0] == values[0] and values == cells)


def _later_tables(rows: Sequence[Row]) -> Iterator[int]:
    """Where a further table starts: at its title, or else at its header."""
    if (top := _header_index(rows)) is None:
        return
    header, last = rows[top], top
    for at in range(top + 2, len(rows) - 1):
        row, above = rows[at], rows[at - 1]
        is_set_off = _filled(above) < 2
        if at < last + 2 or row == header or not (is_set_off or names_units(row, above, rows[at + 1])):
            continue
        start = at
        while start > max(last + 2, at - 4) and _filled(rows[start - 1]) < 2:
            start -= 1
        below = next((row for row in rows[at + 1 : at + 3] if any(row)), [])
        if _is_header(row, below, header, follows_gap=not all(map(any, rows[start:at]))):
            header, last = row, at
            # A line straight under the table before is its note, if an empty row follows it.
            yield next((index for index in range(start, at) if not any(rows[index])), start)


def _is_header(row: Row, below: Row, header: Row, follows_gap: bool) -> bool:
    if _filled(row) < max(2, _filled(below)) or any(cell[:1].isdigit() for cell in row) or not _is_names(row):
        return False
    over_values = [name for name, cell in zip(row, below, strict=False) if name and is_value(cell)]
    names = [name for name in over_values if not _NO_VALUE.match(name)]
    if any(map(has_unit, names)) or (names and row[0] == header[0]):
        return True
    if not follows_gap:
        return False
    if not over_values:
        # Among words alone, only a header's own words or other columns show a new table.
        return _extent(row) == _extent(below) and (_extent(row) > _extent(header) or row[0] == header[0] != "")
    # A row of data with "hand tight" for its figure looks much the same.
    is_cased_alike = any(name[0].isupper() for name in names) or not any(name[:1].isupper() for name in header)
    return bool(names) and (is_cased_alike or len(names) > 1 or _extent(row) != _extent(header))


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
    if len(rows) > 1 and units and all(map(UNIT.fullmatch, units)) and _RULE.fullmatch(rows[1][0]):
        return 2
    has_merged_cells = any(left and left == right for left, right in pairwise(first))
    return 2 if has_merged_cells and len(rows) > 1 and _is_names(rows[1]) else 1


def _is_total(row: Row) -> bool:
    return bool(_TOTAL.fullmatch(next(filter(None, row)))) and any(map(is_value, row))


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
