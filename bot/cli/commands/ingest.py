import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db


def command(folder: Annotated[Path, typer.Argument(help="The folder of documents.")], db: Db = DEFAULT_DB) -> None:
    """Make the database hold exactly this folder's documents."""
    asyncio.run(_run(folder, db))


async def _run(folder: Path, db: str) -> None:
    from bot.cli.ingesting import ingest_with_progress
    from engine.store.database import Database

    async with Database.open(db) as database:
        report = await ingest_with_progress(folder, database)
    print("\n".join(report.lines()))
