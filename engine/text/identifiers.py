"""Part numbers, serials and document ids: tokens that must match exactly, however they are typed."""

import re
from itertools import pairwise

from engine.text.normalise import RUN, fold, normalise

_TOKEN = re.compile(r"[A-Za-z0-9]+(?:[-_./][A-Za-z0-9]+)*")
_QUANTITY = re.compile(r"\d+(?:[.,/]\d+)?(?:-?[A-Za-z]{1,4}(?:[/.-][A-Za-z]{1,3})?)?")
_LONG_NUMBER = re.compile(r"\d{5,}[A-Za-z]*")


def is_identifier(token: str) -> bool:
    """Whether a token names a thing (AB-12, E21, 0412-77, 100234) rather than measures it (12, 4.5, 88kg)."""
    if not any(map(str.isdigit, token)):
        return False
    return _LONG_NUMBER.fullmatch(token) is not None or _QUANTITY.fullmatch(token) is None


def identifiers(text: str) -> list[str]:
    """The identifiers in a text as they are written there, in order, each once."""
    found: dict[str, str] = {}
    for token in _TOKEN.findall(normalise(text)):
        if is_identifier(token):
            found.setdefault(identifier_key(token), token)
    return list(found.values())


def identifier_key(identifier: str) -> str:
    """What AB-12-3, ab12-3 and "AB 12 3" share, and AB-12-30 and AB-123 do not."""
    return "-".join(RUN.findall(fold(identifier)))


def identifier_pattern(identifier: str) -> re.Pattern[str]:
    """Finds this identifier or name in normalised text, with any separators and case, but not inside a longer one."""
    runs = identifier_key(identifier).split("-")
    pattern = re.escape(runs[0])
    for before, run in pairwise(runs):
        pattern += r"[-_./ ]" if before.isdigit() and run.isdigit() else r"[-_./ ]?"
        pattern += re.escape(run)
    return re.compile(rf"(?<![^\W_])(?<!\w-){pattern}(?![^\W_])(?![-.]\d)", re.IGNORECASE)


def shape(identifier: str) -> str:
    """The identifier with each digit as 9 and each letter as A: AB-12 gives AA-99."""
    return re.sub(r"[^\W\d_]", "A", re.sub(r"\d", "9", normalise(identifier)))
