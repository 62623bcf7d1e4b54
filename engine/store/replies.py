"""Stored replies with their traces, and each conversation's state."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from engine.store.database import Connection, insert
from engine.store.tables.conversations import conversations, replies


@dataclass(frozen=True)
class StoredReply:
    """`reply` is the JSON form of engine.answer.reply.Reply."""

    thread: str
    person: str
    reply: dict[str, Any]
    created: float


async def save_reply(connection: Connection, thread: str, person: str, reply: Mapping[str, Any]) -> None:
    row = {"id": reply["id"], "status": reply["status"], "reply": reply, "created": time.time()}
    await connection.execute(replies.insert().values(thread=thread, person=person, **row))


async def load_reply(connection: Connection, reply_id: str) -> StoredReply | None:
    columns = (replies.c.thread, replies.c.person, replies.c.reply, replies.c.created)
    row = (await connection.execute(sa.select(*columns).where(replies.c.id == reply_id))).first()
    return StoredReply(*row) if row else None


async def save_conversation(connection: Connection, thread: str, person: str, state: Mapping[str, Any]) -> None:
    values = {"state": state, "updated": time.time()}
    statement = insert(connection, conversations).values(thread=thread, person=person, **values)
    await connection.execute(statement.on_conflict_do_update(index_elements=["thread", "person"], set_=values))


async def load_conversation(connection: Connection, thread: str, person: str) -> dict[str, Any] | None:
    where = (conversations.c.thread == thread, conversations.c.person == person)
    state: dict[str, Any] | None = await connection.scalar(sa.select(conversations.c.state).where(*where))
    return state
