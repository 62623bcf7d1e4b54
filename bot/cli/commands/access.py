import asyncio
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, ConfigFile, Db, member_id


def command(
    document: Annotated[str | None, typer.Argument(help="Its id, file or title. Without it, all are listed.")] = None,
    person: Annotated[str | None, typer.Option(metavar="ID", help="Judge for one Slack member id.")] = None,
    db: Db = DEFAULT_DB,
    config: ConfigFile = None,
) -> None:
    """Show who may read a document, and why. With SLACK_BOT_TOKEN set, it names the people."""
    from bot.cli.access.run import show_access
    from bot.cli.config import load_config
    from bot.cli.wiring import existing

    asyncio.run(show_access(existing(db), load_config(config), document, None if person is None else member_id(person)))
