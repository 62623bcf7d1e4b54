"""PDF files."""

import io

import pdfplumber

from engine.documents.readers.grid import table_block
from engine.documents.readers.parts import Content, Heading, Part, paragraph


def read_pdf(data: bytes) -> Content:
    parts: list[Part] = []
    for page in pdfplumber.open(io.BytesIO(data)).pages:
        tables, text = page.find_tables(), ""
        for line in [*page.extract_text_lines()[:-1], None]:
            table = next((t for t in tables if line and t.bbox[1] <= line["top"] <= t.bbox[3]), None)
            if line and not table and line["chars"][0]["size"] < 12:
                text += " " + line["text"]
                continue
            if text:
                parts.append(paragraph(text.strip(), page.page_number))
                text = ""
            if table:
                rows = [[cell or "" for cell in row] for row in table.extract()]
                block = table_block(rows[:1], rows[1:], pages=[page.page_number] * len(rows))
                parts += [] if block in parts else [block]
            elif line:
                parts.append(Heading(1, line["text"]))
    return Content(parts)
