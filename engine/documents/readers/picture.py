"""A picture file, read as the scanned pages of a PDF are."""

from engine.documents.readers.ocr.layout import Placed, lay_out
from engine.documents.readers.ocr.model import Ocr
from engine.documents.readers.ocr.pictures import count_frames, frames_of
from engine.documents.readers.parts import Content
from engine.documents.readers.pdf.model import Box, Page, Picture
from engine.documents.readers.pdf.reader import read_pages
from engine.documents.readers.pdf.source import Source

# A picture has no size in points, so it gets that at which its type is of an ordinary size.
_BODY_SIZE = 10
_PAGE_HEIGHT = 792


def read_picture_file(data: bytes, ocr: Ocr | None) -> Content:
    whole = Picture(Box(0, 0, 1, 1), 0)
    pages = [
        Page(n, 1, 1, pictures=[whole._replace(checksum=n)], unreadable=True) for n in range(1, count_frames(data) + 1)
    ]
    scans = [Placed(ocr.scan(frame), page) for frame, page in zip(frames_of(data), pages, strict=True)] if ocr else []
    for placed in scans:
        sizes = sorted(line.size for line in placed.scan.lines for _ in line.text)
        scale = _BODY_SIZE / sizes[len(sizes) // 2] if sizes else _PAGE_HEIGHT / placed.scan.height
        placed.page.width, placed.page.height = placed.scan.width * scale, placed.scan.height * scale
    lay_out(scans)
    return read_pages(
        Source(pages), waiting=set() if ocr else {page.number for page in pages}, has_margins=len(pages) > 1
    )
