"""Builds the engine from a command's options."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bot.cli.config import Config
from engine.conversation.assistant import Assistant
from engine.errors import SetupError
from engine.search.shelf import Shelf
from engine.store.database import Database, database_url


def existing(db: str) -> str:
    """The same location, unless it is a SQLite file that is missing: opening a mistyped path would create it."""
    url = database_url(db)
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
        raise SetupError(f"There is no database at {db}. Make it with: shoptalk ingest FOLDER --db {db}")
    return db


@asynccontextmanager
async def open_assistant(db: str, config: Config, model: str | None = None) -> AsyncIterator[Assistant]:
    async with Database.open(db) as database:
        yield Assistant(database, Shelf(database), config.desk, actions=config.actions)
