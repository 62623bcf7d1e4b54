"""An attachment as a platform hands it over, and what is read from it."""

from dataclasses import dataclass, field

from engine.documents.limits import MEGABYTE

MAX_ATTACHMENTS = 10
MAX_PHOTO_BYTES = 20 * MEGABYTE
MAX_PHOTO_PIXELS = 60_000_000
# For any file that is no photo.
MAX_LIST_BYTES = 1 * MEGABYTE

Grid = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Attachment:
    """A file's bytes, or a pasted table's `rows`, or the `fault` that kept the platform from giving either."""

    name: str
    data: bytes = field(default=b"", repr=False)
    rows: Grid = ()
    fault: str = ""


@dataclass(frozen=True)
class Content:
    """`fault` ends the sentence "I could not read NAME: …". `left_out` names the parts of a file that gave no text."""

    name: str
    is_photo: bool = False
    # Of a photo: its lines from the top, each with its pieces from the left.
    printed: Grid = ()
    barcodes: tuple[str, ...] = ()
    text: str = ""
    tables: tuple[Grid, ...] = ()
    left_out: tuple[str, ...] = ()
    fault: str = ""


def too_large(limit: int) -> str:
    return f"it is larger than {limit // MEGABYTE} MB"
