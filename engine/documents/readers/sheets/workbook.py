"""Excel workbooks."""

import datetime
import io
from decimal import Decimal

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from engine.documents.readers.archive import open_archive
from engine.documents.readers.parts import Content, Heading, squeeze
from engine.documents.readers.sheets.layout import read_sheet
from engine.documents.readers.sheets.xlsx import SheetDetails, sheet_details


def read_workbook(data: bytes) -> Content:
    visible = sheet_details(open_archive(data))
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    content = Content([])
    for name in (sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet):
        if name not in visible:
            content.warnings.append(f"sheet {name} is hidden, and was left out")
            continue
        blocks, warnings = read_sheet(_rows(book.get_sheet_by_name(name), visible[name]))
        if empty := visible[name].formulas_without_result:
            warnings.append(f"the formula in {empty[0]} has no stored result; open the file in Excel and save it")
            content.incomplete = True
        content.parts += [Heading(1, squeeze(name)), *blocks]
        content.warnings += [f"sheet {name}: {warning}" for warning in warnings]
    content.title_in_headings = False
    return content


def _rows(sheet: CalamineSheet, details: SheetDetails) -> list[list[str]]:
    values = sheet.to_python(skip_empty_area=False)
    rows = [list(map(_text, row)) for row in values]
    for (row, column), code in details.formats.items():
        if row < len(rows) and column < len(rows[row]) and type(value := values[row][column]) in (int, float):
            rows[row][column] = _formatted(Decimal(_text(value)), code)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if top < len(rows) and left < len(rows[top]):
            # A title across the sheet is said once; a group's name belongs to each of its rows and columns.
            last = left if sum(map(bool, rows[top])) == 1 else min(right, len(rows[top]) - 1)
            for cells in rows[top : top + 1 if last < right else bottom + 1]:
                cells[left : last + 1] = [rows[top][left]] * (last + 1 - left)
    return rows


def _text(value: object) -> str:
    if isinstance(value, str):
        return squeeze(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, so 0.1 + 0.2 is 0.3.
        return f"{Decimal(f'{value:.15g}'):f}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value)


def _formatted(number: Decimal, code: str) -> str:
    if code.endswith("%"):
        return f"{(number * 100).normalize():f}%"
    digits = str(number).zfill(code.count("0"))
    if not digits.isdigit() or len(digits) > code.count("0"):
        return str(number)
    return code.replace("0", "{}").format(*digits)
