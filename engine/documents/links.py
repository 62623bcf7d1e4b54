"""A site's links name pages, not files: `/docs/motor/`, `../motor.html`. This finds the files."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from engine.documents.model import Document, Link

_ENDING = re.compile(r"(?:(?:^|/)(?:_?index|readme))?(?:\.(?:mdx?|markdown|html?))?/?$")
_ORDER = re.compile(r"^\d+[-_](?=\D)")

Page = tuple[str, ...]


def _page(path: str) -> Page:
    names = _ENDING.sub("", path.casefold(), count=1).split("/")
    return tuple(re.sub(r"[ _]", "-", _ORDER.sub("", name)) for name in names if name not in ("", ".", ".."))


def with_resolved_links(documents: Sequence[Document]) -> Iterator[Document]:
    files = {document.file for document in documents}
    by_name: defaultdict[str, list[tuple[Page, Document]]] = defaultdict(list)
    for document in documents:
        # Docusaurus names a page by its id.
        for page in {_page(document.file), _page(posixpath.join(posixpath.dirname(document.file), document.id))}:
            by_name["".join(page[-1:])].append((page, document))

    def resolved(link: Link, origin: Document) -> Link:
        path, mark, fragment = link.target.partition("#")
        if path in files or ":" in path or path.startswith("//") or not (wanted := _page(path)):
            return link
        file = _closest(wanted, _page(posixpath.dirname(origin.file)), origin, by_name[wanted[-1]])
        return Link(text=link.text, target=file + mark + fragment) if file else link

    for document in documents:
        sections = tuple(
            s.model_copy(update={"links": tuple(resolved(link, document) for link in s.links)}) if s.links else s
            for s in document.sections
        )
        yield document.model_copy(update={"sections": sections})


def _closest(wanted: Page, folder: Page, origin: Document, named: list[tuple[Page, Document]]) -> str:
    """The site's root may lie above or below the folder's, and a page may be served as a folder of its own."""
    ranks: defaultdict[tuple[bool, int, int], set[str]] = defaultdict(set)
    for page, document in named:
        shared = min(len(page), len(wanted))
        is_tail = page[-shared:] == wanted[-shared:]
        is_from_below = page[: len(folder)] == folder and wanted == folder[:-1] + page[len(folder) :]
        # A link must read the same whether or not a file that its reader may not see exists.
        if (is_tail or is_from_below) and origin.access.is_within(document.access):
            nearness = len(posixpath.commonprefix([page, folder]))
            ranks[page == wanted, shared, nearness].add(document.file)
    best = ranks[max(ranks)] if ranks else set()
    return best.pop() if len(best) == 1 else ""
