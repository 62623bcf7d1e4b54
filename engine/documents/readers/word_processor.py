"""What Word and OpenDocument files share, once they are HTML: headings and lists that were only typed."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bs4 import BeautifulSoup, Tag

from engine.documents.model import Block, UnreadPart
from engine.documents.readers.html import html_content
from engine.documents.readers.lists import Item, item_lines, list_block, typed_item
from engine.documents.readers.parts import Content, Heading, Part, is_warning, paragraph, squeeze

_LONGEST_HEADING = 80


def processor_content(
    page: BeautifulSoup, margins: Sequence[str], objects: Sequence[UnreadPart], has_pictures: bool = False
) -> Content:
    """`margins` are the lines of headers and footers. `objects` are the unread parts that the page does not show."""
    title = squeeze(tag.extract().get_text()) if (tag := page.select_one("p.title")) else ""
    if not page.find(["h1", "h2", "h3"]):
        # Many authors make a heading by pressing Bold.
        for line in filter(is_bold_line, page.select("body > p")):
            line.name = "h1"
    content = html_content(page)
    parts = list(_gather_typed_lists(content.parts))
    unread = [*(content.unread_parts or [UnreadPart(kind="picture")] * has_pictures), *objects]
    has_headings = any(isinstance(part, Heading) for part in parts)
    if margins:
        parts += [Heading(1, "Header and footer"), *map(paragraph, margins)]
    return Content(
        parts,
        title=title,
        pictures=content.pictures,
        unread_parts=unread,
        title_in_headings=has_headings,
    )


def is_bold_line(tag: Tag) -> bool:
    text = squeeze(tag.get_text())
    all_bold = squeeze("".join(bold.get_text() for bold in tag.find_all("strong"))) == text
    return all_bold and 0 < len(text) <= _LONGEST_HEADING and text[-1] not in ".!" and not is_warning(text)


def _gather_typed_lists(parts: list[Part]) -> Iterator[Part]:
    def as_item(part: Part) -> Item | None:
        return typed_item(squeeze(part.text)) if isinstance(part, Block) and part.kind == "paragraph" else None

    for is_list, run in groupby(parts, lambda part: as_item(part) is not None):
        if is_list:
            yield list_block(item_lines(list(filter(None, map(as_item, run)))))
        else:
            yield from run
