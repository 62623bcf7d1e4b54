"""An HTML table, with merged cells repeated in every row and column that they cover."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from bs4 import Tag

from engine.documents.limits import MAX_CELLS, Unreadable
from engine.documents.model import Block
from engine.documents.readers.grid import looks_like_header, table_block
from engine.documents.readers.sheets.cells import is_value, names_units

_WIDEST_SPAN = 100


def read_table(table: Tag, text_of: Callable[[Tag], str]) -> list[Block]:
    """One block, and another for each new header further down. None for a table that only lays out the page."""
    if table.get("role") == "presentation" or table.find(["table", "h1", "h2", "h3"]):
        return []
    tags = [cells for row in table.find_all("tr") if (cells := row.find_all(["td", "th"], recursive=False))]
    if not tags or (max(map(len, tags)) == 1 and not table.find("th")):
        return []
    rows = _spread(tags, text_of)
    caption = text_of(table.caption) if table.caption else ""
    if len(tags) > 2 and len(tags[0]) == 1 and len(tags[1]) > 1 and len(rows[0]) > 1:
        caption, rows, tags = f"{caption} {rows[0][0]}".strip(), rows[1:], tags[1:]
    depth = next((index for index, cells in enumerate(tags) if not _is_marked_header(cells)), 1)
    if not depth and not table.find("th") and looks_like_header(rows[0], rows[1:]):
        depth = max(_span(cell, "rowspan") for cell in tags[0])
    later = [at for at in range(depth + 1, len(rows) - 1) if depth and _is_new_header(tags, rows, at)]
    bounds = list(pairwise([*later, len(rows)]))
    first = table_block(rows[:depth], rows[depth : later[0] if later else None], caption)
    return [first, *(table_block([rows[start]], rows[start + 1 : end], caption) for start, end in bounds)]


def _is_new_header(tags: Sequence[list[Tag]], rows: Sequence[list[str]], at: int) -> bool:
    """Names over values, which are set as a header or name a unit. A bold row may also be a total."""
    names = [cell for cell in rows[at] if cell]
    if len(set(names)) < 2 or any(map(is_value, names)) or rows[at] == rows[at - 1]:
        return False
    over_values = any(name and is_value(cell) for name, cell in zip(rows[at], rows[at + 1], strict=False))
    is_marked = all(cell.name == "th" or _is_bold(cell) for cell in tags[at])
    return over_values and (is_marked or names_units(rows[at], rows[at - 1], rows[at + 1]))


def _is_bold(cell: Tag) -> bool:
    return "".join(tag.get_text() for tag in cell.find_all(["b", "strong"])).split() == cell.get_text().split()


def _is_marked_header(cells: list[Tag]) -> bool:
    def is_marked(cell: Tag) -> bool:
        return cell.name == "th" or bool(cell.find_parent("thead")) or _is_bold(cell)

    row = cells[0].parent
    follows_head = row is not None and row.find_parent("tbody") and (table := row.find_parent("table")) and table.thead
    return not follows_head and all(map(is_marked, cells))


def _spread(tags: Sequence[Sequence[Tag]], text_of: Callable[[Tag], str]) -> list[list[str]]:
    grid: list[dict[int, str]] = [{} for _ in tags]
    size = 0
    for top, cells in enumerate(tags):
        left = 0
        for cell in cells:
            while left in grid[top]:
                left += 1
            text, width, covered = text_of(cell), _span(cell, "colspan"), grid[top : top + _span(cell, "rowspan")]
            if (size := size + width * len(covered)) > MAX_CELLS:
                raise Unreadable(f"a table has more than {MAX_CELLS:,} cells; split it")
            for row in covered:
                # A line across the whole table is said once.
                row.update(dict.fromkeys(range(left, left + width), text if len(cells) > 1 else "") | {left: text})
            left += width
    return [[row.get(column, "") for column in range(max(row) + 1)] for row in grid]


def _span(cell: Tag, attribute: str) -> int:
    digits = re.search(r"[1-9]\d{0,3}", str(cell.get(attribute, "")))
    span = int(digits[0]) if digits else 1
    return min(span, _WIDEST_SPAN) if attribute == "colspan" else span
