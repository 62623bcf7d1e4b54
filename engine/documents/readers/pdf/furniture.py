"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.documents.readers.pdf.columns import runs_of
from engine.documents.readers.pdf.model import Line, Page

_PAGE_NUMBER = re.compile(r"\W*(?:(?:page|p\.) ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?\W*", re.IGNORECASE)
_MARGIN = 0.13
_MOST_LINES = 3

_Sign = tuple[str, int | None]


def remove_furniture(pages: Sequence[Page], body_size: float) -> None:
    """Drops lines in the margin that recur at the same height, unchanged but for the page's number."""
    candidates = [line for page in pages for line in _margin_lines(page)]
    # Large type at the top may be a title or "Step 2". At the foot it cannot.
    prominent = {c for c in candidates if c.size > body_size * 1.1 and c.top < pages[c.page - 1].height / 2}
    seen: defaultdict[_Sign, list[Line]] = defaultdict(list)
    for line in candidates:
        for sign in _signs(line, may_count_pages=line not in prominent):
            seen[sign].append(line)
    enough = 2 if len(pages) <= 4 else 3
    furniture = {line for line in candidates if line not in prominent and _PAGE_NUMBER.fullmatch(line.text)}
    for lines in seen.values():
        usual_top = sorted(line.top for line in lines)[len(lines) // 2]
        level = [line for line in lines if abs(line.top - usual_top) < 3]
        if len({line.page for line in level}) >= enough:
            # In large type it is the title as well, so the first stays.
            furniture.update(level[level[0] in prominent :])
    # A short chapter's running head recurs too seldom, but it stands where the others do.
    places = {(round(line.top), line.size) for line in furniture if line.size < body_size}
    furniture.update(line for line in candidates if (round(line.top), line.size) in places)
    for page in pages:
        page.lines = [line for line in page.lines if line not in furniture]


def _margin_lines(page: Page) -> Iterator[Line]:
    at_top = [line for line in page.lines if line.bottom < page.height * _MARGIN]
    at_foot = [line for line in page.lines if line.top > page.height * (1 - _MARGIN)]
    yield from _set_apart(page.lines, len(at_top))
    yield from _set_apart(page.lines[::-1], len(at_foot))


def _set_apart(inward: list[Line], in_margin: int) -> list[Line]:
    """The outermost lines, if space parts them from the text and they are not a table's header."""
    count = 0
    for index, (line, inner) in enumerate(pairwise([*inward[: _MOST_LINES + 1], None]), start=1):
        if line is None or index > min(in_margin, _MOST_LINES):
            break
        gap = max(inner.top - line.bottom, line.top - inner.bottom) if inner else line.size
        if inner and len(runs_of(line)) == len(runs_of(inner)) > 1 and gap < 2 * line.size:
            break
        if gap >= 0.9 * line.size:
            count = index
    return inward[:count]


def _signs(line: Line, may_count_pages: bool) -> Iterator[_Sign]:
    yield line.text, None
    if may_count_pages:
        for number in re.finditer(r"\d{1,4}", line.text):
            yield f"{line.text[: number.start()]}#{line.text[number.end() :]}", int(number[0]) - line.page
