"""A procedure comes whole, in order, with its warnings."""

import re
from collections.abc import Sequence

from engine.answer.findings import Evidence
from engine.documents.model import Document, Section
from engine.search.matching import fit, weight_in
from engine.search.pieces import Piece
from engine.search.query import Query
from engine.search.terms import terms

# What is left of a reply's 3,000 characters and 5 sections, and what naming a source takes of them.
_ROOM = 2750
_MOST_SECTIONS = 5
_SOURCE_LINE = 60

_NUMBERED = re.compile(r"(?:step \d+|\d+[.)] )", re.IGNORECASE)
_PRECAUTIONS = re.compile(r"\b(?:safety|warnings?|cautions?|precautions?|before you)\b", re.IGNORECASE)


def procedure(piece: Piece, query: Query) -> tuple[tuple[Evidence, ...], bool]:
    """The steps that the question is after, if it is, and whether all of them fitted."""
    sections = _steps_asked_for(piece, query)
    if not sections:
        return (), True
    document = piece.document
    warnings = _warnings_before(document, sections[0])
    for essentials_only in (False, True):
        evidence = [*warnings, *(_quoted(document, section, essentials_only) for section in sections)]
        if (fitted := _fitted(evidence)) == evidence:
            return tuple(evidence), True
    return (tuple(fitted), False) if any(not passage.aside for passage in fitted) else ((), True)


def _steps_asked_for(piece: Piece, query: Query) -> list[Section]:
    if query.wants.kinds or not (query.wants.steps or piece.block.kind == "steps"):
        return []
    section, family = piece.section, _family(piece.document, piece.section)
    if _NUMBERED.match(section.heading) and query.wants.steps and _names_the_whole(piece, query):
        return [other for other in family if _NUMBERED.match(other.heading)]
    if _has_steps(section):
        return [section]
    with_steps = [other for other in family if _has_steps(other)]
    return with_steps if len(with_steps) == 1 and _names_the_whole(piece, query) else []


def _family(document: Document, section: Section) -> list[Section]:
    """The sections under the same heading, with that heading's own."""
    parent = section.path[:-1] or (section.path if section.heading == document.title else ())
    return [other for other in document.sections if parent in (other.path, other.path[:-1])]


def _names_the_whole(piece: Piece, query: Query) -> bool:
    """Whether the question names the heading above the section, and little that only this section has."""
    above = piece.headings[:-1] or piece.headings
    held = [topic for topic in fit(piece, query).held if not topic.is_optional]
    return weight_in(set(terms(above[-1])), held) > 0.6 * weight_in(set(terms(piece.passage)), held)


def _has_steps(section: Section) -> bool:
    return any(block.kind == "steps" for block in section.blocks)


def _warnings_before(document: Document, section: Section) -> list[Evidence]:
    """From the sections that lead up to it, back as far as another procedure."""
    found: list[Evidence] = []
    for other in reversed([other for other in _family(document, section) if other.number < section.number]):
        if _has_steps(other):
            break
        is_safety = _PRECAUTIONS.search(other.heading) is not None
        if is_safety or other.path == section.path[:-1] or other.number == section.number - 1:
            blocks = [block for block in other.blocks if block.kind == "warning"] or (other.blocks if is_safety else ())
            quote = "\n".join(block.full_text for block in blocks)
            if 0 < len(quote) <= _ROOM // 3:
                found.insert(0, Evidence(document, other, quote, page=blocks[0].page, aside=True))
    return found[-2:]


def _quoted(document: Document, section: Section, essentials_only: bool) -> Evidence:
    blocks = section.blocks
    if essentials_only and (places := [n for n, block in enumerate(blocks) if block.kind == "steps"]):
        blocks = tuple(b for n, b in enumerate(blocks) if b.kind == "warning" or places[0] <= n <= places[-1])
    lead = section.heading if _NUMBERED.match(section.heading) else ""
    return Evidence(document, section, "\n".join(block.full_text for block in blocks), lead, blocks[0].page)


def _fitted(evidence: Sequence[Evidence]) -> list[Evidence]:
    """As much as a reply has room for, cut between lines."""
    fitted, room = [], _ROOM
    for passage in evidence[:_MOST_SECTIONS]:
        document = passage.document
        room -= _SOURCE_LINE + len(
            f"{document.title}{document.id}{document.url}{passage.section.heading}{passage.lead}"
        )
        lines = []
        for line in passage.quote.split("\n"):
            room -= len(line) + 4
            if room < 0:
                break
            lines.append(line)
        if lines:
            fitted.append(
                Evidence(document, passage.section, "\n".join(lines), passage.lead, passage.page, passage.aside)
            )
    return fitted
