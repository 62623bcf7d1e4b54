"""What OpenDocument text files and spreadsheets share: the archive, its styles, and a paragraph's text."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from engine.documents.limits import Unreadable
from engine.documents.readers.archive import entry_of, name_of, open_archive, value_of
from engine.documents.readers.parts import squeeze
from engine.documents.readers.symbols import Run, runs_text
from engine.text.english import word_set

_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
# Comments, and what is read as a block of its own or is not text.
_ASIDES = word_set("annotation note-body frame custom-shape g hidden-text page-number page-count sheet-name")
_MARGINS = re.compile(r"(?:header|footer)(?:-left|-first)?")
_DEEPEST_STYLE = 10


class OpenDocument:
    def __init__(self, data: bytes) -> None:
        archive = open_archive(data)
        if entry_of(archive, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise Unreadable("it has a password; save it again without one")
        self.content = ElementTree.fromstring(archive.read("content.xml"))
        self.shared = entry_of(archive, "styles.xml")
        styles = (style for root in (self.shared, self.content) for style in root.iterfind("*/{*}style"))
        self._styles = {value_of(style, "name"): style for style in styles}
        self._properties: dict[str, dict[str, str]] = {}

    def properties(self, style: str) -> dict[str, str]:
        """With those that it inherits. Under "names" are the style's own name and its parents'."""
        if style not in self._properties:
            found: dict[str, str] = {}
            names = [style]
            while (element := self._styles.get(names[-1])) is not None and len(names) < _DEEPEST_STYLE:
                own = {key.rpartition("}")[2]: value for child in element for key, value in child.attrib.items()}
                found = own | found
                names.append(value_of(element, "parent-style-name"))
            self._properties[style] = found | {"names": " ".join(names)}
        return self._properties[style]

    def master_page(self, style: str) -> str:
        return value_of(self._styles.get(style), "master-page-name") or "Default"

    def margins(self, master_page: str = "") -> list[str]:
        """The lines of the headers and footers of this kind of page, or of all."""
        pages = (
            page for page in self.shared.iterfind(".//{*}master-page") if master_page in ("", value_of(page, "name"))
        )
        margins = (each for page in pages for each in page if _MARGINS.fullmatch(name_of(each)))
        shown = (each for each in margins if value_of(each, "display") != "false")
        texts = (runs_text(self.runs(line)) for margin in shown for line in margin.iterfind(".//{*}p"))
        lines = (" · ".join(filter(None, map(squeeze, text.split("\t")))) for text in texts)
        return [line for line in dict.fromkeys(lines) if re.sub(r"(?i)page|of|\W", "", line)]

    def runs(self, element: Element, inherited: dict[str, str] | None = None) -> Iterator[Run]:
        """The text of a paragraph. Hidden text counts as struck out."""
        style = (inherited or {}) | self.properties(value_of(element, "style-name"))
        if name_of(element) == "note-citation":
            style["text-position"] = "super"
        position = style.get("text-position", "0").split()[0].removesuffix("%")
        height = {"super": 1.0, "sub": -1.0}.get(position) or float(position)
        font = re.sub(r"(?<=[a-z])\d$", "", style.get("font-name") or style.get("font-family", ""))
        is_unseen = style.get("text-line-through-style", "none") != "none" or style.get("display") == "none"
        yield Run(element.text or "", font, height, is_unseen)
        for child in element:
            if name_of(child) in _SPACES:
                yield Run(_SPACES[name_of(child)])
            elif name_of(child) not in _ASIDES:
                yield from self.runs(child, style)
            yield Run(child.tail or "", font, height, is_unseen)
