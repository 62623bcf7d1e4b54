import asyncio
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, Db


def _files(name: str, help_: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, metavar="FILE", help=help_)
    return option


def command(
    db: Db = DEFAULT_DB,
    unsure: Annotated[bool, typer.Option("--unsure", help="Only the files that need a person.")] = False,
    confirm: Annotated[list[str] | None, _files("--confirm", "What was read from it is the whole recall.")] = None,
    not_a_notice: Annotated[
        list[str] | None, _files("--not-a-notice", "It recalls nothing. A pattern such as 'old/*.doc' settles many.")
    ] = None,
    correct: Annotated[str | None, _files("--correct", "Give its --subject and --serials yourself.")] = None,
    subject: Annotated[list[str] | None, typer.Option(help="With --correct: a part number or model.")] = None,
    serials: Annotated[list[str] | None, typer.Option(help='With --correct: such as "A100 to A200" or "all".')] = None,
    except_: Annotated[list[str] | None, typer.Option("--except", help="With --correct: serials to spare.")] = None,
    stop_use: Annotated[str | None, typer.Option(help="With --correct: what must not be done with a unit.")] = None,
    reopen: Annotated[list[str] | None, _files("--reopen", "Take back the decision on it.")] = None,
) -> None:
    """Show what was read from each recall notice and which files need a person, or settle those."""
    from bot.cli.settling import Orders, run
    from bot.cli.terminal import print_lines
    from bot.cli.wiring import existing

    orders = Orders(confirm or [], not_a_notice or [], reopen or [], correct, subject, serials, except_, stop_use)
    print_lines(asyncio.run(run(existing(db), orders, only_unsure=unsure)))
