"""Gives each intent its route, and runs the fixed routes."""

from collections.abc import Callable

from engine.answer.findings import Findings, RouteName
from engine.answer.request import Intent, Request
from engine.documents.model import Document
from engine.routes import compare, follow, listing, search
from engine.routes.next_cause import next_cause
from engine.routes.procedure import from_procedure
from engine.routes.search.others import with_runners_up
from engine.search.view import View
from engine.tables.answer import answer
from engine.tables.editing import about_part
from engine.tables.interpret import asked_figure
from engine.tables.scope import LIKELY
from engine.tables.sheets import sheets

_Route = Callable[[Request, View], Findings | None]

_ROUTES: dict[Intent, RouteName] = {
    "recall": "agent",
    "chain": "agent",
    "process": "agent",
    "compare": "compare",
    "calculate": "calculate",
    "list": "list",
    "follow": "follow",
}
_FIXED: dict[RouteName, _Route] = {"compare": compare.run, "list": listing.run, "follow": follow.run}
# These go on from the thread's last answer, whatever route a model would choose.
GOING_ON: dict[Intent, _Route] = {
    "tools": from_procedure,
    "warnings": from_procedure,
    "step": from_procedure,
    "next cause": next_cause,
}


def choose_route(request: Request) -> RouteName:
    return _ROUTES.get(request.intent, "search")


def run_fixed_route(name: RouteName, request: Request, view: View) -> Findings:
    if request.query and name in ("list", "calculate"):
        findings: Findings | None = answer(request.query, view)
    else:
        route = GOING_ON.get(request.intent) or _FIXED.get(name)
        findings = route(request, view) if route else None
    if findings is None:
        findings = follow.onward(request, view, search.run(request, view, reaches=True))
        if _has_records([each.document for each in findings.evidence[:1]], view) and (
            query := asked_figure(request, view)
        ):
            part = request.part if request.subject and not request.identifiers else None
            return answer((part and about_part(query, part[0], view)) or query, view)
        if findings.sure or len(request.products) > 1:
            return findings
        ranking = view.rank(request.text, request.products, subject=request.subject, reaches=True)
        return with_runners_up(findings, ranking)
    may_be_stated = findings.status == "not_found" and request.intent not in GOING_ON
    if may_be_stated and (searched := search.run(request, view)).status != "not_found":
        # "Minimum" and "how many" also ask for a stated value, which a table that lacks their words must not hide.
        is_doubtful = searched.status == "answered" and not searched.sure and request.table_chance >= LIKELY
        shaped_by = [*searched.consulted, *(passage.document for passage in searched.evidence)]
        return findings if is_doubtful or _has_records(shaped_by, view) else searched
    return findings


def _has_records(documents: list[Document], view: View) -> bool:
    """One record is no stand-in for a figure over all of them."""
    records = {document.id for sheet in sheets(view) if sheet.is_data for document in sheet.documents}
    return any(document.id in records for document in documents)
