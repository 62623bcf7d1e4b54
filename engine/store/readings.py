"""What files gave when they were last parsed, by the key of their content."""

from collections.abc import Mapping, Set

import sqlalchemy as sa

from engine.store.database import Connection, Database
from engine.store.tables.library import readings


async def load_readings(database: Database) -> dict[str, str]:
    async with database.reading() as connection:
        return {row.key: row.body for row in await connection.execute(sa.select(readings))}


async def add_reading(database: Database, key: str, body: str) -> None:
    """At once, so that an ingestion that is stopped need not make it again."""
    async with database.transaction() as connection:
        await connection.execute(readings.delete().where(readings.c.key == key))
        await connection.execute(readings.insert(), {"key": key, "body": body})


async def save_readings(connection: Connection, fresh: Mapping[str, str], keep: Set[str]) -> None:
    """Adds the fresh ones and drops all but `keep`, so that a deleted file leaves no text behind."""
    stored = set(await connection.scalars(sa.select(readings.c.key)))
    if stale := [{"stale": key} for key in stored - keep]:
        await connection.execute(readings.delete().where(readings.c.key == sa.bindparam("stale")), stale)
    if rows := [{"key": key, "body": body} for key, body in fresh.items() if key not in stored]:
        await connection.execute(readings.insert(), rows)
