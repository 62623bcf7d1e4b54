import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DB, ConfigFile, Db, ModelName


def command(
    question: Annotated[str | None, typer.Argument(help="The question.")] = None,
    db: Db = DEFAULT_DB,
    groups: Annotated[str, typer.Option(help="The asker's groups besides everyone, such as a,b.")] = "",
    thread: Annotated[str | None, typer.Option(help="Questions with the same thread are one conversation.")] = None,
    attach: Annotated[
        list[Path] | None, typer.Option(exists=True, dir_okay=False, help="A photo or a list that goes with it.")
    ] = None,
    pictures: Annotated[
        Path | None, typer.Option(file_okay=False, help="A folder to save a page or figure in, if one is asked for.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the reply as JSON.")] = False,
    batch: Annotated[bool, typer.Option("--batch", help="JSON Lines in, JSON Lines out.")] = False,
    config: ConfigFile = None,
    model: ModelName = None,
) -> None:
    """Ask a question of the ingested documents."""
    from bot.cli import asking
    from bot.cli.config import load_config
    from bot.cli.terminal import print_reply
    from bot.cli.wiring import existing, open_assistant

    if attach and batch:
        raise typer.BadParameter('With --batch, give each line its own "attachments".')
    if attach and question is None:
        question = ""
    if batch == (question is not None):
        raise typer.BadParameter("Give a question, or --batch with questions on standard input.")

    async def run() -> None:
        async with open_assistant(existing(db), load_config(config), model) as assistant:
            if question is None:
                await asking.ask_batch(assistant, pictures)
            else:
                request = asking.Request(question=question, groups=groups.split(","), thread=thread, attachments=attach)
                reply = await asking.ask(assistant, request)
                await asking.save_pictures(assistant, reply, pictures)
                if as_json:
                    asking.print_json(reply)
                else:
                    print_reply(reply, in_thread=thread is not None)

    asyncio.run(run())
