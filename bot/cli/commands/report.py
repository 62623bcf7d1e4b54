import asyncio
import json
import time
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db

_GROUPS_SHOWN = 20


def command(
    db: Db = DEFAULT_DB,
    days: Annotated[int, typer.Option(min=1, max=3650, help="How far to look back.")] = 7,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every unanswered question.")] = False,
) -> None:
    """Show volume, outcomes, time to answer, and the unanswered questions grouped by likeness."""
    from bot.cli.terminal import print_lines
    from bot.cli.wiring import existing
    from engine.desk.report import DAY, make_report, unanswered, unanswered_lines
    from engine.store.database import Database

    async def run() -> None:
        until = time.time()
        async with Database.open(existing(db)) as database:
            async with database.reading() as connection:
                report = await make_report(connection, until - days * DAY, until)
            groups = await unanswered(database, report.since, until)
        if as_json:
            print(json.dumps({**report.model_dump(), "unanswered": groups}))
        else:
            print_lines([*report.lines(), *unanswered_lines(groups, _GROUPS_SHOWN)])

    asyncio.run(run())
