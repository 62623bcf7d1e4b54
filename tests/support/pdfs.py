"""Small PDFs, drawn line by line."""

import io

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from engine.documents.reading import read_file

WIDTH, HEIGHT, LEFT = 612, 792, 72


class Sheet:
    """`y` is the baseline of the next line."""

    def __init__(self, header="", footer=None, **options):
        self.file = io.BytesIO()
        self.canvas = Canvas(self.file, pagesize=(WIDTH, HEIGHT), **options)
        self.header, self.footer = header, footer
        self.y = 680

    def put(self, text, x=LEFT, y=None, size=10, bold=False, font=None, spacing=0):
        """Returns where the text ends."""
        font = font or ("Helvetica-Bold" if bold else "Helvetica")
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, self.y if y is None else y, text, charSpace=spacing)
        return x + stringWidth(text, font, size) + spacing * len(text)

    def line(self, text, x=LEFT, gap=8, size=10, **look):
        self.put(text, x, size=size, **look)
        self.y -= size + 2 + gap
        return self

    def heading(self, text, size=14):
        return self.line(text, size=size, bold=True)

    def row(self, cells, lefts, gap=2, **look):
        for cell, left in zip(cells, lefts, strict=True):
            self.put(cell, left, **look)
        self.y -= 12 + gap
        return self

    def picture(self, shade, x=LEFT, y=300, width=240, height=60):
        self.canvas.drawImage(ImageReader(Image.new("L", (8, 8), shade)), x, y, width, height)
        return self

    def turn(self):
        if self.header:
            self.put(self.header, y=750, size=9)
        if self.footer:
            self.put(self.footer(self.canvas.getPageNumber()), y=40, size=9)
        self.canvas.showPage()
        self.y = 680
        return self

    def saved(self):
        self.turn().canvas.save()
        return self.file.getvalue()

    def read(self):
        return read_file("a.pdf", self.saved())


def blocks_of(reading):
    return [(block.kind, block.full_text) for section in reading.sections for block in section.blocks]


def text_of(reading):
    return "\n".join(section.text for section in reading.sections)


def section_of(reading, words):
    (section,) = [section for section in reading.sections if words in section.text]
    return section
