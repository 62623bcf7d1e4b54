"""One cell as a number with its unit, or as a date."""

import datetime
import re

from engine.text.dates import read_date
from engine.text.normalise import normalise
from engine.text.numbers import read_number

CURRENCIES = "$€£¥"
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]\d\d?)?")
_MEASURE = re.compile(
    rf"(?P<open>\()?(?P<minus>-)?(?P<before>[{CURRENCIES}]|(?:USD|EUR|GBP) )? ?(?P<number>[-+]?[\d.,' ]*\d) ?"
    rf"(?P<after>[{CURRENCIES}%]|[^\W\d_]{{1,8}}(?:[/·][^\W\d_]{{1,3}})?|°[CF]?)?\.?(?(open)\))"
)
_MONTH = re.compile(r"\d{4}-\d\d|[A-Za-z]{3,9} \d{4}")
_NOTHING = frozenset(["", "-", "--", "—", "–", "n/a", "null", "none", "#n/a"])


def is_blank(cell: str) -> bool:
    return cell.lower() in _NOTHING


def measure(cell: str) -> tuple[float, str] | None:
    """The number and unit of "5.5 Nm" or "$1,200". A number in brackets is negative, as accountants write it."""
    if _PLAIN.fullmatch(cell):
        return float(cell), ""
    if not (match := _MEASURE.fullmatch(cell if cell.isascii() else normalise(cell))):
        return None
    number = read_number(match["number"], ".")
    if number is None and (number := read_number(match["number"], ",")) is None:
        return None
    sign = -1 if match["open"] or match["minus"] else 1
    return sign * float(number), (match["before"] or match["after"] or "").strip()


def date_of(cell: str) -> datetime.date | None:
    """A month alone counts as its first day."""
    if _MONTH.fullmatch(cell):
        return read_date(f"{cell}-01" if cell[0].isdigit() else f"1 {cell}")
    try:
        return datetime.date.fromisoformat(cell[:10]) if cell[4:5] == "-" else read_date(cell)
    except ValueError:
        return read_date(cell)
