"""A model's first request: the thread, the reader's products and tables, the best sections, and the rules' reply."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from engine.agent.passages import passages, with_products
from engine.agent.reasoner import Outcome
from engine.agent.tool import Observation, Run, listed
from engine.answer.findings import Evidence, Findings
from engine.answer.reply import Reply
from engine.answer.request import Request
from engine.answer.stock import documents_behind
from engine.answer.surroundings import clipped
from engine.documents.model import Document
from engine.routes.router import GOING_ON
from engine.search.pieces import Piece
from engine.search.view import View
from engine.tables.columns import Column
from engine.tables.sheets import Sheet, sheets
from engine.text.terms import terms

_SECTIONS = 10
_BESIDE_AN_OFFER = 4
_MOST_PRODUCTS = 40
_MOST_TABLES = 6
_FEW_VALUES = 8
_LONGEST_TURN = 400
_LONGEST_OFFER = 1200


def opening(by_rule: Outcome, message: str, thread: Sequence[Reply], view: View, room: int) -> tuple[Run, str]:
    """The run, and the words that start it. `room` is for the passages, in characters. Blocks."""
    request, findings = by_rule.request, by_rule.findings
    offer = findings if _is_worked_out(request, findings) else None
    most = _BESIDE_AN_OFFER if offer and offer.status == "answered" else _SECTIONS
    evidence = passages(_pieces(request, message, thread, view), request.in_full, view, most, room * most // _SECTIONS)
    evidence += [] if offer else _not_among(findings.evidence, evidence, view)
    products = tuple(dict.fromkeys([*request.products, *view.products.names]))[:_MOST_PRODUCTS]
    tables = _tables(request, view)
    told = [(reply, _documents(reply, view)) for reply in thread]
    seen = [
        *documents_behind(products, view),
        *(document for sheet in tables for document in sheet.documents),
        *(document for _, documents in told for document in documents or ()),
        *(skill.body for skill in view.skills),
        *((*offer.consulted, *(passage.document for passage in offer.cited)) if offer else ()),
    ]
    known = [
        f"Products: {', '.join(products)}" if products else "",
        "\n".join(["Tables for query:", *map(_described, tables)]) if tables else "",
        offered(offer) if offer else "",
        "\n".join(["The thread so far:", *(_turn(reply, d is not None) for reply, d in told)]) if told else "",
    ]
    given = Observation("\n\n".join(filter(None, known)), tuple(evidence), consulted=tuple(seen))
    run = Run(request, view, given=given, typed="\n".join([*(r.message for r in thread), message]), offer=offer)
    taken = f"\nCode takes it to be about: {', '.join(request.products)}" if request.products else ""
    parts = ["\n\n".join(listed(evidence)) or "No passage matched.", given.summary, f"Question: {message}{taken}"]
    return run, "\n\n".join(filter(None, parts))


def offered(findings: Findings) -> str:
    before, after = (
        [line.text for fact in facts for line in fact.lines] for facts in (findings.facts, findings.caveats)
    )
    words = "\n".join([*before, *(passage.quote for passage in findings.evidence), *findings.options, *after])
    return f"Reply by code (if it fits the question, finish with accept):\n{clipped(words, _LONGEST_OFFER)}"


def _is_worked_out(request: Request, findings: Findings) -> bool:
    """As against a passage that search picked, which the model can pick as well."""
    if findings.status == "not_found":
        return findings.route != "search"
    is_computed = findings.route not in ("search", "follow") or request.intent in GOING_ON
    return is_computed or (findings.status == "answered" and bool(findings.facts))


def _pieces(request: Request, message: str, thread: Sequence[Reply], view: View) -> Iterator[Piece]:
    """The rules may have misjudged whether the message leans on the last one, so both readings are searched."""
    matches = view.rank(request.text, request.products, subject=request.subject).matches
    pieces = [match.piece for match in matches]
    if not thread:
        return iter(pieces)
    words = f"{thread[-1].question or thread[-1].message} {message}"
    leaning = [match.piece for match in view.rank(words, request.products or thread[-1].products).matches]
    return filter(None, chain.from_iterable(zip_longest(pieces, leaning)))


def _not_among(quoted: Sequence[Evidence], shown: Sequence[Evidence], view: View) -> list[Evidence]:
    """What the rules reached beyond the best sections: the stages of a job, or the target of a pointer."""

    def is_shown(passage: Evidence) -> bool:
        own = "\n".join([passage.section.heading, *(e.quote for e in shown if e.section is passage.section)])
        return all(line in own for line in passage.quote.splitlines())

    return [with_products(replace(e, lead="", aside=False), view) for e in quoted if not is_shown(e)]


def _tables(request: Request, view: View) -> list[Sheet]:
    """The files of records, those first that share most words with the question."""
    asked = set(terms(request.in_full))
    data = [sheet for sheet in sheets(view) if sheet.is_data]
    shared = {sheet: len(asked.intersection(terms(f"{sheet.title} {_described(sheet)}"))) for sheet in data[:200]}
    return sorted(shared, key=lambda sheet: -shared[sheet])[:_MOST_TABLES]


def _described(sheet: Sheet) -> str:
    return clipped(f"- {sheet.name}: {', '.join(map(_column, sheet.columns))}", _LONGEST_TURN * 2)


def _column(column: Column) -> str:
    is_a_choice = column.kind == "text" and not column.holds_identifiers and 0 < len(column.values) <= _FEW_VALUES
    return f"{column.header} ({'|'.join(column.values)})" if is_a_choice else column.header


def _documents(reply: Reply, view: View) -> list[Document] | None:
    """None if the asker may no longer read one of them."""
    further = {d.id: d for d in (*view.superseded, *(d for skill in view.skills for d in skill.documents))}
    documents = [view.document(name) or further.get(name) for name in reply.documents]
    readable = [document for document in documents if document and document.access.allows(view.groups)]
    return readable if len(readable) == len(documents) else None


def _turn(reply: Reply, is_readable: bool) -> str:
    lines = [line.text for line in reply.lines if line.style != "source"]
    labels = "".join(f" [{citation.source}#{citation.number}]" for citation in reply.citations[:2])
    said = clipped(" ".join([*lines, *reply.options]), _LONGEST_TURN) + labels if is_readable else "(not shown)"
    return f"Asker: {clipped(reply.message, _LONGEST_TURN)}\nYou: {said}"
