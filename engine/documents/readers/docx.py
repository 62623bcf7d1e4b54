"""Word documents."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import mammoth
from bs4 import BeautifulSoup
from mammoth.docx.files import InvalidFileReferenceError

from engine.documents.limits import MAX_SHOWN_PICTURES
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
    pictures: dict[str, bytes] = {}

    def keep(picture: Any) -> dict[str, str]:
        source = f"picture:{len(pictures)}"
        # A picture that is only linked lies outside the file, and is not opened.
        with suppress(InvalidFileReferenceError, KeyError):
            if len(pictures) <= MAX_SHOWN_PICTURES:
                with picture.open() as file:
                    pictures[source] = file.read()
                return {"src": source}
        return {}

    word = as_shown(open_archive(data))
    converted = mammoth.convert_to_html(word.archive, style_map=_STYLES, convert_image=mammoth.images.img_element(keep))
    page = parse(converted.value)
    _number_as_word_does(page)
    content = processor_content(page, word.margins, word.unread_parts, word.has_pictures)
    content.pictures = [replace(picture, data=pictures.get(picture.source, b"")) for picture in content.pictures]
    return content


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
