"""A Word file's XML, made to hold what Word shows: the converter keeps some unseen text, and drops some seen text."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from engine.documents.model import UnreadPart
from engine.documents.readers.archive import entry_of, name_of, rewritten, value_of
from engine.documents.readers.parts import squeeze
from engine.documents.readers.symbols import Run, in_font, runs_text
from engine.documents.readers.word_numbering import Numbering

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
# These enclose a paragraph's number, which the converter passes on as text.
NUMBER_MARKS = "\ue002", "\ue003"
# In half points. Less only evens out a line.
_LEAST_RISE = 4
_DEEPEST_STYLE = 5

Styles = dict[str, dict[str, str]]


@dataclass
class WordFile:
    archive: io.BytesIO = field(default_factory=io.BytesIO)
    # The lines of headers and footers.
    margins: list[str] = field(default_factory=list)
    unread_parts: list[UnreadPart] = field(default_factory=list)
    has_pictures: bool = False


def as_shown(archive: zipfile.ZipFile) -> WordFile:
    word, changed = WordFile(), {}
    styles = _styles(archive)
    for name in sorted(archive.namelist(), key=lambda name: "footer" in name):
        if not (_TEXT_PARTS.fullmatch(name) or _MARGINS.fullmatch(name)):
            continue
        root = ElementTree.fromstring(archive.read(name))
        has_page_number = [p for p in root.iterfind(".//{*}p") if _has_page_field(p)] if _MARGINS.match(name) else []
        root[:] = [shown for child in root for shown in _shown(child, styles)]
        names = dict.fromkeys(name_of(element) for element in root.iter())
        word.unread_parts += [_OBJECTS[name] for name in names if name in _OBJECTS]
        has_pictures = any(name in names for name in _PICTURES)
        if _MARGINS.fullmatch(name):
            word.margins += [_line(p, p in has_page_number) for p in root.iterfind(".//{*}p")]
            word.unread_parts += [UnreadPart(kind="picture", place="the header or footer")] * has_pictures
        else:
            word.has_pictures |= has_pictures
            _number(root, Numbering(archive))
            changed[name] = ElementTree.tostring(root, encoding="utf-8")
    word.margins = list(dict.fromkeys(line for line in word.margins if re.search(r"\w", line)))
    word.archive = rewritten(archive, changed)
    return word


def _switches(properties: Element | None) -> dict[str, str]:
    """Those of a run's properties that change what it says."""
    found = {}
    for mark in () if properties is None else properties:
        if (name := name_of(mark)) in _UNSEEN:
            found[name] = "" if value_of(mark) in ("0", "false", "off") else "on"
        elif name == "rFonts" and (font := value_of(mark, "ascii") or value_of(mark, "hAnsi")):
            found["font"] = font
        elif name == "vertAlign":
            found[name] = value_of(mark)
        elif name == "position" and value_of(mark).isdigit() and int(value_of(mark)) >= _LEAST_RISE:
            found["vertAlign"] = "superscript"
    return found


def _styles(archive: zipfile.ZipFile) -> Styles:
    styles = {value_of(style, "styleId"): style for style in entry_of(archive, "word/styles.xml").iterfind("{*}style")}
    own = {name: _switches(style.find("{*}rPr")) for name, style in styles.items()}
    for _ in range(_DEEPEST_STYLE):
        own = {name: own.get(value_of(styles[name].find("{*}basedOn")), {}) | own[name] for name in styles}
    return own


def _number(root: Element, numbering: Numbering) -> None:
    for paragraph in root.findall(".//{*}p"):
        if label := numbering.label(paragraph):
            prefix = paragraph.tag.removesuffix("p")
            run = Element(f"{prefix}r")
            SubElement(run, f"{prefix}t").text = label.join(NUMBER_MARKS)
            paragraph.insert(len(paragraph.findall("{*}pPr")), run)


def _shown(element: Element, styles: Styles, paragraph_style: str = "") -> Iterator[Element]:
    """What stands in the element's place."""
    name = name_of(element)
    if name == "p":
        paragraph_style = value_of(element.find("{*}pPr/{*}pStyle"))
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
        _mend_run(element, _run_switches(element, styles, paragraph_style))
    yield element
    if name == "p":
        for text_box in element.findall(".//{*}txbxContent"):
            yield from list(text_box)
            text_box.clear()


def _is_unseen(element: Element, styles: Styles, paragraph_style: str) -> bool:
    name = name_of(element)
    if name == "r":
        return any(map(_run_switches(element, styles, paragraph_style).get, _UNSEEN))
    if name == "sdt" and element.find("{*}sdtPr/{*}showingPlcHdr") is not None:
        # An empty field's prompt. The cell or paragraph around it stays.
        for text in element.iterfind(".//{*}t"):
            text.text = ""
    return name in ("del", "moveFrom") and len(element) > 0


def _run_switches(run: Element, styles: Styles, paragraph_style: str) -> dict[str, str]:
    own_style = value_of(run.find("{*}rPr/{*}rStyle"))
    return styles.get(paragraph_style, {}) | styles.get(own_style, {}) | _switches(run.find("{*}rPr"))


def _mend_run(run: Element, switches: dict[str, str]) -> None:
    prefix = run.tag.removesuffix("r")
    for text in run.iterfind("{*}t"):
        text.text = in_font(text.text or "", switches.get("font", ""))
    for symbol in run.iterfind("{*}sym"):
        character = chr(int(value_of(symbol, "char") or "20", 16))
        if (drawn := in_font(character, value_of(symbol, "font"))) != chr(ord(character) % 0xF000):
            symbol.tag, symbol.text = f"{prefix}t", drawn
    if "vertAlign" in switches and (properties := run.find("{*}rPr")) is not None:
        properties.insert(0, Element(f"{prefix}vertAlign", {f"{prefix}val": switches["vertAlign"]}))
    if (choices := run.find("{*}fldChar/{*}ffData/{*}ddList")) is not None:
        entries, chosen = choices.findall("{*}listEntry"), int(value_of(choices.find("{*}result")) or 0)
        text = Element(run.tag.removesuffix("r") + "t")
        text.text = value_of(entries[chosen]) if chosen < len(entries) else ""
        run.append(text)


def _has_page_field(paragraph: Element) -> bool:
    return any(
        _PAGE_FIELD.match(value_of(element, "instr") or (element.text or "") * (name_of(element) == "instrText"))
        for element in paragraph.iter()
    )


def _line(paragraph: Element, has_page_number: bool) -> str:
    marks = {"tab": "\t", "ptab": "\t", "br": "\t", "noBreakHyphen": "-"}
    text = runs_text(
        Run(
            (child.text or "") if name_of(child) == "t" else marks.get(name_of(child), ""),
            height=value_of(run.find("{*}rPr/{*}vertAlign")) == "superscript",
        )
        for run in paragraph.iterfind(".//{*}r")
        for child in run
    )
    pieces = [squeeze(piece) for piece in text.split("\t")]
    numbered = [place for place, piece in enumerate(pieces) if has_page_number and _PAGE_NUMBER.search(piece)]
    if numbered:
        place = min(numbered, key=lambda place: len(_PAGE_NUMBER.sub("", pieces[place])))
        pieces[place] = _PAGE_NUMBER.sub("", pieces[place]).strip(" -–|·")
    return " · ".join(filter(None, pieces))
