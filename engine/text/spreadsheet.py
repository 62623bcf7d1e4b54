"""CSV exports in which people's text stays text."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

_FORMULA_OPENERS = ("=", "+", "-", "@")


def write_csv(stream: TextIO, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Pass numbers as numbers."""
    writer = csv.writer(stream)
    writer.writerow(map(_inert, headers))
    writer.writerows([_inert(cell) for cell in row] for row in rows)


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_OPENERS) else cell
