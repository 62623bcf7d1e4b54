"""Files that belong to a notice, as a list of its serials does."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from engine.documents.model import Document
from engine.text.identifiers import identifier_key, identifiers


def annexes(documents: Sequence[Document], notices: Sequence[Document]) -> dict[str, Document]:
    """Each table that a notice links to, names or lends its number to, by its file, with that notice."""
    tables = [document for document in documents if _is_list(document)]
    found = {}
    for notice in notices if tables else ():
        text = "\n".join(block.text for block in notice.blocks).casefold()
        links = {link.target.partition("#")[0] for section in notice.sections for link in section.links}
        numbers = [PurePosixPath(notice.file).stem, notice.id, *identifiers(notice.title)]
        keys = [f"-{identifier_key(number)}-" for number in numbers if any(map(str.isdigit, number)) and number[3:]]
        keys.append(f"-{identifier_key(PurePosixPath(notice.file).stem)}-")
        for table in tables:
            path = PurePosixPath(table.file)
            is_named_after = any(key in f"-{identifier_key(path.stem)}-" for key in keys)
            if table is not notice and (table.file in links or path.name.casefold() in text or is_named_after):
                found[table.file] = notice
    return found


def _is_list(document: Document) -> bool:
    """A table with at most a few lines around it, or a text file."""
    blocks = document.blocks
    is_table = any(block.table for block in blocks) and sum(len(block.text) for block in blocks) < 500
    return is_table or (bool(blocks) and document.file.casefold().endswith(".txt"))
