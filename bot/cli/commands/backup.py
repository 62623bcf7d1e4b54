import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db


def command(file: Annotated[Path, typer.Argument(help="A new file.")], db: Db = DEFAULT_DB) -> None:
    """Write the database to a new SQLite file. `serve` may keep running."""
    from bot.cli.wiring import existing
    from engine.store.copying import back_up
    from engine.store.database import Database

    async def run() -> int:
        async with Database.open(existing(db), migrate=False) as database:
            return await back_up(database, file)

    print(f"Wrote {asyncio.run(run()):,} rows to {file}.")
