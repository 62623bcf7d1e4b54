"""What OCR makes of a picture, and the cache that keeps it. Distances are in pixels, from the top left corner."""

import hashlib
import io
from collections.abc import Mapping, MutableMapping
from dataclasses import dataclass, field

from PIL import Image

from engine.documents.limits import MEGABYTE, Unreadable
from engine.documents.model import Record

# Raise it with any change to what is recognised, so that stored pages are read again.
OCR_VERSION = 2
_MOST_WANTED_BYTES = 100 * MEGABYTE


class ScannedWord(Record):
    text: str
    left: float
    right: float
    # The width of its strokes.
    stroke: float


class ScannedLine(Record):
    """Words that stand together on one baseline. `size` is that of their type."""

    words: tuple[ScannedWord, ...]
    baseline: float
    size: float
    confidence: float

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class Scan(Record):
    """Of the picture as it stands once turned upright and straightened."""

    width: int
    height: int
    lines: tuple[ScannedLine, ...] = ()
    rules: tuple[tuple[int, int, int, int], ...] = ()
    drawings: tuple[tuple[int, int, int, int], ...] = ()
    # Places that look like a line of text, and could not be read.
    illegible: int = 0

    @property
    def is_legible(self) -> bool:
        letters = sum(len(line.text) for line in self.lines)
        is_sure = sum(len(line.text) * line.confidence for line in self.lines) >= 0.85 * letters
        return is_sure and self.illegible * 4 <= len(self.lines)


@dataclass
class Ocr:
    """Leave to run OCR on one file.

    `pages` holds each scan as JSON by its digest, and gains those that are made. `shown` holds the picture files
    that the file may show, by their paths from the folder's root.
    """

    pages: MutableMapping[str, str] = field(default_factory=dict)
    shown: Mapping[str, bytes] = field(default_factory=dict)
    # Given, it collects missing pages as PNG, for `scan_png`, and no OCR is run. If it gains any, the reading is void.
    wanted: dict[str, bytes] | None = None
    # The digests that the file needed.
    used: set[str] = field(default_factory=set)

    def scan(self, picture: Image.Image) -> Scan:
        grey = picture.convert("L")
        digest = hashlib.sha256(f"{OCR_VERSION} {grey.size}".encode() + grey.tobytes()).hexdigest()
        self.used.add(digest)
        if digest not in self.pages and self.wanted is not None:
            grey.save(png := io.BytesIO(), "PNG", compress_level=1)
            self.wanted[digest] = png.getvalue()
            if sum(map(len, self.wanted.values())) > _MOST_WANTED_BYTES:
                raise Unreadable("it waits for OCR")
            return Scan(width=grey.width, height=grey.height)
        if digest not in self.pages:
            self.pages[digest] = _recognised(grey)
        return Scan.model_validate_json(self.pages[digest])


def scan_png(png: bytes) -> str:
    """The entry of `Ocr.pages` for one that was wanted."""
    return _recognised(Image.open(io.BytesIO(png)))


def _recognised(grey: Image.Image) -> str:
    # OpenCV and the models take a second and much memory, which most folders never need.
    from engine.documents.readers.ocr.recognition import recognise

    return recognise(grey).model_dump_json()
