"""Scans become the words and rules of pages, so that they are laid out as a PDF's own text is."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from engine.documents.readers.ocr.model import Scan, ScannedLine
from engine.documents.readers.pdf.model import Box, Item, Page, Word, lines_of
from engine.documents.readers.pdf.ruled import ruled_tables

# Measured sizes scatter. Within these shares of the commonest they are taken for it, and above for a few steps.
_BODY_RANGE = (0.78, 1.2)
_STEP = 1.25
_BOLD = 1.2
_LEADER = re.compile(r"[.·…]{3,}|…")
_FULL_WIDTH = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF01, 0xFF5F)}
# The model also knows Chinese, and takes bits of drawings for its signs.
_STRAY_SIGN = re.compile(r"[\u3000-\u9fff]{1,2}")


@dataclass(frozen=True)
class Placed:
    """A scan of the whole page, or of the `region` of it."""

    scan: Scan
    page: Page
    region: Box | None = None

    @property
    def scale(self) -> float:
        """Points to a pixel."""
        frame = self.region or Box(0, 0, self.page.width, self.page.height)
        return max(frame.width, frame.height) / max(self.scan.width, self.scan.height)


def lay_out(scans: Sequence[Placed]) -> None:
    """Adds each scan's text to its page."""
    sizes = [line.size * placed.scale for placed in scans for line in placed.scan.lines for _ in line.text]
    body = round(median(sizes) * 2) / 2 if sizes else 10
    for placed in scans:
        page, scan, scale = placed.page, placed.scan, placed.scale
        x, y = placed.region[:2] if placed.region else (0, 0)
        rules = [Box(x + a * scale, y + b * scale, x + c * scale, y + d * scale) for a, b, c, d in scan.rules]
        words = list(_words(scan, scale, x, y, max(body, 1)))
        if placed.region:
            # Text that is set over a picture is in the rendering too.
            own = [Box(w.left, w.top, w.right, w.bottom) for line in page.lines for w in line.words]
            words = [word for word in words if not any(box.holds(word) for box in own)]
        else:
            page.unreadable = not scan.is_legible
            if words:
                page.width, page.height = scan.width * scale, scan.height * scale
                page.lines, page.grids, page.asides = [], [], _not_printed(page)
        grids, rest = ruled_tables(rules, words, page.number)
        page.grids += grids
        page.lines = lines_of([*(word for line in page.lines for word in line.words), *rest], page.number)
        page.level_rules += [rule for rule in rules if rule.width > 40]
        page.by_ocr |= bool(words)
        if len(words) > 1 and scan.is_legible:
            page.pictures = [picture for picture in page.pictures if placed.region not in (None, picture.box)]


def _not_printed(page: Page) -> list[Item]:
    return [item for item in page.asides if item.text.startswith("Comment: ")]


def _words(scan: Scan, scale: float, x: float, y: float, body: float) -> Iterator[Word]:
    strokes = [word.stroke for line in scan.lines for word in line.words for _ in word.text]
    bold = _BOLD * median(strokes) if strokes else 0
    for order, line in enumerate(scan.lines):
        if _STRAY_SIGN.fullmatch(line.text):
            continue
        size, base = _rounded(line, line.size * scale, body), y + line.baseline * scale
        is_bold = median(word.stroke for word in line.words for _ in word.text) > bold
        led = False
        for word in line.words:
            text, step = word.text.translate(_FULL_WIDTH), (word.right - word.left) * scale / len(word.text)
            start = 0
            for end, after in [*(match.span() for match in _LEADER.finditer(text)), (len(text), None)]:
                if (piece := text[start:end]) and (piece != "." or len(line.words) < 2):
                    left = x + word.left * scale + start * step
                    right = left + len(piece) * step
                    yield Word(
                        piece, left, right, base - 0.8 * size, base + 0.2 * size, size, is_bold, led=led, order=order
                    )
                    led = False
                led |= after is not None
                start = after or 0


def _rounded(line: ScannedLine, size: float, body: float) -> float:
    share = size / body
    # A few letters, or brackets, give no measure.
    if _BODY_RANGE[0] < share < _BODY_RANGE[1] or (sum(map(str.isalpha, line.text)) < 4 and share < 2):
        return body
    if share < 1:
        return round(body * 1.5) / 2
    rounded = body * 1.3
    while size > rounded * _STEP**0.5:
        rounded *= _STEP
    return round(rounded * 2) / 2
