"""Puts kept answers into replies: in place of the documents' answer, or ahead of a passage that they correct."""

from collections.abc import Sequence
from dataclasses import replace

from engine.answer.compose import compose
from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import Line, note, plain, quoted
from engine.answer.reply import Citation, Reply
from engine.answer.request import Request
from engine.desk.kept_matching import Likeness, held_by, likenesses
from engine.documents.access import Access
from engine.documents.model import Document
from engine.search.view import View
from engine.text.sentences import sentence_spans
from engine.text.terms import terms

_PASSAGE_ROUTES = ("search", "follow")
# Fewer, as in "Dry", would be found in any row.
_FEWEST_TERMS = 3


def with_kept(findings: Findings, request: Request, view: View) -> Findings:
    """`findings` are the documents' own answer. A recall check and a proposal are never replaced. Blocks."""
    findings = _as_written(findings)
    is_checked = findings.verdicts or request.intent == "recall" or findings.status == "awaiting_approval"
    if not (found := likenesses(request, view)):
        return findings
    best = found[0]
    if (
        is_checked
        or best.fit == "other"
        or (best.fit == "near" and _documents_do_better(findings, best, request, view))
    ):
        # Only its question is shown, so that no one takes its "yes" for theirs.
        offered = Evidence(best.document, best.document.sections[0], "")
        return replace(findings, others=(*findings.others[:2], offered))
    lines = [*_warning(best, request), *_words(best.document)]
    others = findings.evidence[:1] if findings.route in _PASSAGE_ROUTES else ()
    fact = Fact(tuple(lines), (_whole(best.document),))
    return Findings(
        "answered", "search", (fact,), others=(*others, *findings.others), sure=best.fit == "same", steps=findings.steps
    )


def with_corrections(reply: Reply, view: View) -> Reply:
    """Any reply that quotes a corrected passage opens with the correction, and offers no such passage beneath it."""
    corrections = [document for document in view.kept if document.corrects]
    if not corrections:
        return reply
    others = tuple(other for other in reply.others if not any(_corrects(each, other) for each in corrections))
    cited = {citation.source for citation in reply.citations}
    due = [each for each in corrections if each.id not in cited and any(_corrects(each, c) for c in reply.citations)]
    if not due:
        return reply.model_copy(update={"others": others})
    heading = plain("A supervisor has corrected a passage that is quoted below.")
    facts = tuple(Fact((heading, *_words(each)), (_whole(each),)) for each in due)
    first, rest = compose(Request(""), Findings("answered", facts=facts), []), list(reply.lines)
    # A verdict stays the first line. A figure in bold would be the very one that was corrected.
    opening = [rest.pop(0)] if reply.verdicts else []
    if reply.route in _PASSAGE_ROUTES and not reply.opened:
        rest = [line for line in rest if line.style != "headline"]
    citations = (*reply.citations, *first.citations) if reply.verdicts else (*first.citations, *reply.citations)
    return reply.model_copy(
        update={
            "lines": (*opening, *first.lines, plain("Before that correction:"), *rest),
            "citations": citations,
            "others": tuple(other for other in others if other.source not in first.documents),
            "access": Access.all_of([reply.access, first.access]),
            "documents": (*reply.documents, *first.documents),
        }
    )


def _whole(document: Document) -> Evidence:
    return Evidence(document, document.sections[0], document.sections[0].text)


def _words(document: Document) -> list[Line]:
    """With no headline: "Not 12 Nm, use 8" has no one figure that code could pick."""
    return [note(f"Written for the question: {document.sections[0].heading}"), *quoted(document.sections[0].text)]


def _as_written(findings: Findings) -> Findings:
    """A tool may have led to a kept answer by its id, or by a part number in it."""
    kept = {passage.document.id: passage.document for passage in findings.evidence if passage.document.quoted_whole}
    if not kept:
        return findings
    facts = (*findings.facts, *(Fact(tuple(_words(document)), (_whole(document),)) for document in kept.values()))
    evidence = tuple(passage for passage in findings.evidence if passage.document.id not in kept)
    return replace(findings, facts=facts, evidence=evidence)


def _warning(likeness: Likeness, request: Request) -> list[Line]:
    if likeness.fit == "same":
        return []
    said = ["A supervisor answered a similar question. Check that it fits yours."]
    if (products := likeness.document.products) and set(products) != set(request.products):
        said.append(f"It is for the {' and '.join(products)}.")
    if likeness.lacking:
        said.append(f"It does not mention: {', '.join(topic.word for topic in likeness.lacking)}.")
    return [plain(" ".join(said))]


def _documents_do_better(findings: Findings, likeness: Likeness, request: Request, view: View) -> bool:
    """An answer to a narrower or a wider question gives way to a passage that holds as much of this one."""
    if findings.status == "clarify":
        return bool(likeness.document.products or view.understand(request.text).wants.is_a_measure)
    if findings.status != "answered":
        return False
    if findings.route not in _PASSAGE_ROUTES:
        return True
    if not (findings.sure or likeness.lacking) and view.understand(request.text).wants.is_a_measure:
        # The closest passage may name the thing and lack its value.
        return False
    passage = " ".join(f"{each.document.title} {each.section.heading} {each.quote}" for each in findings.cited)
    things = [topic for topic in likeness.held if not topic.is_a_measure]
    # A supervisor's answer to all of a shorter question is no worse for the asker's other words.
    is_wider = not likeness.unasked and held_by(passage, likeness.lacking) == 0 and not findings.sure
    return held_by(passage, things) == len(things) and bool(findings.sure or request.products) and not is_wider


def _corrects(correction: Document, citation: Citation) -> bool:
    """A row is quoted with more or fewer of its columns, so one statement need only hold the other."""
    wrong = [quote for source, quote in correction.corrects if source.casefold() == citation.source.casefold()]
    shown = _statements([citation.quote]) if wrong else []
    return any(old <= new or new <= old for old in _statements(wrong) for new in shown)


def _statements(quotes: Sequence[str]) -> list[set[str]]:
    rows = (row for quote in quotes for row in quote.splitlines())
    found = (
        set(terms(row[start:end]))
        for row in rows
        for start, end in ([(0, len(row))] if " · " in row else sentence_spans(row))
    )
    return [each for each in found if len(each) >= _FEWEST_TERMS]
