"""Word documents."""

import re

import mammoth
from bs4 import BeautifulSoup

from engine.documents.readers.archive import open_archive
from engine.documents.readers.html import parse
from engine.documents.readers.parts import Content
from engine.documents.readers.word_processor import is_bold_line, processor_content
from engine.documents.readers.word_xml import NUMBER_MARKS, as_shown

_STYLES = "\n".join(
    [
        "p[style-name='Title'] => p.title:fresh",
        "p[style-name^='toc'] => !",
        *(f"p[style-name^='{name}'] => p.warning:fresh" for name in ("Warning", "Caution", "Danger")),
    ]
)
_NUMBER = re.compile("(.*?)".join(NUMBER_MARKS))


def read_docx(data: bytes) -> Content:
    no_pictures = mammoth.images.img_element(lambda _: {})
    word = as_shown(open_archive(data))
    page = parse(mammoth.convert_to_html(word.archive, style_map=_STYLES, convert_image=no_pictures).value)
    _number_as_word_does(page)
    return processor_content(page, word.margins, word.unread_parts, word.has_pictures)


def _number_as_word_does(page: BeautifulSoup) -> None:
    """Mammoth starts each list at 1, and knows no letters."""
    for text in page.find_all(string=_NUMBER):
        label, holder = _NUMBER.findall(text)[0].strip(), text.find_parent(re.compile(r"^(?:li|p|h\d)$"))
        text.replace_with(_NUMBER.sub("", text))
        if holder and holder.name == "li":
            holder["data-number"] = label
        elif holder and holder.name == "p" and not is_bold_line(holder):
            # A heading is cited by its words alone.
            holder.insert(0, f"{label} ")
