"""Everything that the reader's notices recall."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.answer.findings import Evidence
from engine.documents.notice import Notice, Passage
from engine.recalls.matching import Subject, notices_about
from engine.recalls.subjects import called, recalled_parts
from engine.search.view import View
from engine.text.identifiers import identifier_pattern


@dataclass(frozen=True)
class Recalled:
    name: str
    evidence: tuple[Evidence, ...]


def recalled(view: View, products: Sequence[str] = ()) -> list[Recalled]:
    """Each recalled thing with its notices; with `products`, only those products and their parts."""
    notices = list(view.notices)
    if products:
        subjects = [s for product in products for s in (Subject(product), *recalled_parts(product, view))]
        notices = [n for n in notices if {*products} & {*n.products} or any(notices_about(s, [n]) for s in subjects)]
    by_id = {notice.document: notice for notice in notices}
    found: dict[str, list[Evidence]] = {}
    for notice in notices:
        first = next((by_id[earlier] for earlier in notice.amends if earlier in by_id), notice)
        passage = next(iter(notice.rules), Passage(section=notice.sections[0], quote=notice.title))
        found.setdefault(_name(first, view), []).extend(evidence_for(notice, passage, view))
    return [Recalled(name, tuple(evidence)) for name, evidence in found.items()]


def evidence_for(notice: Notice, passage: Passage, view: View) -> list[Evidence]:
    """A notice's passage as evidence; none for words that an admin supplied."""
    document = view.document(notice.document)
    section = document.section(passage.section) if document else None
    return [Evidence(document, section, passage.quote)] if document and section else []


def _name(notice: Notice, view: View) -> str:
    titled = [name for name in notice.subjects if identifier_pattern(name).search(notice.title)]
    if len(titled) == 1 and (label := called(titled[0], view)):
        return f"{label} {titled[0]}"
    others = [name for name in notice.subjects if name not in titled]
    return f"{notice.title} ({', '.join(others[:12])})" if others and not titled else notice.title
