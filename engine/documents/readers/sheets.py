"""Workbooks and delimited files."""

import csv
import io

from python_calamine import CalamineWorkbook

from engine.documents.model import Block
from engine.documents.readers.decode import decode
from engine.documents.readers.grid import table_block
from engine.documents.readers.parts import Content, Heading, Part


def _table(rows: list[list[str]]) -> Block:
    top = next(index for index, row in enumerate(rows) if sum(map(bool, row)) > 1)
    return table_block(
        rows[top : top + 1], rows[top + 1 :], " ".join(cell for row in rows[:top] for cell in row if cell)
    )


def read_delimited(data: bytes) -> Content:
    return Content([_table(list(csv.reader(io.StringIO(decode(data)))))])


def read_workbook(data: bytes) -> Content:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    parts: list[Part] = []
    for name in book.sheet_names:
        rows = [[str(cell).removesuffix(".0") for cell in row] for row in book.get_sheet_by_name(name).to_python()]
        parts += [Heading(1, name), _table(rows)]
    return Content(parts)
