"""Tells a cell that holds a value from one that holds a name."""

import re

from engine.text.dates import date_readings
from engine.text.normalise import normalise
from engine.text.quantities import quantities

_VALUE = re.compile(r"[-+($€£¥ ]*\d[\d.,' ]*[)%$€£¥ ]*")


def is_figure(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell) or any(date_readings(cell)))


def is_value(cell: str) -> bool:
    """A figure, also with its unit."""
    if is_figure(cell):
        return True
    text = normalise(cell) if cell[:1].isdigit() else ""
    return any(quantity.text == text for quantity in quantities(text))
