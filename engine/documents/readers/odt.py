"""OpenDocument text files, read by way of HTML."""

import html
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from engine.documents.model import UnreadPart
from engine.documents.readers.archive import name_of, value_of
from engine.documents.readers.html import parse
from engine.documents.readers.lists import counter
from engine.documents.readers.opendocument import OpenDocument
from engine.documents.readers.parts import Content
from engine.documents.readers.symbols import runs_text
from engine.documents.readers.word_processor import processor_content

_UNSEEN = {"tracked-changes", "annotation", "table-of-content", "forms", "covered-table-cell"}
_TAGS = {"table": "table", "table-row": "tr", "table-header-rows": "thead", "table-cell": "td"}
_OBJECTS = {"image": "<img>", "object": "<object></object>", "object-ole": "<object></object>"}
_WARNING_STYLE = re.compile(r"\b(?:warning|caution|danger)", re.IGNORECASE)


def read_odt(data: bytes) -> Content:
    document = OpenDocument(data)
    page = _Page(document).blocks(next(document.content.iterfind("{*}body/{*}text")))
    has_pictures = document.shared.find(".//{*}master-page//{*}image") is not None
    unread = [UnreadPart(kind="picture", place="the header or footer")] * has_pictures
    return processor_content(parse(page), document.margins(), unread)


class _Page:
    def __init__(self, document: OpenDocument) -> None:
        self._document = document
        styles = (style for root in (document.shared, document.content) for style in root.iterfind("*/{*}list-style"))
        self._list_styles = {value_of(style, "name"): style for style in styles}
        self._controls = {value_of(each, "id"): each for each in document.content.iterfind(".//{*}form/*")}
        # The last number of each outer list, by its id and by its style.
        self._counts: dict[str, int] = {}

    def blocks(self, parent: Element, list_style: str = "", depth: int = 0) -> str:
        return "".join(self._block(child, list_style, depth) for child in parent)

    def _block(self, element: Element, list_style: str, depth: int) -> str:
        name = name_of(element)
        if name in _UNSEEN or value_of(element, "display") == "none":
            return ""
        if name in ("p", "h"):
            return self._paragraph(element)
        if name == "list":
            return self._list(element, value_of(element, "style-name") or list_style, depth)
        if name in _TAGS:
            spans = [value_of(element, f"number-{way}-spanned") for way in ("columns", "rows")]
            tag = '{} colspan="{}" rowspan="{}"'.format(_TAGS[name], *map(html.escape, spans))
            repeats = min(int(value_of(element, "number-columns-repeated") or 1), 100)
            return f"<{tag}>{self.blocks(element)}</{_TAGS[name]}>" * repeats
        return _OBJECTS.get(name) or self.blocks(element)

    def _paragraph(self, element: Element) -> str:
        for control in element.iterfind(".//{*}control"):
            control.text = self._setting(control)
        text = html.escape(runs_text(self._document.runs(element))).replace("\n", "<br>")
        style = self._document.properties(value_of(element, "style-name"))
        asides = "".join(self._asides(element))
        if name_of(element) == "h":
            level = min(int(value_of(element, "outline-level") or 1), 6)
            return f"<h{level}>{text}</h{level}>{asides}"
        kind = "title" if "Title" in style["names"].split() else "warning" * bool(_WARNING_STYLE.search(style["names"]))
        # A line that is bold all through has that in its own style, or in that of its one span.
        whole = element[0] if len(element) == 1 and not element.text and not element[0].tail else element
        if (style | self._document.properties(value_of(whole, "style-name"))).get("font-weight") == "bold":
            text = f"<strong>{text}</strong>"
        return f'<p class="{kind}">{text}</p>{asides}'

    def _asides(self, parent: Element) -> Iterator[str]:
        """The text boxes, pictures and footnotes that hang on a paragraph."""
        for child in parent:
            if name_of(child) == "note":
                mark = html.escape(child.findtext("{*}note-citation") or "")
                text = " ".join(runs_text(self._document.runs(line)) for line in child.iterfind(".//{*}p"))
                yield f"<p><sup>{mark}</sup> {html.escape(text)}</p>"
            elif name_of(child) in ("frame", "custom-shape", "g"):
                yield self.blocks(child)
            elif name_of(child) != "annotation":
                yield from self._asides(child)

    def _setting(self, place: Element) -> str:
        control = self._controls.get(value_of(place, "control"))
        if control is None:
            return ""
        if name_of(control) in ("checkbox", "radio"):
            is_on = value_of(control, "current-state") == "checked" or value_of(control, "current-selected") == "true"
            return f" {'☒' if is_on else '☐'} {value_of(control, 'label')} "
        chosen = (value_of(each, "label") for each in control if value_of(each, "current-selected") == "true")
        return f" {value_of(control, 'current-value') or ', '.join(chosen)} "

    def _list(self, element: Element, style: str, depth: int) -> str:
        levels = self._list_styles.get(style, Element("none")).iterfind("{*}list-level-style-number")
        level = next((each for each in levels if value_of(each, "level") == str(depth + 1)), None)
        earlier = value_of(element, "continue-list") or style * (value_of(element, "continue-numbering") == "true")
        number = self._counts.get(f"{depth} {earlier}", int(value_of(level, "start-value") or 1) - 1)
        items = []
        for item in element:
            label = ""
            if name_of(item) == "list-item" and len(item) and name_of(item[0]) != "list":
                number = int(value_of(item, "start-value") or number + 1)
                if way := value_of(level, "num-format"):
                    label = counter(number, way) + (value_of(level, "num-suffix") or ".")
            items.append(f'<li data-number="{html.escape(label)}">{self.blocks(item, style, depth + 1)}</li>')
        self._counts |= {f"{depth} {name}": number for name in (style, value_of(element, "id")) if name}
        return f"<ul>{''.join(items)}</ul>"
