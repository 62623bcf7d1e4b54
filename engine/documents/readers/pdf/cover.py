"""The cover of a manual, and the title that it gives."""

import re
from collections.abc import Sequence

from engine.documents.readers.pdf.columns import runs_of
from engine.documents.readers.pdf.labels import NUMBERING, callout_of, is_label
from engine.documents.readers.pdf.model import Body, Line, Page

_FEWEST_PAGES = 5
_LAST_FRONT_PAGE = 6
_MOST_PROSE_LINES = 4
_FEWEST_WORDS = 4
_LONGEST_TITLE = 130
_KIND_OF_BOOK = re.compile(
    r"manual|guide|handbook|(?:instruct|operat|install|user|owner)\S*|service|maintenance|repair|parts|technical|and",
    re.IGNORECASE,
)


def is_cover(pages: Sequence[Page], body: Body, contents_page: int) -> bool:
    lines = pages[0].lines
    # Before the contents, a page in display type is the cover, whatever cautions it carries too.
    if 1 < contents_page <= _LAST_FRONT_PAGE < len(pages) and sum(line.size > body.size * 1.5 for line in lines) > 2:
        return True
    prose = [line for line in lines if len(line.words) > 8 and line.size <= body.size * 1.1]
    has_sections = (
        contents_page == 1
        or sum(bool(NUMBERING.match(line.text)) or any(w.led for w in line.words) for line in lines) > 1
    )
    has_display = any(line.size > body.size * 1.15 for line in lines) or 0 < len(lines) < 4
    return len(pages) >= _FEWEST_PAGES and has_display and len(prose) <= _MOST_PROSE_LINES and not has_sections


def cover_title(page: Page) -> str:
    """Its largest lines, in their order. Document numbers and the publisher at the foot are left out."""
    lines = [run for line in page.lines for run in _by_size(line) if _may_be_title(run)]
    lines = [line for line in lines if line.top < 0.8 * page.height] or lines
    chosen: list[Line] = []
    for size in sorted({line.size for line in lines}, reverse=True)[:3]:
        chosen += [line for line in lines if line.size == size and (not chosen or len(line.words) < 7)]
        words = re.findall(r"\w[\w'’-]+", " ".join(line.text for line in chosen))
        if len(words) >= _FEWEST_WORDS and sum(not _KIND_OF_BOOK.fullmatch(word) for word in words) > 1:
            break
    title = ""
    for text in dict.fromkeys(line.text for line in lines if line in chosen):
        if title and len(title) + len(text) > _LONGEST_TITLE:
            break
        title = f"{title} {text}".strip()
    return title.rstrip(",")


def _by_size(line: Line) -> list[Line]:
    runs = runs_of(line)
    return runs if len({run.size for run in runs}) > 1 else [line]


def _may_be_title(line: Line) -> bool:
    text = line.text
    is_number = re.search(r"\w+(?:-\w+){3}|\d{5}\w*/", text) and not re.match(r"\S*\d", text)
    is_slogan = text[-1] in ".!" and len(line.words) > 5
    is_stock = text[0] == "(" or callout_of(text) or is_label(text)
    return bool(re.search(r"[^\W\d_]|^\d{3,4}$", text)) and not (is_number or is_slogan or is_stock)
