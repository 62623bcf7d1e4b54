"""Keeps the database in step with a folder while the service runs."""

import asyncio
from pathlib import Path

from engine.ingest.run import ingest
from engine.store.database import Database


async def watch(folder: Path, database: Database, interval: float = 10) -> None:
    """Runs until cancelled."""
    while True:
        await asyncio.sleep(interval)
        await ingest(folder, database)
