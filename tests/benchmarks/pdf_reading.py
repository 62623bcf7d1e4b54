"""Pages a second for a manual of 60 and of 600 pages, beside PDFium's bare text, which has no structure.

python -m tests.benchmarks.pdf_reading [FILE.pdf ...]
"""

import sys
import time
from pathlib import Path

import pypdfium2

from engine.documents.reading import read_file
from tests.support.pdfs import Sheet


def manual(pages):
    sheet = Sheet(header="Tarn P40 service manual", footer=str)
    for page in range(1, pages + 1):
        (sheet.turn() if page > 1 else sheet).heading(f"Valve block {page}")
        for step in range(1, 16):
            sheet.line(f"{step}. Turn screw {page}-{step} until the gauge stands still, then lock it.", gap=4)
        sheet.row(("Part", "Size", "Torque"), (72, 200, 330), bold=True)
        for row in range(15):
            sheet.row((f"Bolt {page}-{row}", f"M{row + 4}", f"{row + 9} Nm"), (72, 200, 330))
    return sheet.saved()


def cpu_time(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def read(data):
    assert read_file("manual.pdf", data).sections


def bare_text(data):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]


def report(name, data):
    pages = len(pypdfium2.PdfDocument(data))
    ours, bare = (min(cpu_time(work, data) for _ in range(2)) for work in (read, bare_text))
    print(f"{name}: {pages / ours:.0f} pages a second; bare text {pages / bare:.0f}")


if __name__ == "__main__":
    short, long = manual(60), manual(600)
    report("60 pages", short)
    # The short one is read before and after the long one, so that a change in the machine's load meets both.
    times = [cpu_time(read, data) for data in (*[short] * 5, long, *[short] * 5)]
    print(f"600 pages take {times[5] / ((sum(times) - times[5]) / 10):.1f} times as long as 60")
    for file in map(Path, sys.argv[1:]):
        report(file.name, file.read_bytes())
