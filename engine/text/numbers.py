"""Numbers as people spell them."""

import re
from decimal import Decimal
from typing import Literal

from engine.text.normalise import normalise

DecimalMark = Literal[".", ","]


def _spelling(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(?P<sign>[-+]?)(?P<whole>{grouped}|\d+|(?=[{decimal}]))(?:[{decimal}](?P<fraction>\d+))?")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def plain_number(text: str, decimal: DecimalMark) -> str | None:
    """The whole text as 1234.50, if it is a number with this decimal mark. Its digits stay as they are."""
    match = _SPELLINGS[decimal].fullmatch(text if text.isascii() else normalise(text))
    if not match or not (match["whole"] or match["fraction"]):
        return None
    whole = match["sign"] + (re.sub(r"\D", "", match["whole"]) or "0")
    return f"{whole}.{match['fraction']}" if match["fraction"] else whole


def read_number(text: str, decimal: DecimalMark | None = None) -> Decimal | None:
    """The number that the whole text spells. None if it is none, or can be two (1,234) and `decimal` does not say."""
    marks: tuple[DecimalMark, ...] = (decimal,) if decimal else (".", ",")
    readings = {plain for mark in marks if (plain := plain_number(text.strip(), mark))}
    return Decimal(readings.pop()) if len(readings) == 1 else None
