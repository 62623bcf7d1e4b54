"""The pictures inside a document. They are read only where they may hold the serials of a recall."""

import re
from collections.abc import Callable

from engine.documents.limits import Unreadable
from engine.documents.model import Block
from engine.documents.readers.ocr.model import Ocr
from engine.documents.readers.ocr.policy import are_pictures_read
from engine.documents.readers.parts import Content, Heading, Part, ShownPicture
from engine.documents.readers.picture import read_picture_file


def read_shown_pictures(
    content: Content, name: str, is_page: bool, ocr: Ocr | None, locate: Callable[[str], str]
) -> None:
    """Puts each picture's text in its place or, with no `ocr`, marks it as waiting. `locate` gives a file's path."""
    pictures = [picture for picture in content.pictures if picture.data or picture.part.file]
    text = "\n".join(map(_text, content.parts)) if pictures else ""
    if not pictures or not are_pictures_read(f"{name} {content.title}", text, len(pictures), is_page):
        return
    # From the last, so that two pictures after one paragraph keep their order.
    for picture in reversed(pictures):
        if picture.part not in content.unread_parts:
            continue
        index = content.unread_parts.index(picture.part)
        if ocr is None:
            content.unread_parts[index] = picture.part.model_copy(update={"awaits_ocr": True})
            continue
        path = locate(picture.part.file)
        try:
            inner = read_picture_file(picture.data or ocr.shown.get(path, b""), ocr)
        except Unreadable:
            continue
        at = _place(content.parts, picture)
        content.parts[at:at] = [_within(part, path) for part in inner.parts]
        if inner.parts and not inner.unread_parts:
            del content.unread_parts[index]
            content.read_pictures += [path] if path else []


def _text(part: Part) -> str:
    return part.full_text if isinstance(part, Block) else part.text if isinstance(part, Heading) else ""


def _place(parts: list[Part], picture: ShownPicture) -> int:
    before = re.sub(r"\W", "", picture.text_before)[-60:]
    found = (index + 1 for index, part in enumerate(parts) if before in re.sub(r"\W", "", _text(part)))
    return next(found, len(parts)) if before else len(parts)


def _within(part: Part, path: str) -> Part:
    """A picture's own headings must not end the section that shows it, and its pages are not the document's."""
    if isinstance(part, Heading):
        return Block(kind="paragraph", text=part.text, by_ocr=True, picture=path)
    if not isinstance(part, Block):
        return part
    table = part.table and part.table.model_copy(update={"row_pages": ()})
    return part.model_copy(update={"page": None, "table": table, "picture": path})
