"""Tables with rules between their rows and columns."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from engine.documents.readers.pdf.model import Box, Grid, Line, Row, Word, lines_of
from engine.documents.readers.pdf.wrapping import join_lines

_SNAP = 3
# More than this is a drawing.
_MOST_RULES = 1_500
_MOST_CELLS = 10_000

_Cell = tuple[int, int]


class _Rule(NamedTuple):
    at: float
    start: float
    end: float


def ruled_tables(rules: Sequence[Box], words: list[Word], page: int) -> tuple[list[Grid], list[Word]]:
    """The tables, and the words that stand outside them."""
    level = _joined([_Rule((r.top + r.bottom) / 2, r.left, r.right) for r in rules if r.width > r.height])
    upright = _joined([_Rule((r.left + r.right) / 2, r.top, r.bottom) for r in rules if r.width <= r.height])
    grids = []
    if level and upright and len(level) + len(upright) <= _MOST_RULES:
        for across, down in sorted(_lattices(level, upright), key=lambda lattice: lattice[0][-1].at - lattice[0][0].at):
            # A table may be open at its sides, or at its top and foot.
            xs = _edges([r.at for r in down], min(r.start for r in across), max(r.end for r in across))
            ys = _edges([r.at for r in across], min(r.start for r in down), max(r.end for r in down))
            if len(xs) < 3 or len(ys) < 2 or len(xs) * len(ys) > _MOST_CELLS:
                continue
            box = Box(xs[0], ys[0], xs[-1], ys[-1])
            inside = [word for word in words if box.holds(word)]
            if len(inside) > 1 and (grid := _grid(_cells(xs, ys, across, down), xs, ys, inside, page)):
                grids.append(grid)
                words = [word for word in words if not box.holds(word)]
    return grids, words


def _joined(rules: list[_Rule]) -> list[_Rule]:
    """Many programs draw each cell's border by itself."""
    snapped: list[_Rule] = []
    for rule in sorted(rules):
        snapped.append(rule._replace(at=snapped[-1].at) if snapped and rule.at - snapped[-1].at < _SNAP else rule)
    joined: list[_Rule] = []
    for rule in sorted(snapped):
        if joined and joined[-1].at == rule.at and rule.start <= joined[-1].end + _SNAP:
            joined[-1] = joined[-1]._replace(end=max(rule.end, joined[-1].end))
        else:
            joined.append(rule)
    return [rule for rule in joined if rule.end - rule.start > 6]


def _lattices(level: list[_Rule], upright: list[_Rule]) -> Iterator[tuple[list[_Rule], list[_Rule]]]:
    y, left, right = np.array(level).T[:, :, None]
    x, top, bottom = np.array(upright).T[:, None, :]
    crosses = (left - _SNAP <= x) & (x <= right + _SNAP) & (top - _SNAP <= y) & (y <= bottom + _SNAP)
    waiting = crosses.any(axis=1)
    while waiting.any():
        across = np.arange(len(level)) == waiting.argmax()
        while (wider := crosses[:, crosses[across].any(axis=0)].any(axis=1)).sum() > across.sum():
            across = wider
        waiting &= ~across
        down = crosses[across].any(axis=0)
        yield [level[i] for i in np.flatnonzero(across)], [upright[i] for i in np.flatnonzero(down)]


def _edges(places: list[float], start: float, end: float) -> list[float]:
    edges = sorted(set(places))
    return [start] * (start < edges[0] - 8) + edges + [end] * (end > edges[-1] + 8)


def _cells(xs: list[float], ys: list[float], across: list[_Rule], down: list[_Rule]) -> dict[_Cell, _Cell]:
    """For each place in the lattice, the top left place of the cell that covers it."""
    walls: defaultdict[tuple[bool, float], list[_Rule]] = defaultdict(list)
    for is_level, rules in ((True, across), (False, down)):
        for rule in rules:
            walls[is_level, rule.at].append(rule)
    cells: dict[_Cell, _Cell] = {}
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for column, (left, right) in enumerate(pairwise(xs)):
            if column and not any(r.start < (top + bottom) / 2 < r.end for r in walls[False, left]):
                cells[row, column] = cells[row, column - 1]
            elif row and not any(r.start < (left + right) / 2 < r.end for r in walls[True, top]):
                cells[row, column] = cells[row - 1, column]
            else:
                cells[row, column] = row, column
    return cells


def _grid(cells: dict[_Cell, _Cell], xs: list[float], ys: list[float], words: list[Word], page: int) -> Grid | None:
    """None for a frame around text, a drawing, or columns with no rules between their rows."""
    held: defaultdict[_Cell, list[Word]] = defaultdict(list)
    for word in words:
        row, column = bisect_right(ys, (word.top + word.bottom) / 2), bisect_right(xs, (word.left + word.right) / 2)
        held[cells[row - 1, column - 1]].append(word)
    lines = {cell: lines_of(some, page) for cell, some in held.items()}
    tops, lefts = _needed(0, held, cells), _needed(1, held, cells)
    cells, lines = _anchored(cells, lines, tops, lefts)
    held = defaultdict(list, {cell: [word for line in some for word in line.words] for cell, some in lines.items()})
    last_row = [len(lines[cell]) for cell in lines if cell[0] == tops[-1]]
    fullest = max(held, key=lambda cell: len(held[cell]))
    stands_alone = sum(row == fullest[0] for row, _ in held) == 1
    is_frame = len(lines[fullest]) > 12 and len(held[fullest]) > 0.6 * len(words) and stands_alone
    if len(lefts) < 2 or is_frame or (len(tops) < 3 and min(last_row) > 2) or len(held) == len(tops):
        return None
    texts = {cell: join_lines([line.text for line in some]) for cell, some in lines.items()}
    rows: list[Row] = []
    for top in tops:
        across = [cells[top, left] for left in lefts]
        own = [lines.get(cell, []) for cell in across]
        is_plain = across == [(top, left) for left in lefts]
        rows += (is_plain and _unruled_rows(own, page)) or [_row(across, top, texts, lines, xs[0], page)]
    return Grid(rows, list(pairwise([*(xs[left] for left in lefts), xs[-1]])), ys[0], ys[-1], ruled=True)


def _needed(axis: int, held: Collection[_Cell], cells: dict[_Cell, _Cell]) -> list[int]:
    """The rows or columns where text starts. Borders that do not quite line up make slivers, which only repeat it."""
    starts = sorted({cell[axis] for cell in held})
    needed = starts[-1:]
    for start in reversed(starts[:-1]):
        own = (cell for cell in held if cell[axis] == start)
        if any(cells[(cell[0], needed[0]) if axis else (needed[0], cell[1])] != cell for cell in own):
            needed.insert(0, start)
    return needed


def _anchored(
    cells: dict[_Cell, _Cell], lines: dict[_Cell, list[Line]], tops: list[int], lefts: list[int]
) -> tuple[dict[_Cell, _Cell], dict[_Cell, list[Line]]]:
    """Names each cell by the first place that it covers in these rows and columns."""
    names: dict[_Cell, _Cell] = {}
    places = {place: names.setdefault(cells[place], place) for place in product(tops, lefts)}
    named = {names[cell]: some for cell, some in lines.items() if cell in names}
    for (row, column), some in lines.items():
        if (row, column) not in names:
            nearest = places[tops[bisect_left(tops, row)], lefts[bisect_left(lefts, column)]]
            named[nearest] = [*some, *named.get(nearest, ())]
    return places, named


def _unruled_rows(cells: list[list[Line]], page: int) -> list[Row]:
    """A parts list often has no rules between its rows. They show by the figures that stand side by side."""
    figures = [cell for cell in cells if len(cell) > 2 and all(map(_is_figure, cell))]
    tops = [line.top for line in max(figures, key=len, default=[])]
    starts = [top for top in tops if sum(any(abs(line.top - top) < 2 for line in cell) for cell in figures) > 1]
    opening = [line for cell in cells for line in cell if any(abs(line.top - top) < 2 for top in starts)]
    if len(starts) < 3 or any(line.text[0].islower() and not _is_figure(line) for line in opening):
        return []
    columns: list[list[str]] = []
    for cell in cells:
        texts: list[list[str]] = [[] for _ in starts]
        for line in cell:
            texts[max(bisect_right(starts, line.top + 2) - 1, 0)].append(line.text)
        runs_on = bool(cell) and cell[0].text.endswith(",")
        is_shared = (not columns or runs_on) and len(cell) < 3 and not any(texts[2:]) and len(cell) * 2 <= len(starts)
        columns.append([join_lines([line.text for line in cell] if is_shared else some) for some in texts])
    return [Row(list(row), page) for row in zip(*columns, strict=True)]


def _is_figure(line: Line) -> bool:
    is_short = len(line.words) <= 3 and line.text[0] != "(" and line.text[-1] != ","
    return is_short and (any(map(str.isdigit, line.text)) or len(line.text) <= 3)


def _row(
    cells: list[_Cell], top: int, texts: dict[_Cell, str], lines: dict[_Cell, list[Line]], left: float, page: int
) -> Row:
    """A merged cell's text goes in each place that it covers, but a line across the whole table is said once."""
    said = [texts.get(cell, "") for cell in cells]
    if len({cell for cell in cells if cell in texts}) == 1 and said[0]:
        said[1:] = [""] * (len(said) - 1)
    bold = all(line.bold for cell in cells if cell[0] == top for line in lines.get(cell, ()))
    return Row(said, page, bold, lines[cells[0]][0].left - left if cells[0] in lines else 0)
