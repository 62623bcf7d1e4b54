"""Copies of photos that the bot has posted. When the record of one is deleted, the copy in the chat goes too."""

import sqlalchemy as sa

from engine.store.database import Connection
from engine.store.outbox import enqueue
from engine.store.tables import chat_posts

# What the names of their posts begin with, and the kind of delivery that deletes one.
COPY = "copy:"
DELETE_COPY = "delete copy"


async def withdraw_copies(connection: Connection, which: sa.ColumnElement[bool]) -> None:
    """Call it before deleting those posts."""
    copies = sa.select(chat_posts.c.message).where(which, chat_posts.c.name.startswith(COPY))
    for file in list(await connection.scalars(copies)):
        await enqueue(connection, DELETE_COPY, DELETE_COPY, {"file": file}, f"{DELETE_COPY}:{file}")
