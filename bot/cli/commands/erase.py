import asyncio
import re
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db
from engine.errors import SetupError


def command(
    person: Annotated[str, typer.Argument(help="Their Slack member id, such as U0789GHI.")],
    db: Db = DEFAULT_DB,
    yes: Annotated[bool, typer.Option("--yes", help="Erase for good. Without it, only show what would go.")] = False,
) -> None:
    """Erase one person's questions, replies and requests. `serve` may keep running."""
    from bot.cli.erasing import erase_and_report
    from bot.cli.wiring import existing

    if not re.fullmatch(r"[UW][A-Z0-9]{6,}", id_ := person.strip()):
        raise SetupError(f"{person!r} is not a member id, such as U0789GHI. In Slack: their profile, Copy member ID.")
    asyncio.run(erase_and_report(existing(db), id_, for_good=yes))
