"""Rows of cells, from any format, as a table."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from engine.documents.model import Block, Table
from engine.documents.readers.parts import paragraph

Row = Sequence[str]


def table_block(header_rows: Sequence[Row], rows: Sequence[Row], caption: str = "", pages: Sequence[int] = ()) -> Block:
    """Stacked headers are joined, and empty rows and columns dropped. With no rows, the headers are a paragraph."""
    headers = [" ".join(dict.fromkeys(filter(None, cells))) for cells in zip_longest(*header_rows, fillvalue="")]
    page = pages[0] if pages else None
    kept = [index for index, row in enumerate(rows) if any(row)]
    if not kept:
        return paragraph(" · ".join(filter(None, [caption, *headers])), page)
    columns = [column for column in zip_longest(headers, *(rows[i] for i in kept), fillvalue="") if any(column)]
    head, *body = zip(*columns, strict=True)
    row_pages = tuple(pages[index] for index in kept) if pages else ()
    return Block(
        kind="table", table=Table(headers=head, rows=tuple(body), caption=caption, row_pages=row_pages), page=page
    )


def looks_like_header(row: Row, below: Sequence[Row]) -> bool:
    """For a first row that nothing marks as the header: headers are short names, not values."""
    cells = [cell for cell in row if cell]
    if not below or len(cells) < 2 or any(len(cell) > 80 or cell.endswith(":") for cell in cells):
        return False
    if any(map(str.isdigit, row[0])) and all(other and _shape(other[0]) == _shape(row[0]) for other in below[:3]):
        # It opens with a code or a range, just as the rows under it do.
        return False
    if len(row) == 2:
        # A list of properties has a value in its first row too.
        return not any(character.isdigit() for character in row[1])
    return sum(not cell.lstrip("$€£<>≤≥±-")[:1].isalpha() and not is_year(cell) for cell in cells) * 2 < len(cells)


def _shape(cell: str) -> str:
    return re.sub(r"\d", "9", cell)


def is_year(cell: str) -> bool:
    return len(cell) == 4 and cell.isdigit() and cell[:2] in ("19", "20")
