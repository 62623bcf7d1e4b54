"""A message to the bot, from any chat platform or the command line."""

from dataclasses import dataclass

from engine.answer.spans import Span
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
    # The words of the messages that it forwards. They are read only for an emergency.
    forwarded: str = ""
    # They pressed the button that says so.
    is_emergency: bool = False
