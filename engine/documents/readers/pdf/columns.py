"""The order in which a page is read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.documents.readers.lists import BULLETS
from engine.documents.readers.pdf.model import Grid, Line, Page, Word, lines_of

Item = Line | Grid

_MARK = re.compile(rf"[-–*o{BULLETS}]|\(?(?:\d{{1,3}}|[a-z])[.)]")
_PROSE_WORDS = 4


def runs_of(line: Line) -> list[Line]:
    """The line, cut at gaps too wide for a space. A list's mark stays with its text."""
    runs: list[list[Word]] = [[line.words[0]]]
    for before, word in pairwise(line.words):
        is_mark = len(runs[-1]) == 1 and _MARK.fullmatch(before.text) and (len(runs) == 1 or before.text not in "-–")
        widest = 3 if is_mark else 1.15 if word.fixed_width else 0.5 if before.ends_run else 0.85
        if word.left - before.right > widest * word.size:
            runs.append([])
        runs[-1].append(word)
    return [Line(tuple(run), line.page) for run in runs]


def reading_order(page: Page) -> list[list[Item]]:
    """The page's stretches of one column each, in order, with their items from top to bottom."""
    items: list[Item] = [*(run for line in page.lines for run in runs_of(line)), *page.grids]
    return [_whole_lines(stretch, page.number) for stretch in _stretches(items) if stretch]


def _whole_lines(items: Sequence[Item], page: int) -> list[Item]:
    words = (word for item in items if isinstance(item, Line) for word in item.words)
    whole: list[Item] = [*lines_of(words, page), *(item for item in items if isinstance(item, Grid))]
    return sorted(whole, key=lambda item: item.top)


def _stretches(items: list[Item]) -> list[list[Item]]:
    starts = Counter(round(item.left) for item in items if isinstance(item, Line) and len(item.words) >= _PROSE_WORDS)
    for gutter in sorted(start - 2 for start, count in starts.most_common(6) if count > 1):
        stretches: list[list[Item]] = [[]]
        for band in _bands(items, gutter):
            left = [item for item in band if item.left < gutter]
            right = [item for item in band if item.left >= gutter]
            if not _are_columns(left, right):
                stretches[-1] += band
            elif len(stretches) > 1 and not stretches[-1]:
                # Both columns happened to have a gap at one height.
                stretches[-3] += left
                stretches[-2] += right
            else:
                stretches += [left, right, []]
        if len(stretches) > 1:
            return [part for i, s in enumerate(stretches) for part in (_stretches(s) if i % 3 == 2 else [s])]
    return [items]


def _bands(items: list[Item], gutter: float) -> Iterator[list[Item]]:
    """The page, cut at each item that crosses the gutter. Such an item is a band by itself.

    Bold text below a clear strip also starts a band: it heads a section or a table.
    """
    band: list[Item] = []
    for item in sorted(items, key=lambda item: item.top):
        if item.left < gutter < item.right:
            yield from (band, [item])
            band = []
        elif band and isinstance(item, Line) and item.bold and item.top - max(i.bottom for i in band) > 0.7 * item.size:
            yield band
            band = [item]
        else:
            band.append(item)
    yield band


def _are_columns(left: list[Item], right: list[Item]) -> bool:
    """Whether both sides are running text, and not the cells of a table."""
    sides = [[item for item in side if isinstance(item, Line)] for side in (left, right)]
    if not all(sides):
        return False
    widths = [max(line.right - line.left for line in side) for side in sides]
    for side, width in zip(sides, widths, strict=True):
        full = [line for line in side if len(line.words) >= _PROSE_WORDS and line.right - line.left > 0.7 * width]
        if len(full) < max(2, 0.3 * len(side)) or width < 0.65 * max(widths):
            return False
    level = [(a, b) for a in sides[0] for b in sides[1] if abs(a.top - b.top) < 2]
    body_size = min(line.size for line in sides[0])
    has_header = bool(level) and all(line.bold and line.size <= body_size + 0.5 for line in level[0])
    # In a table, both cells of a row start a sentence together; in columns that happens by chance.
    starts = sum(not a.text[0].islower() and not b.text[0].islower() for a, b in level)
    return not has_header and starts < 0.9 * len(sides[0])
