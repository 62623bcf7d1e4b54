"""What OCR made of each page, so that none is read twice. A page is kept for as long as a file holds it."""

from collections.abc import Mapping, Set

import sqlalchemy as sa

from engine.store.database import Connection, Database, keep_only
from engine.store.tables import scanned_pages


async def load_pages(database: Database) -> dict[str, str]:
    async with database.reading() as connection:
        return {row.digest: row.body for row in await connection.execute(sa.select(scanned_pages))}


async def save_pages(database: Database, file: str, pages: Mapping[str, str], are_all: bool = False) -> None:
    """With `are_all`, the file's other pages are dropped."""
    old = scanned_pages.delete().where(scanned_pages.c.file == file)
    async with database.transaction() as connection:
        await connection.execute(old if are_all else old.where(scanned_pages.c.digest.in_(list(pages))))
        if rows := [{"digest": digest, "file": file, "body": body} for digest, body in pages.items()]:
            await connection.execute(scanned_pages.insert(), rows)


async def keep_pages_of(connection: Connection, files: Set[str]) -> None:
    """So that a deleted file leaves no text behind."""
    await keep_only(connection, scanned_pages.c.file, files)
