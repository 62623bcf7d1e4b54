"""What was read from a recall notice."""

from engine.documents.model import Record


class Notice(Record):
    document: str
    # The identifiers and names of what it recalls.
    subjects: tuple[str, ...] = ()
