import asyncio
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db
from engine.errors import SetupError


def command(
    reply_id: Annotated[str, typer.Argument(metavar="ID", help="A reply's id, such as r-7f3a.")], db: Db = DEFAULT_DB
) -> None:
    """Show how a reply came about: each step's reason, call, result, time and tokens."""
    from bot.cli.terminal import print_trace
    from bot.cli.wiring import existing
    from engine.answer.reply import Reply
    from engine.store.database import Database
    from engine.store.replies import load_reply

    async def run() -> None:
        async with Database.open(existing(db)) as database, database.reading() as connection:
            stored = await load_reply(connection, reply_id)
        if stored is None:
            raise SetupError(f"No reply has the id {reply_id}. Check the id and --db.")
        print_trace(Reply.model_validate(stored.reply))

    asyncio.run(run())
