import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db


def command(file: Annotated[Path, typer.Argument(help="A new file.")], db: Db = DEFAULT_DB) -> None:
    """Write the database to a new SQLite file. `serve` may keep running."""
    from bot.cli.wiring import existing
    from engine.store.copying import back_up

    print(f"Wrote {asyncio.run(back_up(existing(db), file)):,} rows to {file}.")
