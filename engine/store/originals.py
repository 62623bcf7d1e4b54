"""The PDFs and picture files themselves, by their digests, so that any machine can draw a page."""

from collections.abc import Set

import sqlalchemy as sa

from engine.store.database import Connection, Database, keep_only, put
from engine.store.tables import originals

_PART_BYTES = 128 * 1024
# The write lock is held for a few megabytes at a time.
_PARTS_AT_ONCE = 32


async def stored_originals(database: Database) -> set[str]:
    async with database.reading() as connection:
        return set(await connection.scalars(sa.select(originals.c.digest).filter_by(part=0)))


async def save_original(database: Database, digest: str, data: bytes) -> None:
    """Part 0 is written last, and says that all are there."""
    starts = list(enumerate(range(0, len(data), _PART_BYTES)))[::-1]
    for at in range(0, len(starts), _PARTS_AT_ONCE):
        some = starts[at : at + _PARTS_AT_ONCE]
        rows = [{"digest": digest, "part": part, "data": data[start : start + _PART_BYTES]} for part, start in some]
        async with database.transaction() as connection:
            await put(connection, originals, *rows, replace=False)


async def load_original(database: Database, digest: str) -> bytes | None:
    query = sa.select(originals.c.part, originals.c.data).filter_by(digest=digest).order_by(originals.c.part)
    async with database.reading() as connection:
        rows = (await connection.execute(query)).all()
    return b"".join(row.data for row in rows) if rows and rows[0].part == 0 else None


async def keep_originals(connection: Connection, digests: Set[str]) -> None:
    """So that a deleted file leaves nothing behind."""
    await keep_only(connection, originals.c.digest, digests)
