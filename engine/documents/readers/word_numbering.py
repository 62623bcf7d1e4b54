"""The numbers that Word draws before list paragraphs. They are in no paragraph's text, and are counted here."""

import re
import zipfile
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from engine.documents.readers.archive import entry_of, value_of
from engine.documents.readers.lists import counter


@dataclass(frozen=True)
class _Level:
    start: int = 1
    style: str = "decimal"
    # Such as "Step %1." or "%1.%2".
    pattern: str = ""


_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def _levels(levels: list[Element]) -> dict[int, _Level]:
    return {
        int(value_of(level, "ilvl") or 0): _Level(
            int(value_of(level.find("{*}start")) or 1),
            value_of(level.find(".//{*}numFmt")) or "decimal",
            value_of(level.find("{*}lvlText")),
        )
        for level in levels
    }


class Numbering:
    """Lists of one definition count on from each other, across any text, unless one says where it starts."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        root = entry_of(archive, "word/numbering.xml")
        self._styles = {value_of(s, "styleId"): s for s in entry_of(archive, "word/styles.xml").iterfind("{*}style")}
        self._lists = {value_of(each, "numId"): each for each in root.iterfind("{*}num")}
        definitions = {value_of(each, "abstractNumId"): each for each in root.iterfind("{*}abstractNum")}
        named = {value_of(each.find("{*}styleLink")): each for each in definitions.values()}
        self._definitions = {
            key: _levels((named.get(value_of(each.find("{*}numStyleLink")) or "\0", each)).findall("{*}lvl"))
            for key, each in definitions.items()
        }
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def label(self, paragraph: Element) -> str:
        """Call it for each paragraph in order. Empty for one with a bullet or no number."""
        list_id, depth = self._place(paragraph)
        if (own := self._lists.get(list_id)) is None:
            return ""
        definition = value_of(own.find("{*}abstractNumId"))
        levels = self._definitions.get(definition, {}) | _levels(own.findall("{*}lvlOverride/{*}lvl"))
        level, counts = levels.get(depth, _Level(style="none")), self._counts.setdefault(definition, {})
        counts[depth] = counts.get(depth, level.start - 1) + 1
        for override in own.iterfind("{*}lvlOverride") if (list_id, depth) not in self._begun else ():
            if value_of(override, "ilvl") == str(depth) and (start := value_of(override.find("{*}startOverride"))):
                counts[depth] = int(start)
        self._begun.add((list_id, depth))
        for deeper in [other for other in counts if other > depth]:
            del counts[deeper]

        def number(mark: re.Match[str]) -> str:
            above = levels.get(int(mark[1]) - 1, _Level())
            return counter(counts.get(int(mark[1]) - 1, above.start), _STYLES.get(above.style, "1"))

        return "" if level.style in ("bullet", "none") else re.sub(r"%(\d)", number, level.pattern or f"%{depth + 1}.")

    def _place(self, paragraph: Element) -> tuple[str, int]:
        """Its list and depth, which it may have from its style."""
        holder: Element | None = paragraph
        list_id = depth = ""
        for _ in range(10):
            if holder is None:
                break
            list_id = list_id or value_of(holder.find("{*}pPr/{*}numPr/{*}numId"))
            depth = depth or value_of(holder.find("{*}pPr/{*}numPr/{*}ilvl"))
            holder = self._styles.get(
                value_of(holder.find("{*}pPr/{*}pStyle" if holder is paragraph else "{*}basedOn"))
            )
        return list_id, int(depth or 0)
