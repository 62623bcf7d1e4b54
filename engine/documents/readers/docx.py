"""Word documents."""

import io

import mammoth

from engine.documents.readers.html import html_parts, parse
from engine.documents.readers.parts import Content, squeeze


def read_docx(data: bytes) -> Content:
    page = parse(mammoth.convert_to_html(io.BytesIO(data), style_map="p[style-name='Title'] => p.title:fresh").value)
    title = page.select_one("p.title")
    return (
        Content(html_parts(page), title=squeeze(title.get_text()))
        if title and title.extract()
        else Content(html_parts(page))
    )
