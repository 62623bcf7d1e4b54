"""Tells a cell that holds a value from one that holds a name."""

import re

from engine.documents.readers.grid import Row
from engine.text.dates import date_readings
from engine.text.normalise import normalise
from engine.text.quantities import quantities, units

UNIT = re.compile(r"[$€£%]|[(\[][^\d()]{1,8}[)\]]|[a-zµ°]{1,3}(?:/[a-z]{1,3})?|USD|EUR|GBP|Nm|[VAW]")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]{1,12})[)\]]$")
_VALUE = re.compile(r"[-+($€£¥ ]*\d[\d.,' ]*[)%$€£¥ ]*")


def is_figure(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell) or any(date_readings(cell)))


def is_value(cell: str) -> bool:
    """A figure, also with its unit."""
    if is_figure(cell):
        return True
    text = normalise(cell) if cell[:1].isdigit() else ""
    return any(quantity.text == text for quantity in quantities(text))


def names_units(row: Row, above: Row, below: Row) -> bool:
    """Whether a name such as "Capacity (ml)" stands between two values."""
    return any(
        has_unit(name) and is_value(upper) and is_value(lower)
        for name, upper, lower in zip(row, above, below, strict=False)
        if name[-1:] in (")", "]")
    )


def has_unit(name: str) -> bool:
    unit = _BRACKETS.search(name)
    return bool(unit and name[0].isalpha() and (units(normalise(unit[1])) or UNIT.fullmatch(unit[1])))
