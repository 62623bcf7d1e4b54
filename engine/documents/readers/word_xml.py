"""A Word file's XML, made to hold what Word shows: the converter keeps some unseen text, and drops some seen text."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from engine.documents.model import UnreadPart
from engine.documents.readers.archive import rewritten
from engine.documents.readers.parts import squeeze

_TEXT_PARTS = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_MARGINS = re.compile(r"word/(?:header|footer)\d*\.xml")
_UNSEEN = ("vanish", "strike", "dstrike")
_WRAPPERS = ("fldSimple", "moveTo", "customXml")
_OBJECTS = {
    "OLEObject": UnreadPart(kind="attachment", place="an embedded object"),
    "altChunk": UnreadPart(kind="attachment", place="an embedded document"),
    "control": UnreadPart(kind="form field", place="an ActiveX control"),
    "chart": UnreadPart(kind="picture", place="a chart"),
    "relIds": UnreadPart(kind="picture", place="a diagram"),
    "oMath": UnreadPart(kind="picture", place="an equation"),
    "textpath": UnreadPart(kind="picture", place="WordArt or a watermark"),
}
_PICTURES = ("blip", "imagedata")
_PAGE_FIELD = re.compile(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b")
_PAGE_NUMBER = re.compile(r"(?:\bpage )?(?<![\w-])\d{1,3}(?: ?(?:of|/) ?\d{1,3})?(?![\w-])(?=\W*$)", re.IGNORECASE)
# In the Symbol font, the letter m is drawn as µ and W as Ω.
_SYMBOL = str.maketrans("abdelmpqtwDFW£³´»¸", "αβδελµπθτωΔΦΩ≤≥×≈÷")
_SYMBOL |= {0xF000 + code: _SYMBOL.get(code, code) for code in range(0x20, 0x100)}


@dataclass
class WordFile:
    archive: io.BytesIO = field(default_factory=io.BytesIO)
    # The lines of headers and footers.
    margins: list[str] = field(default_factory=list)
    unread_parts: list[UnreadPart] = field(default_factory=list)
    has_pictures: bool = False


def as_shown(archive: zipfile.ZipFile) -> WordFile:
    word, changed = WordFile(), {}
    styles = _unseen_styles(archive)
    for name in sorted(archive.namelist(), key=lambda name: "footer" in name):
        if not (_TEXT_PARTS.fullmatch(name) or _MARGINS.fullmatch(name)):
            continue
        root = ElementTree.fromstring(archive.read(name))
        has_page_number = [p for p in root.iterfind(".//{*}p") if _has_page_field(p)] if _MARGINS.match(name) else []
        root[:] = [shown for child in root for shown in _shown(child, styles)]
        names = dict.fromkeys(_name(element) for element in root.iter())
        word.unread_parts += [_OBJECTS[name] for name in names if name in _OBJECTS]
        has_pictures = any(name in names for name in _PICTURES)
        if _MARGINS.fullmatch(name):
            word.margins += [_line(p, p in has_page_number) for p in root.iterfind(".//{*}p")]
            word.unread_parts += [UnreadPart(kind="picture", place="the header or footer")] * has_pictures
        else:
            word.has_pictures |= has_pictures
            changed[name] = ElementTree.tostring(root, encoding="utf-8")
    word.margins = list(dict.fromkeys(line for line in word.margins if re.search(r"\w", line)))
    word.archive = rewritten(archive, changed)
    return word


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _value(element: Element | None, attribute: str = "val") -> str:
    values = () if element is None else element.attrib.items()
    return next((value for key, value in values if key.rpartition("}")[2] == attribute), "")


def _switches(properties: Element | None) -> dict[str, bool]:
    marks = () if properties is None else properties
    return {_name(mark): _value(mark) not in ("0", "false", "off") for mark in marks if _name(mark) in _UNSEEN}


def _unseen_styles(archive: zipfile.ZipFile) -> dict[str, dict[str, bool]]:
    if "word/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("word/styles.xml")).iterfind("{*}style")
    return {_value(style, "styleId"): found for style in styles if (found := _switches(style.find("{*}rPr")))}


def _shown(element: Element, styles: dict[str, dict[str, bool]], paragraph_style: str = "") -> Iterator[Element]:
    """What stands in the element's place."""
    name = _name(element)
    if name == "p":
        paragraph_style = _value(element.find("{*}pPr/{*}pStyle"))
    if _is_unseen(element, styles, paragraph_style):
        return
    if name == "AlternateContent":
        # The same thing twice, for new and for old versions of Word.
        element[:] = element[-1][:] if len(element) and len(element[-1]) else element[0][:] if len(element) else []
    element[:] = [shown for child in element for shown in _shown(child, styles, paragraph_style)]
    if name in (*_WRAPPERS, "AlternateContent"):
        yield from element
        return
    if name == "r":
        _mend_run(element)
    yield element
    if name == "p":
        for text_box in element.findall(".//{*}txbxContent"):
            yield from list(text_box)
            text_box.clear()


def _is_unseen(element: Element, styles: dict[str, dict[str, bool]], paragraph_style: str) -> bool:
    name = _name(element)
    if name == "r":
        own_style = _value(element.find("{*}rPr/{*}rStyle"))
        switches = styles.get(paragraph_style, {}) | styles.get(own_style, {}) | _switches(element.find("{*}rPr"))
        return any(switches.values())
    if name == "sdt" and element.find("{*}sdtPr/{*}showingPlcHdr") is not None:
        # An empty field's prompt. The cell or paragraph around it stays.
        for text in element.iterfind(".//{*}t"):
            text.text = ""
    return name in ("del", "moveFrom") and len(element) > 0


def _mend_run(run: Element) -> None:
    if _value(run.find("{*}rPr/{*}rFonts"), "ascii") == "Symbol":
        for text in run.iterfind("{*}t"):
            text.text = (text.text or "").translate(_SYMBOL)
    if (choices := run.find("{*}fldChar/{*}ffData/{*}ddList")) is not None:
        entries, chosen = choices.findall("{*}listEntry"), int(_value(choices.find("{*}result")) or 0)
        text = Element(run.tag.removesuffix("r") + "t")
        text.text = _value(entries[chosen]) if chosen < len(entries) else ""
        run.append(text)


def _has_page_field(paragraph: Element) -> bool:
    return any(
        _PAGE_FIELD.match(_value(element, "instr") or (element.text or "") * (_name(element) == "instrText"))
        for element in paragraph.iter()
    )


def _line(paragraph: Element, has_page_number: bool) -> str:
    marks = {"tab": "\t", "ptab": "\t", "br": "\t", "noBreakHyphen": "-"}
    text = "".join(
        (child.text or "") if _name(child) == "t" else marks.get(_name(child), "")
        for run in paragraph.iterfind(".//{*}r")
        for child in run
    )
    pieces = [squeeze(piece) for piece in text.split("\t")]
    numbered = [place for place, piece in enumerate(pieces) if has_page_number and _PAGE_NUMBER.search(piece)]
    if numbered:
        place = min(numbered, key=lambda place: len(_PAGE_NUMBER.sub("", pieces[place])))
        pieces[place] = _PAGE_NUMBER.sub("", pieces[place]).strip(" -–|·")
    return " · ".join(filter(None, pieces))
