import asyncio
from typing import Annotated

import typer


def command(
    source: Annotated[str, typer.Argument(help="A SQLite file, such as a backup, or a database URL.")],
    target: Annotated[str, typer.Argument(help="A new file, or the URL of an empty database.")],
) -> None:
    """Copy a database into an empty one: to move to PostgreSQL, or to restore a backup."""
    from bot.cli.wiring import existing
    from engine.store.copying import copy_database
    from engine.store.database import Database

    async def run() -> None:
        async with Database.open(existing(source)) as old, Database.open(target) as new:
            print(f"Copied {await copy_database(old, new):,} rows to {new.name}. Start `serve` with it as --db.")

    asyncio.run(run())
