"""The tools, the warnings or one step of the thread's procedure, and never those of another."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import headline
from engine.answer.request import Request
from engine.answer.spans import Span, whole
from engine.documents.model import Document, Section
from engine.search.view import View
from engine.text.sentences import sentence_spans

_HEADED = {
    "tools": re.compile(r"\b(?:tools?|equipment|materials|you(?: will|'ll)? need|prerequisites?)\b", re.IGNORECASE),
    "warnings": re.compile(r"\b(?:safety|warnings?|(?:pre)?cautions?|dangers?|hazards?)\b", re.IGNORECASE),
}
_SAID = {
    "tools": re.compile(r"\b(?:tools?|you(?: will|'ll)? need|us(?:e|ing) an?)\b", re.IGNORECASE),
    "warnings": re.compile(r"\b(?:warning|caution|danger|never|do not|don't|must not|careful)\b", re.IGNORECASE),
}
_STEP_HEADING = re.compile(r"\W*step (\d+)|(\d+)[.)] ", re.IGNORECASE)
_STEP = re.compile(r"^(\d+)\. .*(?:\n(?!\d+\. ).*)*", re.MULTILINE)
_MOST_SECTIONS = 4
_SHORT_DOCUMENT = 12
_LONGEST_QUOTE = 2400


def procedure_in(cited: Sequence[Evidence]) -> tuple[Span, ...]:
    """The sections with the steps that an answer came from, or a short document's only ones, or else its own."""
    if not (documents := [passage.document for passage in cited if not passage.aside]):
        return ()
    document = next((passage.document for passage in cited if _has_steps(passage.section)), documents[0])
    own = {passage.section.number for passage in cited if passage.document is document}
    stepped = [section for section in document.sections if _has_steps(section)]
    sections = [section for section in stepped if section.number in own] or _only_steps(document)
    sections = sections or [document.sections[number - 1] for number in sorted(own)]
    return tuple(whole(document, section) for section in sections)


def from_procedure(request: Request, view: View) -> Findings | None:
    """None if the procedure has changed or gone, or if it was a plain passage that says nothing of this."""
    document = view.document(request.procedure[0].document)
    found = [span.section_in(document) for span in request.procedure] if document else [None]
    sections = [section for section in found if section]
    if document is None or len(sections) < len(found):
        return None
    if request.intent == "step":
        evidence, lacking = _step(document, sections, request.step), "has no such step"
    else:
        # What a page says ahead of its first steps holds for the later ones too.
        opening = list(takewhile(lambda other: not _has_steps(other), _family(document, sections[0])))
        opening = [other for other in opening if other.number < sections[0].number]
        evidence = list(_notes(document, sections, _leading_up(document, sections[0]), request.intent))
        evidence = evidence or list(_notes(document, [], opening, request.intent))
        lacking = f"lists no {request.intent}"
    if not (evidence or any(map(_has_steps, sections))):
        return None
    if not evidence:
        said = Fact((headline(f"That procedure {lacking}."),))
        return Findings("not_found", "search", (said,), consulted=(document,))
    sizes = [sum(len(passage.quote) for passage in evidence[: count + 1]) for count in range(len(evidence))]
    fitting = max(sum(size <= _LONGEST_QUOTE for size in sizes[:_MOST_SECTIONS]), 1)
    return Findings("answered", "search", evidence=tuple(evidence[:fitting]), rest=tuple(evidence[fitting:]))


def _only_steps(document: Document) -> list[Section]:
    """The one section of a short document that has steps."""
    stepped = list(filter(_has_steps, document.sections)) if len(document.sections) <= _SHORT_DOCUMENT else []
    return stepped if len(stepped) == 1 else []


def _has_steps(section: Section) -> bool:
    return section.has("steps") or bool(_STEP_HEADING.match(section.heading))


def _step(document: Document, sections: list[Section], number: int) -> list[Evidence]:
    """With the warnings that stand right before it."""
    headed = [(int(m[1] or m[2]), s) for s in _family(document, sections[0]) if (m := _STEP_HEADING.match(s.heading))]
    steps = [(n, Evidence(document, s, f"{s.heading}\n{s.text}", page=s.page)) for n, s in headed]
    if len(headed) < 2 or not _STEP_HEADING.match(sections[0].heading):
        steps = []
        for section in sections:
            warnings: list[str] = []
            for block in section.blocks:
                for step in _STEP.finditer(block.text) if block.kind == "steps" else ():
                    quote, warnings = "\n".join([*warnings, step[0]]), []
                    steps.append((int(step[1]), Evidence(document, section, quote, page=block.page)))
                warnings += [block.text] if block.kind == "warning" else []
    return [step for _, step in steps[-1:]] if number < 0 else [step for n, step in steps if n == number]


def _family(document: Document, section: Section) -> list[Section]:
    parent = section.path[:-1]
    return [other for other in document.sections if other.path[: len(parent)] == parent]


def _leading_up(document: Document, section: Section) -> list[Section]:
    """Back as far as another procedure."""
    earlier = [other for other in _family(document, section) if other.number < section.number]
    return list(takewhile(lambda other: not _has_steps(other), reversed(earlier)))[::-1]


def _notes(document: Document, sections: list[Section], earlier: list[Section], kind: str) -> Iterator[Evidence]:
    """From its own sections, and from the earlier ones that are headed so or introduce them."""
    parent = sections[0].path[:-1] if sections else (document.title,)
    before = [other for other in earlier if _HEADED[kind].search(other.heading) or other.path == parent]
    if sections and _only_steps(document) == sections:
        # The whole page is this one procedure, whatever its other sections are headed.
        before = [other for other in document.sections if other not in sections]
    for section in (*before, *sections):
        is_headed = section in before and _HEADED[kind].search(section.heading) is not None
        lines: list[str] = []
        for block in section.blocks:
            text = block.full_text
            # "You need:" is followed by its list.
            if is_headed or (kind, block.kind) == ("warnings", "warning") or (lines and lines[-1].endswith(":")):
                lines.append(text)
            elif block.kind != "warning":
                lines += [text[a:b] for a, b in sentence_spans(text) if _SAID[kind].search(text[a:b])]
        if lines:
            yield Evidence(document, section, "\n".join(lines), page=section.page)
