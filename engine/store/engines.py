"""From what the admin typed after --db to an engine that behaves alike on SQLite and PostgreSQL."""

import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

import asyncpg
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from engine.errors import SetupError
from engine.store.postgres_url import connector
from engine.store.sqlite_driver import Driver
from engine.text.normalise import well_formed

SQLITE_WAIT_SECONDS = 60
# SQLAlchemy does not wrap every error of connecting.
DATABASE_ERRORS = (sa.exc.DBAPIError, asyncpg.PostgresError, asyncpg.InterfaceError)

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg", "postgres": "postgresql+asyncpg"}
# The queues claim their jobs with UPDATE … RETURNING.
_OLDEST_SQLITE = (3, 35)


def database_url(location: str) -> sa.URL:
    """The URL for a file path or a database URL."""
    try:
        url = sa.make_url(location) if "://" in location else sa.URL.create("sqlite", database=location)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (KeyError, ValueError, sa.exc.ArgumentError):
        raise SetupError("--db takes a file path, or a URL that starts with sqlite:/// or postgresql://.") from None
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise SetupError("--db names no file, so nothing would be kept. Give a file path or a database URL.")
    return url


def sqlite_file(location: str) -> Path | None:
    url = database_url(location)
    return Path(str(url.database)) if url.get_backend_name() == "sqlite" else None


def make_engine(location: str) -> AsyncEngine:
    url = database_url(location)
    if file := sqlite_file(location):
        _require_recent_sqlite()
        _prepare(file)
        options = {"timeout": SQLITE_WAIT_SECONDS, "async_creator_fn": Driver}
        engine = create_async_engine(url, connect_args=options, hide_parameters=True)
        sa.event.listen(engine.sync_engine, "connect", _take_over_transactions)
    else:
        engine = create_async_engine(url, async_creator=connector(url), pool_pre_ping=True, hide_parameters=True)
    sa.event.listen(engine.sync_engine, "before_cursor_execute", _storable, retval=True)
    return engine


def cause_of(error: BaseException) -> str:
    """One line. PostgreSQL's further lines may quote a row."""
    cause = error.orig if isinstance(error, sa.exc.DBAPIError) else error
    return str(cause).partition("\n")[0].rstrip(".") or "it did not answer in time"


def _require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        found, needed = (".".join(map(str, version)) for version in (sqlite3.sqlite_version_info, _OLDEST_SQLITE))
        raise SetupError(
            f"This Python has SQLite {found}, and shoptalk needs {needed} or later. "
            "Use a Python with a newer one, such as `uv python install` gives, or give --db a PostgreSQL URL."
        )


def _prepare(file: Path) -> None:
    # If either fails, connecting says why.
    with suppress(OSError):
        # It will hold restricted documents.
        file.touch(0o600, exist_ok=False)
    with suppress(OSError):
        # SQLite takes a file of one byte for an empty database, and overwrites it.
        if file.stat().st_size == 1:
            raise SetupError(f"{file} is not a database, and was left untouched. Check --db.")


def _take_over_transactions(connection: Any, _record: object) -> None:
    # The driver would begin late and never for DDL, so a read could not be part of a write's transaction.
    connection.isolation_level = None


def _storable(_connection: object, _cursor: object, statement: str, parameters: Any, *_: object) -> tuple[str, Any]:
    def clean(value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)(map(clean, value))
        return well_formed(value) if isinstance(value, str) else value

    return statement, clean(parameters)
