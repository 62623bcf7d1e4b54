"""The zip archive of XML files that an Office or OpenDocument file is."""

import io
import zipfile
from collections.abc import Mapping
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from engine.documents.limits import MAX_UNPACKED_BYTES, MEGABYTE, Unreadable

_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"


def open_archive(data: bytes) -> zipfile.ZipFile:
    if data.startswith(_OLD_OFFICE_FILE):
        raise Unreadable("it has a password, or is in an old Office format; save it again without one")
    archive = zipfile.ZipFile(io.BytesIO(data))
    # zipfile never unpacks more than an entry declares.
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise Unreadable(f"it unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB; split it")
    return archive


def rewritten(archive: zipfile.ZipFile, changed: Mapping[str, bytes]) -> io.BytesIO:
    """A copy in which these entries have other content."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name in archive.namelist():
            target.writestr(name, changed[name] if name in changed else archive.read(name))
    copy.seek(0)
    return copy


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def value_of(element: Element | None, attribute: str = "val") -> str:
    values = () if element is None else element.attrib.items()
    return next((value for key, value in values if key.rpartition("}")[2] == attribute), "")


def entry_of(archive: zipfile.ZipFile, name: str) -> Element:
    return ElementTree.fromstring(archive.read(name)) if name in archive.namelist() else Element("none")
