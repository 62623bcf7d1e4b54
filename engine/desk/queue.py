"""The stored review queue. Each change and the messages that announce it share the caller's transaction."""

import time
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from engine.actions.actor import Actor, Refused
from engine.desk.review import REMARKS, TRANSITIONS, UNFINISHED, Cause, Event, Matter, Move, Review, next_state
from engine.store.database import Connection, put
from engine.store.outbox import enqueue
from engine.store.tables import review_events, reviews

# Outbox kinds. The first shows a review as it now is; the others tell of one event.
CARD = "review_card"
TO_ASKER = "review_to_asker"
TO_SUPERVISORS = "review_to_supervisors"

MAX_TEXT = 2500


async def get_review(connection: Connection, review_id: int, *, lock: bool = False) -> Review:
    query = sa.select(reviews).where(reviews.c.id == review_id)
    row = (await connection.execute(query.with_for_update() if lock else query)).mappings().first()
    if row is None:
        raise Refused("This request no longer exists.")
    return Review.model_validate(row)


async def find_reviews(connection: Connection, *conditions: sa.ColumnElement[bool]) -> list[Review]:
    """Danger first, then the oldest."""
    query = sa.select(reviews).where(*conditions).order_by(reviews.c.cause != "danger", reviews.c.id)
    return [Review.model_validate(row) for row in (await connection.execute(query)).mappings()]


async def unfinished(connection: Connection, person: str | None = None) -> list[Review]:
    whose = [] if person is None else [reviews.c.person == person]
    return await find_reviews(connection, reviews.c.state.in_(UNFINISHED), *whose)


async def history(connection: Connection, review_id: int) -> list[Event]:
    query = sa.select(review_events).where(review_events.c.review == review_id).order_by(review_events.c.id)
    return [Event.model_validate(row) for row in (await connection.execute(query)).mappings()]


async def get_event(connection: Connection, event_id: int) -> Event:
    query = sa.select(review_events).where(review_events.c.id == event_id)
    return Event.model_validate((await connection.execute(query)).mappings().one())


async def open_review(
    connection: Connection, key: str, person: str, place: Mapping[str, Any], cause: Cause, matter: Matter, *, tell: bool
) -> tuple[Review, bool]:
    """The review with this key, and whether it is new. With `tell`, the asker is told that it was opened."""
    now = time.time()
    row: dict[str, Any] = {"key": key, "person": person, "place": dict(place), "cause": cause}
    row |= {"matter": matter.model_dump(mode="json"), "state": "open", "chases": 0, "created": now, "changed": now}
    is_new = await put(connection, reviews, row, replace=False)
    [review] = await find_reviews(connection, reviews.c.key == key)
    if is_new:
        await _announce(connection, review, {TO_ASKER: tell, TO_SUPERVISORS: review.urgent}, "open", person, "", False)
    return review, is_new


async def make_move(
    connection: Connection,
    review_id: int,
    move: Move,
    actor: Actor,
    text: str = "",
    *,
    to: Actor | None = None,
    private: bool = False,
) -> Review:
    """Makes one move of the table, or raises Refused. The row is locked, so of two who race the second is refused."""
    review = await get_review(connection, review_id, lock=True)
    changes = plan_move(review, move, actor, text, to)
    # More words from the asker must not put off the chase of a review that already waited for a supervisor.
    if restarts_clock := move not in REMARKS or changes["state"] != review.state:
        changes |= {"changed": time.time(), "chases": 0}
    await connection.execute(reviews.update().where(reviews.c.id == review_id).values(changes))
    moved = review.model_copy(update=changes)
    told = {TO_ASKER: restarts_clock, TO_SUPERVISORS: move in REMARKS or moved.owner != actor.person}
    await _announce(connection, moved, told, move, actor.person, text.strip(), private)
    return moved


async def note_asked_in(connection: Connection, review_id: int, place: Mapping[str, Any]) -> None:
    await connection.execute(reviews.update().where(reviews.c.id == review_id).values(asked_in=dict(place)))


async def redraw_card(connection: Connection, review: Review, key: str) -> None:
    await enqueue(
        connection, CARD, f"review:{review.id}", {"review": review.id, "person": review.person}, f"{CARD}:{key}"
    )


def plan_move(review: Review, move: Move, actor: Actor, text: str, to: Actor | None) -> dict[str, Any]:
    """The columns that the move would change. Raises Refused."""
    state = next_state(review, move, actor)
    if TRANSITIONS[move].needs_text and not text.strip():
        raise Refused("Write something first.")
    if move not in REMARKS and len(text) > MAX_TEXT:
        raise Refused(f"That is too long. Keep it within {MAX_TEXT:,} characters.")
    return {"state": state, "owner": _next_owner(review, move, actor, to)}


def _next_owner(review: Review, move: Move, actor: Actor, to: Actor | None) -> str | None:
    if move == "reassign":
        if to is None or not to.is_supervisor:
            raise Refused("Choose a supervisor.")
        if to.person == review.owner:
            raise Refused("This request is already taken.", holder=review.owner)
        return to.person
    if move == "reopen":
        return None
    return review.owner if move in REMARKS else actor.person


async def _announce(
    connection: Connection, review: Review, told: Mapping[str, bool], move: str, person: str, text: str, private: bool
) -> None:
    row = {"review": review.id, "move": move, "person": person, "text": text, "owner": review.owner, "private": private}
    adding = review_events.insert().values(**row, created=time.time())
    event = await connection.scalar(adding.returning(review_events.c.id))
    await redraw_card(connection, review, str(event))
    payload = {"review": review.id, "event": event, "person": review.person}
    # Two lanes, so that trouble with the review channel never holds up an answer.
    for kind, lane in ((TO_ASKER, f"review:{review.id}:asker"), (TO_SUPERVISORS, f"review:{review.id}")):
        if told[kind]:
            await enqueue(connection, kind, lane, payload, f"{kind}:{event}")
