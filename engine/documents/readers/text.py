"""Plain text, with the headings, lists and tables that people type in it."""

import re
from collections.abc import Iterator
from itertools import groupby

from engine.documents.metadata import split_front_matter
from engine.documents.readers.decode import decode
from engine.documents.readers.grid import looks_like_header, table_block
from engine.documents.readers.lists import Item, item_lines, list_block, typed_item
from engine.documents.readers.parts import Content, Heading, Part, is_warning, paragraph, squeeze, unwrap
from engine.documents.readers.specifications import with_specifications

_RULE = re.compile(r"\s*[-=_*~+|:][-=_*~+|: ]{2,}\s*")
_HASHES = re.compile(r"(#{1,6}) +(\S.*)")
_NUMBERED = re.compile(r"(\d+(?:\.\d+)*)\.? +[A-Z]")
_COLUMN_GAP = re.compile(r" *[\t|] *| {2,}")
_LEADERS = re.compile(r"([^.\s](?:[^.]|\.(?!\.)){0,60}?) ?\.{4,} ?([^.\s].*)")
_LONGEST_HEADING = 70


def read_text(data: bytes) -> Content:
    front_matter, body = split_front_matter(decode(data))
    parts = with_specifications(text_parts(body), front_matter.own, front_matter.metadata.title, _as_typed)
    return Content(parts, front_matter=front_matter)


def _as_typed(text: str) -> list[Part]:
    return [paragraph(squeeze(text))]


def text_parts(body: str) -> list[Part]:
    runs = [list(run) for filled, run in groupby(body.splitlines(), lambda line: bool(line.strip())) if filled]
    parts: list[Part] = []
    for index, lines in enumerate(runs):
        if len(lines) > 1 and _RULE.fullmatch(lines[0]):
            lines = lines[1:]
        stands_alone = len(lines) == 1 and index + 1 < len(runs) and len(" ".join(runs[index + 1])) > len(lines[0])
        if not _rows(lines) and (heading := _heading(lines, stands_alone)):
            parts.append(heading)
            lines = lines[1:]
        parts += _blocks([line for line in lines if not _RULE.fullmatch(line)])
    return parts


def _heading(lines: list[str], stands_alone: bool) -> Heading | None:
    text = squeeze(lines[0])
    if hashes := _HASHES.fullmatch(text):
        return Heading(len(hashes[1]), hashes[2])
    if len(text) > _LONGEST_HEADING or text[-1:] in ".,;!" or is_warning(text):
        return None
    if len(lines) > 1 and _RULE.fullmatch(lines[1]):
        return Heading(1 if "=" in lines[1] else 2, text)
    numbered = _NUMBERED.match(text)
    # A line with a figure in it may be a fact, and a heading with nothing under it is lost.
    wordy = not re.search(r"[\d:]", text[numbered.end() if numbered else 0 :].rstrip(":"))
    if wordy and (text.isupper() or (stands_alone and text[-1] != ":" and (numbered or text[0].isupper()))):
        return Heading(2 + numbered[1].count(".") if numbered else 2, text.rstrip(":"))
    return None


def _rows(lines: list[str]) -> list[list[str]]:
    """The cells, if every line has the same columns."""
    rows = [list(map(squeeze, _COLUMN_GAP.split(line.strip(" |")))) for line in lines if not _RULE.fullmatch(line)]
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        return []
    is_prose = all(row[0].endswith(".") for row in rows) or typed_item(lines[0].strip())
    return [] if is_prose else rows


def _blocks(lines: list[str]) -> Iterator[Part]:
    """A label that dots lead to its value is an item of a list."""
    for is_led, run in groupby(lines, lambda line: _LEADERS.fullmatch(squeeze(line)) is not None):
        yield from _plain_blocks([_LEADERS.sub(r"- \1: \2", squeeze(line)) if is_led else line for line in run])


def _plain_blocks(lines: list[str]) -> Iterator[Part]:
    for start in (0, 1):
        if rows := _rows(lines[start:]):
            depth = int(looks_like_header(rows[0], rows[1:]))
            yield table_block(rows[:depth], rows[depth:], unwrap(lines[:start]))
            return
    prose: list[str] = []
    items: list[Item] = []
    for line in lines:
        if item := typed_item(squeeze(line), len(line) - len(line.lstrip())):
            items.append(item)
        elif items:
            items[-1].text += f" {squeeze(line)}"
        else:
            prose.append(line)
    if text := unwrap(prose):
        yield paragraph(text)
    if items:
        yield list_block(item_lines(items, tolerance=1))
