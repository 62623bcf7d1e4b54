"""What the workbook reader does not tell: a sheet's size before loading it, formats, empty formulas, drawings."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from bs4 import BeautifulSoup

from engine.documents.limits import MAX_CELLS, Unreadable
from engine.documents.model import UnreadPart
from engine.documents.readers.sheets.hidden import Hidden, column_number, hidden_in

_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"([^>]*)(?<!/)>')
_STYLE = re.compile(rb' s="(\d+)"')
_NO_RESULT = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
_RUN = re.compile(rb"<r>(?:(?!</?r>).)*</r>", re.DOTALL)
_STRIKE = re.compile(rb'<(?:\w+:)?strike(?: val="(?:1|true)")? ?/?>')
_NOT_CELLS: dict[Literal["picture", "attachment", "form field", "header or footer"], re.Pattern[bytes]] = {
    # A drawing is a picture, a chart or a text box.
    "picture": re.compile(rb'<(?:\w+:)?(?:drawing|picture) | vm="\d'),
    "attachment": re.compile(rb"<(?:\w+:)?oleObject "),
    "form field": re.compile(rb"<(?:\w+:)?control "),
    "header or footer": re.compile(rb"<(?:odd|even|first)(?:Header|Footer)>[^<]*?(?<![&;\dK])\d{4}"),
}
_BUILT_IN = {"9": "0%", "10": "0.00%"}
# Formats that change what a number says: 0.15 shown as 15%, and 412 shown as 0000-0412.
_TELLING_FORMAT = re.compile(r"[#,0.]+ ?%|0[-0 ]*0")


@dataclass
class SheetDetails:
    # By row and column, from 0.
    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    formulas_without_result: list[str] = field(default_factory=list)
    struck: list[tuple[int, int]] = field(default_factory=list)
    hidden: Hidden = field(default_factory=Hidden)
    unread_parts: list[UnreadPart] = field(default_factory=list)


def sheet_details(archive: zipfile.ZipFile) -> dict[str, SheetDetails]:
    """By sheet name. Refuses a sheet too large to load: one stray cell far away makes millions of empty ones."""
    relations = _xml(archive, "xl/_rels/workbook.xml.rels").find_all("Relationship")
    files = {relation["Id"]: posixpath.join("/xl", str(relation["Target"]))[1:] for relation in relations}
    styles = _xml(archive, "xl/styles.xml")
    formats, struck = _telling_formats(styles), _struck_styles(styles)
    sheets = {}
    for sheet in _xml(archive, "xl/workbook.xml").find_all("sheet"):
        if sheet.get("state", "visible") == "visible":
            name, file = str(sheet["name"]), files[sheet["r:id"]]
            xml = archive.read(file)
            details = sheets[name] = _scan(name, xml, formats, struck)
            details.hidden = hidden_in(xml, _tables(archive, file))
            details.unread_parts = [
                UnreadPart(kind=kind, place=f"sheet {name}") for kind, mark in _NOT_CELLS.items() if mark.search(xml)
            ]
    return sheets


def without_struck_words(archive: zipfile.ZipFile) -> dict[str, bytes]:
    """The entries in which part of a cell is struck out, without those parts."""
    texts = (name for name in archive.namelist() if re.fullmatch(r"xl/(?:sharedStrings|worksheets/\w+)\.xml", name))
    return {
        name: _RUN.sub(lambda run: b"" if _STRIKE.search(run[0]) else run[0], xml)
        for name in texts
        if _STRIKE.search(xml := archive.read(name))
    }


def _tables(archive: zipfile.ZipFile, sheet: str) -> Iterator[bytes]:
    folder, name = posixpath.split(sheet)
    for relation in _xml(archive, f"{folder}/_rels/{name}.rels").find_all("Relationship"):
        if str(relation["Type"]).endswith("/table"):
            yield archive.read(posixpath.normpath(posixpath.join("/", folder, str(relation["Target"])))[1:])


def _struck_styles(styles: BeautifulSoup) -> set[int]:
    fonts = {str(index) for index, font in enumerate(styles.select("fonts > font")) if _STRIKE.search(font.encode())}
    return {index for index, style in enumerate(styles.select("cellXfs > xf")) if style.get("fontId") in fonts}


def _xml(archive: zipfile.ZipFile, name: str) -> BeautifulSoup:
    return BeautifulSoup(archive.read(name) if name in archive.namelist() else "<none/>", "xml")


def _telling_formats(styles: BeautifulSoup) -> dict[int, str]:
    codes = _BUILT_IN | {str(tag["numFmtId"]): str(tag["formatCode"]) for tag in styles.find_all("numFmt")}
    used = (codes.get(str(style.get("numFmtId")), "") for style in styles.select("cellXfs > xf"))
    plain = (re.sub(r'[\\"]', "", code.partition(";")[0]) for code in used)
    return {index: code for index, code in enumerate(plain) if _TELLING_FORMAT.fullmatch(code)}


def _scan(name: str, xml: bytes, formats: dict[int, str], struck: set[int]) -> SheetDetails:
    details = SheetDetails(formulas_without_result=[cell.decode() for cell in _NO_RESULT.findall(xml)])
    columns: dict[bytes, int] = {}
    last_row = 0
    for cell in _CELL.finditer(xml):
        letters, row, attributes = cell.groups()
        if letters not in columns:
            columns[letters] = column_number(letters)
        last_row = max(last_row, int(row))
        if (formats or struck) and (style := _STYLE.search(attributes)):
            place = int(row) - 1, columns[letters] - 1
            if code := formats.get(int(style[1])):
                details.formats[place] = code
            if int(style[1]) in struck:
                details.struck.append(place)
    if last_row * max(columns.values(), default=0) > MAX_CELLS:
        raise Unreadable(f"sheet {name} spans more than {MAX_CELLS:,} cells; split it, or delete far-off cells")
    return details
