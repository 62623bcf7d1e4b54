""" "Did that, still stalls": the next passage on the same fault, and never one that the thread has seen."""

from collections.abc import Sequence
from dataclasses import replace

from engine.answer.excerpt import CLOSEST, excerpt
from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import headline
from engine.answer.request import Request
from engine.answer.spans import Span, whole
from engine.search.view import View

_MOST_TRIED = 12
_LEAST_COVER = 0.6
_SHORTEST = 40
_NO_MORE = Fact((headline("I found no further cause in the documents you can read."),))


def next_cause(request: Request, view: View) -> Findings:
    """A list of causes is read on first. After it come the other passages that fit the question, best first."""
    ranking = view.rank(request.text, request.products, subject=request.subject)
    passages = [_below(request.shown[-1], view)]
    for match in ranking.matches[:_MOST_TRIED]:
        if match.fit.cover >= _LEAST_COVER * ranking.matches[0].fit.cover and not match.piece.is_record:
            passages.append(excerpt(match.piece, ranking.query, is_sure=False).evidence)
    for evidence in passages:
        unseen = tuple(new for passage in evidence if (new := _unseen(passage, request.shown)).quote)
        if sum(len(passage.quote) for passage in unseen if not passage.aside) >= _SHORTEST:
            return Findings("answered", "search", evidence=unseen, sure=False)
    return Findings("not_found", "search", (_NO_MORE,))


def _below(span: Span, view: View) -> tuple[Evidence, ...]:
    """What follows the last answer in its section. The next row of a table is about another fault."""
    document = view.document(span.document)
    section = span.section_in(document) if document else None
    if not (document and section and span.end) or any(block.table for block in section.blocks):
        return ()
    room, lines = CLOSEST, section.text[span.end :].strip().split("\n")
    fitting = [line for line in lines if (room := room - len(line)) >= 0]
    return (Evidence(document, section, "\n".join(fitting), page=section.page),)


def _unseen(passage: Evidence, shown: Sequence[Span]) -> Evidence:
    place, text = whole(passage.document, passage.section), passage.section.text
    seen = "\n".join(text[s.start : s.end] for s in shown if (s.document, s.digest) == (place.document, place.digest))
    lines = [line for line in passage.quote.split("\n") if line.strip("… ") not in seen]
    return replace(passage, quote="" if lines == [passage.section.heading] else "\n".join(lines))
