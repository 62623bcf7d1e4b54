"""The zip archive that a DOCX or XLSX file is."""

import io
import zipfile
from collections.abc import Mapping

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
