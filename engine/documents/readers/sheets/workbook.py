"""Excel workbooks."""

import datetime
import io
from decimal import Decimal

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from engine.documents.model import UnreadPart
from engine.documents.readers.archive import open_archive, rewritten
from engine.documents.readers.parts import Content, Heading, squeeze
from engine.documents.readers.sheets.hidden import column_letters
from engine.documents.readers.sheets.layout import read_sheet
from engine.documents.readers.sheets.xlsx import SheetDetails, sheet_details, without_struck_words

_MOST_NAMED = 5


def read_workbook(data: bytes) -> Content:
    archive = open_archive(data)
    visible, unstruck = sheet_details(archive), without_struck_words(archive)
    book = CalamineWorkbook.from_filelike(rewritten(archive, unstruck) if unstruck else io.BytesIO(data))
    content = Content([])
    if unstruck:
        content.unread_parts.append(UnreadPart(kind="hidden cells", place="struck-out words"))
    for name in (sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet):
        if name not in visible:
            content.warnings.append(f"sheet {name} is hidden, and was left out")
            content.unread_parts.append(UnreadPart(kind="sheet", place=name))
            continue
        rows, left_out = _shown(_rows(book.get_sheet_by_name(name), visible[name]), visible[name])
        blocks, warnings = read_sheet(rows)
        warnings += [f"left out {what}" for what in left_out]
        content.unread_parts += [UnreadPart(kind="hidden cells", place=f"sheet {name}, {what}") for what in left_out]
        content.unread_parts += visible[name].unread_parts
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


def _shown(rows: list[list[str]], details: SheetDetails) -> tuple[list[list[str]], list[str]]:
    """The rows without what is hidden or struck out, and what that was."""
    hidden_rows, hidden_columns = details.hidden.left_out(rows)
    struck = [(r, c) for r, c in details.struck if r < len(rows) and c < len(rows[r]) and rows[r][c]]
    for row, column in struck:
        rows[row][column] = ""
    if hidden_rows or hidden_columns:
        no_rows, no_columns = set(hidden_rows), set(hidden_columns)
        kept = (row for index, row in enumerate(rows) if index not in no_rows)
        rows = [[cell for column, cell in enumerate(row) if column not in no_columns] for row in kept]
    places = {
        "hidden column": [column_letters(column) for column in hidden_columns],
        "hidden row": [str(row + 1) for row in hidden_rows],
        "struck-out cell": [f"{column_letters(column)}{row + 1}" for row, column in struck],
    }
    return rows, [_named(noun, names) for noun, names in places.items() if names]


def _named(noun: str, names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return f"{noun}{'s' * (len(names) > 1)} {', '.join(names[:_MOST_NAMED])}{more}"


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
