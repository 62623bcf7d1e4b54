"""A message to the bot, from any chat platform or the command line."""

from dataclasses import dataclass

from engine.actions.changes import Amendment
from engine.answer.picture import Picture
from engine.answer.request import Request
from engine.answer.spans import Span
from engine.attachments.model import Attachment
from engine.documents.access import Groups


@dataclass(frozen=True)
class Message:
    """`thread` and `person` are opaque to the engine, and together name one conversation."""

    text: str
    person: str
    groups: Groups
    thread: str
    # For a click: what it opens. `text` is then only the button's label.
    opens: tuple[Span, ...] = ()
    # The words of the messages that it forwards.
    forwarded: str = ""
    # They pressed the button that says so.
    is_emergency: bool = False
    # For a click: the picture that it asks for.
    shows: Picture | None = None
    attachments: tuple[Attachment, ...] = ()
    # What it asks, where that is settled already and `text` need not be read for it.
    request: Request | None = None
    # For an edited message: the id of the reply to its old wording.
    replaces: str | None = None
    # For the form under a proposal: what was filled in.
    amendment: Amendment | None = None
