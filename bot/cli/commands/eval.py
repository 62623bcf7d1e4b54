import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile, ModelName
from engine.errors import SetupError


def command(
    cases: Annotated[Path, typer.Argument(help="The case file: one JSON object a line.")],
    folder: Annotated[Path, typer.Argument(help="The folder of documents.")],
    db: Annotated[str | None, typer.Option(help="A scratch database to keep between runs; never the live one.")] = None,
    kind: Annotated[list[str] | None, typer.Option(help="Only cases of this kind. May be repeated.")] = None,
    at_least: Annotated[float, typer.Option(min=0, max=1, help="Exit with 1 below this share of cases.")] = 1.0,
    config: ConfigFile = None,
    model: ModelName = None,
) -> None:
    """Run a file of cases on a folder, and show each failure with its trace."""
    from tempfile import TemporaryDirectory

    from bot.cli.config import load_config
    from bot.cli.evaluating import evaluate
    from bot.evaluation.cases import read_cases

    chosen = [case for case in read_cases(cases) if not kind or case.kind in kind]
    if not chosen:
        raise SetupError(f"{cases} holds no case{' of that kind' if kind else ''}. See docs/eval.md for the format.")
    with TemporaryDirectory() as scratch:
        share = asyncio.run(evaluate(chosen, folder, db or f"{scratch}/eval.db", load_config(config), model))
    raise typer.Exit(int(share < at_least))
