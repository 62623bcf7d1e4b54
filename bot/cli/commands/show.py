import asyncio
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db


def command(
    document: Annotated[str, typer.Argument(help="Its id, or its path in the folder.")], db: Db = DEFAULT_DB
) -> None:
    """Print a document as it was read, and what was left out."""
    asyncio.run(_run(document, db))


async def _run(name: str, db: str) -> None:
    from bot.cli.showing import show
    from bot.cli.wiring import existing
    from engine.store.database import Database
    from engine.store.library import load_library

    async with Database.open(existing(db)) as database:
        print(show(name, await load_library(database)))
