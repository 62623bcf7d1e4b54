"""Which two revisions of a document a question means."""

import re
from collections.abc import Sequence

from engine.answer.request import Request
from engine.documents.model import Document
from engine.search.view import View
from engine.text.identifiers import identifier_pattern
from engine.text.normalise import words

REVISION = re.compile(r"\b(?:rev(?:ision)?s?|ver(?:sion)?s?|edition|issue|[rv](?=\d))\.? ?(\d+|[a-z]\b)", re.IGNORECASE)
_FURTHER = re.compile(r" (?:and|to|vs\.?|with|&) (\d+|[b-z])\b(?![-.]\d)", re.IGNORECASE)

# A backstop to the fitted intent, since a comparison shows values that no longer hold.
_OF_CHANGE = re.compile(
    r"\b(?:chang|diff|updat|new|old|rev|version|edition|issue|previous|earlier|compar|supersed|amend|alter|since"
    r"|used to|before|latest|vs\b|versus|[rv]\d)",
    re.IGNORECASE,
)

Pair = tuple[Document, Document]


def named_documents(text: str, view: View) -> list[Document]:
    """The documents whose ids the text holds, superseded ones too. An id that is a plain word does not count."""
    documents = (*view.superseded, *view.documents)
    return [d for d in documents if not d.id.isalpha() and identifier_pattern(d.id).search(text)]


def may_be_of_revisions(question: Request, view: View) -> bool:
    return _OF_CHANGE.search(question.text) is not None and bool(revision_pairs(question, view))


def revision_pairs(question: Request, view: View) -> list[Pair]:
    """Each as earlier and later. More than one: the question does not say which document it means."""
    named = named_documents(question.text, view)
    if len(named) == 2:
        first, second = sorted(named, key=lambda document: (document in view.documents, str(document.date)))
        return [(first, second)]
    histories = [history for document in view.documents if len(history := _history(document, view)) > 1]
    if named:
        histories = [history for history in histories if named[0] in history]
    elif question.products:
        histories = [h for h in histories if set(question.products) & set(view.products.of(h[0]))]
    asked = set(words(question.text))
    overlaps = [len(asked & set(words(history[0].title))) for history in histories]
    best = [history for history, overlap in zip(histories, overlaps, strict=True) if overlap == max(overlaps)]
    return [pair for history in best if (pair := _pick(history, question.text, named))]


def _history(document: Document, view: View) -> list[Document]:
    """The document and the readable ones that it replaced, newest first."""
    superseded = {old.id.casefold(): old for old in view.superseded}
    history = [document]
    for newer in history:
        history += [superseded.pop(name) for name in map(str.casefold, newer.supersedes) if name in superseded]
    return [document, *sorted(history[1:], key=lambda old: str(old.date or ""), reverse=True)]


def _pick(history: Sequence[Document], text: str, named: Sequence[Document]) -> Pair | None:
    wanted = {mark.casefold() for mark in _marks(text)}
    chosen = [document for document in history if document in named or wanted & _own_marks(document)]
    if not named and len(chosen) < len(wanted):
        return None
    if len(chosen) >= 2:
        return chosen[-1], chosen[0]
    place = history.index(chosen[0]) if chosen else 0
    if place and (place == len(history) - 1 or re.search(r"\b(?:since|from)\b", text, re.IGNORECASE)):
        return history[place], history[0]
    return history[place + 1], history[place]


def _marks(text: str) -> list[str]:
    marks = []
    for match in REVISION.finditer(text):
        further = _FURTHER.match(text, match.end())
        marks += [match[1], further[1]] if further else [match[1]]
    return marks


def _own_marks(document: Document) -> set[str]:
    heading = document.sections[0].path[0] if document.sections else ""
    names = " ".join([document.id, document.title, heading, document.file]).replace("-", " ").replace("_", " ")
    return {mark.casefold() for mark in REVISION.findall(names)}
