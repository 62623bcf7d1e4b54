import asyncio
import json
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db


def command(
    db: Db = DEFAULT_DB,
    cases: Annotated[bool, typer.Option("--cases", help="Print those in use as cases for `shoptalk eval`.")] = False,
) -> None:
    """List the answers that supervisors kept."""
    from bot.cli.terminal import print_lines
    from bot.cli.wiring import existing
    from engine.answer.lines import plain
    from engine.desk.kept import find_kept
    from engine.desk.kept_answer import Kept
    from engine.store.database import Database

    async def load() -> list[Kept]:
        async with Database.open(existing(db)) as database, database.reading() as connection:
            return await find_kept(connection)

    answers = asyncio.run(load())
    if cases:
        for kept in answers:
            if kept.state == "kept":
                print(json.dumps(kept.as_case()))
    else:
        print_lines([line for kept in answers for line in kept.lines()] or [plain("No answer has been kept yet.")])
