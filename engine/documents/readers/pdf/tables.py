"""Tables with no rules between their columns, and tables that cross pages."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from operator import eq

from engine.documents.readers.pdf.columns import Item, runs_of
from engine.documents.readers.pdf.model import Body, Grid, Line
from engine.documents.readers.pdf.wrapping import join_lines

_Span = tuple[float, float]

_CONTINUED = re.compile(r".{0,80}\b(?:continued|cont'd|cont\.)(?: on next page| from previous page)?\W*", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,2})*")


def with_unruled_tables(items: Sequence[Item], body: Body) -> Iterator[Item]:
    """The items of one column, with each run of lines whose gaps line up turned into a grid."""
    index = 0
    while index < len(items):
        lines = _aligned_lines(items, index, body)
        yield from [_grid(lines, body)] if lines else [items[index]]
        index += len(lines) or 1


def _spans(lines: Sequence[Line]) -> list[_Span]:
    spans: list[_Span] = []
    for left, right in sorted((run.left, run.right) for line in lines for run in runs_of(line)):
        if spans and left <= spans[-1][1] + 2:
            spans[-1] = (spans[-1][0], max(right, spans[-1][1]))
        else:
            spans.append((left, right))
    return spans


def _aligned_lines(items: Sequence[Item], start: int, body: Body) -> list[Line]:
    first = items[start]
    if not isinstance(first, Line) or first.main.fixed_width:
        return []
    if len(runs := runs_of(first)) < 2:
        # A wrapped cell that is centred in its row starts above its neighbours.
        overlaps = start + 1 < len(items) and items[start + 1].top < first.bottom - 1
        rest = _aligned_lines(items, start + 1, body) if overlaps else []
        return [first, *rest] if rest and len(_spans([first, *rest])) >= len(_spans(rest)) else []
    # "3   Brakes" is a heading or a step.
    if len(runs) == 2 and _NUMBER.fullmatch(runs[0].text) and runs[1].left - runs[0].right < 3 * first.size:
        return []
    lines, spans = [first], _spans([first])
    for line in items[start + 1 :]:
        if not isinstance(line, Line) or line.top - lines[-1].bottom > 2.5 * first.size or line.size > first.size + 1:
            break
        wider = _spans([*lines, line])
        is_close = line.top - lines[-1].bottom <= body.gap + 1.5
        stands_alone = len(runs_of(line)) == 1 and line.left < spans[0][1] and not is_close
        if len(wider) < len(spans) or stands_alone or (line.bold and not lines[-1].bold):
            break
        lines, spans = [*lines, line], wider
    # Stretched spaces in justified text make wide gaps too, but narrower than these.
    is_row = len(lines) > 1 or min(b.left - a.right for a, b in pairwise(runs)) > 1.5 * first.size
    return lines if is_row else []


def _grid(lines: list[Line], body: Body) -> Grid:
    spans = _spans(lines)
    gaps = [below.top - above.bottom for above, below in pairwise(lines)]
    # Where rows are padded, space parts them. Else a row starts wherever the first column does.
    padded = any(gap > body.gap + 1.5 for gap in gaps[1:])
    rows: list[list[list[str]]] = []
    for index, line in enumerate(lines):
        cells = [" ".join(w.text for w in line.words if left <= w.left <= right) for left, right in spans]
        starts_row = bool(cells[0]) and (all(cells) or not cells[0][0].islower()) and sum(map(bool, cells)) > 1
        if not rows or gaps[index - 1] > body.gap + 1.5 or (not padded and starts_row):
            rows.append([[] for _ in spans])
        for held, cell in zip(rows[-1], cells, strict=True):
            held += [cell] if cell else []
    texts = [list(map(join_lines, row)) for row in rows]
    return Grid(texts, [lines[0].page] * len(rows), spans, lines[0].top, lines[-1].bottom, lines[0].bold)


def join_tables(items: Sequence[Item]) -> list[Item]:
    joined: list[Item] = []
    for item in items:
        if isinstance(item, Grid):
            end = len(joined)
            while end and isinstance(note := joined[end - 1], Line) and _CONTINUED.fullmatch(note.text):
                end -= 1
            if end and isinstance(above := joined[end - 1], Grid) and _continues(above, item):
                repeated = len(list(takewhile(bool, map(eq, above.rows[:3], item.rows))))
                above.rows += item.rows[repeated:]
                above.pages += item.pages[repeated:]
                above.bottom = item.bottom
                del joined[end:]
                continue
        elif joined and isinstance(above := joined[-1], Grid) and (column := _spilt_column(above, item)):
            above.rows[-1][column] = join_lines([above.rows[-1][column], item.text])
            continue
        joined.append(item)
    return joined


def _spilt_column(grid: Grid, line: Line) -> int | None:
    """The column whose last cell ran on to the next page with this line."""
    if line.page != grid.pages[-1] + 1 or line.bold:
        return None
    return next((i for i, (left, _) in enumerate(grid.columns) if abs(line.left - left) < 2), None)


def _continues(above: Grid, below: Grid) -> bool:
    starts_afresh = below.pages[0] > above.pages[-1] or below.top < above.bottom - 1
    if not starts_afresh or len(above.columns) != len(below.columns):
        return False
    # Facing pages may have different margins.
    shift = below.left - above.left
    aligned = all(
        a[0] < b[1] - shift and b[0] - shift < a[1] for a, b in zip(above.columns, below.columns, strict=True)
    )
    return below.rows[0] == above.rows[0] or (aligned and not below.opens_in_bold)
