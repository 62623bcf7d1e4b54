"""The labels of a drawing. Left among the lines, they would land inside the steps beside it."""

from collections.abc import Iterator, Sequence

from engine.documents.readers.parts import squeeze
from engine.documents.readers.pdf.columns import runs_of
from engine.documents.readers.pdf.labels import IN_DRAWING, NUMBERING, callout_of, is_caption
from engine.documents.readers.pdf.levels import Title
from engine.documents.readers.pdf.model import Box, BoxLine, Line, Page, lines_of
from engine.documents.readers.pdf.passages import Passage, Piece

_PROSE_WORDS = 6


def take_labels(page: Page, body_size: float) -> list[Passage]:
    """Removes them from the page, and returns one passage for each drawing."""
    runs = [run for line in page.lines for run in runs_of(line, at_leaders=False)] if page.drawings else []
    prose = [run for run in runs if sum(word.text[0].isalpha() for word in run.words) >= _PROSE_WORDS]
    text = _with_neighbours(prose, runs)
    passages, taken = [], set()
    for box in sorted(page.drawings, key=lambda box: -box.width * box.height):
        inside = [run for run in runs if run not in taken and _touches(run, box)]
        # A frame or a tint behind text, or a flowchart.
        if sum(run in prose and box.holds(run.main) for run in inside) > 2 or any(r.text[-1] == "?" for r in inside):
            continue
        if labels := [run for run in inside if run not in text and _is_label(run, body_size)]:
            taken.update(labels)
            word = labels[0].main._replace(left=box.left, right=box.right, top=box.top, bottom=box.bottom)
            passages.append(Passage([BoxLine((word,), page.number)], squeeze(f"{IN_DRAWING} {_listed(labels)}")))
    if taken:
        page.lines = lines_of((word for run in runs if run not in taken for word in run.words), page.number)
    return passages


def _touches(run: Line, box: Box) -> bool:
    return run.left < box.right and box.left < run.right and run.top < box.bottom and box.top < run.bottom


def _with_neighbours(prose: Sequence[Line], runs: Sequence[Line]) -> set[Line]:
    """A paragraph's heading, its last line and the values listed under it are short too."""
    text, waiting = set(prose), list(prose)
    while waiting:
        line = waiting.pop()
        near = [run for run in runs if abs(line.top - run.top) < 1.8 * run.size and run not in text]
        waiting += (aligned := [run for run in near if abs(line.left - run.left) < 3 * run.size])
        text.update(aligned)
    return text


def _is_label(run: Line, body_size: float) -> bool:
    is_text = is_caption(run.text) or callout_of(run.text) or NUMBERING.match(run.text)
    return run.size <= 1.15 * body_size and not is_text


def _listed(labels: Sequence[Line]) -> str:
    """A label may take several lines."""
    groups: list[list[Line]] = []
    for run in labels:
        above = (
            g
            for g in groups
            if -2 < run.top - g[-1].bottom < 0.5 * run.size and abs(g[-1].left - run.left) < 2 * run.size
        )
        if group := next(above, None):
            group.append(run)
        else:
            groups.append([run])
    return " · ".join(" ".join(run.text for run in group) for group in groups)


def with_labels(marked: Sequence[Piece | Title], labels: Sequence[Passage]) -> Iterator[Piece | Title]:
    """Each drawing's labels go at the end of the section that it stands beside."""
    waiting = sorted(labels, key=_middle, reverse=True)
    for piece in marked:
        while (
            waiting
            and isinstance(piece, Title)
            and _middle(waiting[-1]) < (piece.source.page, piece.source.lines[0].top)
        ):
            yield waiting.pop()
        yield piece
    yield from reversed(waiting)


def _middle(label: Passage) -> tuple[int, float]:
    return label.page, (label.lines[0].top + label.lines[0].bottom) / 2
