"""Messages and clicks that were acknowledged, and wait to be worked on."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from engine.store.database import Connection, Database
from engine.store.queue import Queue
from engine.store.tables import inbox

INBOX = Queue(inbox)


async def receive(
    database: Database, kind: str, lane: str, payload: Mapping[str, Any], *, key: str, person: str, sent: float
) -> None:
    """Store what arrived, unless its `key` was seen before. A lane is worked in the order of `sent`."""
    async with database.transaction(brief=True) as connection:
        await INBOX.add(connection, kind, lane, payload, key, person, position=sent)


async def was_received(connection: Connection, key: str) -> bool:
    return await connection.scalar(sa.select(inbox.c.id).filter_by(key=key)) is not None


async def received_keys(connection: Connection, kind: str, lane: str) -> list[str]:
    # Naming every state lets the index serve.
    in_lane = sa.and_(inbox.c.state.in_(["open", "done", "failed"]), inbox.c.lane == lane, inbox.c.kind == kind)
    return list(await connection.scalars(sa.select(inbox.c.key).where(in_lane)))
