"""Reads the print in a photo. Unlike a scan it may lie at any angle, and someone is waiting for it."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from engine.documents.readers.ocr.ink import Pixels
from engine.documents.readers.ocr.recognition import find_lines, read_lines

_DETECTION_SIDE = 1_152
_LEAST_CONFIDENCE = 0.8
# The largest print is read first, and a page of small print is no label.
_MOST_LINES = 40
_LINES_TRIED_BOTH_WAYS = 3


def read_print(picture: Image.Image) -> tuple[tuple[str, ...], ...]:
    """The legible lines from the top, each with its pieces from the left."""
    pixels = np.ascontiguousarray(np.asarray(picture)[:, :, ::-1])
    scale = min(_DETECTION_SIDE / max(picture.size), 1)
    if min(picture.size) * scale < 16:
        return ()
    boxes = [
        box / scale for box in find_lines(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    ]
    if not boxes:
        return ()
    along = _direction(boxes)
    boxes = sorted((_from_top_left(box, along) for box in boxes), key=_height, reverse=True)[:_MOST_LINES]
    boxes.sort(key=lambda box: _width(box) / _height(box), reverse=True)
    # Digits read well upside down, so the longest lines, which hold words, say which way is up.
    tried = [_cut(pixels, box) for box in boxes[:_LINES_TRIED_BOTH_WAYS]]
    read, turned = read_lines(tried), read_lines([np.ascontiguousarray(np.rot90(strip, 2)) for strip in tried])
    if _legibility(turned) > _legibility(read):
        read, along, boxes = turned, -along, [np.roll(box, 2, axis=0) for box in boxes]
    read += read_lines([_cut(pixels, box) for box in boxes[len(tried) :]])
    pairs = zip(boxes, read, strict=True)
    return _in_rows([(box, text) for box, (text, score) in pairs if score >= _LEAST_CONFIDENCE and text.strip()], along)


def _width(box: Pixels) -> float:
    return max(float(np.linalg.norm(box[1] - box[0])), 1)


def _height(box: Pixels) -> float:
    return max(float(np.linalg.norm(box[3] - box[0])), 1)


def _direction(boxes: Sequence[Pixels]) -> Pixels:
    """The way that most lines run, or its opposite. Squaring makes the two alike, and favours long lines."""
    sides = [complex(*(box[1] - box[0] if _width(box) >= _height(box) else box[3] - box[0])) for box in boxes]
    angle = np.angle(sum(side**2 for side in sides)) / 2
    return np.array([np.cos(angle), np.sin(angle)])


def _from_top_left(box: Pixels, along: Pixels) -> Pixels:
    """The corners run clockwise."""
    turns = [np.roll(box, -start, axis=0) for start in range(4)]
    return max(turns, key=lambda turned: float((turned[1] - turned[0]) @ along) / _width(turned))


def _cut(pixels: Pixels, box: Pixels) -> Pixels:
    width, height = round(_width(box)), round(_height(box))
    flat = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    transform = cv2.getPerspectiveTransform(box.astype(np.float32), flat)
    return cv2.warpPerspective(pixels, transform, (width, height), borderMode=cv2.BORDER_REPLICATE)


def _legibility(read: Sequence[tuple[str, float]]) -> float:
    return sum(score**4 * (1 + len(text)) ** 0.5 for text, score in read if text.isascii())


def _in_rows(pieces: Sequence[tuple[Pixels, str]], along: Pixels) -> tuple[tuple[str, ...], ...]:
    down = np.array([-along[1], along[0]])
    rows: list[list[tuple[Pixels, str]]] = []
    for box, text in sorted(pieces, key=lambda piece: float(piece[0].mean(axis=0) @ down)):
        first = rows[-1][0][0] if rows else None
        if first is None or (box - first).mean(axis=0) @ down > min(_height(box), _height(first)) / 2:
            rows.append([])
        rows[-1].append((box, text))
    return tuple(tuple(text for _, text in sorted(row, key=lambda piece: float(piece[0][0] @ along))) for row in rows)
