"""What the workbook reader does not tell: a sheet's size before loading it, formats, empty formulas, drawings."""

import html
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from bs4 import BeautifulSoup

from engine.documents.model import UnreadPart
from engine.documents.readers.sheets.formats import BUILT_IN, says_more
from engine.documents.readers.sheets.hidden import column_number, hidden_in
from engine.documents.readers.sheets.shown import Place, Sheet, check_size
from engine.documents.readers.sheets.surround import boxes_in, margins_in
from engine.documents.readers.symbols import Run, is_symbol_font, runs_text

_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"([^>]*)(?<!/)>')
_STYLE = re.compile(rb' s="(\d+)"')
_NO_RESULT = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
_RUN = re.compile(rb"<r>(?:(?!</?r>).)*</r>", re.DOTALL)
_RUNS = re.compile(rb"(?:%s\s*)+" % _RUN.pattern, re.DOTALL)
_TEXT = re.compile(rb"<t(?: [^>]*)?>([^<]*)")
_FONT = re.compile(rb'<(?:rFont|name) val="([^"]*)"')
_CHANGES_MEANING = re.compile(rb'<(?:\w+:)?strike|"su(?:per|b)script"|<rFont val="(?:Symbol|Wingdings)')
_STRIKE = re.compile(rb'<(?:\w+:)?strike(?: val="(?:1|true)")? ?/?>')
_NOT_CELLS: dict[Literal["picture", "attachment", "form field"], re.Pattern[bytes]] = {
    # A drawing is a picture, a chart or a text box.
    "picture": re.compile(rb'<(?:\w+:)?(?:drawing|picture) | vm="\d'),
    "attachment": re.compile(rb"<(?:\w+:)?oleObject "),
    "form field": re.compile(rb"<(?:\w+:)?control "),
}


@dataclass
class SheetDetails:
    sheet: Sheet
    # The number format and the font, where either changes what a cell says.
    styles: dict[Place, tuple[str, str]] = field(default_factory=dict)
    boxes: list[tuple[Place, str]] = field(default_factory=list)


def sheet_details(archive: zipfile.ZipFile) -> dict[str, SheetDetails]:
    """By sheet name. Refuses a sheet too large to load: one stray cell far away makes millions of empty ones."""
    relations = _xml(archive, "xl/_rels/workbook.xml.rels").find_all("Relationship")
    files = {relation["Id"]: posixpath.join("/xl", str(relation["Target"]))[1:] for relation in relations}
    styles = _xml(archive, "xl/styles.xml")
    formats, struck = _telling_styles(styles), _struck_styles(styles)
    sheets = {}
    for sheet in _xml(archive, "xl/workbook.xml").find_all("sheet"):
        if sheet.get("state", "visible") == "visible":
            name, file = str(sheet["name"]), files[sheet["r:id"]]
            xml = archive.read(file)
            details = sheets[name] = _scan(name, xml, formats, struck)
            details.sheet.hidden = hidden_in(xml, _related(archive, file, "table"))
            details.sheet.margins = margins_in(xml)
            details.boxes = [box for each in _related(archive, file, "vmlDrawing") for box in boxes_in(each)]
            details.sheet.unread_parts = [
                UnreadPart(kind=kind, place=f"sheet {name}") for kind, mark in _NOT_CELLS.items() if mark.search(xml)
            ]
    return sheets


def with_runs_as_shown(archive: zipfile.ZipFile) -> tuple[dict[str, bytes], bool]:
    """The entries in which part of a cell is struck out, raised or in a symbol font; and whether any is struck out."""
    names = (name for name in archive.namelist() if re.fullmatch(r"xl/(?:sharedStrings|worksheets/\w+)\.xml", name))
    entries = {name: xml for name in names if _CHANGES_MEANING.search(xml := archive.read(name))}
    changed = {name: _RUNS.sub(_as_one_run, xml) for name, xml in entries.items()}
    return changed, any(_STRIKE.search(run) for xml in entries.values() for run in _RUN.findall(xml))


def _as_one_run(cell: re.Match[bytes]) -> bytes:
    runs = (
        Run(
            html.unescape(b"".join(_TEXT.findall(run)).decode()),
            b"".join(_FONT.findall(run)).decode(),
            (b'"superscript"' in run) - (b'"subscript"' in run),
            bool(_STRIKE.search(run)),
        )
        for run in _RUN.findall(cell[0])
    )
    return f'<r><t xml:space="preserve">{html.escape(runs_text(runs), quote=False)}</t></r>'.encode()


def _related(archive: zipfile.ZipFile, sheet: str, kind: str) -> Iterator[bytes]:
    folder, name = posixpath.split(sheet)
    for relation in _xml(archive, f"{folder}/_rels/{name}.rels").find_all("Relationship"):
        if str(relation["Type"]).endswith(f"/{kind}"):
            yield archive.read(posixpath.normpath(posixpath.join("/", folder, str(relation["Target"])))[1:])


def _struck_styles(styles: BeautifulSoup) -> set[int]:
    fonts = {str(index) for index, font in enumerate(styles.select("fonts > font")) if _STRIKE.search(font.encode())}
    return {index for index, style in enumerate(styles.select("cellXfs > xf")) if style.get("fontId") in fonts}


def _xml(archive: zipfile.ZipFile, name: str) -> BeautifulSoup:
    return BeautifulSoup(archive.read(name) if name in archive.namelist() else "<none/>", "xml")


def _telling_styles(styles: BeautifulSoup) -> dict[int, tuple[str, str]]:
    stated = styles.select("numFmts > numFmt")
    codes = BUILT_IN | {int(str(tag["numFmtId"])): str(tag["formatCode"]) for tag in stated}
    names = (b"".join(_FONT.findall(font.encode())).decode() for font in styles.select("fonts > font"))
    fonts = {str(index): name for index, name in enumerate(names) if is_symbol_font(name)}
    telling = {}
    for index, style in enumerate(styles.select("cellXfs > xf")):
        code, font = codes.get(int(str(style.get("numFmtId", "0"))), ""), fonts.get(str(style.get("fontId")), "")
        if says_more(code) or font:
            telling[index] = code if says_more(code) else "", font
    return telling


def _scan(name: str, xml: bytes, formats: dict[int, tuple[str, str]], struck: set[int]) -> SheetDetails:
    details = SheetDetails(Sheet(name, formulas_without_result=[cell.decode() for cell in _NO_RESULT.findall(xml)]))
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
                details.styles[place] = code
            if int(style[1]) in struck:
                details.sheet.struck.append(place)
    check_size(name, last_row, max(columns.values(), default=0))
    return details
