"""OCR of pages that have text of their own, printed askew at 200 dpi in black and white: CPU time and words kept.

python -m tests.benchmarks.ocr_reading FILE.pdf PAGE ...
"""

import io
import re
import resource
import sys
import time
from collections import Counter
from pathlib import Path

import pypdfium2
from PIL import Image

from engine.documents.readers.ocr.model import Ocr
from engine.documents.reading import read_file


def saved(save):
    save(file := io.BytesIO())
    return file.getvalue()


def words_in(reading):
    text = " ".join(f"{section.path[-1:]} {section.text}" for section in reading.sections)
    return Counter(re.findall(r"\d+(?:[.,/]\d+)*|[^\W\d_]+", text.casefold()))


if __name__ == "__main__":
    book, pages = pypdfium2.PdfDocument(Path(sys.argv[1])), pypdfium2.PdfDocument.new()
    pages.import_pages(book, [int(number) - 1 for number in sys.argv[2:]])
    grey = (page.render(200 / 72, grayscale=True).to_pil().rotate(0.7, Image.BICUBIC, fillcolor=255) for page in pages)
    first, *rest = (picture.point(lambda shade: 255 * (shade > 150)).convert("1") for picture in grey)
    scan = saved(lambda file: first.save(file, "PDF", save_all=True, append_images=rest, resolution=200))
    ocr, times = Ocr(), []
    for _ in range(2):
        start = time.process_time()
        read = words_in(read_file("scan.pdf", scan, ocr))
        times.append((time.process_time() - start) / len(pages))
    print(f"{times[0]:.1f} s of CPU a page; {times[1]:.2f} s once stored")
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB at most")
    printed = words_in(read_file("text.pdf", saved(pages.save)))
    for name, is_one in (("words", str.isalpha), ("numbers", lambda word: word[0].isdigit())):
        wanted = [word for word in printed if is_one(word)]
        print(f"{name}: {sum(word in read for word in wanted)} of {len(wanted)} different ones")
