"""Runs RapidOCR, whose models come in its wheel."""

import threading
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from statistics import median
from typing import Any

import numpy as np
from PIL import Image
from rapidocr import RapidOCR

from engine.documents.readers.ocr.ink import (
    Pixels,
    dot_before,
    drawings_in,
    ink_of,
    rules_in,
    straightened,
    stroke_of,
    type_of,
)
from engine.documents.readers.ocr.model import Scan, ScannedLine, ScannedWord

# At 736, the default, small print is passed over.
_DETECTION_SIDE = 1_440
_LEAST_CONFIDENCE = 0.6
_UPRIGHT_CONFIDENCE = 0.8

# The engine keeps the settings of its last call.
_LOCK = threading.Lock()


@cache
def _engine() -> Any:
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            # It turns single lines over by mistake, so the page is turned as a whole.
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Global.return_word_box": True,
            "Global.max_side_len": 4000,
            # Finding lines takes less detail than reading them.
            "Det.limit_type": "max",
            "Det.limit_side_len": _DETECTION_SIDE,
            "Rec.rec_batch_num": 1,
            # The other cores are for answering.
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )


def recognise(picture: Image.Image) -> Scan:
    grey = np.asarray(picture)
    if np.median(grey) < 100:
        grey = 255 - grey
    upright, found = _read(grey)
    if _is_sideways(found):
        # The engine reads a tall box as if turned anticlockwise.
        upright, found = _read(np.rot90(grey, 1 if _confidence(found) > _UPRIGHT_CONFIDENCE else -1))
    elif found and _confidence(found) < _UPRIGHT_CONFIDENCE:
        upright, found = max((upright, found), _read(np.rot90(grey, 2)), key=lambda read: _confidence(read[1]))
    height, width = upright.shape
    if not found:
        return Scan(width=width, height=height)
    size, whole = max(median(float(np.ptp(box[:, 1])) for box, *_ in found), 8), ink_of(upright)
    rules, ink = rules_in(whole, size)
    read = [
        (box, _as_spaced(text, words), score)
        for box, text, score, words in found
        if score >= _LEAST_CONFIDENCE and words
    ]
    lines = tuple(_line(box, words, score, upright, ink) for box, words, score in read)
    lines = tuple(_with_bullet(line, ink) for line in lines)
    drawings = drawings_in(whole, ink, [box for box, *_ in found], size)
    illegible = sum(score < _LEAST_CONFIDENCE and len(text) > 3 for _, text, score, _ in found)
    return Scan(
        width=width, height=height, lines=lines, rules=tuple(rules), drawings=tuple(drawings), illegible=illegible
    )


# A line's corners, text, confidence and words.
_Found = tuple[Pixels, str, float, Any]
# Its text, left and right.
_Word = tuple[str, int, int]


def _read(grey: Pixels) -> tuple[Pixels, list[_Found]]:
    grey = straightened(np.ascontiguousarray(grey))
    with _LOCK:
        result = _engine()(np.dstack([grey] * 3), use_det=True, use_rec=True, return_word_box=True)
    if not getattr(result, "txts", None):
        return grey, []
    return grey, list(zip(result.boxes, result.txts, result.scores, result.word_results, strict=False))


def find_lines(pixels: Pixels) -> list[Pixels]:
    """The corners of each line, clockwise."""
    with _LOCK:
        boxes = getattr(_engine()(pixels, use_det=True, use_rec=False, return_word_box=False), "boxes", None)
    return [] if boxes is None else list(boxes)


def read_lines(strips: list[Pixels]) -> list[tuple[str, float]]:
    """The text and confidence of each picture of one line."""
    with _LOCK:
        results = [_engine()(strip, use_det=False, use_rec=True, return_word_box=False) for strip in strips]
    return [(result.txts[0], result.scores[0]) if getattr(result, "txts", None) else ("", 0) for result in results]


def _confidence(found: list[_Found]) -> float:
    return sum(len(text) * score for _, text, score, _ in found) / max(sum(len(text) for _, text, *_ in found), 1)


def _is_sideways(found: list[_Found]) -> bool:
    lengths = [(np.ptp(box[:, 0]), np.ptp(box[:, 1])) for box, *_ in found]
    return bool(
        sum(tall for wide, tall in lengths if tall > 2 * wide) > sum(wide for wide, tall in lengths if wide > 2 * tall)
    )


def _as_spaced(text: str, pieces: Any) -> list[_Word]:
    """The engine also cuts a word wherever its letters stand wide apart. The line's own text has the true spaces."""
    words: list[_Word] = []
    at = 0
    for piece, _, corners in pieces:
        start, xs = max(text.find(piece, at), at), [x for x, _ in corners]
        if words and start == at:
            words[-1] = words[-1][0] + piece, words[-1][1], max(xs)
        else:
            words.append((piece, min(xs), max(xs)))
        at = start + len(piece)
    return words


def _with_bullet(line: ScannedLine, ink: Pixels) -> ScannedLine:
    """The engine passes over a list's dots."""
    first = line.words[0]
    if not first.text[0].isalnum() or not (dot := dot_before(ink, first.left, line.baseline, line.size)):
        return line
    return line.model_copy(
        update={"words": (first.model_copy(update={"text": "•", "left": dot[0], "right": dot[1]}), *line.words)}
    )


def _line(box: Pixels, words: list[_Word], confidence: float, grey: Pixels, ink: Pixels) -> ScannedLine:
    (left, top), (right, bottom) = np.maximum(box.min(axis=0), 0).astype(int), box.max(axis=0).astype(int) + 1
    baseline, size = type_of(ink[top:bottom, left:right], "".join(word[0] for word in words))
    rows = slice(max(int(top + baseline - 0.75 * size), 0), int(top + baseline) + 1)
    placed = (
        ScannedWord(text=text, left=start, right=end, stroke=round(stroke_of(grey[rows, start : end + 1]), 2))
        for text, start, end in _extents(words, ink[rows].sum(axis=0), left, right)
    )
    size = min(size, 2 * (right - left)) if bottom - top > 2 * (right - left) else size
    return ScannedLine(words=tuple(placed), baseline=top + baseline, size=round(size, 1), confidence=confidence)


def _extents(words: list[_Word], inked: Pixels, left: int, right: int) -> Iterator[tuple[str, int, int]]:
    """The engine places words only roughly. Each ends where its ink does, at the widest gap before the next."""
    spans = [(start, end) for _, start, end in words]
    cuts = [left]
    for (start, end), (following, last) in pairwise(spans):
        reach = min(8, (end - start) // 2, (last - following) // 2)
        low, high = max(int(min(end, following) - reach), cuts[-1] + 1), int(max(end, following) + reach)
        marks = np.concatenate([[-1], np.flatnonzero(inked[low:high]), [max(high - low, 0)]])
        widest = int(np.diff(marks).argmax())
        cuts.append(low + int(marks[widest] + marks[widest + 1]) // 2)
    for (text, *_), start, end in zip(words, cuts, [*cuts[1:], right], strict=True):
        own = np.flatnonzero(inked[start:end])
        yield (text, start + int(own[0]), start + int(own[-1]) + 1) if len(own) else (text, start, max(end, start + 1))
