"""One page's words, ruled tables and pictures."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from engine.documents.readers.lists import BULLETS
from engine.documents.readers.pdf.annotations import Annotations, annotations_of
from engine.documents.readers.pdf.drawings import Drawings, drawings_of
from engine.documents.readers.pdf.glyphs import SLANTED, Glyph, glyphs_of
from engine.documents.readers.pdf.model import Box, Line, Page, Picture, Word, lines_of
from engine.documents.readers.pdf.ruled import ruled_tables
from engine.documents.readers.pdf.words import without, without_struck, words_of

_FEWEST_WORDS = 15
# One short line of small print.
_SMALLEST_PICTURE = Box(0, 0, 45, 8)
_ICON_AREA = 50 * 50
_SEGMENTS_OF_OUTLINED_TEXT = 1_000


def read_page(source: Any, number: int, form: Any) -> Page:
    frame = Box(*source.get_bbox())
    with closing(source.get_textpage()) as text_page:
        glyphs = glyphs_of(text_page.raw, frame)
    drawings, annotations = drawings_of(source.raw), annotations_of(source.raw, form)
    slanted = glyphs.pop(SLANTED, [])
    main = max(glyphs, key=lambda turn: len(glyphs[turn]), default=0)
    shape = frame.turned(main, frame)
    page = Page(number, shape.width, shape.height, has_attachment=annotations.has_attachment, turn=main)
    page.segments = drawings.segments
    page.watermarks = ["".join(" " * glyph.after_space + glyph.text for glyph in slanted).strip()] * bool(slanted)
    pictures = [*drawings.pictures, *(Picture(box, number) for box in annotations.stamps)]
    page.pictures = list(_unread_pictures(pictures, glyphs.get(main, []), main, frame))
    words = {turn: _words(some, turn, frame, drawings, annotations, page) for turn, some in glyphs.items()}
    upright = words.pop(main, [])
    upright += [_typed(box.turned(main, frame), text) for box, text in annotations.typed if text]
    if sum("\ufffd" in word.text for word in upright) * 2 > len(upright):
        page.unreadable = True
        return page
    # A sign by itself that the font does not name is a list's mark.
    upright = [word._replace(text=BULLETS[0]) if word.text == "\ufffd" else word for word in upright]
    pictured = sum(p.box.width * p.box.height for p in page.pictures) > 0.4 * page.width * page.height
    page.drawings = [p.box for p in page.pictures if 60 < p.box.height < 0.6 * page.height and p.box.width > 60]
    is_drawn = bool(drawings.pictures) or drawings.segments > _SEGMENTS_OF_OUTLINED_TEXT
    # A scan may be stamped with a line or two of real text.
    is_scan = any(p.box.width * p.box.height > 0.85 * page.width * page.height for p in page.pictures)
    page.unreadable = (is_drawn and not upright) or (pictured and len(upright) < _FEWEST_WORDS * (1 + 2 * is_scan))
    page.by_ocr = bool(drawings.pictures) and sum(g.font.invisible for g in glyphs.get(main, [])) > _FEWEST_WORDS
    upright += _drawn_bullets([dot.turned(main, frame) for dot in drawings.dots[:200]], upright)
    _lay_out(page, upright, words, main, frame, drawings)
    page.asides += [Line((_typed(shape, f"Comment: {text}"),), number) for text in annotations.comments]
    return page


def _words(
    glyphs: list[Glyph], turn: int, frame: Box, drawings: Drawings, annotations: Annotations, page: Page
) -> list[Word]:
    rules = (rule.turned(turn, frame) for rule in drawings.rules)
    kept = without_struck(glyphs, [rule for rule in rules if rule.width > rule.height])
    for box in (strike.turned(turn, frame) for strike in annotations.strikes):
        kept = without(kept, {id(glyph) for glyph in kept if _lies_on(glyph, box)})
    page.has_struck_text |= len(kept) < len(glyphs)
    return words_of(kept)


def _lies_on(glyph: Glyph, box: Box) -> bool:
    x, y = (glyph.left + glyph.right) / 2, glyph.baseline - 0.3 * glyph.font.size
    return box.left < x < box.right and box.top < y < box.bottom


def _lay_out(
    page: Page, words: list[Word], others: dict[int, list[Word]], main: int, frame: Box, drawings: Drawings
) -> None:
    turned: dict[Word, Line] = {}
    for turn, some in others.items():
        grids, rest = ruled_tables([rule.turned(turn, frame) for rule in drawings.rules], some, page.number)
        # A few turned words in a table are the headers of its narrow columns.
        if not any(len(grid.rows) > 1 for grid in grids) or len(some) * 16 < len(words):
            grids, rest = [], some
        page.asides += grids
        turned |= {_upright(line, turn, main, frame): line for line in lines_of(rest, page.number)}
    rules = [rule.turned(main, frame) for rule in drawings.rules]
    page.level_rules = [rule for rule in rules if rule.width > 40]
    page.grids, rest = ruled_tables(rules, [*words, *turned], page.number)
    page.lines = lines_of((word for word in rest if word not in turned), page.number)
    page.asides += [turned[word] for word in rest if word in turned]


def _upright(line: Line, turn: int, main: int, frame: Box) -> Word:
    """A turned line as one word, at its place among the upright text."""
    shape = frame.turned(turn, frame)
    box = Box(line.left, shape.height - line.bottom, line.right, shape.height - line.top)
    box = box.turned((main - turn) % 4, shape)
    return Word(line.text, box.left, box.right, box.top, box.bottom, line.size, line.bold)


def _typed(box: Box, text: str) -> Word:
    size = 10
    middle = box.top + min(box.height / 2, size)
    right = min(box.right, box.left + 0.5 * size * len(text))
    return Word(text, box.left, right, middle - size / 2, middle + size / 2, size)


def _unread_pictures(pictures: Sequence[Picture], glyphs: Sequence[Glyph], turn: int, frame: Box) -> Iterator[Picture]:
    """A scan with a layer of recognised text counts as read."""
    recognised = [glyph for glyph in glyphs if glyph.font.invisible]
    for picture in pictures:
        box = picture.box.turned(turn, frame)
        short, long = sorted((box.width, box.height))
        is_icon = short * long < _ICON_AREA and long < 2 * short
        is_large = long >= _SMALLEST_PICTURE.width and short >= _SMALLEST_PICTURE.height and not is_icon
        if is_large and sum(_lies_on(glyph, box) for glyph in recognised) < 5 * _FEWEST_WORDS:
            yield picture._replace(box=box)


def _drawn_bullets(dots: Sequence[Box], words: Sequence[Word]) -> list[Word]:
    """Browsers draw a list's marks as small shapes."""
    bullets = []
    for dot in dots:
        near = [w for w in words if w.top < dot.top < w.bottom and w.right > dot.left - 15 and w.left < dot.right + 15]
        if near and all(word.left > dot.right for word in near):
            bullets.append(near[0]._replace(text=BULLETS[0], left=dot.left, right=dot.right, ends_run=False))
    return bullets
