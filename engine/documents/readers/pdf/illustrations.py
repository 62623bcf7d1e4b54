"""The figures of a PDF, each with the words that it can be asked for by."""

from collections.abc import Iterator, Sequence

from engine.documents.model import Figure
from engine.documents.readers.figures import NEARBY_CHARACTERS, label_of
from engine.documents.readers.parts import squeeze
from engine.documents.readers.pdf.columns import runs_of
from engine.documents.readers.pdf.labels import callout_of, is_caption, is_table_caption
from engine.documents.readers.pdf.model import Line, Page

# More are a list of figures.
_MOST_CAPTIONS = 4
_SMALLEST_SIDE = 80
# Of lines, beyond those that rule its tables.
_SEGMENTS_OF_A_DRAWING = 60


def figures_of(pages: Sequence[Page], body_size: float) -> Iterator[Figure]:
    for page in (page for page in pages if page.pictures or page.segments or page.by_ocr):
        lines = [*page.lines, *(item for item in page.asides if isinstance(item, Line))]
        runs = [run for line in lines for run in runs_of(line, at_leaders=False)]
        captions = [run for run in runs if is_caption(run.text) and not _leads_to_a_page(run)]
        if own := [run for run in captions if not is_table_caption(run.text)]:
            for run in own if len(own) <= _MOST_CAPTIONS or page.pictures else ():
                text = _whole_caption(run, runs)
                yield Figure(label=label_of(text), caption=text, nearby=_nearest(runs, run.top), page=page.number)
        elif not captions:
            yield from _uncaptioned(page, runs, body_size)


def _uncaptioned(page: Page, runs: Sequence[Line], body_size: float) -> Iterator[Figure]:
    """It goes by the heading above it."""
    shown = [p.box for p in page.pictures if min(p.box.width, p.box.height) >= _SMALLEST_SIDE and not page.by_ocr]
    box = max(shown, key=lambda box: box.width * box.height, default=None)
    ruling = sum(5 * len(grid.rows) * len(grid.columns) for grid in page.grids)
    titles = [run for run in runs if (run.bold or run.size > 1.1 * body_size) and not callout_of(run.text)]
    above = [run for run in titles if box and run.top < box.top][-1:] or titles[:1]
    if box or (above and page.segments - ruling > _SEGMENTS_OF_A_DRAWING):
        middle = (box.top + box.bottom) / 2 if box else page.height / 2
        yield Figure(caption=squeeze(above[0].text) if above else "", nearby=_nearest(runs, middle), page=page.number)


def _leads_to_a_page(run: Line) -> bool:
    return any(word.led for word in run.words) or "...." in run.text


def _whole_caption(first: Line, runs: Sequence[Line]) -> str:
    """A wide gap may part a caption's number from its words, and the words may take a second line."""
    others = [run for run in runs if run.size == first.size and not is_caption(run.text)]
    beside = [run for run in others if abs(run.top - first.top) < 2 and run.left > first.right]
    under = [
        run
        for run in others
        if -2 < run.top - first.bottom < 0.5 * first.size and first.left - 2 <= run.left and run.right <= first.right
    ]
    more = beside[:1] if len(first.words) <= 2 and beside else under[:1] if first.text[-1] != "." else []
    return squeeze(" ".join(run.text for run in (first, *more)))


def _nearest(runs: Sequence[Line], height: float) -> str:
    return squeeze(" ".join(run.text for run in sorted(runs, key=lambda run: abs(run.top - height))))[
        :NEARBY_CHARACTERS
    ]
