"""The values that a sentence or a table row holds, by kind."""

import operator
import re
from dataclasses import dataclass
from functools import lru_cache

from engine.documents.model import Table
from engine.search.pieces import Piece
from engine.search.wants import AMOUNT, IDENTIFIER, measure_of
from engine.text.identifiers import identifiers
from engine.text.normalise import fold, normalise
from engine.text.quantities import Quantity, quantities, units

_FIRST_ROWS = 20
_LONGEST_SYMBOL = 4
_BARE_NUMBER = re.compile(r"[-+±<>≤≥~]? ?\d[\d.,/ x-]*")
_COUNTS = re.compile(
    r"#|\b(?:qty|quantity|count|no|number|step|stage|size|thread|key|item|ref|pos|position|page|turns)\b", re.IGNORECASE
)
_UNITS = re.compile(r"units?|uom", re.IGNORECASE)
_RECURS = re.compile(
    r"\b(?:daily|weekly|monthly|yearly|annually|overnight|(?:once|twice|\w+ times) (?:a|per) \w+"
    r"|(?:every|(?:before|after) each) (?:\d[\d,]* )?[a-z]+"
    r"|(?:a few|several|an?) (?:minute|hour|day|week|month|year)s?)\b",
    re.IGNORECASE,
)
_OPEN = (
    (re.compile(r"up to|or (?:less|under|below)|and (?:under|below)|≤|<="), operator.le),
    (re.compile(r"(?:and|or) (?:over|above|more|up)|at least|≥|>=|\+"), operator.ge),
    (re.compile(r"under|below|less than|<"), operator.lt),
    (re.compile(r"over|above|more than|>"), operator.gt),
)


@dataclass(frozen=True)
class Value:
    text: str
    kinds: frozenset[str]


@lru_cache(maxsize=8192)
def values_in(text: str) -> tuple[Value, ...]:
    text = normalise(text)
    found = [Value(quantity.text, frozenset([quantity.kind, AMOUNT])) for quantity in quantities(text)]
    found += [Value(name, frozenset([IDENTIFIER])) for name in identifiers(text)]
    if not any(value.kinds & {"time", "length"} for value in found):
        found += [Value(words, frozenset(["time"])) for words in _RECURS.findall(text)]
    return tuple(found)


def cell_value(piece: Piece, column: int) -> Value:
    """A bare number takes its unit and kind from a column of units, its header, its row's label, or its table's."""
    table = piece.block.table
    assert table and piece.row is not None
    cells = table.rows[piece.row]
    cell = cells[column]
    kinds = {kind for value in values_in(cell) for kind in value.kinds}
    if _BARE_NUMBER.fullmatch(normalise(cell)):
        beside = (own for header, own in zip(table.headers, cells, strict=False) if _UNITS.fullmatch(header))
        for name in map(normalise, (*(f"({unit})" for unit in beside), table.headers[column], cells[0])):
            if named := [unit for unit in units(name) if _is_a_unit(unit, name)]:
                unit = named[-1]
                return Value(f"{cell} {unit.text}", frozenset([*kinds, unit.kind]))
            kinds |= measure_of(fold(name.replace("_", " ")))
        is_plain = column and kinds <= {AMOUNT, "count"} and not _COUNTS.search(table.headers[column])
        if is_plain and (shared := _unit_of_table(table, piece.section.heading)):
            return Value(f"{cell} {shared.text}", frozenset([*kinds, shared.kind]))
    return Value(cell, frozenset(kinds))


def _is_a_unit(unit: Quantity, name: str) -> bool:
    """The meter of "Flow meter" is none: a unit that is a word needs brackets, a comma, "in", or to stand alone."""
    before = name[: unit.start]
    if "(" in before or "[" in before or not unit.text.isalpha():
        return True
    is_a_word = len(unit.text) > _LONGEST_SYMBOL and not unit.text.endswith("s")
    return len(unit.text) > 1 and (not is_a_word or not before or before.endswith((", ", " in ")))


def _unit_of_table(table: Table, heading: str) -> Quantity | None:
    """In brackets in its caption or heading, or in its first header unless that column holds figures of its own."""
    has_figures = any(quantities(normalise(row[0])) for row in table.rows[:_FIRST_ROWS])
    for name in map(normalise, ("" if has_figures else table.headers[0], table.caption, heading)):
        if len(named := [unit for unit in units(name) if "(" in name[: unit.start]]) == 1:
            return named[0]
    return None


def row_values(piece: Piece) -> list[Value]:
    assert piece.block.table and piece.row is not None
    return [cell_value(piece, column) for column, cell in enumerate(piece.block.table.rows[piece.row]) if cell]


def spans_value(value: Value, quantity: Quantity) -> bool:
    """Whether a range, such as "80 to 94 kg" or "under 65 kg", takes in the quantity, given in the same unit."""
    text, asked = fold(value.text), re.fullmatch(r"(\d+(?:\.\d+)?)[ -]?(\D+)", fold(quantity.text))
    if asked is None or asked[2].rstrip("s") not in text:
        return False
    number, bounds = float(asked[1]), [float(bound) for bound in re.findall(r"\d+(?:\.\d+)?", text)]
    if len(bounds) == 2 and re.search(r"\d[^\d(]*(?:-|\bto\b|\band\b) ?\d", text):
        return bounds[0] <= number <= bounds[1]
    return len(bounds) == 1 and next((holds(number, bounds[0]) for words, holds in _OPEN if words.search(text)), False)
