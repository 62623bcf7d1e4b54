"""What the ink of a scan shows besides letters: its slant, its rules, and the size and weight of its type."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]

_STEEPEST = 6
_CAPITAL_HEIGHT = 0.72
_SMALL_LETTER_HEIGHT = 0.5
_THICKEST_RULE = 9
_DRAWN_SHARE = 0.012


def ink_of(grey: Pixels) -> Pixels:
    """1 where it is darker than its surroundings, so that a shadow or a tint is no ink."""
    return cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 41, 25)


def straightened(grey: Pixels) -> Pixels:
    """Turned by the angle at which the ink falls most sharply into rows."""
    ys, xs = (axis[::7] for axis in np.nonzero(ink_of(grey)))
    if len(ys) < 100:
        return grey

    def sharpness(angle: float) -> float:
        rows = np.round(ys - xs * np.tan(np.radians(angle))).astype(int)
        return float(np.square(np.bincount(rows - rows.min()).astype(float)).sum())

    angle = max(np.arange(-_STEEPEST, _STEEPEST, 0.1), key=sharpness)
    if abs(angle) < 0.15:
        return grey
    height, width = grey.shape
    # With room for the corners, where a cropped table has its text.
    margin = int(max(height, width) * abs(np.sin(np.radians(angle))) / 2)
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), float(angle), 1)
    matrix[:, 2] += margin
    shape = (width + 2 * margin, height + 2 * margin)
    return cv2.warpAffine(grey, matrix, shape, flags=cv2.INTER_CUBIC, borderValue=float(np.median(grey)))


def rules_in(ink: Pixels, size: float) -> tuple[list[tuple[int, int, int, int]], Pixels]:
    """The straight lines that are longer than any stroke of type this large, and the ink without them."""
    rules, rest = [], ink.copy()
    for shape in ((1, int(3 * size)), (int(1.4 * size), 1)):
        lines = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        # A thin rule comes out of a scanner in pieces.
        lines = cv2.morphologyEx(lines, cv2.MORPH_CLOSE, np.ones([3 if side == 1 else 11 for side in shape], np.uint8))
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(lines)
        thin = boxes[:, 4] < _THICKEST_RULE * boxes[:, 2:4].max(axis=1)
        thin[0] = False
        rest[thin[labels]] = 0
        for left, top, width, height, _ in boxes[thin].tolist():
            x, y = left + width // 2, top + height // 2
            rules.append((left, y, left + width, y + 1) if width > height else (x, top, x + 1, top + height))
    return rules, rest


def drawings_in(ink: Pixels, unruled: Pixels, texts: list[Pixels], size: float) -> list[tuple[int, int, int, int]]:
    """The large shapes that are neither text nor, as a table is, only rules."""
    free = np.ones_like(ink)
    for corners in texts:
        cv2.fillConvexPoly(free, corners.astype(np.int32), 0)
    joined = cv2.dilate(ink * free, np.ones((7, 7), np.uint8))
    strokes = unruled * free
    return [
        (left, top, left + width, top + height)
        for left, top, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
        if min(width, height) > 4 * size and strokes[top : top + height, left : left + width].mean() > _DRAWN_SHARE
    ]


def type_of(ink: Pixels, text: str) -> tuple[float, float]:
    """The baseline of one line's ink, from its top, and the size of its type."""
    rows = ink.sum(axis=1, dtype=float)
    if not rows.any():
        return 0.8 * len(rows), 0.8 * len(rows)
    # Outwards from the middle, since the box may take in the edges of the lines above and below.
    middle = len(rows) // 3 + int(rows[len(rows) // 3 : 2 * len(rows) // 3 + 1].argmax())
    top = bottom = middle
    while top and rows[top - 1] > 0.03 * rows[middle]:
        top -= 1
    while bottom + 1 < len(rows) and rows[bottom + 1] > 0.03 * rows[middle]:
        bottom += 1
    while bottom > middle and rows[bottom] < 0.25 * rows[middle]:
        bottom -= 1
    is_tall = any(letter.isupper() or letter in "bdfhiklt0123456789" for letter in text)
    size = (bottom + 1 - top) / (_CAPITAL_HEIGHT if is_tall else _SMALL_LETTER_HEIGHT)
    return bottom + 1, max(size, 0.45 * len(rows))


def dot_before(ink: Pixels, left: float, baseline: float, size: float) -> tuple[int, int] | None:
    """The sides of a small solid shape that stands alone before a line."""
    start = max(int(left - 3.5 * size), 0)
    strip = ink[max(int(baseline - 0.9 * size), 0) : int(baseline + 0.2 * size), start : max(int(left) - 2, 0)]
    ys, xs = np.nonzero(strip)
    if not len(xs):
        return None
    width, height = np.ptp(xs) + 1, np.ptp(ys) + 1
    is_dot = 0.22 * size < height < 0.75 * size and 0.7 < width / height < 1.4 and len(xs) > 0.65 * width * height
    return (start + int(xs.min()), start + int(xs.max()) + 1) if is_dot and xs.min() > 0.4 * size else None


def stroke_of(grey: Pixels) -> float:
    """The width of a stroke is twice its area over its outline. Shades of grey measure both to part of a pixel."""
    if min(grey.shape) < 3:
        return 0
    dark = np.clip(np.percentile(grey, 90) - grey.astype(float), 0, None)
    outline = np.hypot(*np.gradient(dark)).sum()
    return float(2 * dark.sum() / outline) if outline else 0
