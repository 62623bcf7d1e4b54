"""A picture that a reply sends or offers. It says where the picture is, and is drawn only when it is sent."""

from engine.documents.model import Record


class Picture(Record):
    """Pages of a PDF, or a picture file that the document `source` shows."""

    source: str
    section: int
    # Of the file's content, so that a page of a later edition never stands for the one that was cited.
    digest: str
    pages: tuple[int, ...] = ()
    # The lines to highlight.
    quote: str = ""
    # "Figure 3", or "the page".
    name: str
    caption: str = ""
