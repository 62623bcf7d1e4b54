"""PowerPoint slides: each is a section, with its speaker's notes."""

import html
import io
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER

from engine.documents.limits import MAX_PAGES, Unreadable
from engine.documents.model import Block, UnreadPart
from engine.documents.readers.archive import open_archive
from engine.documents.readers.html import html_parts, parse
from engine.documents.readers.lists import Item, counter, item_lines, list_block, typed_item
from engine.documents.readers.parts import Content, Heading, Part, is_warning, paragraph, squeeze
from engine.documents.readers.symbols import Run, runs_text

_NUMBER_STYLES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)


def read_pptx(data: bytes) -> Content:
    open_archive(data)
    deck = Presentation(io.BytesIO(data))
    if len(deck.slides) > MAX_PAGES:
        raise Unreadable(f"it has more than {MAX_PAGES:,} slides; split it")
    content, footers = Content([]), dict[str, None]()
    for number, slide in enumerate(deck.slides, start=1):
        if slide.element.get("show") in ("0", "false"):
            content.warnings.append(f"slide {number} is hidden, and was left out")
            content.unread_parts.append(UnreadPart(kind="slide", place=f"slide {number}"))
            continue
        title = slide.shapes.title
        heading = squeeze(" ".join(map(_text, title.text_frame.paragraphs))) if title is not None else ""
        parts: list[Part] = []
        for shape in _shown(shape for shape in slide.shapes if shape != title and _is_on(shape, deck)):
            if _role(shape) == PP_PLACEHOLDER.FOOTER:
                footers[squeeze(" ".join(map(_text, shape.text_frame.paragraphs)))] = None
            elif _role(shape) != PP_PLACEHOLDER.SLIDE_NUMBER:
                parts += _parts(shape)
                content.unread_parts += _unread(shape, f"slide {number}")
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            lines = [line for line in map(squeeze, map(_text, notes.paragraphs)) if line]
            parts += [paragraph(line if is_warning(line) else f"Speaker's notes: {line}") for line in lines]
        content.parts.append(Heading(1, heading or f"Slide {number}"))
        content.parts += [part.model_copy(update={"page": number}) for part in parts if isinstance(part, Block)]
        content.title_in_headings &= bool(heading) or number > 1
    if any(footers):
        content.parts += [Heading(1, "Header and footer"), *map(paragraph, filter(None, footers))]
    return content


def _role(shape: Any) -> Any:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _is_on(shape: Any, deck: Any) -> bool:
    """Authors park old text beside the slide."""
    left, top, width, height = (side or 0 for side in (shape.left, shape.top, shape.width, shape.height))
    return bool(-width <= left < (deck.slide_width or left + 1) and -height <= top < (deck.slide_height or top + 1))


def _shown(shapes: Iterable[Any]) -> Iterator[Any]:
    """From top to bottom. A group's shapes stay together."""
    for shape in sorted(shapes, key=lambda shape: (round((shape.top or 0) / 100_000), shape.left or 0)):
        if not shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']"):
            yield from _shown(shape.shapes) if hasattr(shape, "shapes") else [shape]


def _unread(shape: Any, place: str) -> list[UnreadPart]:
    if shape.element.xpath(".//p:oleObj"):
        return [UnreadPart(kind="attachment", place=place)]
    is_drawn = shape.element.xpath(".//a:blip | .//a:graphicData[not(a:tbl)]")
    return [UnreadPart(kind="picture", place=place)] if is_drawn else []


def _text(line: Any) -> str:
    return runs_text(_run(child) for child in line._p if child.tag.rpartition("}")[2] in ("r", "br", "fld"))


def _run(element: Any) -> Run:
    text = element.findtext("{*}t", "\n")
    if (style := element.find("{*}rPr")) is None:
        return Run(text)
    font = style.find("{*}sym" if "\uf020" <= text[:1] <= "\uf0ff" else "{*}latin")
    height = float(style.get("baseline", "0").removesuffix("%"))
    is_struck = style.get("strike", "noStrike") != "noStrike"
    return Run(text, "" if font is None else font.get("typeface", ""), height, is_struck)


def _parts(shape: Any) -> Iterator[Part]:
    if getattr(shape, "has_table", False):
        yield from html_parts(parse(_table(shape.table)))
    elif shape.has_text_frame:
        lines = _lines(shape.text_frame.paragraphs, has_bullets=_role(shape) in _BULLETED)
        for is_list, run in groupby(lines, lambda line: isinstance(line, Item)):
            alike = list(run)
            items = [line for line in alike if isinstance(line, Item)]
            yield from [list_block(item_lines(items))] if is_list else (paragraph(str(line)) for line in alike)


def _lines(lines: Iterable[Any], has_bullets: bool) -> Iterator[Item | str]:
    # By depth: the first number of the list there, and the last so far.
    counts: dict[int, tuple[int, int]] = {}
    for line in lines:
        if not (text := squeeze(_text(line))):
            continue
        numbered = line._p.find("{*}pPr/{*}buAutoNum")
        counts = {depth: count for depth, count in counts.items() if depth < line.level + (numbered is not None)}
        if numbered is not None:
            start, (first, last) = int(numbered.get("startAt", 1)), counts.get(line.level, (0, 0))
            number = last + 1 if first == start else start
            counts[line.level] = start, number
            label = f"{counter(number, _NUMBER_STYLES.get(numbered.get('type', '')[:7], '1'))}."
            yield Item(label, text, line.level) if label[0].isdigit() else Item("-", f"{label} {text}", line.level)
        elif item := typed_item(text, line.level):
            yield item
        else:
            is_item = line._p.find("{*}pPr/{*}buChar") is not None or has_bullets
            is_plain = line._p.find("{*}pPr/{*}buNone") is not None or is_warning(text)
            yield Item("-", text, line.level) if is_item and not is_plain else text


def _table(table: Any) -> str:
    rows = []
    for index, row in enumerate(table.rows):
        tag = "th" if table.first_row and not index else "td"
        cells = (
            f'<{tag} colspan="{cell.span_width}" rowspan="{cell.span_height}">'
            f"{'<br>'.join(html.escape(_text(line)) for line in cell.text_frame.paragraphs)}</{tag}>"
            for cell in row.cells
            if not cell.is_spanned
        )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(rows)}</table>"
