"""Which of the pictures inside a document are worth seconds of OCR each."""

import re

from engine.documents.limits import MAX_SHOWN_PICTURES

_NOTICE = re.compile(
    r"\b(?:recall(?:s|ed|ing)?|bulletins?|campaign|stop[- ](?:sale|use|using|ride)|withdrawal|fsca|fsn"
    r"|(?:safety|hazard|product|field) (?:notice|notification|alert|advisory|action|correction))\b",
    re.IGNORECASE,
)
_UNITS = re.compile(r"\b(?:serials?|s/n|vins?|lots?|batch(?:es)?|date codes?|affected)\b", re.IGNORECASE)
_AFFECTED_UNITS = re.compile(
    r"\baffected (?:serial|unit|model|product|lot|batch)|\b(?:serials?|numbers|units) affected", re.IGNORECASE
)
_OPENING = 200
_LONGEST_NOTICE = 20_000
_LITTLE_TEXT = 400


def is_named_as_notice(name: str) -> bool:
    return bool(_NOTICE.search(name.replace("_", " ")))


def are_pictures_read(name: str, text: str, count: int, is_page: bool = False) -> bool:
    """In what may be a notice, and in a file that is little but pictures, unless it is a page of a site."""
    if count > MAX_SHOWN_PICTURES or len(text) > _LONGEST_NOTICE:
        return False
    is_titled = is_named_as_notice(f"{name} {text[:_OPENING]}")
    is_worded = _AFFECTED_UNITS.search(text) or (_NOTICE.search(text) and _UNITS.search(text))
    return bool(is_titled or is_worded) or (len(text) < _LITTLE_TEXT and not is_page)
