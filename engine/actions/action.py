"""One requested action, and the table of all that may happen to it."""

from decimal import Decimal
from typing import Any, Literal

from engine.answer.draft import Draft, Item
from engine.documents.model import Record

State = Literal[
    "proposed", "waiting", "ready", "running", "unclear", "resend_ready", "resending", "done",
    "undo_ready", "undoing", "undo_unclear", "undo_resend_ready", "undo_resending", "undone",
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
    # A second try that comes to nothing says nothing about the first, so it leads back to the doubt.
    "expire": (("code",), {"proposed": "expired", "waiting": "expired", "ready": "expired", "resend_ready": "unclear"}),
    "refuse": (("code",), {"proposed": "refused", "ready": "refused", "resend_ready": "unclear"}),
    "start": (
        ("code",),
        {
            "ready": "running",
            "resend_ready": "resending",
            "undo_ready": "undoing",
            "undo_resend_ready": "undo_resending",
        },
    ),
    "succeed": (("code",), {"running": "done", "resending": "done", "undoing": "undone", "undo_resending": "undone"}),
    "fail": (
        ("code",),
        {"running": "failed", "resending": "unclear", "undoing": "done", "undo_resending": "undo_unclear"},
    ),
    "lose_track": (
        ("code",),
        {"running": "unclear", "resending": "unclear", "undoing": "undo_unclear", "undo_resending": "undo_unclear"},
    ),
    "retry": (("supervisor",), {"unclear": "resend_ready", "undo_unclear": "undo_resend_ready"}),
    "mark_done": (("supervisor",), {"unclear": "done", "undo_unclear": "undone"}),
    "mark_not_done": (("supervisor",), {"unclear": "failed", "undo_unclear": "done"}),
    "undo": (("requester", "supervisor"), {"done": "undo_ready"}),
}

READY = tuple(TRANSITIONS["start"][1])
UNDER_WAY = tuple(TRANSITIONS["start"][1].values())
UNDOING: tuple[State, ...] = ("undo_ready", "undoing", "undo_unclear", "undo_resend_ready", "undo_resending")
FOR_A_SUPERVISOR: tuple[State, ...] = ("waiting", "unclear", "undo_unclear")
# In these, nothing stands in the other system, so the same key may be asked for again.
WITHOUT_EFFECT: tuple[State, ...] = ("cancelled", "rejected", "expired", "refused", "failed", "undone")
SETTLED: tuple[State, ...] = (*WITHOUT_EFFECT, "done")

STANDING: dict[State, str] = {
    "proposed": "Waiting for the requester to confirm",
    "waiting": "Waiting for a supervisor's approval",
    "ready": "Under way",
    "running": "Under way",
    "unclear": "It is not known whether this went through; a supervisor will check",
    "resend_ready": "About to be sent again",
    "resending": "Being sent again",
    "done": "Done",
    "undo_ready": "About to be undone",
    "undoing": "Being undone",
    "undo_unclear": "It is not known whether this was undone; a supervisor will check",
    "undo_resend_ready": "The undo is about to be sent again",
    "undo_resending": "The undo is being sent again",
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
    is_counted: bool = False
    # What the requester said that it is for.
    note: str = ""
    # The id of the reply that shows it.
    reply: str | None = None
    # Looked up by code, whoever asked. Only readers of the document `table` may see it.
    amount: Decimal | None = None
    currency: str = ""
    table: str | None = None
    # The documents that gave the key, if the requester did not type it.
    documents: tuple[str, ...] = ()

    @property
    def wording(self) -> str:
        return f"{self.title}: {f'{self.quantity} × ' if self.is_counted or self.quantity > 1 else ''}{self.key}"

    @property
    def draft(self) -> Draft:
        item = Item(key=self.key, quantity=self.quantity, document=next(iter(self.documents), ""))
        return Draft(name=self.name, items=(item,), note=self.note, stored=(self.id,))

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
    # Why it stands as it does. Only a supervisor's reason for rejecting it may hold an amount.
    detail: str
    # When the present state runs out: an expiry, the end of a lease, or the end of the time to undo.
    due: float | None
    chases: int
    created: float
    changed: float
