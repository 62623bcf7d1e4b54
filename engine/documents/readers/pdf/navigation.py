"""Tables of contents, indexes and lists of figures, and the sections that their rows point at."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from engine.documents.model import Block
from engine.documents.readers.parts import Heading, squeeze
from engine.documents.readers.pdf.labels import CONTINUED, is_caption, unnumbered_key
from engine.documents.readers.pdf.model import Grid, Item, Line, Page, key_of

_REFERENCE = re.compile(
    r"(?:(?:[A-Z]{1,5}|[A-Z][a-z]+|\d{1,4}) ?[-–] ?){0,2}\d{1,4}(?:\.\d)?|[ivx]{1,5}|[A-Z]{2} \d{4}"
)
_AFTER_COMMA = re.compile(r"(.*[^\W\d].*?),? ((?:\w{1,2}-)?\d{1,3})(?:[,–] ?[\w-]{1,7})*")
_TITLE = re.compile(
    r"(?:table of )?contents|(?:[\w/]+ ){0,2}index|(?:list|table) of (?:figures|illustrations|tables)", re.IGNORECASE
)
_EFFECTIVE_PAGES = re.compile(r"list of effective pages.{0,20}", re.IGNORECASE)
# Lines between two rows: a wrapped row, a chapter's name, the headers of the next page.
_MOST_BETWEEN = 5


@dataclass(frozen=True)
class Entry:
    text: str
    target: int | None


@dataclass(eq=False)
class Listing:
    title: str
    lines: list[str]
    entries: list[Entry]
    page: int


class Navigator:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._words = {page.number: _words(" ".join(item.text for item in page.items)) for page in pages}
        self._last_pages = {unnumbered_key(line.text): page.number for page in pages for line in page.lines}
        self._pages: defaultdict[str, list[int]] = defaultdict(list)
        for page in pages:
            for label in dict.fromkeys(page.labels or [str(page.number)]):
                self._pages[label.replace("–", "-")].append(page.number)

    def listings(self, items: Sequence[Item]) -> dict[Item, Listing]:
        """The items that only point elsewhere, each with the listing that it is part of."""
        found: dict[Item, Listing] = {}
        rows = {index: row for index, item in enumerate(items) if (row := _rows(item))}
        for indexes in _clusters(rows, items):
            first, last = indexes[0], indexes[-1]
            above = range(first, max(first - 8, -1), -1)
            titled = next((i for i in above if _is_title(items[i]) and items[i].page == items[first].page), None)
            entries = list(self._entries(items, indexes, rows))
            if self._points_elsewhere(entries, items[first].page, "" if titled is None else items[titled].text):
                members = [item for item in items[first if titled is None else titled : last + 1] if item not in found]
                title = "" if titled is None else CONTINUED.sub("", items[titled].text)
                lines = [squeeze(item.text) for item in members if item.text != title]
                found |= dict.fromkeys(members, Listing(title, lines, entries, members[0].page))
        for index, item in enumerate(items):
            if item not in found and (_is_title(item) or _EFFECTIVE_PAGES.fullmatch(item.text)):
                members = [other for other in items[index : index + 200] if other.page == item.page]
                if not _is_title(item) or self._are_named_later(members[1:]):
                    lines = [squeeze(member.text) for member in members[1:]]
                    found |= dict.fromkeys(members, Listing(item.text, lines, [], item.page))
        return found

    def _are_named_later(self, rows: Sequence[Item]) -> bool:
        """Contents may be links, with no page numbers."""
        named = sum(self._last_pages.get(unnumbered_key(row.text), 0) > row.page for row in rows)
        return named >= max(5, 0.5 * len(rows))

    def _entries(
        self, items: Sequence[Item], indexes: list[int], rows: dict[int, list[tuple[str, str]]]
    ) -> Iterator[Entry]:
        for index in indexes:
            for text, reference in rows[index]:
                before = items[index - 1]
                if text[0].islower() and index and index - 1 not in rows and isinstance(before, Line):
                    text = f"{before.text} {text}"
                label = reference.replace(" ", "").replace("–", "-")
                # A chapter that numbers its own pages starts on the first of them.
                pages = self._pages.get(label) or self._pages.get(f"{reference.split()[-1]}-1") or []
                words = _words(text)
                yield Entry(text, max(pages[:50], key=lambda page: len(words & self._words[page]), default=None))

    def _points_elsewhere(self, entries: list[Entry], page: int, title: str) -> bool:
        """A list of quantities looks the same, but its words are not on the pages that its numbers would name."""
        true = [
            entry.target
            for entry in entries
            if entry.target
            and (words := _words(entry.text))
            and (entry.target != page or title)
            and len(words & self._words[entry.target]) >= 0.7 * len(words)
        ]
        if key_of(title) in ("", "contents"):
            # "Contents" may be those of a box.
            is_long = bool(title) and len(entries) > 9 and len(self._words) > 9
            return is_long or (len(set(true)) >= (2 if title else 3) and len(true) >= 0.5 * len(entries))
        return len(entries) > 1 and (bool(true) or len(self._words) > 9)


def _is_title(item: Item) -> bool:
    return isinstance(item, Line) and len(item.text) < 60 and bool(_TITLE.fullmatch(CONTINUED.sub("", item.text)))


def _rows(item: Item) -> list[tuple[str, str]]:
    """The words and the page reference of each row."""
    if isinstance(item, Grid):
        rows = [(" ".join(dict.fromkeys(row.cells[:-1])).strip(), row.cells[-1]) for row in item.rows]
        found = [row for row in rows if row[0] and _REFERENCE.fullmatch(row[1])]
        # A wider table says more than where to look.
        return found if len(found) > 0.6 * len(rows) and len(item.columns) <= 3 else []
    for count in (1, 2, 3):
        if len(item.words) > count:
            before, first = item.words[-count - 1], item.words[-count]
            reference = " ".join(word.text for word in item.words[-count:])
            if (first.led or first.left - before.right > 1.5 * first.size) and _REFERENCE.fullmatch(reference):
                return [(" ".join(word.text for word in item.words[:-count]), reference)]
    match = _AFTER_COMMA.fullmatch(item.text) if len(item.text) < 70 and ", " in item.text else None
    return [(match[1], match[2])] if match else []


def _clusters(rows: dict[int, list[tuple[str, str]]], items: Sequence[Item]) -> Iterator[list[int]]:
    cluster: list[int] = []
    for index in rows:
        between = items[cluster[-1] + 1 : index] if cluster else []
        has_text = any(len(item.text) > 130 or _is_title(item) for item in between[:_MOST_BETWEEN])
        has_text |= sum(len(item.text) > 50 and item.text[-1] == "." for item in between[:_MOST_BETWEEN]) > 0
        if cluster and (len(between) > _MOST_BETWEEN or has_text or items[index].page > items[cluster[-1]].page + 1):
            yield cluster
            cluster = []
        cluster.append(index)
    if cluster:
        yield cluster


def _words(text: str) -> set[str]:
    """Cut short, so that "servicing" meets "service"."""
    return {word[:5] for word in re.findall(r"[^\W\d_]{3,}", text.casefold())}


def with_index_words(parts: list[Heading | Block], entries: Sequence[Entry]) -> list[Heading | Block]:
    """Gives each heading the words of the rows that point into its section."""
    starts = [index for index, part in enumerate(parts) if isinstance(part, Heading)]
    on_page: defaultdict[int, list[tuple[int, set[str], set[str]]]] = defaultdict(list)
    for start, end in pairwise([*starts, len(parts)]):
        blocks = [part for part in parts[start + 1 : end] if isinstance(part, Block) and part.kind != "navigation"]
        section = start, _words(parts[start].text), _words(" ".join(block.full_text for block in blocks))
        pages = {page for b in blocks for page in (b.page, *(b.table.row_pages if b.table else ())) if page}
        for page in range(min(pages), max(pages) + 1) if pages else ():
            on_page[page].append(section)
    titles = {key_of(re.sub(r"^[\d\W]+", "", parts[start].text)) for start in starts}
    listed: defaultdict[int, list[str]] = defaultdict(list)
    for entry in entries:
        text = re.sub(r"^[\d.-]+ ", "", squeeze(entry.text)).strip(" .,")
        words = _words(text)
        sections = on_page.get(entry.target or 0)
        if not words or not sections or is_caption(entry.text) or key_of(text) in titles:
            continue
        start, heading, body = max(sections, key=lambda s: 2 * len(words & s[1]) + len(words & s[2]))
        if len(words & (heading | body)) >= 0.5 * len(words):
            listed[start].append(text)
    return [_listed(part, listed[index]) if isinstance(part, Heading) else part for index, part in enumerate(parts)]


def _listed(heading: Heading, names: Sequence[str]) -> Heading:
    is_unnamed = bool(names) and not any(map(str.isalpha, heading.text))
    text = f"{heading.text} {names[0]}" if is_unnamed else heading.text
    return replace(heading, text=text, listed_as=tuple(dict.fromkeys(names)))
