import asyncio
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db


def command(
    db: Db = DEFAULT_DB,
    unsure: Annotated[bool, typer.Option("--unsure", help="Only the notices that need a person.")] = False,
) -> None:
    """Show what was read from each recall notice, and which notices need a person."""
    from bot.cli.terminal import print_lines
    from bot.cli.wiring import existing
    from engine.recalls.report import report_lines
    from engine.store.database import Database
    from engine.store.library import load_library

    async def run() -> None:
        async with Database.open(existing(db)) as database:
            print_lines(list(report_lines(await load_library(database), only_unsure=unsure)))

    asyncio.run(run())
