"""A file's figures, each placed in its section."""

import re
from collections.abc import Callable, Sequence

from engine.documents.model import Figure, Section
from engine.documents.readers.parts import Content, squeeze

NEARBY_CHARACTERS = 400
NAMES_A_FIGURE = re.compile(
    r"\b(?i:figures?|figs?\.?|illustration) ?((?:[A-Z]{1,2}[-.]?)?\d+(?:[-.]\d+)*[a-z]?|(?<= )[A-Z])(?![^\W_])"
)


def label_of(caption: str) -> str:
    """ "3-2" for "Figure 3-2. The pump"."""
    return match[1] if (match := NAMES_A_FIGURE.match(caption)) else ""


def figures_in(content: Content, sections: Sequence[Section], locate: Callable[[str], str]) -> tuple[Figure, ...]:
    """`locate` gives a picture file's path from the folder's root."""
    if not sections:
        return ()
    first_pages = [section.page or 0 for section in sections]
    found = [
        figure.model_copy(update={"section": _on_page(figure, sections, first_pages)}) for figure in content.figures
    ]
    for picture in (picture for picture in content.pictures if picture.part.file):
        before, caption = squeeze(picture.text_before), squeeze(picture.caption)
        under = [section for section in sections if section.path and section.heading == picture.heading]
        section = next((each for each in under or sections if before in each.text), (under or sections)[0])
        found.append(
            Figure(
                label=label_of(caption),
                caption=caption or picture.heading,
                nearby=f"{picture.heading} {before[-NEARBY_CHARACTERS:]}",
                section=section.number,
                file=locate(picture.part.file),
            )
        )
    return tuple(dict.fromkeys(found))


def _on_page(figure: Figure, sections: Sequence[Section], first_pages: Sequence[int]) -> int:
    starts = sorted(zip(first_pages, sections, strict=True), key=lambda start: start[0])
    begun = [section for page, section in starts if page <= (figure.page or 0)]
    there = [s for s in begun if any(block.page == figure.page for block in s.blocks)] or begun[-1:] or sections[:1]
    return next((s for s in there if figure.caption in (*s.path[-1:], *s.text.splitlines())), there[0]).number
