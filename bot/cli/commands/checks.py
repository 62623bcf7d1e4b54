import asyncio
import sys

from bot.cli.options import DEFAULT_DB, Db


def command(db: Db = DEFAULT_DB) -> None:
    """Print every recall check that was made, as CSV."""
    from bot.cli.wiring import existing
    from engine.desk.recall_log import COLUMNS, check_rows
    from engine.store.database import Database
    from engine.text.spreadsheet import write_csv

    async def run() -> None:
        async with Database.open(existing(db)) as database, database.reading() as connection:
            write_csv(sys.stdout, COLUMNS, await check_rows(connection))

    asyncio.run(run())
