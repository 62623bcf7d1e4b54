"""Which documents a name stands for, and which a passage names."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from engine.answer.compose import offer
from engine.answer.findings import Evidence
from engine.answer.reply import Offered
from engine.documents.model import Document
from engine.routes.references import references
from engine.search.view import View
from engine.text.identifiers import identifier_key

_MOST_NAMED = 3


def called(name: str, documents: Sequence[Document]) -> list[Document]:
    """By path or id, else by file name or title, whatever the case and separators."""
    if not (key := identifier_key(name)):
        return []
    # Keys are dear to make, and most messages name no document.
    run = max(key.split("-"), key=len)
    likely = [d for d in documents if run in f"{d.id} {d.file} {d.title}".casefold() or not d.title.isascii()]
    by_path = [d for d in likely if name.casefold() == d.file.casefold()]
    by_id = [d for d in likely if key in map(identifier_key, (d.id, d.file))]
    return by_path or by_id or [d for d in likely if key in map(identifier_key, _labels(d))]


def _labels(document: Document) -> tuple[str, ...]:
    path = PurePosixPath(document.file)
    return document.title, path.name, path.stem


def successor(old: Document, view: View) -> Document | None:
    """The current document that replaced this one, over any number of revisions."""
    replaced = {old.id.casefold()}
    for _ in view.superseded:
        replaced |= {d.id.casefold() for d in view.superseded if replaced.intersection(map(str.casefold, d.supersedes))}
    return next((d for d in view.documents if replaced.intersection(map(str.casefold, d.supersedes))), None)


def named_in(cited: Iterable[Evidence], view: View) -> tuple[Offered, ...]:
    """The other documents that these passages name or link to, of those that the reader may open."""
    passages = list(cited)
    shown = {passage.document.id for passage in passages}
    found: dict[str, Offered] = {}
    for passage in passages:
        for reference in references(passage, view):
            target = reference.target
            if target.id not in shown and target.id not in found and target.sections:
                start = Evidence(target, reference.section or target.sections[0], "")
                found[target.id] = offer(start, onward=True)
            if len(found) == _MOST_NAMED:
                return tuple(found.values())
    return tuple(found.values())
