"""Running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz import fuzz, process

from engine.documents.readers.pdf.columns import runs_of
from engine.documents.readers.pdf.labels import callout_of, is_caption
from engine.documents.readers.pdf.model import Item, Line, Page, key_of

_LABEL = re.compile(r"(?<![\w.-])((?:(?:[A-Z][a-z]{0,7}|[A-Z]{1,8}|\d{1,4})[-–]){0,2})(\d{1,4})(?![\w-]|\.\d)")
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.)\W*)?(?:(?:\w{1,5}[-–])?\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?(?:/\(?\S+ blank)?\W*",
    re.IGNORECASE,
)
_NUMBERED_FOOTER = re.compile(r"\d of \d|^\w{1,4}-\d{1,3} [A-Z]\w+ \d+$|^[A-Z]\w+ \d+ (?:\w{1,4}-\d{1,3}|[ivx]+)$")
_MARGIN = 0.13
_DEEP_MARGIN = 0.17
_MOST_LINES = 3
_MOST_LINES_ON_EVERY_PAGE = 7

_Sign = tuple[str, int | None]


def remove_furniture(pages: Sequence[Page], body_size: float) -> list[tuple[str, int]]:
    """Takes out what recurs in the margins, and sets each page's labels. Returns each text once, with its page."""
    candidates = [line for page in pages for line in _margin_lines(page, _MARGIN, _MOST_LINES)]
    # Large type at the top may be a title or "Step 2". At the foot it cannot.
    prominent = {c for c in candidates if c.size > body_size * 1.1 and c.top < pages[c.page - 1].height / 2}
    enough = 2 if len(pages) <= 4 else 3
    outermost = list(dict.fromkeys([*candidates, *_last_lines(pages)]))
    furniture: set[Item] = {*_recurring(outermost, prominent, enough), *_on_most_pages(pages)}
    furniture |= _recurring_boxes(pages, enough)
    # A short chapter's running head recurs too seldom, but it stands where the others do.
    counts = Counter((round(item.top), item.size) for item in furniture if isinstance(item, Line))
    places = {place for place, count in counts.items() if place[1] < body_size or count > max(4, len(pages) / 2)}
    furniture.update(line for line in candidates if (round(line.top), line.size) in places)
    numbers = {line for line in candidates if line not in prominent and _PAGE_NUMBER.fullmatch(line.text)}
    _set_labels(pages, [*candidates, *(item for page in pages for item in page.items if item in furniture)])
    furniture |= {line for line in numbers if len(pages) > 4 or not re.search(r"\d{3}|\d-\d", line.text)}
    furniture.update(_with_page_labels(pages, candidates, prominent))
    furniture.update(list(_crowded(pages, furniture)))
    texts: dict[str, tuple[str, int]] = {}
    for page in pages:
        for text in (*(item.text for item in page.items if item in furniture), *page.watermarks):
            rest = _without_label(text, page)
            # "4100-4900" has the shape of a page number too.
            is_number = _PAGE_NUMBER.fullmatch(text) and not re.search(r"\d{3}", rest)
            if not is_number and len(key_of(rest)) > 2:
                texts.setdefault(key_of(rest), (rest, page.number))
        page.lines = [line for line in page.lines if line not in furniture]
        page.grids = [grid for grid in page.grids if grid not in furniture]
        page.asides = [item for item in page.asides if item not in furniture]
    return list(texts.values())


def _last_lines(pages: Sequence[Page]) -> Iterator[Line]:
    """A small page that is printed on a larger sheet has its footer well above the margin."""
    for page in pages:
        if len(page.lines) > 1 and len(pages) > 4:
            above, last = page.lines[-2:]
            is_apart = last.top - above.bottom > last.size and len(runs_of(last)) < 3
            if is_apart and len(last.text) < 25 and _NUMBERED_FOOTER.search(last.text) and not is_caption(last.text):
                yield last


def _with_page_labels(pages: Sequence[Page], candidates: Sequence[Line], prominent: set[Line]) -> Iterator[Line]:
    """A running head that changes with each section is known by the page's number at one end."""
    at_height: defaultdict[int, list[Line]] = defaultdict(list)
    for line in candidates:
        if {line.words[0].text, line.words[-1].text} & set(pages[line.page - 1].labels):
            at_height[round(line.top / 4)].append(line)
    for lines in at_height.values():
        if len(lines) > max(3, 0.3 * len(pages)):
            # Large type may be "Step 2" on page 2. Running heads stand left and right by turns.
            is_headings = prominent.issuperset(lines) and len({round(line.left) for line in lines}) == 1
            yield from () if is_headings else lines


def _crowded(pages: Sequence[Page], furniture: set[Item]) -> Iterator[Line]:
    """A header or footer that the text of a full page comes close to."""

    def place(item: Item) -> tuple[str, int]:
        return re.sub(r"\d+", "#", item.text), round(item.top / 3)

    counts = Counter(map(place, furniture))
    for page in pages:
        yield from (line for line in (*page.lines[:1], *page.lines[-2:]) if counts[place(line)] > 2)


def _recurring(candidates: Sequence[Line], prominent: set[Line], enough: int) -> Iterator[Line]:
    """Lines at the same height, unchanged but for the page's number."""
    seen: defaultdict[_Sign, list[Line]] = defaultdict(list)
    for line in candidates:
        for sign in _signs(line, may_count_pages=line not in prominent):
            seen[sign].append(line)
    for lines in seen.values():
        usual_top = sorted(line.top for line in lines)[len(lines) // 2]
        reach = 3 if len(lines) < 5 else 60
        level = [line for line in lines if abs(line.top - usual_top) < reach or _NUMBERED_FOOTER.search(line.text)]
        pages = sorted({line.page for line in level})
        # A heading that opens every chapter recurs too, but not on neighbouring pages.
        if len(pages) >= enough and any(b - a <= 2 for a, b in pairwise(pages)):
            # In large type it is the title as well, so the first stays.
            yield from level[level[0] in prominent :]


def _on_most_pages(pages: Sequence[Page]) -> Iterator[Line]:
    """A tall header, also where recognition spelled it a little differently from page to page."""
    lines = [line for page in pages[1:] for line in _margin_lines(page, _DEEP_MARGIN, _MOST_LINES_ON_EVERY_PAGE)]
    counts = Counter(key_of(line.text) for line in lines)
    usual = [key for key, count in counts.items() if count >= max(4, 0.3 * len(pages)) and len(key) > 3]
    for page in pages[1:] if usual else ():
        edge = [line for line in page.lines if not _DEEP_MARGIN < line.top / page.height < 1 - _DEEP_MARGIN]
        for line in (*edge, *(item for item in page.asides if isinstance(item, Line))):
            if process.extractOne(key_of(line.text), usual, scorer=fuzz.ratio, score_cutoff=88):
                yield line


def _recurring_boxes(pages: Sequence[Page], enough: int) -> set[Item]:
    """A header that is set as a table, and the tabs at the edge of a page."""
    seen: defaultdict[str, list[Item]] = defaultdict(list)
    for page in pages:
        edge = [g for g in page.grids if g.bottom < page.height * _DEEP_MARGIN or g.top > page.height * (1 - _MARGIN)]
        items: list[Item] = [*edge, *(item for item in page.asides if isinstance(item, Line))]
        for item in items:
            seen[re.sub(r"\b\d{1,3}\b", "#", item.text)].append(item)
    return {item for items in seen.values() if len({item.page for item in items}) >= enough for item in items}


def _margin_lines(page: Page, margin: float, most: int) -> Iterator[Line]:
    at_top = [line for line in page.lines if line.bottom < page.height * margin]
    at_foot = [line for line in page.lines if line.top > page.height * (1 - margin)]
    lines = _set_apart(page.lines, min(len(at_top), most)) + _set_apart(page.lines[::-1], min(len(at_foot), most))
    return (line for line in dict.fromkeys(lines) if not callout_of(line.text) and not _heads_columns(line, page))


def _heads_columns(line: Line, page: Page) -> bool:
    """Whether it is the header of a table that fills the page."""
    runs = runs_of(line)
    if len(runs) < 3 or line.top > page.height / 2 or any(map(str.isdigit, line.text)):
        return False
    lefts = [run.left for other in page.lines if other.top > line.top for run in runs_of(other)]
    return all(sum(abs(left - run.left) < 6 for left in lefts) > 1 for run in runs[1:])


def _set_apart(inward: list[Line], most: int) -> list[Line]:
    """The outermost lines, if space parts them from the text and they are not a table's header."""
    count = 0
    for index, (line, inner) in enumerate(pairwise([*inward[: most + 1], None]), start=1):
        if line is None or index > most:
            break
        gap = max(inner.top - line.bottom, line.top - inner.bottom) if inner else line.size
        is_row = inner and len(runs_of(line)) == len(runs_of(inner)) > 1 and gap < 2 * line.size
        if gap >= 0.9 * line.size:
            if is_row:
                break
            count = index
    return inward[:count]


def _signs(line: Line, may_count_pages: bool) -> Iterator[_Sign]:
    yield key_of(line.text), None
    if may_count_pages:
        for number in re.finditer(r"\d{1,4}", line.text):
            yield f"{line.text[: number.start()]}#{line.text[number.end() :]}", int(number[0]) - line.page
        # "1-4 Change 1" and "Change 1 2-7"
        if _NUMBERED_FOOTER.search(line.text) and len(line.text) < 25:
            yield re.sub(r"\b(?:\w{1,4}-\d{1,3}|[ivx]+)\b|\W", "", line.text), None


def _set_labels(pages: Sequence[Page], margins: Sequence[Item]) -> None:
    """A number in the margin is the page's own if it goes up with the pages."""
    found: defaultdict[tuple[str, int], dict[int, str]] = defaultdict(dict)
    for item in margins:
        for match in _LABEL.finditer(item.text):
            found[match[1], int(match[2]) - item.page][item.page] = match[0]
    for (chapter, offset), labels in found.items():
        for number, label in labels.items():
            has_neighbour = any(number + step in labels for step in (-2, -1, 1, 2))
            if has_neighbour or (label == f"{chapter}1" if chapter else offset == 0):
                pages[number - 1].labels.append(label)


def _without_label(text: str, page: Page) -> str:
    for label in page.labels:
        # A long number may be a serial that happens to go up by one.
        if len(label) < 4 or label == str(page.number) or re.search(r"-\d{1,2}$", label):
            number = rf"(?i:(?:page|sheet)\W*)?(?<![\w.-]){re.escape(label)}(?![\w-]|\.\d)(?: ?(?:of|/) ?\d{{1,4}}\b)?"
            text = re.sub(number, "", text, count=1)
    return " ".join(text.split()).strip(" ,|-–·")
