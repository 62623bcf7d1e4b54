"""Finds the document that an admin names, and prints it."""

import difflib
import re

from engine.documents.library import Library
from engine.documents.printout import document_lines
from engine.errors import SetupError

# A terminal would obey these.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(name: str, library: Library) -> str:
    documents = {document.file: document for document in library.documents if document.sections}
    files, wanted = sorted({*documents, *library.unread_files}), name.casefold()
    named = (
        [file for file in files if file.casefold() == wanted]
        or [file for file, document in documents.items() if document.id.casefold() == wanted]
        # With the folder in front, as a shell completes it; or by the file's name alone.
        or sorted((file for file in files if wanted.endswith(f"/{file.casefold()}")), key=len)[-1:]
        or [file for file in files if file.casefold().endswith(f"/{wanted}")]
    )
    if len(named) > 1:
        raise SetupError(f"{name} may be {' or '.join(named[:5])}. Give the whole path.")
    if not named:
        close = difflib.get_close_matches(name, [*files, *(document.id for document in documents.values())], n=1)
        raise SetupError(f"No document has the id or path {name}." + (f" Did you mean {close[0]}?" if close else ""))
    if named[0] not in documents:
        reasons = (reason for doubt in library.doubts if doubt.file == named[0] for reason in doubt.reasons)
        raise SetupError(f"{named[0]} was not read: {next(reasons, '`shoptalk ingest` says why')}.")
    return _CONTROL.sub("\ufffd", "\n".join(document_lines(documents[named[0]])))
