"""Picks a question's route by rule, and runs the fixed routes. When unsure it is search."""

from collections.abc import Callable

from engine.answer.findings import Findings, Question, RouteName
from engine.documents.skill import Skill
from engine.recalls.question import is_recall_check
from engine.routes import calculate, compare, follow, listing, search
from engine.routes.processes import a_document_answers, matching_skill
from engine.search.view import View
from engine.tables.chains import is_chain
from engine.tables.sheets import sheets

# In order: the first that applies wins. A recall check leads, since no other route can give a verdict.
_TESTS: list[tuple[RouteName, Callable[[Question, View], bool]]] = [
    ("agent", is_recall_check),
    ("compare", compare.applies),
    ("agent", is_chain),
    ("calculate", calculate.applies),
    ("list", listing.applies),
    ("follow", follow.applies),
]
_FIXED: dict[RouteName, Callable[[Question, View], Findings | None]] = {
    "compare": compare.run,
    "calculate": calculate.run,
    "list": listing.run,
    "follow": follow.run,
}


def choose_route(question: Question, view: View) -> RouteName:
    if asked_process(question, view):
        return "agent"
    return next((name for name, applies in _TESTS if applies(question, view)), "search")


def asked_process(question: Question, view: View) -> Skill | None:
    """The skill whose steps are the answer, unless code can work it out for one item or a document answers."""
    if (skill := matching_skill(question, view)) is None:
        return None
    names_an_item = question.products or any(map(str.isdigit, question.text))
    if names_an_item and (is_recall_check(question, view) or is_chain(question, view)):
        return None
    return None if a_document_answers(question, skill, view) else skill


def run_fixed_route(name: RouteName, question: Question, view: View) -> Findings:
    findings = _FIXED[name](question, view) if name in _FIXED else None
    if findings is None:
        return follow.onward(question, view, search.run(question, view))
    if findings.status == "not_found" and _is_stated(searched := search.run(question, view), view):
        # "Minimum" and "how many" also ask for a stated value, which a table that lacks their words must not hide.
        return searched
    return findings


def _is_stated(searched: Findings, view: View) -> bool:
    """One record is no stand-in for a figure over all of them."""
    records = {document.id for sheet in sheets(view) if sheet.is_data for document in sheet.documents}
    shaped_by = [*searched.consulted, *(passage.document for passage in searched.evidence)]
    return searched.status != "not_found" and all(document.id not in records for document in shaped_by)
