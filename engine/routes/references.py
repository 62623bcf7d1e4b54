"""Where a passage points: along a link, to a document's id, or to the document about a part that it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.answer.findings import Evidence
from engine.documents.model import Document, Section
from engine.search.view import View
from engine.text.identifiers import identifier_pattern, identifiers, is_identifier
from engine.text.normalise import normalise, words
from engine.text.sentences import sentence_spans

_MOST_ROWS = 2000
_POINTS = re.compile(
    r"\b(?:see|refer to|follow|per|according to|described in|procedure|instruction)s? $", re.IGNORECASE
)


@dataclass(frozen=True)
class Reference:
    """`origin` is the sentence or row that points. A link may name one section of its target."""

    origin: Evidence
    target: Document
    section: Section | None = None


def passages(document: Document, section: Section) -> Iterator[Evidence]:
    """A section's sentences and rows."""
    for block in section.blocks:
        if block.table:
            texts = [block.table.row_text(index) for index in range(min(len(block.table.rows), _MOST_ROWS))]
        else:
            texts = [block.text[start:end] for start, end in sentence_spans(block.text)]
        yield from (Evidence(document, section, text, page=block.page) for text in texts)


def references(origin: Evidence, view: View) -> list[Reference]:
    """The links and document ids in a passage that lead to another document of the view."""
    found = {}
    for name in [*identifiers(origin.quote), *(word.strip(".,;:()") for word in origin.quote.split() if "-" in word)]:
        if target := view.document(name) or _filed_under(name, origin.quote, view):
            found[target.id] = Reference(origin, target)
    for link in origin.section.links:
        file, _, fragment = link.target.partition("#")
        if link.text and link.text in origin.quote and (target := _linked(file, view)):
            section = next((s for s in target.sections if fragment and words(s.heading) == words(fragment)), None)
            found[target.id] = Reference(origin, target, section)
    return [reference for reference in found.values() if reference.target is not origin.document]


def part_references(origin: Evidence, view: View) -> list[Reference]:
    """The documents whose titles hold a part number of the passage."""
    found: dict[str, Reference] = {}
    for name in identifiers(origin.quote):
        if not view.products.named_in(name):
            pattern = identifier_pattern(name)
            about = (d for d in view.documents if d is not origin.document and pattern.search(normalise(d.title)))
            found |= {document.id: Reference(origin, document) for document in about}
    return list(found.values())


def _filed_under(name: str, text: str, view: View) -> Document | None:
    """For "see AB-12", the one document whose file name or title opens with that number."""
    pattern = identifier_pattern(name)
    if not is_identifier(name) or not any(_POINTS.search(text, 0, match.start()) for match in pattern.finditer(text)):
        return None
    found = [
        document
        for document in view.documents
        if any(
            words(label)[: len(words(name))] == words(name)
            for label in (document.file.rpartition("/")[2], document.title)
        )
    ]
    return found[0] if len(found) == 1 and not view.products.named_in(name) else None


def _linked(file: str, view: View) -> Document | None:
    # Site generators leave the ending off a link.
    return next((d for d in view.documents if file and file in (d.file, d.file.rpartition(".")[0], d.url)), None)
