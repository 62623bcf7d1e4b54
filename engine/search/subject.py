"""What a thread has been about, for a follow-up that does not say so itself."""

from engine.documents.model import Record


class Subject(Record):
    # The asker's own earlier words, oldest first.
    words: str
    # Where the last answer came from.
    document: str = ""
    section: int = 0
