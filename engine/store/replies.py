"""Stored replies with their traces, and each conversation's state."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from engine.store.database import Connection, put
from engine.store.tables import conversations, replies

_REPLY = sa.select(*replies.c["thread", "person", "reply", "created"]).filter_by(id=sa.bindparam("id"))
_STATE = sa.select(conversations.c.state).filter_by(thread=sa.bindparam("thread"), person=sa.bindparam("person"))
_ADD_REPLY = replies.insert()


@dataclass(frozen=True)
class StoredReply:
    """`reply` is the JSON form of engine.answer.reply.Reply."""

    thread: str
    person: str
    reply: dict[str, Any]
    created: float


async def save_reply(connection: Connection, thread: str, person: str, reply: Mapping[str, Any]) -> None:
    row = {"id": reply["id"], "status": reply["status"], "reply": reply, "created": time.time()}
    await connection.execute(_ADD_REPLY, {"thread": thread, "person": person, **row})


async def load_reply(connection: Connection, reply_id: str) -> StoredReply | None:
    row = (await connection.execute(_REPLY, {"id": reply_id})).first()
    return StoredReply(*row) if row else None


async def load_latest(connection: Connection, thread: str, person: str, most: int) -> list[dict[str, Any]]:
    """The person's last replies in the thread, oldest first."""
    query = sa.select(replies.c.reply).filter_by(thread=thread, person=person).order_by(replies.c.created.desc())
    return list(await connection.scalars(query.limit(most)))[::-1]


async def load_resting_on(connection: Connection, reply_id: str) -> list[dict[str, Any]]:
    """The reply, and all that build on it, also by way of others. Oldest first."""
    if (first := await load_reply(connection, reply_id)) is None:
        return []
    later = sa.select(replies.c.reply).filter_by(person=first.person).where(replies.c.created >= first.created)
    found = {reply_id: first.reply}
    for reply in await connection.scalars(later.order_by(replies.c.created)):
        if reply.get("rests_on") in found:
            found[reply["id"]] = reply
    return list(found.values())


async def save_conversation(connection: Connection, thread: str, person: str, state: Mapping[str, Any]) -> None:
    await put(connection, conversations, {"thread": thread, "person": person, "state": state, "updated": time.time()})


async def load_conversation(connection: Connection, thread: str, person: str) -> dict[str, Any] | None:
    state: dict[str, Any] | None = await connection.scalar(_STATE, {"thread": thread, "person": person})
    return state
