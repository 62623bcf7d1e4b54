"""The differences between two documents, row by row and sentence by sentence."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial

from rapidfuzz import fuzz

from engine.answer.findings import Evidence
from engine.documents.model import Document, Section, Table
from engine.text.conditions import conditions
from engine.text.normalise import fold
from engine.text.sentences import sentence_spans

_STEP_NUMBER = re.compile(r"^\s*(?:\d+\.|-) ")
_UNIT_IN_HEADER = re.compile(r"(.*?)\s*[(\[](.+)[)\]]")
_ALIKE = 60


@dataclass(frozen=True)
class Unit:
    """A sentence, or a table row with `name` its first cell and `cells` the others by header."""

    evidence: Evidence
    text: str
    name: str = ""
    cells: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Change:
    """One side is None where only the other document has it."""

    before: Unit | None
    after: Unit | None

    @property
    def units(self) -> list[Unit]:
        return [unit for unit in (self.before, self.after) if unit]

    @property
    def sides(self) -> tuple[str, str]:
        """What each document says; of a row, only the cells that differ."""
        if not (self.before and self.after and self.before.cells):
            return self.before.text if self.before else "", self.after.text if self.after else ""
        return _own_cells(self.before, self.after), _own_cells(self.after, self.before)


def units(document: Document) -> list[Unit]:
    return [unit for section in document.sections for unit in _section_units(document, section)]


def changes(before: Sequence[Unit], after: Sequence[Unit], comparable: Callable[[str], str] = fold) -> list[Change]:
    """In the later document's order. Text that only moved to another section is no change; reordered steps are."""
    old, new = ([comparable(unit.text) for unit in side] for side in (before, after))
    gone: list[Unit] = []
    come: list[Unit] = []
    found = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            gone += before[old_start:old_end]
            come += after[new_start:new_end]
        else:
            kept = zip(before[old_start:old_end], after[new_start:new_end], strict=True)
            found += [Change(*map(_with_heading, pair)) for pair in kept if _headings_conflict(*pair)]
    for unit in come:
        partner = max(gone, key=partial(_likeness, unit), default=None)
        if partner is None or _likeness(partner, unit) < _ALIKE:
            found.append(Change(None, unit))
            continue
        gone.remove(partner)
        if comparable(partner.text) != comparable(unit.text):
            found.append(Change(partner, unit))
    found += [Change(unit, None) for unit in gone]
    headings = list(dict.fromkeys(unit.evidence.section.heading for unit in (*after, *before)))
    return sorted(found, key=lambda change: headings.index(change.units[-1].evidence.section.heading))


def _headings_conflict(one: Unit, other: Unit) -> bool:
    """The same words under "Cold engine" and under "Warm engine" are two facts."""
    first, second = (conditions(unit.evidence.section.heading) for unit in (one, other))
    return bool(first - second and second - first)


def _with_heading(unit: Unit) -> Unit:
    return Unit(unit.evidence, f"{unit.evidence.section.heading}: {unit.text}")


def _likeness(one: Unit, other: Unit) -> float:
    same_section = fold(one.evidence.section.heading) == fold(other.evidence.section.heading)
    if one.name or other.name:
        alike = 100.0 * (fold(one.name) == fold(other.name))
    else:
        alike = fuzz.ratio(_STEP_NUMBER.sub("", one.text), _STEP_NUMBER.sub("", other.text), processor=fold)
    return alike + 10 if same_section else alike - 25


def _section_units(document: Document, section: Section) -> Iterator[Unit]:
    for block in section.blocks:
        if block.table:
            yield from _rows(document, section, block.table, block.page)
            continue
        for sentence in (block.text[start:end].strip() for start, end in sentence_spans(block.text)):
            yield Unit(Evidence(document, section, sentence, page=block.page), sentence)


def _rows(document: Document, section: Section, table: Table, page: int | None) -> Iterator[Unit]:
    for index, (name, *rest) in enumerate(table.rows):
        cells = tuple(_with_unit(header, cell) for header, cell in zip(table.headers[1:], rest, strict=True) if cell)
        text = f"{name}: {_spell(cells)}" if cells else name
        row_page = table.row_pages[index] if table.row_pages else page
        yield Unit(Evidence(document, section, table.row_text(index), page=row_page), text, name, cells)


def _with_unit(header: str, cell: str) -> tuple[str, str]:
    """A 5 under "Length (mm)" is the same as 5 mm under "Length"."""
    match = _UNIT_IN_HEADER.fullmatch(header)
    return (match[1], f"{cell} {match[2]}") if match and cell[-1].isdigit() else (header, cell)


def _own_cells(unit: Unit, other: Unit) -> str:
    return _spell([cell for cell in unit.cells if cell not in other.cells]) or "nothing"


def _spell(cells: Sequence[tuple[str, str]]) -> str:
    return ", ".join(f"{header} {cell}".strip() for header, cell in cells)
