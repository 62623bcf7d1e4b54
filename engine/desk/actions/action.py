"""One requested action, and the table of all that may happen to it."""

from decimal import Decimal
from typing import Any, Literal

from engine.documents.model import Record

State = Literal[
    "proposed", "waiting", "ready", "running", "unclear", "done",
    "undo_ready", "undoing", "undo_unclear", "undone",
    "cancelled", "rejected", "expired", "refused", "failed",
]  # fmt: skip
Move = Literal[
    "confirm", "send_up", "cancel", "approve", "reject", "expire", "refuse",
    "start", "succeed", "fail", "lose_track", "retry", "mark_done", "mark_not_done", "undo",
]  # fmt: skip
# An `approver` is a supervisor other than the requester. `code` is no person.
Role = Literal["requester", "approver", "supervisor", "code"]

TRANSITIONS: dict[Move, tuple[tuple[Role, ...], dict[State, State]]] = {
    # The requester's one Confirm button is `confirm` up to the limit, and `send_up` above it or with no known amount.
    "confirm": (("requester",), {"proposed": "ready"}),
    "send_up": (("requester",), {"proposed": "waiting"}),
    "cancel": (("requester",), {"proposed": "cancelled", "waiting": "cancelled"}),
    "approve": (("approver",), {"waiting": "ready"}),
    "reject": (("approver",), {"waiting": "rejected"}),
    "expire": (("code",), {"proposed": "expired", "waiting": "expired", "ready": "expired"}),
    "refuse": (("code",), {"proposed": "refused", "ready": "refused"}),
    "start": (("code",), {"ready": "running", "undo_ready": "undoing"}),
    "succeed": (("code",), {"running": "done", "undoing": "undone"}),
    "fail": (("code",), {"running": "failed", "undoing": "done"}),
    "lose_track": (("code",), {"running": "unclear", "undoing": "undo_unclear"}),
    "retry": (("supervisor",), {"unclear": "ready", "undo_unclear": "undo_ready"}),
    "mark_done": (("supervisor",), {"unclear": "done", "undo_unclear": "undone"}),
    "mark_not_done": (("supervisor",), {"unclear": "failed", "undo_unclear": "done"}),
    "undo": (("requester", "supervisor"), {"done": "undo_ready"}),
}

# In these, nothing stands in the other system, so the same key may be asked for again.
WITHOUT_EFFECT: tuple[State, ...] = ("cancelled", "rejected", "expired", "refused", "failed", "undone")

STANDING: dict[State, str] = {
    "proposed": "Waiting for the requester to confirm",
    "waiting": "Waiting for a supervisor's approval",
    "ready": "About to run",
    "running": "Running",
    "unclear": "It is not known whether this went through; a supervisor will check",
    "done": "Done",
    "undo_ready": "About to be undone",
    "undoing": "Being undone",
    "undo_unclear": "It is not known whether this was undone; a supervisor will check",
    "undone": "Undone",
    "cancelled": "Cancelled",
    "rejected": "Not approved",
    "expired": "Expired, and was not done",
    "refused": "Not done",
    "failed": "Failed, and was not done",
}


class Proposal(Record):
    """The exact arguments. They never change after the requester has seen them."""

    id: str
    name: str
    title: str
    key: str
    quantity: int = 1
    # Looked up by code, whoever asked. Only readers of the document `table` may see it.
    amount: Decimal | None = None
    currency: str = ""
    table: str | None = None
    # The documents that gave the key, if the requester did not type it.
    documents: tuple[str, ...] = ()

    @property
    def wording(self) -> str:
        return f"{self.title}: {f'{self.quantity} × ' if self.quantity > 1 else ''}{self.key}"

    @property
    def amount_text(self) -> str:
        return "not on record" if self.amount is None else f"{self.currency}{self.amount:,.2f}"


class Action(Record):
    id: str
    person: str
    place: dict[str, Any] | None
    proposal: Proposal
    state: State
    approver: str | None
    # Why it stands as it does, in words that hold no amount.
    detail: str
    # When the present state runs out: an expiry, the end of a lease, or the end of the time to undo.
    due: float | None
    created: float
