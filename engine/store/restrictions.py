"""Restricted content that has left the folder."""

import hashlib
from collections.abc import Iterable

import sqlalchemy as sa

from engine.documents.restrictions import Restriction
from engine.store.database import Connection, Database, keep_only, put
from engine.store.tables import restrictions


async def load_restrictions(database: Database) -> list[Restriction]:
    async with database.reading() as connection:
        bodies = await connection.scalars(sa.select(restrictions.c.body).order_by(restrictions.c.key))
        return list(map(Restriction.model_validate_json, bodies))


async def save_restrictions(connection: Connection, departed: Iterable[Restriction]) -> None:
    """Makes the table hold exactly these."""
    bodies = {hashlib.sha256(body.encode()).hexdigest(): body for body in map(Restriction.model_dump_json, departed)}
    stored = await keep_only(connection, restrictions.c.key, bodies.keys())
    await put(connection, restrictions, *({"key": key, "body": bodies[key]} for key in bodies if key not in stored))
