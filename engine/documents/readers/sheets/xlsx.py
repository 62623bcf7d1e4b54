"""What the workbook reader does not tell: a sheet's size before loading it, number formats, and empty formulas."""

import posixpath
import re
import zipfile
from dataclasses import dataclass, field

from bs4 import BeautifulSoup

from engine.documents.limits import MAX_CELLS, Unreadable

_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"([^>]*)(?<!/)>')
_STYLE = re.compile(rb' s="(\d+)"')
_NO_RESULT = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
_BUILT_IN = {"9": "0%", "10": "0.00%"}
# Formats that change what a number says: 0.15 shown as 15%, and 412 shown as 0000-0412.
_TELLING_FORMAT = re.compile(r"[#,0.]+ ?%|0[-0 ]*0")


@dataclass
class SheetDetails:
    # By row and column, from 0.
    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    formulas_without_result: list[str] = field(default_factory=list)


def sheet_details(archive: zipfile.ZipFile) -> dict[str, SheetDetails]:
    """By sheet name. Refuses a sheet too large to load: one stray cell far away makes millions of empty ones."""
    relations = _xml(archive, "xl/_rels/workbook.xml.rels").find_all("Relationship")
    files = {relation["Id"]: posixpath.join("/xl", str(relation["Target"]))[1:] for relation in relations}
    formats = _telling_formats(_xml(archive, "xl/styles.xml"))
    return {
        str(sheet["name"]): _scan(str(sheet["name"]), archive.read(files[sheet["r:id"]]), formats)
        for sheet in _xml(archive, "xl/workbook.xml").find_all("sheet")
        if sheet.get("state", "visible") == "visible"
    }


def _xml(archive: zipfile.ZipFile, name: str) -> BeautifulSoup:
    return BeautifulSoup(archive.read(name) if name in archive.namelist() else "<none/>", "xml")


def _telling_formats(styles: BeautifulSoup) -> dict[int, str]:
    codes = _BUILT_IN | {str(tag["numFmtId"]): str(tag["formatCode"]) for tag in styles.find_all("numFmt")}
    used = (codes.get(str(style.get("numFmtId")), "") for style in styles.select("cellXfs > xf"))
    plain = (re.sub(r'[\\"]', "", code.partition(";")[0]) for code in used)
    return {index: code for index, code in enumerate(plain) if _TELLING_FORMAT.fullmatch(code)}


def _scan(name: str, xml: bytes, formats: dict[int, str]) -> SheetDetails:
    details = SheetDetails(formulas_without_result=[cell.decode() for cell in _NO_RESULT.findall(xml)])
    columns: dict[bytes, int] = {}
    last_row = 0
    for cell in _CELL.finditer(xml):
        letters, row, attributes = cell.groups()
        if letters not in columns:
            columns[letters] = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        last_row = max(last_row, int(row))
        if formats and (style := _STYLE.search(attributes)) and (code := formats.get(int(style[1]))):
            details.formats[int(row) - 1, columns[letters] - 1] = code
    if last_row * max(columns.values(), default=0) > MAX_CELLS:
        raise Unreadable(f"sheet {name} spans more than {MAX_CELLS:,} cells; split it, or delete far-off cells")
    return details
