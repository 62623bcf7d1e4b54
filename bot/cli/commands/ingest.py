import asyncio
import os
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db


def command(
    folder: Annotated[Path, typer.Argument(help="The folder of documents.")],
    db: Db = DEFAULT_DB,
    release: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Lift the earlier restrictions that these files stay under."),
    ] = None,
) -> None:
    """Make the database hold exactly this folder's documents."""
    # A service may be answering on this machine.
    os.nice(5)
    asyncio.run(_run(folder, db, release or []))


async def _run(folder: Path, db: str, release: list[str]) -> None:
    from bot.cli.ingesting import ingest_with_progress
    from engine.store.database import Database

    async with Database.open(db) as database:
        report = await ingest_with_progress(folder, database, release)
    print("\n".join(report.lines()))
