"""Copies a whole database, between SQLite and PostgreSQL in either direction: to move, back up or restore it."""

import os
import tempfile
from pathlib import Path

import sqlalchemy as sa

from engine.errors import SetupError
from engine.store.database import Connection, Database
from engine.store.schema import all_tables
from engine.store.tables.library import library

_BATCH = 500
_SQLITE_SEQUENCE = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))


async def copy_database(source: Database, target: Database) -> int:
    """Copies one snapshot in one transaction, and gives the number of rows. The source may be in use."""
    async with source.reading() as reading, target.transaction() as writing:
        # Migration gives the library its one row.
        await writing.execute(library.delete().where(library.c.ingested.is_(None)))
        if any([await _count(writing, table) for table in all_tables()]):
            raise SetupError(f"{target.name} already holds data, and was left as it is. Name an empty database.")
        return sum([await _copy_table(reading, writing, table) for table in all_tables()])


async def back_up(source: Database, file: Path) -> int:
    """Writes a SQLite file that only its owner can read. It appears whole or not at all."""
    taken = SetupError(f"{file} already exists, and was left as it is. Name a new file.")
    if file.exists():
        raise taken
    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".shoptalk-") as folder:
            draft = Path(folder, "backup.db")
            draft.touch(0o600)
            async with Database.open(str(draft)) as target:
                rows = await copy_database(source, target)
            # Unlike a rename, a link never replaces a file.
            os.link(draft, file)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}.") from error
    return rows


async def _copy_table(reading: Connection, writing: Connection, table: sa.Table) -> int:
    async with reading.stream(sa.select(table)) as result:
        async for rows in result.mappings().partitions(_BATCH):
            await writing.execute(table.insert(), [dict(row) for row in rows])
    if (copied := await _count(writing, table)) != (expected := await _count(reading, table)):
        raise SetupError(f"Only {copied} of the {expected} rows of {table.name} arrived, so nothing was kept.")
    if (column := table.autoincrement_column) is not None:
        # The counter may be past the last row, and old buttons still carry the numbers in between.
        highest = await reading.scalar(sa.select(sa.func.max(column)))
        if last := max(highest or 0, await _last_number(reading, table) or 0):
            await _count_on_from(writing, table, last)
    return copied


async def _count(connection: Connection, table: sa.Table) -> int:
    return await connection.scalar(sa.select(sa.func.count()).select_from(table)) or 0


async def _last_number(connection: Connection, table: sa.Table) -> int | None:
    query = sa.select(sa.func.pg_sequence_last_value(sa.func.pg_get_serial_sequence(table.name, "id")))
    if connection.dialect.name == "sqlite":
        query = sa.select(_SQLITE_SEQUENCE.c.seq).where(_SQLITE_SEQUENCE.c.name == table.name)
    last: int | None = await connection.scalar(query)
    return last


async def _count_on_from(connection: Connection, table: sa.Table, last: int) -> None:
    if connection.dialect.name == "sqlite":
        await connection.execute(_SQLITE_SEQUENCE.delete().where(_SQLITE_SEQUENCE.c.name == table.name))
        await connection.execute(_SQLITE_SEQUENCE.insert().values(name=table.name, seq=last))
    else:
        await connection.execute(sa.select(sa.func.setval(sa.func.pg_get_serial_sequence(table.name, "id"), last)))
