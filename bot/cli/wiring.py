"""Builds the engine from a command's options."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager

from bot.cli.config import Config
from engine.agent.outside.toolbox import Toolbox
from engine.agent.reasoner import Reasoner
from engine.conversation.assistant import Assistant
from engine.errors import SetupError
from engine.search.models import load_encoders
from engine.search.view_cache import ViewCache
from engine.store.database import Database
from engine.store.engines import sqlite_file


def existing(db: str) -> str:
    """The same location, unless it is a SQLite file that is missing: opening a mistyped path would create it."""
    if (file := sqlite_file(db)) and not file.is_file():
        raise SetupError(f"There is no database at {db}. Make it with: shoptalk ingest FOLDER --db {db}")
    return db


@asynccontextmanager
async def open_assistant(db: str, config: Config, model: str | None = None) -> AsyncIterator[Assistant]:
    outside = Toolbox(config.servers, offered=bool(model))
    async with _reasoners(model, config) as new_reasoner, Database.open(db) as database, aclosing(outside):
        # Now, so that a command stops at its start if they cannot be had.
        await asyncio.to_thread(load_encoders)
        assistant = Assistant(database, ViewCache(database), config.desk, new_reasoner, config.actions, outside)
        async with aclosing(assistant.reader):
            yield assistant


@asynccontextmanager
async def _reasoners(model: str | None, config: Config) -> AsyncIterator[Callable[[], Reasoner]]:
    if not model:
        yield Reasoner
        return
    # pydantic-ai and a provider's SDK take seconds to import.
    from engine.llm.client import open_client
    from engine.llm.reasoner import ModelReasoner

    async with open_client(model, config.model) as client:
        yield lambda: ModelReasoner(client)
