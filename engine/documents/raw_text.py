"""All the text that is in a file, taken by the crudest means and by none of the readers' code, to check them by."""

import email
import email.policy
import html
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from engine.documents.readers.decode import decode

# Where it is, such as "line 4", or "" where the format has no such places; and its text.
Stretch = tuple[str, str]

_NOT_TEXT = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style|svg)\b.*?(?:</\1>|\Z)|\A(---|\+\+\+)\n.*?\n\2\n")
_TAG = r"</?[A-Za-z!?][^<>]{0,2000}>"
_SYNTAX = {
    ".html": _TAG,
    ".md": rf"{_TAG}|!\[[^\]\n]{{0,300}}(?=\])|\]\((?:[^()\n]|\([^()\n]{{0,99}}\)){{0,500}}\)|\]\[[\w -]{{1,80}}\]"
    r"|^\[[^\]\n]{1,80}\]:.*|\{[{%:#][^{}]{0,2000}\}|^(?:import|export) .*"
    r"|^[ \t]*(?:```|:::|!!!) ?[\w{}-]*|^[ \t]*\d+[.)] ",
    ".rst": r"^\.\. (?:_|toctree).*(?:\n+ .*)*|^[ \t]*(?:\.\.|__) .*|^[ \t]+:[\w-]+:.*"
    r"|:[\w:-]{1,40}:(?=`)|<[^<>]{1,500}>|\|[\w -]{1,40}\|",
    ".adoc": r"^(?://|:[!\w-]+:|\[|\w+::\S).*|\b(?:https?|link|xref|kbd|btn|menu|pass):[^\s\[]{0,500}(?=\[)"
    rf"|{_TAG}|\{{[\w-]+\}}(?:[^\s\[]{{1,500}}(?=\[))?"
    r"|\bimage:[^\s\[]{1,500}\[[^\]]{0,500}|<<[^,>\n]{1,200},|\[[.#][\w.-]{1,80}\]",
    ".txt": r"(?!)",
}
_ALIKE = {".htm": ".html", ".markdown": ".md", ".mdx": ".md", ".asciidoc": ".adoc", ".csv": ".txt", ".tsv": ".txt"}
_OFFICE_PARTS = {
    "": r"word/document\d*|content",
    "the footnotes": r"word/(?:foot|end)notes",
    "the header or footer": r"word/(?:header|footer)\d*|styles",
    "the comments": r"(?:word|xl|ppt)/(?:\w+/)?\w*[cC]omments?[\w-]*",
    "a chart or drawing": r"\w+/(?:charts/chart|diagrams/data|drawings/drawing)\d+",
    "the slides": r"ppt/slides/slide\d+",
    "the speaker's notes": r"ppt/notesSlides/notesSlide\d+",
    "the cells": r"xl/sharedStrings|xl/worksheets/sheet\d+",
}
_OFFICE_TEXT = re.compile(r"<(?:\w+:)?(?:t|delText|p:text)(?: [^>]*)?>([^<]*)|<(?:\w+:)?(?:tab|br|noBreakHyphen)\b")
_OFFICE_END = re.compile(r"</(?:(?:\w+:)?(?:p|si|is|comment)|text:h)>")
# Fields that the program fills in, and what describes a picture, a style or an edit.
_OFFICE_NOT_TEXT = re.compile(
    r"(?s)<(dc:\w+|svg:(?:title|desc)|a:fld|office:(?:automatic-)?styles|text:(?:page-\w+|sheet-name|title|date|time))"
    r"(?: [^<>]*)?(?<!/)>.*?</\1>|Page(?= ?<text:page-number)"
)


def stretches(file: str, data: bytes) -> Iterator[Stretch]:
    ending = PurePosixPath(file).suffix.casefold()
    ending = _ALIKE.get(ending, ending)
    if ending in _SYNTAX:
        yield from _lines(decode(data), ending)
    elif ending == ".pdf":
        yield from _pages(data)
    elif ending == ".eml":
        yield from _mail(data)
    elif data.startswith(b"PK"):
        yield from _office(zipfile.ZipFile(io.BytesIO(data)))
    elif ending == ".xls":
        yield from _cells(data)


def _lines(text: str, ending: str) -> Iterator[Stretch]:
    def blank(markup: re.Match[str]) -> str:
        return " " + "\n" * markup[0].count("\n")

    text = re.sub(_SYNTAX[ending], blank, _NOT_TEXT.sub(blank, text), flags=re.MULTILINE)
    return ((f"line {number}", line) for number, line in enumerate(html.unescape(text).split("\n"), start=1))


def _pages(data: bytes) -> Iterator[Stretch]:
    import pypdfium2

    with pypdfium2.PdfDocument(data) as document:
        for number, page in enumerate(document, start=1):
            text = page.get_textpage().get_text_range().replace("\ufffe", "")
            page.close()
            yield from ((f"page {number}", line) for line in text.splitlines())


def _mail(data: bytes) -> Iterator[Stretch]:
    message = email.message_from_bytes(data, policy=email.policy.default)
    body = message.get_body()
    for part in message.walk():
        name = part.get_filename() or ("body.html" if part.get_content_subtype() == "html" else "body.txt")
        is_text = (part is body or part.get_filename()) and not name.casefold().endswith(".eml")
        if is_text and isinstance(content := part.get_payload(decode=True), bytes):
            yield from ((part.get_filename() or "", text) for _, text in stretches(name, content))


def _office(archive: zipfile.ZipFile) -> Iterator[Stretch]:
    for place, pattern in _OFFICE_PARTS.items():
        for name in (name for name in archive.namelist() if re.fullmatch(rf"(?:{pattern})\.xml", name)):
            for piece in _OFFICE_END.split(_OFFICE_NOT_TEXT.sub("", archive.read(name).decode(errors="replace"))):
                if "/" in name:
                    text = "".join(found or " " for found in _OFFICE_TEXT.findall(piece))
                else:
                    text = re.sub(r"<text:(?:s|p|tab|line-break|note)\b", " <", piece)
                yield place, html.unescape(re.sub("<[^<>]*>", "", text))


def _cells(data: bytes) -> Iterator[Stretch]:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for name in book.sheet_names:
        for row in book.get_sheet_by_name(name, load_merged_cells=False).to_python():
            yield f"sheet {name}", " ".join(cell for cell in row if isinstance(cell, str))
