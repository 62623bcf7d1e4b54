"""Copies a whole database, between SQLite and PostgreSQL in either direction: to move, back up or restore it."""

import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import sqlalchemy as sa

from engine.errors import SetupError
from engine.store.database import Connection, Database
from engine.store.tables import library, metadata

# Buttons in the chat carry numbers that were given out after the backup. A restored database must not reuse them.
NUMBERS_SKIPPED_BY_A_BACKUP = 10_000

_BATCH = 500
_SQLITE_SEQUENCE = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))


async def copy_database(source: str, target: str, skip_numbers: int = 0) -> int:
    """Copies one snapshot in one transaction, and gives the number of rows. The source is only read."""
    async with _in_todays_form(source) as old, Database.as_found(target) as new:
        taken = SetupError(f"{new.name} already holds data, and was left as it is. Name an empty database.")
        if new.age == "older":
            raise taken
        if new.age == "empty":
            await new.upgrade()
        async with old.reading() as reading, new.transaction() as writing:
            # Migration gives the library its one row.
            await writing.execute(library.delete().where(library.c.ingested.is_(None)))
            if any([await _count(writing, table) for table in metadata.sorted_tables]):
                raise taken
            return sum([await _copy_table(reading, writing, table, skip_numbers) for table in metadata.sorted_tables])


async def back_up(source: str, file: Path) -> int:
    """Writes a SQLite file that only its owner can read. It appears whole or not at all."""
    with _draft_of(file) as draft:
        rows = await copy_database(source, str(draft), NUMBERS_SKIPPED_BY_A_BACKUP)
        async with Database.as_found(str(draft)) as backup, backup.engine.connect() as connection:
            # In this mode it can be read where nothing may be written.
            await connection.exec_driver_sql("PRAGMA journal_mode=DELETE")
    return rows


@contextmanager
def _draft_of(file: Path) -> Iterator[Path]:
    try:
        if file.exists():
            raise FileExistsError
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".shoptalk-") as folder:
            yield (draft := Path(folder, "backup.db"))
            # A rename alone would replace a file that appeared meanwhile.
            file.touch(exist_ok=False)
            draft.replace(file)
    except FileExistsError:
        raise SetupError(f"{file} already exists, and was left as it is. Name a new file.") from None
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}.") from error


@asynccontextmanager
async def _in_todays_form(location: str) -> AsyncIterator[Database]:
    async with Database.as_found(location) as found:
        if found.age == "empty":
            raise SetupError(f"{found.name} is empty, so there is nothing to copy.")
        if found.age == "current":
            yield found
            return
        if not found.is_sqlite:
            raise SetupError(f"{found.name} is from an older release. Back it up with that release, or with pg_dump.")
        with tempfile.TemporaryDirectory(prefix="shoptalk-") as folder:
            async with found.engine.connect() as connection:
                await connection.exec_driver_sql("VACUUM INTO ?", (scratch := f"{folder}/upgraded.db",))
            async with Database.open(scratch) as upgraded:
                yield upgraded


async def _copy_table(reading: Connection, writing: Connection, table: sa.Table, skip_numbers: int) -> int:
    async with reading.stream(sa.select(table)) as result:
        async for rows in result.mappings().partitions(_BATCH):
            await writing.execute(table.insert(), [dict(row) for row in rows])
    if (copied := await _count(writing, table)) != (expected := await _count(reading, table)):
        raise SetupError(f"Only {copied} of the {expected} rows of {table.name} arrived, so nothing was kept.")
    if (column := table.autoincrement_column) is not None:
        # The counter may be past the last row, and old buttons still carry the numbers in between.
        highest = await reading.scalar(sa.select(sa.func.max(column)))
        if last := max(highest or 0, await _last_number(reading, table) or 0) + skip_numbers:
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
