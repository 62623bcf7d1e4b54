"""Turns for jobs that recur, so that one process of several runs each."""

import time

import sqlalchemy as sa

from engine.store.database import Database, put
from engine.store.tables import timers

_TAKE = timers.update().where(timers.c.name == sa.bindparam("timer"), timers.c.due <= sa.bindparam("now"))


async def take_turn(database: Database, name: str, seconds: float) -> bool:
    """True for one caller in each period of `seconds`."""
    now = time.time()
    async with database.transaction(brief=True) as connection:
        await put(connection, timers, {"name": name, "due": now}, replace=False)
        taken = await connection.execute(_TAKE, {"timer": name, "now": now, "due": now + seconds})
        return bool(taken.rowcount)
