"""Word documents."""

from collections.abc import Iterator
from itertools import groupby

import mammoth
from bs4 import BeautifulSoup, Tag

from engine.documents.model import Block, UnreadPart
from engine.documents.readers.archive import open_archive
from engine.documents.readers.html import html_content, parse
from engine.documents.readers.lists import Item, item_lines, list_block, typed_item
from engine.documents.readers.parts import Content, Heading, Part, is_warning, paragraph, squeeze
from engine.documents.readers.word_xml import as_shown

_STYLES = "\n".join(
    [
        "p[style-name='Title'] => p.title:fresh",
        "p[style-name^='toc'] => !",
        *(f"p[style-name^='{name}'] => p.warning:fresh" for name in ("Warning", "Caution", "Danger")),
    ]
)
_LONGEST_HEADING = 80


def read_docx(data: bytes) -> Content:
    no_pictures = mammoth.images.img_element(lambda _: {})
    word = as_shown(open_archive(data))
    converted = mammoth.convert_to_html(word.archive, style_map=_STYLES, convert_image=no_pictures)
    page = parse(converted.value)
    title = squeeze(tag.extract().get_text()) if (tag := page.select_one("p.title")) else ""
    if not page.find(["h1", "h2", "h3"]):
        _promote_bold_lines(page)
    _continue_numbering(page)
    content = html_content(page)
    parts = list(_gather_typed_lists(content.parts))
    unread = [*(content.unread_parts or [UnreadPart(kind="picture")] * word.has_pictures), *word.unread_parts]
    has_only_pictures = not parts and bool(unread)
    has_headings = any(isinstance(part, Heading) for part in parts)
    if word.margins:
        parts += [Heading(1, "Header and footer"), *map(paragraph, word.margins)]
    return Content(
        parts,
        title=title,
        warnings=["it holds only pictures; add their text"] if has_only_pictures else [],
        incomplete=has_only_pictures,
        unread_parts=unread,
        title_in_headings=has_headings,
    )


def _promote_bold_lines(page: BeautifulSoup) -> None:
    """Many authors make a heading by pressing Bold."""
    for tag in page.select("body > p"):
        text = squeeze(tag.get_text())
        all_bold = squeeze("".join(bold.get_text() for bold in tag.find_all("strong"))) == text
        if all_bold and 0 < len(text) <= _LONGEST_HEADING and text[-1] not in ".!" and not is_warning(text):
            tag.name = "h1"


def _continue_numbering(page: BeautifulSoup) -> None:
    """Mammoth starts again at 1 after a picture or a warning between two steps."""
    count = 0
    for tag in page.select("body > *"):
        if tag.name == "ol":
            tag["start"] = str(count + 1)
            count += len(tag.find_all("li", recursive=False))
        elif not _is_aside(tag):
            count = 0


def _is_aside(tag: Tag) -> bool:
    text = squeeze(tag.get_text())
    marked = "warning" in tag.get_attribute_list("class")
    return not text or marked or is_warning(text) or text.casefold().startswith(("note:", "tip:", "figure ", "fig. "))


def _gather_typed_lists(parts: list[Part]) -> Iterator[Part]:
    def as_item(part: Part) -> Item | None:
        return typed_item(squeeze(part.text)) if isinstance(part, Block) and part.kind == "paragraph" else None

    for is_list, run in groupby(parts, lambda part: as_item(part) is not None):
        if is_list:
            yield list_block(item_lines(list(filter(None, map(as_item, run)))))
        else:
            yield from run
