"""One file, read by itself: nothing here depends on corpus.toml or on any other file, so it can be kept."""

import hashlib
import posixpath
from collections.abc import Callable
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from engine.documents.limits import MAX_FILE_BYTES, MAX_MARKUP_BYTES, MEGABYTE, Unreadable
from engine.documents.metadata import FrontMatter
from engine.documents.model import Link, Record, Section
from engine.documents.readers.docx import read_docx
from engine.documents.readers.html import read_html
from engine.documents.readers.markdown import read_markdown
from engine.documents.readers.parts import Content, Heading, Part, sections_of
from engine.documents.readers.pdf.reader import read_pdf
from engine.documents.readers.sheets import read_delimited, read_workbook

# Raise it with any change to what a reader yields, so that stored readings are made again.
READER_VERSION = 1

_READERS: dict[str, tuple[Callable[[bytes], Content], int]] = {
    ".md": (read_markdown, MAX_MARKUP_BYTES),
    ".markdown": (read_markdown, MAX_MARKUP_BYTES),
    ".mdx": (read_markdown, MAX_MARKUP_BYTES),
    ".txt": (read_markdown, MAX_MARKUP_BYTES),
    ".html": (read_html, MAX_MARKUP_BYTES),
    ".htm": (read_html, MAX_MARKUP_BYTES),
    ".pdf": (read_pdf, MAX_FILE_BYTES),
    ".docx": (read_docx, MAX_FILE_BYTES),
    ".xlsx": (read_workbook, MAX_FILE_BYTES),
    ".csv": (read_delimited, MAX_FILE_BYTES),
    ".tsv": (read_delimited, MAX_FILE_BYTES),
}


class Reading(Record):
    """`fault` says why the file gave no text. `incomplete`: it gave only some."""

    title: str = ""
    front_matter: FrontMatter = FrontMatter()
    sections: tuple[Section, ...] = ()
    warnings: tuple[str, ...] = ()
    incomplete: bool = False
    fault: str = ""


def ending(file: str) -> str:
    return PurePosixPath(file).suffix.casefold()


def size_limit(file: str) -> int | None:
    """In bytes; None for a format that is not read."""
    return _READERS[ending(file)][1] if ending(file) in _READERS else None


def too_large(limit: int) -> Reading:
    return Reading(fault=f"it is larger than {limit // MEGABYTE} MB; split it")


def reading_key(file: str, data: bytes) -> str:
    digest = hashlib.sha256(f"{READER_VERSION}\0{file}\0".encode())
    digest.update(data)
    return digest.hexdigest()


def read_file(file: str, data: bytes) -> Reading:
    """Never raises: one bad file must not stop the rest."""
    try:
        content = _READERS[ending(file)][0](data)
        return Reading(
            title=content.title or next((part.text for part in content.parts if isinstance(part, Heading)), ""),
            front_matter=content.front_matter,
            sections=sections_of(_resolved(part, file) for part in content.parts),
            warnings=(*content.front_matter.warnings, *content.warnings),
            incomplete=content.incomplete,
        )
    except Unreadable as error:
        return Reading(fault=str(error))
    except Exception as error:  # Parsers raise anything at all for a damaged file.
        return Reading(fault=f"it is damaged, or no {ending(file)} file ({type(error).__name__}); save it again")


def _resolved(part: Part, file: str) -> Part:
    """A link with its target as a path from the folder's root."""
    if not isinstance(part, Link) or "//" in part.target or urlsplit(part.target).scheme:
        return part
    path, mark, fragment = part.target.partition("#")
    path = unquote(path.partition("?")[0])
    target = posixpath.normpath(posixpath.join(posixpath.dirname(file), path)).lstrip("/") if path else file
    return Link(text=part.text, target=target + mark + fragment)
