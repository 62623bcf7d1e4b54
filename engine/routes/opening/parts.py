"""The next part of what is being read: as much as one reply holds, read afresh through the reader's view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from engine.answer.compose import source_lines
from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import Line, as_markdown, headline, note, plain
from engine.answer.reply import MOST_SECTIONS, ROOM
from engine.answer.spans import Span, whole
from engine.documents.model import Block, Document, Section
from engine.search.view import View
from engine.text.sentences import sentence_spans

_LONGEST_LINE = 900
_LONGEST_HEADING = 150

# The same words whether it is gone, changed or forbidden.
GONE = "That has changed since my reply, or it is not among the documents you can read. Please ask again."
_MORE = 'There is more. Say "next" to read on.'
_MORE_WITH_WARNINGS = 'There is more, with a warning. Say "next", and read it all before you begin.'


@dataclass(frozen=True)
class Part:
    findings: Findings
    rest: tuple[Span, ...] = ()


@dataclass(frozen=True)
class _Row:
    """One line of a section, or a sentence of a very long one. It belongs to the `index`th place."""

    index: int
    document: Document
    section: Section
    block: Block
    start: int
    text: str
    page: int | None


def readable(document_id: str, view: View) -> Document | None:
    """A document of the view, or the text of one of its skills."""
    of_skills = (d for skill in view.skills for d in skill.documents if d.access.allows(view.groups))
    return view.document(document_id) or next((d for d in of_skills if d.id == document_id), None)


def more_to_come(*, warns: bool) -> Fact:
    return Fact((note(_MORE_WITH_WARNINGS if warns else _MORE),))


def first_part(spans: Sequence[Span], view: View, title: str = "") -> Part:
    """Nothing is shown unless every span is still there: a procedure must not go on with a step missing."""
    places: list[tuple[Span, Document, Section]] = []
    for span in spans:
        document = readable(span.document, view)
        if document is None or (section := span.section_in(document)) is None:
            return Part(Findings("smalltalk", facts=(Fact((plain(GONE),)),)))
        places.append((span, document, section))
    shown, following = _fill(_rows(places), title, view)
    if not shown:
        return Part(Findings("smalltalk", facts=(Fact((plain("There is no text to show there."),)),)))
    facts = _facts(shown, title)
    if following is None:
        return Part(Findings("answered", facts=facts))
    span = spans[following.index]
    resumed = whole(following.document, following.section, onward=span.onward)
    rest = (resumed.model_copy(update={"start": following.start, "end": span.end}), *spans[following.index + 1 :])
    warns = any(row.block.kind == "warning" for row in _rest_of_section(following, span))
    return Part(Findings("answered", facts=facts, caveats=(more_to_come(warns=warns),)), rest)


def _rest_of_section(row: _Row, span: Span) -> Iterator[_Row]:
    if row.section.has("warning"):
        yield from _section_rows(row.index, row.document, row.section, row.start, span.end)


def _rows(places: Sequence[tuple[Span, Document, Section]]) -> Iterator[_Row]:
    for index, (span, document, section) in enumerate(places):
        yield from _section_rows(index, document, section, span.start, span.end)
        for later in document.sections if span.onward else ():
            if later.number > section.number:
                yield from _section_rows(index, document, later, 0, None)


def _section_rows(index: int, document: Document, section: Section, start: int, end: int | None) -> Iterator[_Row]:
    offset = 0
    for block in section.blocks:
        for line, page in block.lines():
            at, offset = offset, offset + len(line) + 1
            if end is not None and at >= end:
                return
            if offset <= start or block.kind == "navigation":
                continue
            first = max(start - at, 0)
            first = first if line[:first].strip() else 0
            text = line[first : None if end is None else end - at]
            cuts = sentence_spans(text) if len(text) > _LONGEST_LINE else [(0, len(text))]
            for left, right in cuts:
                if text[left:right].strip():
                    yield _Row(index, document, section, block, at + first + left, text[left:right], page)


def _fill(rows: Iterator[_Row], title: str, view: View) -> tuple[list[_Row], _Row | None]:
    """The rows that fit, and the first that does not."""
    shown: list[_Row] = []
    room, sections = ROOM - len(as_markdown([_heading(title)])), 0
    for row in rows:
        room -= len(as_markdown([_line(row)])) + 2
        if not shown or shown[-1].section is not row.section:
            sections += 1
            named = source_lines([Evidence(row.document, row.section, "", page=row.page)], view.products)
            is_new_document = not shown or shown[-1].document is not row.document
            room -= len(as_markdown([_heading(row.section.heading)])) + 2
            room -= len(as_markdown(named)) + 2 if is_new_document else len(row.section.heading) + 30
        if shown and (room < 0 or sections > MOST_SECTIONS):
            cut = _best_cut([*shown, row])
            return shown[:cut], [*shown, row][cut]
        shown.append(row)
    return shown, None


def _best_cut(rows: Sequence[_Row]) -> int:
    """A warning stays whole and with what follows it. A section that has barely begun waits for the next part."""
    cut = len(rows) - 1
    begun = next(place for place, row in enumerate(rows) if row.section is rows[-1].section)
    if begun and sum(len(row.text) for row in rows[begun:cut]) < ROOM // 4:
        return begun
    while cut > begun and rows[cut - 1].block.kind == "warning":
        cut -= 1
    return cut or len(rows) - 1


def _facts(rows: Sequence[_Row], title: str) -> tuple[Fact, ...]:
    """One for each document, so that its source is named once."""
    facts: list[Fact] = []
    for _, of_document in groupby(rows, lambda row: id(row.document)):
        lines, evidence = [_heading(title)] if title and not facts else [], []
        for _, of_section in groupby(of_document, lambda row: id(row.section)):
            first, *_ = own = list(of_section)
            heading = _heading(first.section.heading, continued=_is_continued(first))
            lines += [heading] * (heading not in lines[-1:]) + [_line(row) for row in own]
            quote = "\n".join(row.text for row in own)
            evidence.append(Evidence(first.document, first.section, quote, page=first.page))
        facts.append(Fact(tuple(lines), tuple(evidence)))
    return tuple(facts)


def _is_continued(row: _Row) -> bool:
    return next(_section_rows(0, row.document, row.section, 0, None)).start < row.start


def _heading(text: str, *, continued: bool = False) -> Line:
    return headline(text[:_LONGEST_HEADING] + " (continued)" * continued)


def _line(row: _Row) -> Line:
    kind = row.block.kind
    return Line(style=kind if kind in ("warning", "code") else "quote", text=row.text)
