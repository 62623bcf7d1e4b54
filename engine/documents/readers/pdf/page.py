"""One page's words and ruled tables, from pdfplumber."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pdfplumber.page
from pdfplumber.table import Table
from pdfplumber.utils.geometry import rect_to_edges
from pdfplumber.utils.text import extract_words

from engine.documents.readers.lists import BULLETS
from engine.documents.readers.parts import RAISED
from engine.documents.readers.pdf.model import Grid, Page, Word, lines_of
from engine.documents.readers.pdf.wrapping import join_lines

_BOLD = re.compile(r"bold|black|heavy|demi|cmbx|-medi\b", re.IGNORECASE)
_FIXED_WIDTH = re.compile(r"courier|mono|consol", re.IGNORECASE)
_UNMAPPED = re.compile(r"\(cid:\d+\)")
_THICKEST_RULE = 3
# More than this is a drawing, and searching it for cells would take minutes.
_MOST_EDGES = 16_000
_FEWEST_WORDS = 15


def read_page(page: pdfplumber.page.Page) -> Page:
    words = _words(page)
    garbled = sum("\ufffd" in word.text for word in words) * 2 > len(words)
    pictured = sum(image["width"] * image["height"] for image in page.images) > 0.4 * page.width * page.height
    if garbled or (not words and (page.images or len(page.curves) > 100)):
        return Page(page.page_number, page.height, [], [], unreadable=True)
    words += _drawn_bullets(page, words)
    grids = []
    for table in _ruled_tables(page):
        inside = [word for word in words if _is_in(word, table.bbox)]
        if grid := _grid(table, inside, page.page_number):
            grids.append(grid)
            words = [word for word in words if not _is_in(word, table.bbox)]
    is_scan = pictured and not grids and len(words) < _FEWEST_WORDS
    return Page(page.page_number, page.height, lines_of(words, page.page_number), grids, unreadable=is_scan)


def _words(page: pdfplumber.page.Page) -> list[Word]:
    # Slanted text is a watermark. Text that is drawn twice, for a shadow or false bold, is read once.
    chars = {
        (char["text"], round(char["x0"]), round(char["top"])): char
        for char in page.chars
        if min(abs(char["matrix"][0]), abs(char["matrix"][1])) <= 0.1 * max(map(abs, char["matrix"][:2]))
    }
    spaces = {(x, top) for text, x, top in chars if text.isspace()}
    return [
        Word(
            text=_spelling(word),
            left=word["x0"],
            right=word["x1"],
            top=word["top"],
            bottom=word["bottom"],
            size=round(max(char["size"] for char in word["chars"]) * 2) / 2,
            bold=bool(_BOLD.search(word["chars"][0]["fontname"])),
            ends_run=bool(spaces)
            and all((round(word["x1"]) + d, round(word["top"])) not in spaces for d in (-1, 0, 1)),
            fixed_width=bool(_FIXED_WIDTH.search(word["chars"][0]["fontname"])),
        )
        for word in extract_words(list(chars.values()), x_tolerance_ratio=0.15, return_chars=True)
    ]


def _spelling(word: dict[str, Any]) -> str:
    first = word["chars"][0]
    if len(word["chars"]) == 1 and (
        re.search("dingbats|wingdings", first["fontname"], re.I) or first["text"] == "(cid:127)"
    ):
        return first["text"] if first["text"] in "✓✔✗✘" else "•"
    text = word["text"]
    if raised := [c for c in word["chars"] if c["bottom"] < first["bottom"] - 0.25 * first["size"]]:
        # Else 10 with a footnote mark 2 would read as 102.
        text = "".join(c["text"].translate(RAISED) if c in raised else c["text"] for c in word["chars"])
    return unicodedata.normalize("NFC", _UNMAPPED.sub("\ufffd", text))


def _drawn_bullets(page: pdfplumber.page.Page, words: list[Word]) -> list[Word]:
    """Browsers draw a list's marks as small shapes."""
    dots = [s for s in (*page.curves, *page.rects) if 2 < s["width"] < 6.5 and abs(s["width"] - s["height"]) < 0.5]
    bullets = []
    for dot in dots[:200]:
        near = [
            w for w in words if w.top < dot["top"] < w.bottom and w.right > dot["x0"] - 15 and w.left < dot["x1"] + 15
        ]
        if near and all(word.left > dot["x1"] for word in near):
            bullets.append(Word(BULLETS[0], dot["x0"], dot["x1"], near[0].top, near[0].bottom, near[0].size))
    return bullets


def _ruled_tables(page: pdfplumber.page.Page) -> list[Table]:
    # Shading is left out: stripes would make a table of every other row.
    rules = [r for r in page.rects if r["stroke"] or min(r["width"], r["height"]) < _THICKEST_RULE]
    edges = [*(edge for rule in rules for edge in rect_to_edges(rule)), *page.lines]
    upright = [edge for edge in edges if edge["width"] < 1 < edge["height"]]
    level = [edge for edge in edges if edge["height"] < 1 < edge["width"]]
    if len(upright) < 2 or len(level) < 2 or len(upright) + len(level) > _MOST_EDGES:
        return []
    return page.find_tables(
        {
            "vertical_strategy": "explicit",
            "horizontal_strategy": "explicit",
            "explicit_vertical_lines": upright,
            "explicit_horizontal_lines": level,
        }
    )


def _is_in(word: Word, box: tuple[float, float, float, float]) -> bool:
    return box[0] <= (word.left + word.right) / 2 < box[2] and box[1] <= (word.top + word.bottom) / 2 < box[3]


def _grid(table: Table, words: list[Word], page: int) -> Grid | None:
    """None for a frame around text, or for columns with no rules between their rows."""
    lefts = sorted({cell[0] for cell in table.cells})
    tops = sorted({cell[1] for cell in table.cells})
    lines = {cell: lines_of((word for word in words if _is_in(word, cell)), page) for cell in table.cells}
    last_row = [len(lines[cell]) for cell in table.cells if cell[1] == tops[-1]]
    if len(lefts) < 2 or sum(map(bool, lines.values())) < 2 or (len(tops) < 3 and min(last_row) > 2):
        return None
    texts = {cell: join_lines([line.text for line in held]) for cell, held in lines.items()}
    rows = [list(_row(texts, top, lefts)) for top in tops]
    bold = all(line.bold for cell in table.cells if cell[1] == tops[0] for line in lines[cell])
    return Grid(rows, [page] * len(rows), list(pairwise([*lefts, table.bbox[2]])), table.bbox[1], table.bbox[3], bold)


def _row(texts: dict[tuple[float, float, float, float], str], top: float, lefts: list[float]) -> Iterator[str]:
    """A merged cell's text goes in each place that it covers, but a line across the whole table is said once."""
    cells = [cell for cell in texts if cell[1] <= top < cell[3]]
    for left in lefts:
        covering = (cell for cell in cells if cell[0] == left or (cell[0] < left < cell[2] and len(cells) > 1))
        yield next((texts[cell] for cell in covering), "")
