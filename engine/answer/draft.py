"""What a thread has settled about an action. It is stored with the reply, for the next message to build on."""

from typing import Literal

from engine.documents.model import Record


class Item(Record):
    key: str
    # None while it is not known.
    quantity: int | None = 1
    # The document that gave the key, if the requester did not type it.
    document: str = ""


class Draft(Record):
    """It is ready to be proposed when it has one item with a quantity, and nothing `unread`."""

    name: str
    items: tuple[Item, ...] = ()
    # For an item that is still to be named.
    quantity: int | None = 1
    # The words that described the item, such as "brake pads".
    described: str = ""
    # What it is for, or why: passed on with the action, and never acted on.
    note: str = ""
    unread: str = ""
    # The products that it was said to be for, and whose documents do not name it.
    misfits: tuple[str, ...] = ()
    # They asked for less than the whole amount.
    is_partial: bool = False
    # The requester typed all the items, and so wants those that are not chosen too.
    is_a_list: bool = False
    # The id of the action that is cancelled when this one is proposed.
    replaces: str | None = None
    # The ids of the actions that the reply speaks of, and what is to happen to the one that is chosen.
    stored: tuple[str, ...] = ()
    wish: Literal["cancel", "undo"] | None = None
