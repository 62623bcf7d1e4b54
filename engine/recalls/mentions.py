"""Where an identifier is written. A list of serials may name its part in each of 50,000 rows."""

from weakref import WeakKeyDictionary

from engine.documents.model import Document, Section
from engine.search.view import View

_MOST_KEPT = 5000
_FOUND: WeakKeyDictionary[View, dict[str, list[tuple[Document, Section]]]] = WeakKeyDictionary()


def sections_naming(identifier: str, view: View) -> list[tuple[Document, Section]]:
    """Each section once."""
    known = _FOUND.setdefault(view, {})
    if (found := known.get(identifier)) is None:
        if len(known) > _MOST_KEPT:
            known.clear()
        found = known[identifier] = list({id(place[1]): place for place in view.mentions(identifier)}.values())
    return found
