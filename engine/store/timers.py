"""Turns for jobs that recur, so that one process of several runs each."""

import time

from engine.store.database import Database, insert
from engine.store.tables.queues import timers


async def take_turn(database: Database, name: str, seconds: float) -> bool:
    """True for one caller in each period of `seconds`."""
    now = time.time()
    async with database.transaction() as connection:
        first = insert(connection, timers).values(name=name, due=now + seconds)
        taken = first.on_conflict_do_update(
            index_elements=["name"], set_={"due": now + seconds}, where=timers.c.due <= now
        )
        return await connection.scalar(taken.returning(timers.c.name)) is not None
