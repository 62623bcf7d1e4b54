import asyncio
import sys
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db


def command(
    db: Db = DEFAULT_DB,
    audit: Annotated[bool, typer.Option("--audit", help="Every move: who asked, confirmed, approved, undid.")] = False,
) -> None:
    """Print the actions that were done or undone, as CSV."""
    from bot.cli.wiring import existing
    from engine.actions import ledger
    from engine.store.database import Database
    from engine.text.spreadsheet import write_csv

    async def run() -> None:
        async with Database.open(existing(db)) as database, database.reading() as connection:
            rows = await (ledger.audit_rows if audit else ledger.ledger_rows)(connection)
        write_csv(sys.stdout, ledger.AUDIT_COLUMNS if audit else ledger.LEDGER_COLUMNS, rows)

    asyncio.run(run())
