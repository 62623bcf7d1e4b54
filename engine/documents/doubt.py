"""A file that may hold a recall which was not read for certain, and a person's decision on it."""

import hashlib
from typing import Literal

from engine.documents.access import NO_ONE, Access
from engine.documents.model import Record
from engine.documents.notice import Notice, Passage

Outcome = Literal["confirmed", "corrected", "dismissed"]


class Doubt(Record):
    """An `unread` file gave too little text; a `notice` was not read for certain; a `warning` reads like a notice and
    was not taken for one; `serials` holds some that nothing explains."""

    file: str
    kind: Literal["unread", "notice", "warning", "serials"]
    # For a supervisor. Like the passages, it may quote the file.
    reasons: tuple[str, ...]
    passages: tuple[Passage, ...] = ()
    # A picture, page or attachment in it was not read.
    is_partial: bool = False
    # It shows one sign of a notice only, so it holds back what it names, and not the rest of that product.
    is_faint: bool = False
    # Who may know of a file that gave no document.
    access: Access = NO_ONE


class Decision(Record):
    """It holds while the file's content has this fingerprint. `notices` replace all that was read from the file."""

    file: str
    fingerprint: str
    outcome: Outcome
    notices: tuple[Notice, ...] = ()


def doubt_key(file: str, fingerprint: str) -> str:
    """Stands for one content of one file wherever its name must not show, as in a button or a reply's record."""
    return hashlib.sha256(f"{file}\0{fingerprint}".encode()).hexdigest()[:12]
