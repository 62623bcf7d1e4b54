"""PDF files."""

import io
from collections.abc import Sequence
from itertools import groupby, pairwise

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.utils.exceptions import PdfminerException

from engine.documents.limits import MAX_PAGES, Unreadable
from engine.documents.readers.parts import Content
from engine.documents.readers.pdf.columns import Item, reading_order, runs_of
from engine.documents.readers.pdf.flow import parts_of
from engine.documents.readers.pdf.furniture import remove_furniture
from engine.documents.readers.pdf.model import Body, Line, Page, commonest_size
from engine.documents.readers.pdf.page import read_page
from engine.documents.readers.pdf.tables import join_tables, with_unruled_tables


def read_pdf(data: bytes) -> Content:
    pages = _read_pages(data)
    remove_furniture(pages, commonest_size([line for page in pages for line in page.lines]))
    stretches = [stretch for page in pages for stretch in reading_order(page)]
    body = _body(stretches)
    items = join_tables([item for stretch in stretches for item in with_unruled_tables(stretch, body)])
    content = Content(parts_of(items, body))
    if unreadable := [page.number for page in pages if page.unreadable]:
        message = f"no text on {_page_list(unreadable)} (scanned, or a picture); run OCR on the file"
        if not content.parts:
            raise Unreadable(f"it has {message}")
        content.warnings.append(message)
        content.incomplete = True
    return content


def _read_pages(data: bytes) -> list[Page]:
    try:
        with pdfplumber.open(io.BytesIO(data)) as file:
            if len(file.pages) > MAX_PAGES:
                raise Unreadable(f"it has more than {MAX_PAGES:,} pages; split it")
            pages = []
            for page in file.pages:
                pages.append(read_page(page))
                # Else every character of every page stays in memory.
                page.close()
            return pages
    except PdfminerException as error:
        if isinstance(error.args[0], PDFEncryptionError):
            raise Unreadable("it has a password; save it again without one") from error
        raise


def _body(stretches: Sequence[Sequence[Item]]) -> Body:
    lines = [item for stretch in stretches for item in stretch if isinstance(item, Line) and len(runs_of(item)) == 1]
    size = commonest_size([line for line in lines if not line.bold] or lines)
    # A line that opens in lower case was wrapped, so the space above it is the space within a paragraph.
    gaps = sorted(
        below.top - above.bottom
        for above, below in pairwise(lines)
        if above.size == below.size == size and below.text[0].islower() and -2 < below.top - above.bottom < 2 * size
    )
    return Body(size, gaps[len(gaps) // 2] if gaps else 0.25 * size)


def _page_list(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    spelled = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(numbers) > 1)} {spelled}"
