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

    rows = asyncio.run(copy_database(existing(source), target))
    print(f"Copied {rows:,} rows. Start `serve` with the copy as --db, and never again with the original.")
