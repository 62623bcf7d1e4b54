"""Stored vectors, by the digest of their encoder and text."""

from collections.abc import Mapping, Set

import sqlalchemy as sa

from engine.store.database import Database, put
from engine.store.tables import vectors

_BATCH = 2000


async def load_vectors(database: Database) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    async with database.reading() as connection:
        result = await connection.stream(sa.select(vectors.c.digest, vectors.c.vector))
        async for rows in result.partitions(_BATCH):
            found.update((row.digest, row.vector) for row in rows)
    return found


async def save_vectors(database: Database, new: Mapping[str, bytes]) -> None:
    # In one order, so that two processes that save the same vectors cannot deadlock.
    rows = [{"digest": digest, "vector": new[digest]} for digest in sorted(new)]
    async with database.transaction() as connection:
        await put(connection, vectors, *rows, replace=False)


async def delete_vectors(database: Database, digests: Set[str]) -> None:
    ordered = sorted(digests)
    for start in range(0, len(ordered), _BATCH):
        async with database.transaction() as connection:
            await connection.execute(vectors.delete().where(vectors.c.digest.in_(ordered[start : start + _BATCH])))
