"""The addresses behind a quote's links. A quote is plain text, so "download it here" alone leads nowhere."""

import re
from collections.abc import Iterable

from engine.answer.findings import Evidence
from engine.answer.lines import Line, note

_ASKS_FOR_ONE = re.compile(r"\b(?:where|download|link|url|web ?site|address|buy|order|contact)s?\b", re.IGNORECASE)
_OUTSIDE = ("https://", "http://", "mailto:")
_MOST = 3


def address_lines(question: str, cited: Iterable[Evidence]) -> list[Line]:
    if not _ASKS_FOR_ONE.search(question):
        return []
    addresses = {
        address: link.text
        for evidence in cited
        for link in evidence.section.links
        if link.target.lower().startswith(_OUTSIDE) and link.text in evidence.quote
        if (address := link.target.removeprefix("mailto:")) not in evidence.quote
    }
    return [note(f"{text}: {address}") for address, text in list(addresses.items())[:_MOST]]
