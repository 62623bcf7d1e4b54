"""The search route: the one passage that answers, or "Which product?", or not found."""

from collections.abc import Collection

from engine.answer.findings import Evidence, Fact, Findings, Question
from engine.answer.lines import plain
from engine.search.view import View


def run(question: Question, view: View) -> Findings:
    if evidence := best_evidence(question, view):
        return Findings("answered", "search", evidence=evidence)
    return Findings("not_found", "search", facts=(Fact((plain("Not found in the documents you can read."),)),))


def best_evidence(question: Question, view: View, documents: Collection[str] | None = None) -> tuple[Evidence, ...]:
    """The words that answer the question, from the documents with these ids if any are given. Empty if none do."""
    hits = view.search(question.text, question.products, 1, documents)
    return tuple(Evidence(hit.document, hit.section, hit.piece, page=hit.block.page) for hit in hits)
