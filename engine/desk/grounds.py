"""Which of a supervisor's documents their answer may rest on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.documents.model import Document
from engine.search.view import View
from engine.text.normalise import fold

# One or two bare digits turn up in any document by chance.
_FIGURE = re.compile(r"\w*\d[\w.,-]*\w")
_NUMBER = re.compile(r"[\d.,]+")
_MOST = 8


@dataclass(frozen=True)
class Ground:
    document: Document
    # The answer holds a figure or a code that stands in this document, and that the question did not give.
    is_likely: bool


def grounds(question: str, answer: str, cited: Sequence[str], view: View) -> list[Ground]:
    """The documents that were `cited`, and those that best match, the likely ones first. Blocks."""
    return _grounds(question, answer, _figures(answer) - _figures(question), cited, view)


def new_grounds(question: str, answer: str, before: str, view: View) -> list[str]:
    """The ids of the documents that hold a figure which was typed in since the wording `before`. Blocks."""
    # A code in the question says what it is about. A bare number there may give a price away.
    numbers = {figure for figure in _figures(question) if _NUMBER.fullmatch(figure)}
    figures = (_figures(answer) - _figures(question) | numbers) - _figures(before)
    found = _grounds(question, answer, figures, (), view) if figures else []
    return [ground.document.id for ground in found if ground.is_likely]


def _grounds(question: str, answer: str, figures: set[str], cited: Sequence[str], view: View) -> list[Ground]:
    hits = view.search(f"{question} {answer}", limit=_MOST)
    likely = {hit.document.id for hit in hits if figures & _figures(hit.piece)}
    documents = {
        document.id: document for document in (*filter(None, map(view.document, cited)), *(h.document for h in hits))
    }
    found = [Ground(document, name in likely) for name, document in documents.items() if not document.quoted_whole]
    return sorted(found, key=lambda ground: not ground.is_likely)[:_MOST]


def _figures(text: str) -> set[str]:
    return {figure for figure in _FIGURE.findall(fold(text)) if len(figure) > 2}
