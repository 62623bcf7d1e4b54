"""The pictures that a reply can lead on to: the pages that it cites, and the figures that its passages refer to."""

from collections.abc import Iterator, Sequence

from engine.answer.picture import Picture
from engine.answer.reply import Citation
from engine.documents.model import Document, Figure, Section
from engine.documents.readers.figures import NAMES_A_FIGURE
from engine.documents.reading import ending
from engine.search.view import View

THE_PAGE = "the page"
_MOST_PAGES = 3
_MOST_DOCUMENTS = 2
_MOST_FIGURES = 3
_LONGEST_NAME = 40


def pictures_for(citations: Sequence[Citation], view: View) -> tuple[Picture, ...]:
    pages: dict[str, Picture] = {}
    figures: list[Picture] = []
    for citation in citations:
        document = view.document(citation.source)
        section = document.section(citation.number) if document else None
        if document is None or section is None:
            continue
        if page := _page(citation, document, section, view):
            pages[document.id] = _joined(pages.get(document.id), page)
        figures += [picture_of(figure, document, view) for figure in _referred_to(citation, document)]
    cited = list(pages.values())[:_MOST_DOCUMENTS]
    named = [page.model_copy(update={"name": f"the page of {page.source[:_LONGEST_NAME]}"}) for page in cited[1:]]
    return (*cited[:1], *named, *list(dict.fromkeys(f for f in figures if f.digest))[:_MOST_FIGURES])


def picture_of(figure: Figure, document: Document, view: View) -> Picture:
    is_short = 0 < len(figure.caption) <= _LONGEST_NAME
    return Picture(
        source=document.id,
        section=figure.section,
        digest=figure.digest or view.fingerprints.get(document.file, ""),
        pages=(figure.page,) if figure.page else (),
        quote=figure.caption if figure.label else "",
        name=f"Figure {figure.label}" if figure.label else f"“{figure.caption}”" if is_short else "the picture",
        caption=figure.caption,
    )


def page_of(document: Document, section: int, pages: Sequence[int], view: View, quote: str = "") -> Picture | None:
    if ending(document.file) != ".pdf" or not pages or not (digest := view.fingerprints.get(document.file)):
        return None
    shown = tuple(pages[:_MOST_PAGES])
    return Picture(source=document.id, section=section, digest=digest, pages=shown, quote=quote, name=THE_PAGE)


def _page(citation: Citation, document: Document, section: Section, view: View) -> Picture | None:
    if not citation.page:
        return None
    quoted = set(citation.quote.splitlines())
    lines = (line for block in section.blocks for line in block.lines())
    pages = sorted({citation.page, *(page for line, page in lines if page and line in quoted)})
    return page_of(document, section.number, pages[pages.index(citation.page) :], view, citation.quote)


def _joined(earlier: Picture | None, page: Picture) -> Picture:
    if earlier is None:
        return page
    pages = tuple(sorted(list(dict.fromkeys([*earlier.pages, *page.pages]))[:_MOST_PAGES]))
    return earlier.model_copy(update={"pages": pages, "quote": f"{earlier.quote}\n{page.quote}"})


def _referred_to(citation: Citation, document: Document) -> Iterator[Figure]:
    """Where a manual numbers its figures anew in each chapter, the nearest is meant."""
    for label in NAMES_A_FIGURE.findall(citation.quote):
        alike = (figure for figure in document.figures if figure.label.casefold() == label.casefold())
        if nearest := min(alike, key=lambda figure: abs(figure.section - citation.number), default=None):
            yield nearest
    # A picture file stands among its section's words, which seldom name it.
    yield from (figure for figure in document.figures if figure.file and figure.section == citation.number)
