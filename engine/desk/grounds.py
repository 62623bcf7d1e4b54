"""Which of a supervisor's documents their answer may rest on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.desk.kept_answer import ORIGIN
from engine.documents.model import Document
from engine.search.view import View
from engine.text.normalise import fold

# One or two bare digits turn up in any document by chance.
_FIGURE = re.compile(r"\w*\d[\w.,-]*\w")
_MOST = 8


@dataclass(frozen=True)
class Ground:
    document: Document
    # The answer holds a figure or a code that stands in this document, and that the question did not give.
    is_likely: bool


def grounds(question: str, answer: str, cited: Sequence[str], view: View) -> list[Ground]:
    """The documents that were `cited`, and those that best match, the likely ones first. Blocks."""
    figures = {figure for figure in _figures(answer) - _figures(question) if len(figure) > 2}
    hits = [
        hit
        for hit in view.search(f"{question} {answer}", limit=_MOST)
        if not hit.document.file.startswith(f"{ORIGIN}/")
    ]
    likely = {hit.document.id for hit in hits if figures & _figures(hit.piece)}
    documents = {
        document.id: document for document in (*filter(None, map(view.document, cited)), *(h.document for h in hits))
    }
    found = [Ground(document, name in likely) for name, document in documents.items()]
    return sorted(found, key=lambda ground: not ground.is_likely)[:_MOST]


def _figures(text: str) -> set[str]:
    return set(_FIGURE.findall(fold(text)))
