"""What files gave when they were last parsed, by the key of their content."""

from collections.abc import Mapping, Set

import sqlalchemy as sa

from engine.store.database import Connection, Database, keep_only, put
from engine.store.tables import readings


async def load_readings(database: Database) -> dict[str, str]:
    async with database.reading() as connection:
        return {row.key: row.body for row in await connection.execute(sa.select(readings))}


async def add_reading(database: Database, key: str, body: str) -> None:
    """At once, so that an ingestion that is stopped need not make it again."""
    async with database.transaction() as connection:
        await put(connection, readings, {"key": key, "body": body})


async def save_readings(connection: Connection, fresh: Mapping[str, str], keep: Set[str]) -> None:
    """Adds the fresh ones and drops all but `keep`, so that a deleted file leaves no text behind."""
    stored = await keep_only(connection, readings.c.key, keep)
    await put(connection, readings, *({"key": key, "body": body} for key, body in fresh.items() if key not in stored))
