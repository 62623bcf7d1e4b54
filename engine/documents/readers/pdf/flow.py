"""Lines in reading order become headings, paragraphs and lists."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby, pairwise

from engine.documents.model import Block
from engine.documents.readers.grid import looks_like_header, table_block
from engine.documents.readers.lists import Item as ListItem
from engine.documents.readers.lists import item_lines, list_block, typed_item
from engine.documents.readers.parts import Heading, Part, is_warning, paragraph, squeeze
from engine.documents.readers.pdf.columns import Item
from engine.documents.readers.pdf.model import Body, Grid, Line
from engine.documents.readers.pdf.wrapping import join_lines, vocabulary_of

_NUMBERING = re.compile(r"\d+((?:\.\d+)*)\.? ")
_CONTENTS_ENTRY = re.compile(r"(.+?)[ .·]{2,}\d{1,4}")
_CAPTION = re.compile(r"(?:table|figure|fig\.) ?\d", re.IGNORECASE)
_ENDS = re.compile(r"[.!?:][\"”’)]*$")
_LONGEST_HEADING = 120


@dataclass
class _Passage:
    """A paragraph, a heading or a list's item."""

    lines: list[Line]
    text: str = ""
    item: ListItem | None = None


def parts_of(items: Sequence[Item], body: Body) -> list[Part]:
    lines = [item for item in items if isinstance(item, Line)]
    vocabulary = vocabulary_of([line.text for line in lines])
    passages = list(_passages(items, body, vocabulary))
    headings = {id(p): p for p in passages if isinstance(p, _Passage) and _is_heading(p, body)}
    titles = {heading.text.casefold() for heading in headings.values()}
    looks = sorted({_look(heading) for heading in headings.values()})
    parts: list[Part] = []
    kept = (p for p in passages if not _is_contents(p, titles))
    for is_list, run in groupby(kept, lambda p: isinstance(p, _Passage) and bool(p.item) and id(p) not in headings):
        group = list(run)
        if is_list:
            marked = [p for p in group if isinstance(p, _Passage)]
            parts.append(list_block(item_lines([p.item for p in marked if p.item], 8), marked[0].lines[0].page))
            continue
        for passage in group:
            if isinstance(passage, Grid):
                parts.append(_table(passage))
            elif id(passage) in headings:
                parts.append(Heading(looks.index(_look(passage)) + 1, passage.text))
            else:
                parts.append(_text_block(passage))
    return parts


def _passages(items: Sequence[Item], body: Body, vocabulary: Set[str]) -> Iterator[_Passage | Grid]:
    for is_text, run in groupby(items, lambda item: isinstance(item, Line)):
        if not is_text:
            yield from (grid for grid in run if isinstance(grid, Grid))
            continue
        lines = [line for line in run if isinstance(line, Line)]
        passages: list[_Passage] = []
        for index, line in enumerate(lines):
            near = [other.right for other in lines[max(0, index - 6) : index + 6] if abs(other.left - line.left) < 40]
            item = _list_item(line)
            if passages and _continues(passages[-1], line, item, max(near), body):
                passages[-1].lines.append(line)
            else:
                passages.append(_Passage([line], item=item))
        for passage in passages:
            passage.text = squeeze(join_lines([line.text for line in passage.lines], vocabulary))
            if passage.item:
                passage.item.text = passage.text[len(squeeze(passage.lines[0].text)) - len(passage.item.text) :]
        yield from passages


def _list_item(line: Line) -> ListItem | None:
    first, *rest = line.words
    if rest and rest[0].left - first.right > 0.6 * first.size and (first.text.isdigit() or first.text == "o"):
        mark = f"{first.text}." if first.text.isdigit() else "-"
        return ListItem(mark, squeeze(line.text[len(first.text) :]), rest[0].left)
    return typed_item(squeeze(line.text), rest[0].left) if rest else None


def _continues(passage: _Passage, line: Line, item: ListItem | None, margin: float, body: Body) -> bool:
    above = passage.lines[-1]
    if abs(line.size - above.size) > 0.6 or is_warning(line.text):
        return False
    if line.main.fixed_width and above.main.fixed_width and not item:
        return line.page == above.page and line.top - above.bottom <= body.gap + 2
    # The next word would have fitted, so the author ended the line.
    is_short = above.right + line.words[0].right - line.left + line.size < margin
    unfinished = not _ENDS.search(above.text)
    if item:
        # "... set the gap to / 3. Then close it" is no list.
        is_wrapped = unfinished and not is_short and not passage.item and len(above.words) > 7
        return is_wrapped and item.mark not in ("-", "1.") and 0 <= line.top - above.bottom <= body.gap + 2
    if line.page != above.page or line.top < above.top:
        return unfinished and line.bold == above.bold and (line.text[0].islower() or len(above.words) > 7)
    if line.top - above.bottom > max(body.gap * line.size / body.size, 0) + 0.25 * line.size:
        return False
    if line.bold != above.bold and (is_short or line.bold) and not line.text[0].islower():
        return False
    if passage.item and line.left > passage.lines[0].left + 2:
        return True
    return not is_short or line.text[0].islower() or (line.size > body.size * 1.1 and not _NUMBERING.match(line.text))


def _is_heading(passage: _Passage, body: Body) -> bool:
    text, line = passage.text, passage.lines[0]
    if len(text) > _LONGEST_HEADING or not re.search(r"[^\W\d_]{2}", text) or _CAPTION.match(text):
        return False
    if is_warning(text) or (passage.item and passage.item.mark == "-"):
        return False
    if line.size > body.size * 1.12:
        return len(passage.lines) == 1 or text[-1] != "."
    stands_out = line.bold or (text.isupper() and len(text) > 5 and not re.search(r"\d", text[3:]))
    return stands_out and len(passage.lines) == 1 and line.size >= body.size - 0.5 and text[-1] not in ".,;!"


def _look(heading: _Passage) -> tuple[float, bool, int]:
    """Sorts the higher ranks first."""
    numbering = _NUMBERING.match(heading.text)
    return -heading.lines[0].size, not heading.lines[0].bold, numbering[1].count(".") if numbering else 0


def _is_contents(passage: _Passage | Grid, titles: Set[str]) -> bool:
    """A table of contents matches every question and answers none."""
    if isinstance(passage, Grid):
        entries = [" ".join(row[:-1]).strip() if row[-1].isdigit() else "" for row in passage.rows]
    else:
        entries = [match[1] if (match := _CONTENTS_ENTRY.fullmatch(line.text)) else "" for line in passage.lines]
    return sum(entry.casefold() in titles for entry in entries) > 0.7 * len(entries)


def _table(grid: Grid) -> Block:
    rows, pages, caption = grid.rows, grid.pages, ""
    if len(rows) > 2 and rows[0][0] and not any(rows[0][1:]):
        caption, rows, pages = rows[0][0], rows[1:], pages[1:]
    depth = int(len(rows) == 1 or (grid.opens_in_bold and not caption) or looks_like_header(rows[0], rows[1:]))
    if depth and len(rows) > 2 and any(left and left == right for left, right in pairwise(rows[0])):
        depth = 2
    return table_block(rows[:depth], rows[depth:], caption, pages[depth:] or pages)


def _text_block(passage: _Passage) -> Block:
    page = passage.lines[0].page
    if all(word.fixed_width for line in passage.lines for word in line.words) and not _ENDS.search(passage.text):
        return Block(kind="code", text="\n".join(line.text for line in passage.lines), page=page)
    return paragraph(passage.text, page)
