"""What a clear verdict does not say."""

from collections.abc import Iterable, Sequence

from engine.answer.findings import Fact
from engine.answer.lines import note
from engine.documents.model import Document
from engine.recalls.check import Check
from engine.recalls.judgement import CLEAR
from engine.recalls.matching import Subject, notices_about
from engine.recalls.products import known_products
from engine.recalls.subjects import recalled_parts
from engine.search.view import View


def caveats_for(checks: Sequence[Check], view: View) -> tuple[list[Fact], list[Document]]:
    """What a clear verdict does not say, and the documents behind that."""
    cleared = list({c.unit.subject.name: c.unit.subject for c in checks if c.judgement.result in CLEAR}.values())
    if not cleared:
        return [], []
    checked = {check.unit.subject.name for check in checks}
    as_of = f", by the documents as of {view.ingested.isoformat()}" if view.ingested else ""
    lines = [note(f"The clear result is for {_listed(map(str, cleared))} only{as_of}.")]
    behind: list[Document | None] = []
    for product in dict.fromkeys(subject.product or subject.name for subject in cleared):
        if product not in known_products(view).names:
            continue
        others = [s for s in (Subject(product), *recalled_parts(product, view)) if s.name not in checked]
        others = [subject for subject in others if notices_about(subject, view.notices)]
        if others:
            named = _listed(f"the {s} itself" if s.name == product else str(s) for s in others)
            lines.append(note(f"Also under recall on the {product}, and not checked here: {named}."))
            behind += [view.document(n.document) for subject in others for n in notices_about(subject, view.notices)]
            behind += [subject.evidence.document for subject in others if subject.evidence]
    return [Fact(tuple(lines))], [document for document in behind if document]


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
