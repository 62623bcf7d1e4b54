"""The connection to SQLite or PostgreSQL, migrated to this release."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from engine.errors import SetupError
from engine.store.migrate import is_current, upgrade

Connection = AsyncConnection

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg", "postgres": "postgresql+asyncpg"}
_SQLITE_WAIT_SECONDS = 60


def database_url(location: str) -> sa.URL:
    """The URL for a file path or a database URL."""
    if "://" not in location:
        return sa.URL.create(_DRIVERS["sqlite"], database=location)
    try:
        url = sa.make_url(location)
        return url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (KeyError, ValueError, sa.exc.ArgumentError):
        raise SetupError("--db takes a file path, or a URL that starts with sqlite:/// or postgresql://.") from None


def insert(connection: Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update` on either database."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


class Database:
    def __init__(self, engine: AsyncEngine) -> None:
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        # SQLite has one writer. Queueing here is fair, and its own busy handler is not.
        self._writer: AbstractAsyncContextManager[Any] = asyncio.Lock() if self.is_sqlite else nullcontext()

    @classmethod
    @asynccontextmanager
    async def open(cls, location: str) -> AsyncIterator["Database"]:
        url = database_url(location)
        if url.get_backend_name() == "sqlite":
            engine = create_async_engine(url, connect_args={"timeout": _SQLITE_WAIT_SECONDS}, hide_parameters=True)
            sa.event.listen(engine.sync_engine, "connect", _take_over_transactions)
        else:
            engine = create_async_engine(url, pool_pre_ping=True, hide_parameters=True)
        database = cls(engine)
        try:
            await database._migrate()
            yield database
        finally:
            await engine.dispose()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        """For writing: commits at the end, or rolls back on an error. Never nest it, and never wait on a network."""
        async with self._writer, self.engine.begin() as connection:
            if self.is_sqlite:
                await connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Connection]:
        """For reading one consistent snapshot."""
        async with self.engine.connect() as connection:
            if self.is_sqlite:
                await connection.exec_driver_sql("BEGIN")
            else:
                await connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    async def _migrate(self) -> None:
        try:
            async with self.engine.connect() as connection:
                if await connection.run_sync(is_current):
                    return
                if self.is_sqlite:
                    await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            async with self.transaction() as connection:
                await connection.run_sync(upgrade)
        except (sa.exc.DBAPIError, OSError) as error:
            place = self.engine.url.database if self.is_sqlite else self.engine.url.render_as_string()
            cause = error.orig if isinstance(error, sa.exc.DBAPIError) else error
            raise SetupError(f"Cannot open the database {place}: {cause}. Check --db.") from error


def _take_over_transactions(connection: Any, _record: object) -> None:
    # The driver would begin late and never for DDL, so a read could not be part of a write's transaction.
    connection.isolation_level = None
