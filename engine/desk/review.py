"""A question that waits for a person, and the table of what may happen to it."""

from dataclasses import dataclass
from typing import Any, Literal

from engine.actions.actor import NOT_A_SUPERVISOR, Actor, Refused
from engine.documents.model import Record

State = Literal["open", "claimed", "waiting", "answered", "dismissed"]
Move = Literal["claim", "reassign", "ask_back", "add", "comment", "edit", "answer", "dismiss", "reopen"]
Cause = Literal["danger", "gave_up", "asked", "wrong", "failed"]
# A `holder` is the supervisor who has the review, or any supervisor while nobody has it.
# A `critic` is any colleague, on a review of an answer that was marked wrong.
Role = Literal["supervisor", "holder", "asker", "critic"]

UNFINISHED: tuple[State, ...] = ("open", "claimed", "waiting")
# They only bring words: whoever has the review keeps it.
REMARKS: tuple[Move, ...] = ("add", "comment", "edit")


@dataclass(frozen=True)
class Rule:
    by: tuple[Role, ...]
    leads: dict[State, State]
    needs_text: bool = False


TRANSITIONS: dict[Move, Rule] = {
    "claim": Rule(("supervisor",), {"open": "claimed"}),
    "reassign": Rule(("supervisor",), {"open": "claimed", "claimed": "claimed", "waiting": "waiting"}),
    "ask_back": Rule(("holder",), {"open": "waiting", "claimed": "waiting", "waiting": "waiting"}, needs_text=True),
    "add": Rule(("asker",), {"open": "open", "claimed": "claimed", "waiting": "claimed"}, needs_text=True),
    "comment": Rule(("supervisor", "asker", "critic"), {state: state for state in UNFINISHED}, needs_text=True),
    "edit": Rule(("asker",), {state: state for state in UNFINISHED}),
    "answer": Rule(("holder",), {"open": "answered", "claimed": "answered", "waiting": "answered"}, needs_text=True),
    "dismiss": Rule(
        ("holder",), {"open": "dismissed", "claimed": "dismissed", "waiting": "dismissed"}, needs_text=True
    ),
    "reopen": Rule(("supervisor", "asker"), {"answered": "open", "dismissed": "open"}),
}


class Matter(Record):
    """What the supervisor needs to know. `typed` is the asker's own words; the rest may come from `documents`."""

    typed: str
    why: str
    question: str = ""
    details: tuple[str, ...] = ()
    products: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()
    reply: str | None = None
    # If that reply was a kept answer: the review that it was kept from.
    kept: int | None = None


class Review(Record):
    id: int
    person: str
    place: dict[str, Any]
    cause: Cause
    matter: Matter
    state: State
    owner: str | None
    asked_in: dict[str, Any] | None
    chases: int
    created: float
    changed: float

    @property
    def urgent(self) -> bool:
        return self.cause == "danger"


class Event(Record):
    """One move. `owner` had the review after it. `private` text goes to the asker alone, not to where they asked."""

    id: int
    review: int
    move: Move | Literal["open"]
    person: str
    text: str
    owner: str | None
    private: bool
    created: float


def next_state(review: Review, move: Move, actor: Actor) -> State:
    """Where the move leads. Raises Refused if this person may not make it now."""
    rule = TRANSITIONS[move]
    as_asker = "asker" in rule.by and actor.person == review.person
    if not as_asker and rule.by == ("asker",):
        raise Refused("Only the person who asked can do that. Nothing was changed.")
    if not (as_asker or actor.is_supervisor or ("critic" in rule.by and review.cause == "wrong")):
        raise Refused(NOT_A_SUPERVISOR)
    if review.state not in UNFINISHED and review.state not in rule.leads:
        raise Refused(f"This request is already {review.state}.")
    if move == "reopen" and review.state in UNFINISHED:
        raise Refused("This request is still open.")
    if review.state not in rule.leads or (rule.by == ("holder",) and review.owner not in (None, actor.person)):
        raise Refused("This request is already taken.", holder=review.owner)
    return rule.leads[review.state]
