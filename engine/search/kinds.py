"""What people call a product without naming it: "the oven", or the name of its range."""

import re
from collections.abc import Iterable

from engine.documents.model import Document
from engine.text.terms import runs, terms

_END_OF_A_PHRASE = re.compile(
    r"[,.;:(]| (?:with|for|on|in|of|that|which|from|by|to|and|has|have|built|rated|made|designed)\b", re.IGNORECASE
)
_DEFINES = re.compile(r"\b(?:is|are) (?:an?|the|our) ")
_LONGEST_PHRASE = 8


def kind_terms(names: Iterable[str], documents: Iterable[Document]) -> frozenset[str]:
    """From one product's names and aliases, and the documents about it alone."""
    words = [*map(_of_name, names), *map(_of_opening, documents)]
    return frozenset(term for word in words if word.isalpha() and len(word) > 2 for term in terms(word))


def _of_name(name: str) -> str:
    """The range in "Atlas 20", and the noun in "twin pump"."""
    parts = runs(name) or [""]
    return parts[0] if any(map(str.isdigit, parts)) else parts[-1]


def _of_opening(document: Document) -> str:
    """The noun of the phrase that opens it: "Portable gas heater with ...", or "The A-1 is a gas heater for ..."."""
    blocks = document.sections[0].blocks if document.sections else ()
    if not blocks or blocks[0].kind != "paragraph":
        return ""
    phrase = _DEFINES.split(_END_OF_A_PHRASE.split(blocks[0].text, maxsplit=1)[0])[-1].split()
    return phrase[-1] if 1 < len(phrase) <= _LONGEST_PHRASE else ""
