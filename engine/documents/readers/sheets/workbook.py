"""Excel workbooks."""

import io

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from engine.documents.model import UnreadPart
from engine.documents.readers.archive import open_archive, rewritten
from engine.documents.readers.parts import Content
from engine.documents.readers.sheets.shown import Sheet, cell_text, check_size, workbook_content
from engine.documents.readers.sheets.xlsx import SheetDetails, sheet_details, with_runs_as_shown
from engine.documents.readers.symbols import in_font


def read_workbook(data: bytes) -> Content:
    archive = open_archive(data)
    visible, (changed, has_struck_words) = sheet_details(archive), with_runs_as_shown(archive)
    book = CalamineWorkbook.from_filelike(rewritten(archive, changed) if changed else io.BytesIO(data))
    names = (sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    content = workbook_content(
        _filled(book.get_sheet_by_name(name), visible[name]) if name in visible else Sheet(name, is_hidden=True)
        for name in names
    )
    if has_struck_words:
        content.unread_parts.insert(0, UnreadPart(kind="hidden cells", place="struck-out words"))
    return content


def _filled(source: CalamineSheet, details: SheetDetails) -> Sheet:
    values, sheet = source.to_python(skip_empty_area=False), details.sheet
    rows = sheet.rows = [list(map(cell_text, row)) for row in values]
    for (row, column), (code, font) in details.styles.items():
        if row < len(rows) and column < len(rows[row]):
            rows[row][column] = in_font(cell_text(values[row][column], code), font)
    if details.boxes:
        height = max(len(rows), *(row + 1 for (row, _), _ in details.boxes))
        width = max(len(rows[0]) if rows else 0, *(column + 1 for (_, column), _ in details.boxes))
        check_size(sheet.name, height, width)
        rows[:] = [row + [""] * (width - len(row)) for row in (*rows, *([[]] * (height - len(rows))))]
    for (row, column), box in details.boxes:
        rows[row][column] = f"{rows[row][column]} {box}".strip()
    sheet.merged = list(source.merged_cell_ranges or ())
    return sheet
