"""A flowchart is read box by box, with each "Yes" and "No" before the box that it leads to."""

import re
from collections.abc import Sequence

from engine.documents.readers.pdf.labels import NUMBERING
from engine.documents.readers.pdf.model import Box, BoxLine, Line

_ANSWER = re.compile(r"yes|no", re.IGNORECASE)
# How far a chart reaches above its first decision and below its last.
_REACH = 70

_Block = list[Line]


def chart_span(runs: Sequence[Line]) -> tuple[float, float] | None:
    """The heights between which a page has a flowchart. In a checklist, answers stand in columns or side by side."""
    answers = [run for run in runs if _ANSWER.fullmatch(run.text)]
    questions = [run for run in runs if run.text.endswith("?")]
    if len({run.text.casefold() for run in answers}) < 2 or not questions:
        return None
    in_rows = sum(any(abs(run.top - question.top) < 1 for question in questions) for run in answers)
    if in_rows * 2 > len(answers) or len({round(run.left / 20) for run in answers}) < 2:
        return None
    return min(run.top for run in answers) - _REACH, max(run.bottom for run in answers) + _REACH


def chart_boxes(runs: Sequence[Line]) -> list[Line]:
    """Each box as one line."""
    answers = [run for run in runs if _ANSWER.fullmatch(run.text)]
    blocks = _blocks([run for run in runs if run not in answers])
    boxes = [_around(block) for block in blocks]
    places = [(box.top, box.left) for box in boxes]
    asks = [block[-1].text.endswith("?") for block in blocks]
    for answer in answers:
        question, target = _arrow(_around([answer]), boxes, asks)
        if target is None or _ANSWER.fullmatch(first := blocks[target][0].text.rstrip(":")) or NUMBERING.match(first):
            # In brackets, so that it is not taken for the label of whatever follows.
            blocks.append([_spelled(answer, f"({answer.text})")])
            places.append((answer.top, answer.left))
            continue
        blocks[target].insert(0, _spelled(answer, f"{answer.text}:"))
        if question is not None:
            places[target] = boxes[question].top + 0.1, boxes[target].left
    return [_one_line(block) for _, block in sorted(zip(places, blocks, strict=True), key=lambda pair: pair[0])]


def _blocks(runs: Sequence[Line]) -> list[_Block]:
    blocks: list[_Block] = []
    for run in sorted(runs, key=lambda run: (round(run.top), run.left)):
        block = next((block for block in reversed(blocks) if _goes_on(block[-1], run)), None)
        if block:
            block.append(run)
        else:
            blocks.append([run])
    return blocks


def _goes_on(last: Line, run: Line) -> bool:
    is_below = -2 < run.top - last.bottom < 0.75 * run.size and run.left < last.right and last.left < run.right
    return is_below and not NUMBERING.match(last.text) and (last.size, last.bold) == (run.size, run.bold)


def _arrow(label: Box, boxes: Sequence[Box], asks: Sequence[bool]) -> tuple[int | None, int | None]:
    """The question that stands level with this answer, if any, and the box that the answer leads to."""
    level = [i for i, box in enumerate(boxes) if box.top - 14 < label.top and label.bottom < box.bottom + 4]
    left = max((i for i in level if boxes[i].right <= label.left), key=lambda i: boxes[i].right, default=None)
    right = min((i for i in level if boxes[i].left >= label.right), key=lambda i: boxes[i].left, default=None)
    if left is not None and asks[left]:
        return left, right
    if right is not None and asks[right]:
        return right, left
    under = [i for i, box in enumerate(boxes) if box.left - 20 < label.right and label.left < box.right + 20]
    return None, min(
        (i for i in under if 0 < boxes[i].top - label.top < _REACH), key=lambda i: boxes[i].top, default=None
    )


def _around(block: _Block) -> Box:
    return Box(min(run.left for run in block), block[0].top, max(run.right for run in block), block[-1].bottom)


def _spelled(answer: Line, text: str) -> Line:
    return Line((answer.main._replace(text=text, bold=False),), answer.page)


def _one_line(block: _Block) -> Line:
    if len(block) == 1 and not block[0].text.startswith("("):
        return block[0]
    box = _around(block)
    text = " ".join(run.text for run in block)
    word = block[-1].main._replace(text=text, left=box.left, right=box.right, bold=False, led=False)
    return BoxLine((word,), block[0].page)
