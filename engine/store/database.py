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

    @property
    def name(self) -> str:
        """Where it is, with no password."""
        url = self.engine.url
        return str(url.database) if self.is_sqlite else url.set(drivername="postgresql", query={}).render_as_string()

    @classmethod
    @asynccontextmanager
    async def open(cls, location: str, *, migrate: bool = True) -> AsyncIterator["Database"]:
        """Without `migrate`, a database that lacks this release's tables is refused instead of changed."""
        url = database_url(location)
        if url.get_backend_name() == "sqlite":
            engine = create_async_engine(url, connect_args={"timeout": _SQLITE_WAIT_SECONDS}, hide_parameters=True)
            sa.event.listen(engine.sync_engine, "connect", _take_over_transactions)
        else:
            # libpq's name for it, which hosted databases put in their URLs, is not asyncpg's.
            if mode := url.query.get("sslmode"):
                url = url.difference_update_query(["sslmode"]).update_query_dict({"ssl": str(mode)})
            engine = create_async_engine(url, pool_pre_ping=True, hide_parameters=True)
            sa.event.listen(engine.sync_engine, "before_cursor_execute", _without_nul, retval=True)
        database = cls(engine)
        try:
            await database._prepare(migrate)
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

    async def _prepare(self, migrate: bool) -> None:
        try:
            async with self.engine.connect() as connection:
                if await connection.run_sync(is_current):
                    return
                if not migrate:
                    raise SetupError(
                        f"The database {self.name} is empty or from an older release. "
                        "Bring it up to date with: shoptalk ingest FOLDER"
                    )
                if self.is_sqlite:
                    await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            async with self.transaction() as connection:
                await connection.run_sync(upgrade)
        except (sa.exc.DBAPIError, OSError) as error:
            cause = error.orig if isinstance(error, sa.exc.DBAPIError) else error
            raise SetupError(f"Cannot open the database {self.name}: {cause}. Check --db.") from error


def _take_over_transactions(connection: Any, _record: object) -> None:
    # The driver would begin late and never for DDL, so a read could not be part of a write's transaction.
    connection.isolation_level = None


def _without_nul(_connection: object, _cursor: object, statement: str, parameters: Any, *_: object) -> tuple[str, Any]:
    # PostgreSQL's text cannot hold NUL, and a pasted message can.
    def clean(value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)(map(clean, value))
        return value.replace("\0", "\ufffd") if isinstance(value, str) else value

    return statement, clean(parameters)
